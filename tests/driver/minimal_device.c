/* `minimal_device`: a conformant device that reports and enforces the embedded profile's minimum
 * limits. Combine it with `legacy_version`. */
#include "driver.h"

#include <ctype.h>

enum {
    MAX_ALLOCATION = 1 << 20,
    LOCAL_MEMORY = 1 << 10,
    CONSTANT_BUFFER = 1 << 10,
    CONSTANT_ARGUMENTS = 4,
    ARGUMENT_BYTES = 256,
};

static const size_t ONES[] = {1, 1, 1};

HOOK("minimal_device", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    switch (name) {
    case CL_DEVICE_PROFILE: return WRITE_INFO_STRING("EMBEDDED_PROFILE");
    case CL_DEVICE_ADDRESS_BITS: return WRITE_INFO(cl_uint, 32);
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return WRITE_INFO(cl_bool, CL_FALSE);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return WRITE_INFO(cl_uint, 0);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return WRITE_INFO(cl_device_fp_config, 0);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return WRITE_INFO(size_t, 1);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return write_info(ONES, sizeof ONES, INFO_ARGUMENTS);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return WRITE_INFO(cl_ulong, MAX_ALLOCATION);
    case CL_DEVICE_LOCAL_MEM_SIZE: return WRITE_INFO(cl_ulong, LOCAL_MEMORY);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return WRITE_INFO(cl_ulong, CONSTANT_BUFFER);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return WRITE_INFO(cl_uint, CONSTANT_ARGUMENTS);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return WRITE_INFO(size_t, ARGUMENT_BYTES);
    default: return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
    }
}

HOOK("minimal_device", clGetSupportedImageFormats, cl_context context, cl_mem_flags flags,
     cl_mem_object_type type, cl_uint capacity, cl_image_format *formats, cl_uint *count) {
    if (count) *count = 0;
    return CL_SUCCESS;
}

HOOK("minimal_device", clCreateBuffer, cl_context context, cl_mem_flags flags, size_t size, void *host,
     cl_int *code) {
    return clCreateBuffer(context, flags, size > MAX_ALLOCATION ? 0 : size, host, code);
}

HOOK("minimal_device", clGetKernelWorkGroupInfo, cl_kernel kernel, cl_device_id device,
     cl_kernel_work_group_info name, INFO_PARAMETERS) {
    cl_int code = clGetKernelWorkGroupInfo(kernel, device, name, INFO_ARGUMENTS);
    bool is_size = name == CL_KERNEL_WORK_GROUP_SIZE || name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
    return !code && is_size ? WRITE_INFO(size_t, 1) : code;
}

static bool exceeds_constant_limit(cl_kernel kernel, cl_uint index, const cl_mem *buffer) {
    cl_kernel_arg_address_qualifier space = 0;
    size_t size = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT && buffer)
        clGetMemObjectInfo(*buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    return size > CONSTANT_BUFFER;
}

/* Sums the argument sizes while a thread sets them in ascending index order. */
HOOK("minimal_device", clSetKernelArg, cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    static __thread size_t bytes, last;
    bytes = (index > last ? bytes : 0) + (value ? size : sizeof(cl_uint));
    last = index;
    cl_int code = clSetKernelArg(kernel, index, size, value);
    if (code) return code;
    return bytes > ARGUMENT_BYTES || exceeds_constant_limit(kernel, index, value) ? CL_OUT_OF_RESOURCES : code;
}

HOOK("minimal_device", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
     const size_t *offset, const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    for (cl_uint d = 0; d < dimensions && d < 3; d++) {
        if (local && local[d] > 1) return CL_INVALID_WORK_GROUP_SIZE;
        if (offset && global && offset[d] + global[d] > CL_UINT_MAX) return CL_INVALID_GLOBAL_OFFSET;
    }
    cl_ulong used = 0;
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL);
    if (used > LOCAL_MEMORY) return CL_OUT_OF_RESOURCES;
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, ONES, WAIT_ARGUMENTS);
}

/* Whether `word`, or a vector type or conversion derived from it, occurs outside a `//` comment. */
static bool uses_type(const char *source, const char *word) {
    for (const char *cursor = source; *cursor; cursor++) {
        if (!strncmp(cursor, "//", 2)) cursor += strcspn(cursor, "\n") - 1;
        if (strncmp(cursor, word, strlen(word))) continue;
        const char *start = cursor > source && cursor[-1] == 'u' ? cursor - 1 : cursor;
        if ((start == source || !isalpha(start[-1])) && !isalpha(cursor[strlen(word)])) return true;
    }
    return false;
}

static char *restrict_to_32_bits(const char *source) {
    if (uses_type(source, "long") || uses_type(source, "double")) return strdup("#error No 64-bit types");
    /* Real pointers stay 64-bit, so only `sizeof` expressions are changed to the profile's
     * width. */
    const char *sizes[] = {"sizeof(size_t)", "sizeof(ptrdiff_t)", "sizeof(intptr_t)", "sizeof(uintptr_t)", "sizeof(global void *)"};
    char *text = strdup(source);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) text = replace_all(text, sizes[i], "4");
    return text;
}

EDIT_SOURCE("minimal_device", restrict_to_32_bits)
