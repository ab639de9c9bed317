/* Faults outside any check: in the driver's exit handler, in a second platform, and on one of two
 * devices. */
#include "driver.h"
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static void run_exit_fault(void) {
    if (is_enabled("crash_at_exit")) signal(SIGSEGV, SIG_DFL), raise(SIGSEGV);
    if (is_enabled("hang_at_exit"))
        for (;;) pause();
}

HOOK("crash_at_exit hang_at_exit", clGetPlatformIDs, cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    cl_int code = clGetPlatformIDs(capacity, platforms, count);
    atexit(run_exit_fault);
    return code;
}

static char broken_platform;

/* Adds a second platform, whose clGetDeviceIDs fails. */
HOOK("broken_platform", clGetPlatformIDs, cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    cl_int code = clGetPlatformIDs(capacity, platforms, count);
    if (platforms && capacity > 1) platforms[1] = (cl_platform_id)&broken_platform;
    if (count) *count = 2;
    return code;
}

HOOK("broken_platform", clGetDeviceIDs, cl_platform_id platform, cl_device_type type, cl_uint capacity,
     cl_device_id *devices, cl_uint *count) {
    if (platform == (cl_platform_id)&broken_platform) return CL_OUT_OF_HOST_MEMORY;
    return clGetDeviceIDs(platform, type, capacity, devices, count);
}

/* `unusable_after_crash=FILE`: the first launch creates FILE and crashes, and no context can be
 * created while FILE exists. */
BEFORE_EACH_CALL("unusable_after_crash", call) {
    const char *marker = get_setting("unusable_after_crash");
    if (!strcmp(call, "clEnqueueNDRangeKernel")) {
        close(open(marker, O_CREAT, 0600));
        signal(SIGSEGV, SIG_DFL), raise(SIGSEGV);
    }
    return !strcmp(call, "clCreateContext") && !access(marker, F_OK) ? CL_DEVICE_NOT_AVAILABLE : CL_SUCCESS;
}

/* After `break_context` fails the first launch, that launch's context rejects every new buffer. */
static cl_context broken_context;

HOOK("break_context", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
     const size_t *offset, const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    if (broken_context) return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, WAIT_ARGUMENTS);
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof broken_context, &broken_context, NULL);
    clRetainContext(broken_context);
    return CL_OUT_OF_RESOURCES;
}

HOOK("break_context", clCreateBuffer, cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code) {
    if (context != broken_context) return clCreateBuffer(context, flags, size, host, code);
    if (code) *code = CL_OUT_OF_RESOURCES;
    return NULL;
}

/* Rectangular copies fail once a second context exists, as on the second of two devices. */
BEFORE_EACH_CALL("fail_second_context", call) {
    static int context_count;
    context_count += !strcmp(call, "clCreateContext");
    bool is_second = context_count == 2;
    return is_second && !strcmp(call, "clEnqueueCopyBufferRect") ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

/* The compiler crashes on any source longer than `crash_on_large_source=BYTES`. */
static char *crash_if_large(const char *source) {
    if (strlen(source) > (size_t)atoi(get_setting("crash_on_large_source"))) signal(SIGSEGV, SIG_DFL), raise(SIGSEGV);
    return strdup(source);
}
EDIT_SOURCE("crash_on_large_source", crash_if_large)
