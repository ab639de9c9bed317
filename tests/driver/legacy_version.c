/* `legacy_version=1.1` or `legacy_version=1.2`: a platform of that version, with only its mandatory
 * extensions. A call from a later version aborts, as it would through a short dispatch table. */
#include "driver.h"

#include <fnmatch.h>

#define EXTENSIONS                                                                                 \
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics " \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_extended_atomics"
#define SINCE_1_2                                                                                  \
    "cl@(*Device|CreateSubDevices|CreateImage|*BuiltInKernels|CompileProgram|LinkProgram|"         \
    "*PlatformCompiler|*ArgInfo|*Fill*|*Migrate*|*WithWaitList|*ForPlatform)"
#define SINCE_2_0                                                                                  \
    "*@(WithProperties|SVM|Pipe|WithIL|Timer|Clone|SubGroup|Specialization|ReleaseCallback|"       \
    "ContextDestructor|DefaultDevice|ExecInfo)*"

static const char ADDED_OPTION[] = " -cl-std=CL1.1";

static bool is_1_1(void) { return !strcmp(get_setting("legacy_version"), "1.1"); }

BEFORE_EACH_CALL("legacy_version", call) {
    if (!fnmatch(SINCE_2_0, call, FNM_EXTMATCH) || (is_1_1() && !fnmatch(SINCE_1_2, call, FNM_EXTMATCH))) abort();
    return CL_SUCCESS;
}

HOOK("legacy_version", clGetPlatformInfo, cl_platform_id platform, cl_platform_info name, INFO_PARAMETERS) {
    if (name == CL_PLATFORM_VERSION) return WRITE_INFO_STRING(is_1_1() ? "OpenCL 1.1 old" : "OpenCL 1.2 old");
    if (name == CL_PLATFORM_EXTENSIONS) return WRITE_INFO_STRING(EXTENSIONS);
    return name > CL_PLATFORM_EXTENSIONS ? CL_INVALID_VALUE : clGetPlatformInfo(platform, name, INFO_ARGUMENTS);
}

HOOK("legacy_version", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    if (name == CL_DEVICE_VERSION) return WRITE_INFO_STRING(is_1_1() ? "OpenCL 1.1 old" : "OpenCL 1.2 old");
    if (name == CL_DEVICE_OPENCL_C_VERSION) return WRITE_INFO_STRING(is_1_1() ? "OpenCL C 1.1 old" : "OpenCL C 1.2 old");
    if (name == CL_DEVICE_EXTENSIONS) return WRITE_INFO_STRING(EXTENSIONS);
    bool is_newer_query = is_1_1() ? name > CL_DEVICE_OPENCL_C_VERSION || name == CL_DEVICE_DOUBLE_FP_CONFIG
                             : name > CL_DEVICE_PRINTF_BUFFER_SIZE;
    if (is_newer_query) return CL_INVALID_VALUE;
    return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
}

HOOK("legacy_version", clSetKernelArg, cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    return kernel && !size ? CL_INVALID_ARG_SIZE : clSetKernelArg(kernel, index, size, value);
}

HOOK("legacy_version", clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
     const size_t *offset, const size_t *global, const size_t *local, WAIT_PARAMETERS) {
    if (global && dimensions && !global[0]) return CL_INVALID_GLOBAL_WORK_SIZE;
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, WAIT_ARGUMENTS);
}

HOOK("legacy_version", clBuildProgram, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, program_notify notify, void *user_data) {
    const char *language = options ? strstr(options, "-cl-std=CL") : NULL;
    if (language && strncmp(language + strlen("-cl-std=CL"), get_setting("legacy_version"), 3) > 0) return CL_INVALID_BUILD_OPTIONS;
    char copy[4096];
    snprintf(copy, sizeof copy, "%s%s", options ? options : "", is_1_1() && !language ? ADDED_OPTION : "");
    return clBuildProgram(program, count, devices, copy, notify, user_data);
}

HOOK("legacy_version", clGetProgramBuildInfo, cl_program program, cl_device_id device,
     cl_program_build_info name, INFO_PARAMETERS) {
    char options[4096];
    if (name != CL_PROGRAM_BUILD_OPTIONS || clGetProgramBuildInfo(program, device, name, sizeof options, options, NULL))
        return clGetProgramBuildInfo(program, device, name, INFO_ARGUMENTS);
    char *added = strstr(options, ADDED_OPTION);
    if (added) *added = '\0';
    return WRITE_INFO_STRING(options);
}

static char *replace_version_macro(const char *source) {
    return replace_all(strdup(source), "(__OPENCL_VERSION__", is_1_1() ? "(110" : "(120");
}

EDIT_SOURCE("legacy_version", replace_version_macro)
