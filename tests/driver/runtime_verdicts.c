/* Faults in cleanup, rejected calls, callbacks, binaries, profiling and defaults, and legal
 * deviations that must not fail. */
#include "driver.h"
#include <pthread.h>
#include <unistd.h>

/* `fail_cleanup=CALL`: the first use of an entry point that clcheck calls from a destructor. */
BEFORE_EACH_CALL("fail_cleanup", call) {
    static bool has_failed;
    if (has_failed || strcmp(call, get_setting("fail_cleanup"))) return CL_SUCCESS;
    has_failed = true;
    return CL_OUT_OF_RESOURCES;
}

/* `fail_query=0x1071`: a device query that returns an error. */
HOOK("fail_query", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    if (name == strtoul(get_setting("fail_query"), NULL, 0)) return CL_INVALID_VALUE;
    return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
}

/* A call with a null handle succeeds. */
HOOK("accept_null", clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from, cl_mem to,
     size_t from_offset, size_t to_offset, size_t size, WAIT_PARAMETERS) {
    if (!from || !to) return clEnqueueMarkerWithWaitList(queue, WAIT_ARGUMENTS);
    return clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, WAIT_ARGUMENTS);
}

#define ACCEPT_NULL(entry, type)                                                                   \
    HOOK("accept_null", entry, type object) { return object ? entry(object) : CL_SUCCESS; }
ACCEPT_NULL(clReleaseDevice, cl_device_id)
ACCEPT_NULL(clReleaseContext, cl_context)
ACCEPT_NULL(clReleaseCommandQueue, cl_command_queue)
ACCEPT_NULL(clReleaseEvent, cl_event)
ACCEPT_NULL(clReleaseProgram, cl_program)
ACCEPT_NULL(clReleaseKernel, cl_kernel)

HOOK("no_devices_of_type_0", clGetDeviceIDs, cl_platform_id platform, cl_device_type type,
     cl_uint capacity, cl_device_id *devices, cl_uint *count) {
    return type ? clGetDeviceIDs(platform, type, capacity, devices, count) : CL_DEVICE_NOT_FOUND;
}

HOOK("rejected_argument_is_cleared", clSetKernelArg, cl_kernel kernel, cl_uint index, size_t size,
     const void *value) {
    cl_int code = clSetKernelArg(kernel, index, size, value);
    if (code && index == 1) clSetKernelArg(kernel, index, sizeof(cl_uint), &(cl_uint){0});
    return code;
}

/* After a rejected copy, the next one is dropped. */
HOOK("copy_lost_after_rejection", clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from, cl_mem to,
     size_t from_offset, size_t to_offset, size_t size, WAIT_PARAMETERS) {
    static cl_int code;
    if (code) return code = clEnqueueMarkerWithWaitList(queue, WAIT_ARGUMENTS);
    return code = clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, WAIT_ARGUMENTS);
}

/* Launches of a kernel from a binary are dropped. */
static cl_program binary_program;

HOOK("binary_loses_kernels", clCreateProgramWithBinary, cl_context context, cl_uint count,
     const cl_device_id *devices, const size_t *lengths, const unsigned char **binaries,
     cl_int *statuses, cl_int *code) {
    return binary_program = clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, code);
}

HOOK("binary_loses_kernels", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel,
     cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local,
     WAIT_PARAMETERS) {
    cl_program program;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    if (program == binary_program) return clEnqueueMarkerWithWaitList(queue, WAIT_ARGUMENTS);
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, WAIT_ARGUMENTS);
}

/* `calls_fail_in_callback` rejects every call from a callback, and `slow_callback=SECONDS` delays it.
 * Each callback has a thread of its own, on which its calls pass through all layers. */
struct callback {
    event_notify notify_event;
    void (*notify_object)(void *, void *);
    void *object, *user_data;
    cl_int status;
};
static __thread bool is_in_callback;

static void *run_callback(void *argument) {
    struct callback *callback = argument;
    is_in_callback = true;
    if (is_enabled("slow_callback")) sleep(atoi(get_setting("slow_callback")));
    if (callback->notify_event) callback->notify_event(callback->object, callback->status, callback->user_data);
    else callback->notify_object(callback->object, callback->user_data);
    free(callback);
    return NULL;
}

static void start_callback(void *object, void *argument) {
    pthread_t thread;
    ((struct callback *)argument)->object = object;
    pthread_create(&thread, NULL, run_callback, argument);
    pthread_detach(thread);
}

static void start_event_callback(cl_event event, cl_int status, void *argument) {
    ((struct callback *)argument)->status = status;
    start_callback(event, argument);
}

static void *copy_callback(struct callback callback) {
    return memcpy(malloc(sizeof callback), &callback, sizeof callback);
}

BEFORE_EACH_CALL("calls_fail_in_callback", call) { return is_in_callback ? CL_INVALID_OPERATION : CL_SUCCESS; }

HOOK("calls_fail_in_callback", clSetEventCallback, cl_event event, cl_int status, event_notify notify,
     void *user_data) {
    struct callback callback = {.notify_event = notify, .user_data = user_data};
    return clSetEventCallback(event, status, start_event_callback, copy_callback(callback));
}

HOOK("calls_fail_in_callback", clSetMemObjectDestructorCallback, cl_mem buffer, memory_notify notify,
     void *user_data) {
    struct callback callback = {.notify_object = (void *)notify, .user_data = user_data};
    return clSetMemObjectDestructorCallback(buffer, (memory_notify)start_callback, copy_callback(callback));
}

HOOK("calls_fail_in_callback slow_callback", clBuildProgram, cl_program program, cl_uint count,
     const cl_device_id *devices, const char *options, program_notify notify, void *user_data) {
    if (!notify) return clBuildProgram(program, count, devices, options, NULL, user_data);
    struct callback callback = {.notify_object = (void *)notify, .user_data = user_data};
    return clBuildProgram(program, count, devices, options, (program_notify)start_callback, copy_callback(callback));
}

/* `ends_when_queued=TYPE`: all timestamps of commands of that type are the time of their enqueue. */
HOOK("ends_when_queued", clGetEventProfilingInfo, cl_event event, cl_profiling_info name, INFO_PARAMETERS) {
    cl_command_type type = 0;
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    if (type == strtoul(get_setting("ends_when_queued"), NULL, 0)) name = CL_PROFILING_COMMAND_QUEUED;
    return clGetEventProfilingInfo(event, name, INFO_ARGUMENTS);
}

HOOK("no_wait", clEnqueueMigrateMemObjects, cl_command_queue queue, cl_uint count, const cl_mem *buffers,
     cl_mem_migration_flags flags, WAIT_PARAMETERS) {
    cl_int code = clEnqueueMigrateMemObjects(queue, count, buffers, flags, 0, NULL, event);
    return code ? code : clFinish(queue);
}

HOOK("no_wait", clEnqueueTask, cl_command_queue queue, cl_kernel kernel, WAIT_PARAMETERS) {
    cl_int code = clEnqueueTask(queue, kernel, 0, NULL, event);
    return code ? code : clFinish(queue);
}

/* `corrupt_value=SIZE`: a by-value argument of that size has a wrong first byte. */
HOOK("corrupt_value", clSetKernelArg, cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    unsigned char bytes[128];
    if (!value || size != strtoul(get_setting("corrupt_value"), NULL, 0)) return clSetKernelArg(kernel, index, size, value);
    memcpy(bytes, value, size);
    bytes[0] ^= 1;
    return clSetKernelArg(kernel, index, size, bytes);
}

/* `wrong_argument_info=NAME`: that numeric query returns 0. */
HOOK("wrong_argument_info", clGetKernelArgInfo, cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
     INFO_PARAMETERS) {
    cl_int code = clGetKernelArgInfo(kernel, index, name, INFO_ARGUMENTS);
    if (!code && value && name == strtoul(get_setting("wrong_argument_info"), NULL, 0)) memset(value, 0, capacity);
    return code;
}

/* `wrong_defaults` mishandles one combination of omitted parameters in each of these calls. */
HOOK("wrong_defaults", clGetMemObjectInfo, cl_mem buffer, cl_mem_info name, INFO_PARAMETERS) {
    return !value && capacity == 1 ? CL_INVALID_VALUE : clGetMemObjectInfo(buffer, name, INFO_ARGUMENTS);
}

HOOK("wrong_defaults", clCreateContext, const cl_context_properties *properties, cl_uint count,
     const cl_device_id *devices, context_notify notify, void *user_data, cl_int *code) {
    if (!properties && !notify) return *code = CL_INVALID_PLATFORM, NULL;
    return clCreateContext(properties, count, devices, notify, user_data, code);
}

HOOK("wrong_defaults", clCreateCommandQueueWithProperties, cl_context context, cl_device_id device,
     const cl_queue_properties *properties, cl_int *code) {
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    return clCreateCommandQueueWithProperties(context, device, properties && !*properties ? profiling : properties, code);
}

HOOK("wrong_defaults", clCreateSubBuffer, cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
     const void *info, cl_int *code) {
    return clCreateSubBuffer(buffer, flags == CL_MEM_HOST_NO_ACCESS ? 0 : flags, type, info, code);
}

HOOK("wrong_defaults", clCreateSamplerWithProperties, cl_context context,
     const cl_sampler_properties *properties, cl_int *code) {
    bool has_only_filter = properties && *properties == CL_SAMPLER_FILTER_MODE;
    return clCreateSamplerWithProperties(context, has_only_filter ? NULL : properties, code);
}

HOOK("wrong_defaults", clBuildProgram, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, program_notify notify, void *user_data) {
    if (!devices && !options && notify) return CL_INVALID_VALUE;
    return clBuildProgram(program, count, devices, options, notify, user_data);
}

HOOK("wrong_defaults", clEnqueueCopyBufferRect, cl_command_queue queue, cl_mem from, cl_mem to,
     const size_t *from_origin, const size_t *to_origin, const size_t *region, size_t from_row,
     size_t from_slice, size_t to_row, size_t to_slice, WAIT_PARAMETERS) {
    return clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region, from_row,
                                   from_row ? from_slice : 0, to_row, to_slice, WAIT_ARGUMENTS);
}

/* Adds `cl_khr_suggested_local_work_size`, with a local size of 1. `=offset` breaks it for a launch
 * with an offset. */
static cl_int suggest_size(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                           const size_t *global, size_t *local) {
    for (cl_uint d = 0; d < dimensions; d++) local[d] = offset && *get_setting("suggested_size") ? global[d] : 1;
    return CL_SUCCESS;
}

HOOK("suggested_size", clGetExtensionFunctionAddressForPlatform, cl_platform_id platform, const char *name) {
    if (!strcmp(name, "clGetKernelSuggestedLocalWorkSizeKHR")) return (void *)suggest_size;
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}

HOOK("suggested_size", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
     const size_t *offset, const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    const size_t ones[] = {1, 1, 1};
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local ? local : ones, WAIT_ARGUMENTS);
}

/* Legal: a build with an invalid option also fails. */
HOOK("generic_build_error", clBuildProgram, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, program_notify notify, void *user_data) {
    cl_int code = clBuildProgram(program, count, devices, options, notify, user_data);
    return code == CL_INVALID_BUILD_OPTIONS ? CL_BUILD_PROGRAM_FAILURE : code;
}

/* Legal: these two misuses of clSetKernelArg are undefined. */
HOOK("undefined_argument_aborts", clSetKernelArg, cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    cl_int code = clSetKernelArg(kernel, index, size, value);
    if (code == CL_INVALID_ARG_VALUE) abort();
    return code;
}
