/* An offline compiler with the CTS's interface, which builds a binary on the first OpenCL device. */
#define CL_TARGET_OPENCL_VERSION 120
#define _GNU_SOURCE
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    char *source = NULL, options[4096] = "";
    size_t size = 0;
    FILE *in = fopen(argv[2] + strlen("--source="), "r");
    if (strcmp(argv[1], "--mode=binary") || getdelim(&source, &size, '\0', in) < 0) return 1;
    for (int i = 6; i < argc; i++) strcat(strcat(options, " "), argv[i]);

    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL)) return 1;

    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    void *binary = malloc(size);
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    FILE *out = fopen(argv[3] + strlen("--output="), "w");
    return fwrite(binary, 1, size, out) != size || fclose(out);
}
