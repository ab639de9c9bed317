/* Runtime faults in objects, buffers, events and launches. */
#include "driver.h"

HOOK("leak_buffers", clReleaseMemObject, cl_mem buffer) { return CL_SUCCESS; }

HOOK("size_rounded_up", clGetMemObjectInfo, cl_mem buffer, cl_mem_info name, INFO_PARAMETERS) {
    cl_int code = clGetMemObjectInfo(buffer, name, INFO_ARGUMENTS);
    if (!code && value && name == CL_MEM_SIZE) *(size_t *)value = (*(size_t *)value + 63) / 64 * 64;
    return code;
}

HOOK("ignore_argument_errors", clSetKernelArg, cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    clSetKernelArg(kernel, index, size, value);
    return CL_SUCCESS;
}

HOOK("ignore_host_flags", clCreateBuffer, cl_context context, cl_mem_flags flags, size_t size,
     void *host, cl_int *code) {
    flags &= ~(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS);
    return clCreateBuffer(context, flags, size, host, code);
}

HOOK("sub_buffer_at_zero", clCreateSubBuffer, cl_mem buffer, cl_mem_flags flags,
     cl_buffer_create_type type, const void *info, cl_int *code) {
    cl_buffer_region region = {0, ((const cl_buffer_region *)info)->size};
    return clCreateSubBuffer(buffer, flags, type, &region, code);
}

HOOK("rect_without_slice_pitch", clEnqueueCopyBufferRect, cl_command_queue queue, cl_mem from,
     cl_mem to, const size_t *from_origin, const size_t *to_origin, const size_t *region,
     size_t from_row, size_t from_slice, size_t to_row, size_t to_slice, WAIT_PARAMETERS) {
    return clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region, from_row,
                                   from == to ? from_slice : 0, to_row, to_slice, WAIT_ARGUMENTS);
}

HOOK("fill_with_short_pattern", clEnqueueFillBuffer, cl_command_queue queue, cl_mem buffer,
     const void *pattern, size_t pattern_size, size_t offset, size_t size, WAIT_PARAMETERS) {
    return clEnqueueFillBuffer(queue, buffer, pattern, pattern_size > 16 ? 16 : pattern_size, offset,
                               size, WAIT_ARGUMENTS);
}

/* Depends on a command sequence: a copy is dropped if the previous command was a fill. */
static bool just_filled;

HOOK("copy_after_fill_lost", clEnqueueFillBuffer, cl_command_queue queue, cl_mem buffer,
     const void *pattern, size_t pattern_size, size_t offset, size_t size, WAIT_PARAMETERS) {
    just_filled = true;
    return clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, WAIT_ARGUMENTS);
}

HOOK("copy_after_fill_lost", clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from, cl_mem to,
     size_t from_offset, size_t to_offset, size_t size, WAIT_PARAMETERS) {
    if (just_filled) return clEnqueueMarkerWithWaitList(queue, WAIT_ARGUMENTS);
    return clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, WAIT_ARGUMENTS);
}

AFTER_EACH_CALL("copy_after_fill_lost", call, returned_event) {
    if (!strncmp(call, "clEnqueue", 9) && strcmp(call, "clEnqueueFillBuffer")) just_filled = false;
}

HOOK("wait_for_first_only", clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from, cl_mem to,
     size_t from_offset, size_t to_offset, size_t size, WAIT_PARAMETERS) {
    return clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, wait_count > 0, wait_list, event);
}

HOOK("ignore_wait_list", clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from, cl_mem to,
     size_t from_offset, size_t to_offset, size_t size, WAIT_PARAMETERS) {
    cl_int code = clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, 0, NULL, event);
    /* Waiting for the first copy makes the fault observable under any system load. */
    static unsigned copies;
    return code || copies++ % 2 ? code : clWaitForEvents(1, event);
}

HOOK("barrier_without_list", clEnqueueBarrierWithWaitList, cl_command_queue queue, WAIT_PARAMETERS) {
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, event);
}

HOOK("finish_only_flushes", clFinish, cl_command_queue queue) { return clFlush(queue); }

HOOK("callback_immediately", clSetEventCallback, cl_event event, cl_int status, event_notify notify,
     void *user_data) {
    notify(event, status, user_data);
    return CL_SUCCESS;
}

HOOK("callback_twice", clSetEventCallback, cl_event event, cl_int status, event_notify notify,
     void *user_data) {
    clSetEventCallback(event, status, notify, user_data);
    return clSetEventCallback(event, status, notify, user_data);
}

HOOK("end_before_start", clGetEventProfilingInfo, cl_event event, cl_profiling_info name,
     INFO_PARAMETERS) {
    if (name == CL_PROFILING_COMMAND_END) name = CL_PROFILING_COMMAND_QUEUED;
    return clGetEventProfilingInfo(event, name, INFO_ARGUMENTS);
}

/* Treats a released sub-device as deleted even if it has a queue, so the next reuses its handle. */
static cl_device_id released_device;

HOOK("sub_device_deleted_early", clReleaseDevice, cl_device_id device) {
    if (released_device) return clReleaseDevice(device);
    released_device = device;
    return CL_SUCCESS;
}

HOOK("sub_device_deleted_early", clCreateSubDevices, cl_device_id parent,
     const cl_device_partition_property *properties, cl_uint capacity, cl_device_id *devices,
     cl_uint *count) {
    if (!released_device || !devices)
        return clCreateSubDevices(parent, properties, capacity, devices, count);
    devices[0] = released_device;
    released_device = NULL;
    return CL_SUCCESS;
}

HOOK("ignore_offset", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel,
     cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local,
     WAIT_PARAMETERS) {
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, WAIT_ARGUMENTS);
}

HOOK("range_of_16_bits", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel,
     cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local,
     WAIT_PARAMETERS) {
    size_t truncated[3];
    for (cl_uint d = 0; d < dimensions; d++) truncated[d] = local || global[d] < 0xffff ? global[d] : 0xffff;
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, truncated, local, WAIT_ARGUMENTS);
}
