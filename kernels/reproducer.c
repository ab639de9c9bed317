/* Shows what an OpenCL device returns for ${NAME}, beside what the
 * specification accepts. Exits with 1 if a result is wrong. Written by clcheck export.
 *
 *     cc ${NAME}.c -lOpenCL -o reproducer && ./reproducer [PLATFORM [DEVICE]]
 */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPIRV_ENTRY_${SPIRV_ENTRY}

/* `count` equal values of `size` bytes in the input buffer. A list ends with a count of 0. */
struct operand {
    size_t offset, size, count;
    uint64_t bits;
};

/* Likewise in the output buffer. Values are ranked in their order: see `get_rank`. */
struct result {
    size_t offset, size, count;
    enum { UNSIGNED, SIGNED, FLOATING } kind;
    int64_t modulus;
    const char *description, *accepted;
    size_t range_count;
    const uint64_t *ranges; /* pairs of the least and the greatest accepted rank */
};

struct launch {
    const char *source;
    const uint32_t *spirv;
    size_t spirv_size;
    const char *options, *kernel;
    cl_uint case_index, input_count; /* `case_index` is 0 for a kernel without that parameter */
    size_t work_items, group, buffer_size;
    const struct operand *operands;
    const struct result *results;
};

${PROGRAMS}
static const struct launch launches[] = {
${LAUNCHES}};

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int code;

#define TRY(call) ((void)(call), code ? (printf("%s: error %d\n", #call, code), exit(1)) : (void)0)

static uint64_t get_rank(const struct result *result, uint64_t bits) {
    uint64_t sign = (uint64_t)1 << (8 * result->size - 1);
    if (bits & sign && result->kind == FLOATING) bits = ~(bits ^ sign);
    else if (bits & sign && result->kind == SIGNED) bits |= ~(sign - 1);
    return result->modulus ? (uint64_t)((int64_t)bits % result->modulus) : bits;
}

static int is_accepted(const struct result *result, uint64_t bits) {
    const uint64_t *range = result->ranges;
    for (size_t i = 0; i < result->range_count; i++, range += 2)
        if (get_rank(result, bits) - range[0] <= range[1] - range[0]) return 1;
    return 0;
}

static cl_kernel build_kernel(const struct launch *launch) {
    static char log[1 << 16];
    const char *source = launch->source;
    cl_program program = NULL;
    cl_kernel kernel;
    if (source) TRY(program = clCreateProgramWithSource(context, 1, &source, NULL, &code));
#if defined SPIRV_ENTRY_CORE
    else TRY(program = clCreateProgramWithIL(context, launch->spirv, launch->spirv_size, &code));
#elif defined SPIRV_ENTRY_KHR
    clCreateProgramWithILKHR_fn create =
        (clCreateProgramWithILKHR_fn)clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    if (!source) TRY(program = create(context, launch->spirv, launch->spirv_size, &code));
#endif
    if (clBuildProgram(program, 1, &device, launch->options, NULL, NULL)) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        printf("the build failed:\n%s\n", log);
    }
    TRY(kernel = clCreateKernel(program, launch->kernel, &code));
    return kernel;
}

/* Returns how many results are wrong. The output is first filled with the byte `prefill`. */
static int run_launch(const struct launch *launch, cl_kernel kernel, int prefill) {
    size_t size = launch->buffer_size;
    unsigned char *bytes = calloc(size, 1);
    cl_mem in, out;
    int mismatch_count = 0;
    for (const struct operand *operand = launch->operands; operand->count; operand++)
        for (size_t i = 0; i < operand->count; i++)
            memcpy(bytes + operand->offset + i * operand->size, &operand->bits, operand->size);
    TRY(in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, bytes, &code));
    TRY(out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, memset(bytes, prefill, size), &code));
    TRY(code = clSetKernelArg(kernel, 0, sizeof out, &out));
    TRY(code = clSetKernelArg(kernel, 1, sizeof in, &in));
    TRY(code = clSetKernelArg(kernel, 2, sizeof launch->input_count, &launch->input_count));
    if (launch->case_index) TRY(code = clSetKernelArg(kernel, 3, sizeof launch->case_index, &launch->case_index));
    const size_t *items = &launch->work_items, *group = launch->group ? &launch->group : NULL;
    TRY(code = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, items, group, 0, NULL, NULL));
    TRY(code = clEnqueueReadBuffer(queue, out, CL_TRUE, 0, size, bytes, 0, NULL, NULL));

    for (const struct result *result = launch->results; result->count; result++) {
        uint64_t bits = 0;
        int is_correct = 1;
        for (size_t i = 0; i < result->count && is_correct; i++) {
            memcpy(&bits, bytes + result->offset + i * result->size, result->size);
            is_correct = is_accepted(result, bits);
        }
        mismatch_count += !is_correct;
        if (prefill && is_correct) continue;
        printf("%s %s: actual 0x%0*llx, accepted: %s\n", is_correct ? "ok" : "WRONG", result->description,
               2 * (int)result->size, (unsigned long long)bits, result->accepted);
    }
    free(bytes);
    return mismatch_count;
}

int main(int argc, char **argv) {
    cl_uint platform_index = argc > 1 ? atoi(argv[1]) : ${PLATFORM}, platform_count = 0;
    cl_uint device_index = argc > 2 ? atoi(argv[2]) : ${DEVICE}, device_count = 0;
    cl_platform_id platforms[64];
    cl_device_id devices[64];
    char name[1024] = "";
    int mismatch_count = 0;
    TRY(code = clGetPlatformIDs(64, platforms, &platform_count));
    if (platform_index < platform_count && platform_index < 64)
        clGetDeviceIDs(platform = platforms[platform_index], CL_DEVICE_TYPE_ALL, 64, devices, &device_count);
    if (device_index >= device_count || device_index >= 64) return puts("no such device"), 2;
    device = devices[device_index];
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    puts(name);
    TRY(context = clCreateContext(NULL, 1, &device, NULL, NULL, &code));
    TRY(queue = clCreateCommandQueue(context, device, 0, &code));

    for (size_t i = 0; i < sizeof launches / sizeof *launches; i++) {
        cl_kernel kernel = build_kernel(&launches[i]);
        printf("kernel %s, case %u:\n", launches[i].kernel, launches[i].case_index);
        /* A result that is never written cannot be correct with both prefills. */
        mismatch_count += run_launch(&launches[i], kernel, 0) || run_launch(&launches[i], kernel, 0x7d);
    }
    return mismatch_count > 0;
}
