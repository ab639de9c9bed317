/* Device profile for cl_ext_immutable_memory_objects, with one immutable buffer at a time. Combine
 * it with list=cl_ext_immutable_memory_objects. */
#include "driver.h"

enum { MEM_IMMUTABLE_EXT = 1 << 6 };

static cl_mem immutable;

HOOK("immutable", clCreateBuffer, cl_context context, cl_mem_flags flags, size_t size, void *host,
     cl_int *code) {
    if (!(flags & MEM_IMMUTABLE_EXT)) return clCreateBuffer(context, flags, size, host, code);
    flags ^= MEM_IMMUTABLE_EXT | CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY;
    return immutable = clCreateBuffer(context, flags, size, host, code);
}

HOOK("immutable", clEnqueueFillBuffer, cl_command_queue queue, cl_mem buffer, const void *pattern,
     size_t pattern_size, size_t offset, size_t size, WAIT_PARAMETERS) {
    if (buffer == immutable && !is_enabled("fillable")) return CL_INVALID_OPERATION;
    return clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, WAIT_ARGUMENTS);
}

HOOK("immutable fillable", clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from, cl_mem to,
     size_t from_offset, size_t to_offset, size_t size, WAIT_PARAMETERS) {
    if (to == immutable) return CL_INVALID_OPERATION;
    return clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, WAIT_ARGUMENTS);
}

HOOK("immutable", clEnqueueCopyBufferRect, cl_command_queue queue, cl_mem from, cl_mem to,
     const size_t *from_origin, const size_t *to_origin, const size_t *region, size_t from_row,
     size_t from_slice, size_t to_row, size_t to_slice, WAIT_PARAMETERS) {
    if (to == immutable) return CL_INVALID_OPERATION;
    return clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region, from_row,
                                   from_slice, to_row, to_slice, WAIT_ARGUMENTS);
}
