/* Device profiles with little memory or low speed. */
#include "driver.h"

#include <stdatomic.h>
#include <unistd.h>

/* `memory=BYTES` sets the global memory size; an allocation beyond it fails. */
static atomic_size_t used_bytes;

static size_t get_memory_limit(void) { return strtoull(get_setting("memory"), NULL, 0); }

static void release_bytes(cl_mem buffer, void *size) { used_bytes -= (size_t)size; }

HOOK("memory", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    if (name == CL_DEVICE_GLOBAL_MEM_SIZE) return WRITE_INFO(cl_ulong, get_memory_limit());
    return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
}

HOOK("memory", clCreateBuffer, cl_context context, cl_mem_flags flags, size_t size, void *host,
     cl_int *code) {
    cl_mem buffer = clCreateBuffer(context, flags, size, host, code);
    if (!buffer) return NULL;
    clSetMemObjectDestructorCallback(buffer, release_bytes, (void *)size);
    if ((used_bytes += size) <= get_memory_limit()) return buffer;
    clReleaseMemObject(buffer);
    if (code) *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

/* `slow_device`: each work-item takes about 1000 times longer, and a watchdog fails long
 * launches. */
enum { MICROSECONDS_PER_ITEM = 2, WATCHDOG_MICROSECONDS = 500000 };

HOOK("slow_device", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
     const size_t *offset, const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    cl_int code = clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, WAIT_ARGUMENTS);
    if (code) return code;
    size_t time = MICROSECONDS_PER_ITEM;
    for (cl_uint d = 0; d < dimensions; d++) time *= global[d];
    if (time > WATCHDOG_MICROSECONDS) return CL_OUT_OF_RESOURCES;
    usleep(time);
    return CL_SUCCESS;
}
