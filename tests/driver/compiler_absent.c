/* Device profile: no compiler or linker, so only binaries build. */
#include "driver.h"

HOOK("compiler_absent", clGetDeviceInfo, cl_device_id device, cl_device_info name,
     INFO_PARAMETERS) {
    if (name == CL_DEVICE_COMPILER_AVAILABLE || name == CL_DEVICE_LINKER_AVAILABLE)
        return WRITE_INFO(cl_bool, CL_FALSE);
    return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
}

HOOK("compiler_absent", clBuildProgram, cl_program program, cl_uint count,
     const cl_device_id *devices, const char *options, program_notify notify, void *user_data) {
    size_t source_size = 0;
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &source_size);
    if (source_size > 1) return CL_COMPILER_NOT_AVAILABLE;
    return clBuildProgram(program, count, devices, options, notify, user_data);
}
