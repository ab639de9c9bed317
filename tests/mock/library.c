/* A minimal OpenCL 1.1 library with no driver, in the variants that vendors ship. It implements
 * only what `clcheck doctor` calls: every launch adds one to each word of a buffer.
 *
 *   PLAIN       exports the API and is not an ICD
 *   BY_QUERY    an ICD that exports only clGetExtensionFunctionAddress
 *   BY_EXPORT   an ICD that exports only clIcdGetPlatformIDsKHR
 *   ICD2        an ICD 2, whose dispatch table holds only the tags
 *   ONE_TAG     with ICD2: the second tag is missing
 *   NO_SUFFIX   the query of the ICD suffix fails
 *   UNDECLARED  with any of these: calls a function of a library that it does not link to */
#define CL_TARGET_OPENCL_VERSION 110
#ifndef PLAIN
#include <CL/cl_platform.h>
#include <stdlib.h>
#pragma GCC visibility push(hidden)
#include <CL/cl.h>
#pragma GCC visibility pop
#endif
#include <CL/cl_icd.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* One object serves as the platform, device, context and every other handle except buffers. */
static struct object {
    cl_icd_dispatch *dispatch;
    cl_uint *words;
} singleton, *argument;

static void *return_object(void *object, cl_int *code) {
    if (code) *code = CL_SUCCESS;
    return object;
}

static cl_int list_singleton(void *objects, cl_uint *count) {
    if (objects) *(void **)objects = &singleton;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_int write_info(const void *data, size_t length, size_t capacity, void *value, size_t *size) {
    if (value && capacity < length) return CL_INVALID_VALUE;
    if (value) memcpy(value, data, length);
    if (size) *size = length;
    return CL_SUCCESS;
}
#define TEXT(text) write_info(text, sizeof text, capacity, value, size)
#define NUMBER(number) write_info(&(cl_ulong){number}, capacity ? capacity : sizeof(size_t), capacity, value, size)

void undeclared(void);

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
#ifdef UNDECLARED
    undeclared();
#endif
    return list_singleton(platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *devices, cl_uint *count) {
    return list_singleton(devices, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_uint name, size_t capacity, void *value,
                         size_t *size) {
#ifdef NO_SUFFIX
    if (name == CL_PLATFORM_ICD_SUFFIX_KHR) return CL_INVALID_VALUE;
#endif
    return name == CL_PLATFORM_VERSION ? TEXT("OpenCL 1.1 mock") : TEXT("Mock");
}

cl_int clGetDeviceInfo(cl_device_id device, cl_uint name, size_t capacity, void *value, size_t *size) {
    switch (name) {
    case CL_DEVICE_NAME: return TEXT("Mock device");
    case CL_DEVICE_VERSION: return TEXT("OpenCL 1.1 mock");
    case CL_DEVICE_OPENCL_C_VERSION: return TEXT("OpenCL C 1.1 mock");
    case CL_DEVICE_PROFILE: return TEXT("EMBEDDED_PROFILE");
    case CL_DEVICE_EXTENSIONS: return TEXT("");
    case CL_DEVICE_PLATFORM: return NUMBER((size_t)&singleton);
    case CL_DEVICE_TYPE: return NUMBER(CL_DEVICE_TYPE_GPU);
    default: return NUMBER(32);
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *user_data,
                           cl_int *code) {
    return return_object(&singleton, code);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code) {
    return return_object(&singleton, code);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *code) {
    struct object *buffer = calloc(1, sizeof *buffer + size);
    buffer->words = (cl_uint *)(buffer + 1);
    if (host) memcpy(buffer->words, host, size);
    return return_object(buffer, code);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *host, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event) {
    memcpy(host, (char *)((struct object *)buffer)->words + offset, size);
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code) {
    return return_object(&singleton, code);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *user_data) {
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code) {
    return return_object(&singleton, code);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    argument = *(struct object *const *)value;
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    for (size_t i = 0; i < *global; i++) argument->words[i]++;
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) { return CL_SUCCESS; }
cl_int clReleaseKernel(cl_kernel kernel) { return CL_SUCCESS; }
cl_int clReleaseProgram(cl_program program) { return CL_SUCCESS; }
cl_int clReleaseCommandQueue(cl_command_queue queue) { return CL_SUCCESS; }
cl_int clReleaseContext(cl_context context) { return CL_SUCCESS; }
cl_int clReleaseMemObject(cl_mem buffer) {
    free(buffer);
    return CL_SUCCESS;
}

#ifndef PLAIN
#define EACH_FUNCTION(F)                                                                           \
    F(clGetPlatformInfo) F(clGetDeviceIDs) F(clGetDeviceInfo) F(clCreateContext)                   \
    F(clCreateCommandQueue) F(clCreateBuffer) F(clEnqueueReadBuffer) F(clCreateProgramWithSource)  \
    F(clBuildProgram) F(clCreateKernel) F(clSetKernelArg) F(clEnqueueNDRangeKernel) F(clFinish)    \
    F(clReleaseKernel) F(clReleaseProgram) F(clReleaseCommandQueue) F(clReleaseContext)            \
    F(clReleaseMemObject)

/* The table ends with OpenCL 1.1, at the edge of a page that cannot be read. */
__attribute__((constructor)) static void create_dispatch_table(void) {
    enum { PAGE = 1 << 16 };
    char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + PAGE, PAGE, PROT_NONE);
    singleton.dispatch = (void *)(pages + PAGE - offsetof(cl_icd_dispatch, clCreateSubDevices));
#ifdef ICD2
    singleton.dispatch->clGetPlatformIDs = (void *)0x4F50454E434C3331;
#ifndef ONE_TAG
    singleton.dispatch->clUnloadCompiler = (void *)0x4F50454E434C3331;
#endif
#else
#define FILL(name) singleton.dispatch->name = name;
    EACH_FUNCTION(FILL)
#endif
}

#ifdef BY_EXPORT
cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    return clGetPlatformIDs(capacity, platforms, count);
}
#else
static void *get_function_address(cl_platform_id platform, const char *function_name) {
#define MATCH_NAME(name) if (!strcmp(function_name, #name)) return name;
    EACH_FUNCTION(MATCH_NAME)
    return NULL;
}

/* Renamed, because the header's declaration is hidden. */
void *get_extension_address(const char *name) __asm__("clGetExtensionFunctionAddress");
void *get_extension_address(const char *name) {
    if (!strcmp(name, "clIcdGetFunctionAddressForPlatformKHR")) return get_function_address;
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : clGetPlatformIDs;
}
#endif
#endif
