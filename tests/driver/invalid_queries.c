/* Invalid query results, and a device that is enumerated twice. */
#include "driver.h"

static bool is_string_query(cl_device_info name) {
    return name == CL_DEVICE_NAME || name == CL_DEVICE_VENDOR || name == CL_DRIVER_VERSION ||
           name == CL_DEVICE_VERSION || name == CL_DEVICE_PROFILE || name == CL_DEVICE_EXTENSIONS ||
           name == CL_DEVICE_OPENCL_C_VERSION;
}

HOOK("zero_limits huge_limits", clGetDeviceInfo, cl_device_id device, cl_device_info name,
     INFO_PARAMETERS) {
    size_t length = 0;
    cl_int code = clGetDeviceInfo(device, name, capacity, value, &length);
    bool is_limit = (name >= CL_DEVICE_MAX_COMPUTE_UNITS && name <= CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE) ||
                    (name >= CL_DEVICE_GLOBAL_MEM_CACHE_TYPE && name <= CL_DEVICE_LOCAL_MEM_SIZE);
    if (!code && value && is_limit) memset(value, is_enabled("zero_limits") ? 0 : 0xff, length);
    if (size) *size = length;
    return code;
}

HOOK("huge_size_ret", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    cl_int code = clGetDeviceInfo(device, name, INFO_ARGUMENTS);
    if (size) *size = (size_t)-2;
    return code;
}

HOOK("unterminated_strings", clGetDeviceInfo, cl_device_id device, cl_device_info name,
     INFO_PARAMETERS) {
    static __thread char text[1 << 14];
    if (!is_string_query(name)) return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
    clGetDeviceInfo(device, name, sizeof text, text, NULL);
    return write_info(text, strlen(text), INFO_ARGUMENTS);
}

HOOK("non_utf8_strings", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    if (is_string_query(name)) return WRITE_INFO_STRING("\xff\xfe\x01\x80 \xef\xbf\xbf\xc3");
    return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
}

HOOK("markup_name", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    if (name == CL_DEVICE_NAME) return WRITE_INFO_STRING("<script>alert('&')</script>]]>\"${x}\033[31m");
    return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
}

HOOK("duplicate_device", clGetDeviceIDs, cl_platform_id platform, cl_device_type type, cl_uint capacity,
     cl_device_id *devices, cl_uint *count) {
    cl_int code = clGetDeviceIDs(platform, type, capacity, devices, count);
    if (!code && count) *count = 2;
    if (!code && capacity > 1) devices[1] = devices[0];
    return code;
}
