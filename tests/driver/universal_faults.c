/* Two faults that every check that launches a kernel must detect, and `log_launches`, which
 * identifies those checks. */
#include "driver.h"

BEFORE_EACH_CALL("log_launches", call) {
    if (!strcmp(call, "clEnqueueNDRangeKernel") || !strcmp(call, "clEnqueueTask")) puts("launch");
    return CL_SUCCESS;
}

HOOK("drop_launches", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel,
     cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local,
     cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
}

HOOK("drop_launches", clEnqueueTask, cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
     const cl_event *wait_list, cl_event *event) {
    return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
}

/* Every byte changes, and a second pass does not undo the first. */
static void corrupt_bytes(unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] += 1 + (i * 37 + 90) % 127;
}

/* Corrupting a read makes it block, so a non-blocking one that may wait for a user event is spared. */
static _Atomic int pending_user_event_count;

HOOK("corrupt_reads", clCreateUserEvent, cl_context context, cl_int *code) {
    cl_event event = clCreateUserEvent(context, code);
    pending_user_event_count += event != NULL;
    return event;
}

HOOK("corrupt_reads", clSetUserEventStatus, cl_event event, cl_int status) {
    cl_int code = clSetUserEventStatus(event, status);
    pending_user_event_count -= code == CL_SUCCESS;
    return code;
}

HOOK("corrupt_reads", clEnqueueReadBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
     size_t offset, size_t size, void *host, cl_uint wait_count, const cl_event *wait_list,
     cl_event *event) {
    blocking |= !pending_user_event_count;
    cl_int code =
        clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, wait_count, wait_list, event);
    if (!code && blocking) corrupt_bytes(host, size);
    return code;
}

HOOK("corrupt_reads", clEnqueueMapBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
     cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list,
     cl_event *event, cl_int *code) {
    blocking |= !pending_user_event_count;
    void *host = clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, wait_count, wait_list,
                                    event, code);
    if (host && blocking && flags & CL_MAP_READ) corrupt_bytes(host, size);
    return host;
}

/* Under those two faults a value kernel's code is irrelevant, so `empty_kernels` replaces thousands
 * of programs by one with an empty kernel. */
static _Atomic(cl_program) empty_program;
static _Atomic(cl_context) empty_program_context;

HOOK("empty_kernels", clCreateProgramWithSource, cl_context context, cl_uint count, const char **strings,
     const size_t *lengths, cl_int *code) {
    static const char marker[] = "#define PARAMETERS __global uchar *out";
    if (count != 1 || !strings || !*strings || !lengths || !memmem(*strings, *lengths, marker, strlen(marker)))
        return clCreateProgramWithSource(context, count, strings, lengths, code);
    if (context != empty_program_context) {
        const char *empty = "kernel void empty_kernels(global uchar *out, global uchar *in, uint count, uint which) {}";
        cl_program program = clCreateProgramWithSource(context, 1, &empty, NULL, NULL);
        clBuildProgram(program, 0, NULL, "", NULL, NULL);
        empty_program = program;
        empty_program_context = context;
    }
    cl_program program = empty_program;
    *code = clRetainProgram(program);
    return program;
}

HOOK("empty_kernels", clBuildProgram, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, program_notify notify, void *user_data) {
    if (program && program == empty_program) return CL_SUCCESS;
    return clBuildProgram(program, count, devices, options, notify, user_data);
}

HOOK("empty_kernels", clCreateKernel, cl_program program, const char *name, cl_int *code) {
    return clCreateKernel(program, program && program == empty_program ? "empty_kernels" : name, code);
}
