/* Faults in the results of device and platform queries.
 *
 *     number=0x1016:0            sets a numeric query, at the real driver's size
 *     text=0x102f:TEXT           sets a string query
 *     list=NAME                  adds an extension to the device's string and versioned list
 *     unlist=NAME                removes one from those and from the platform's
 *     unlist_from_string=NAME    removes one from the two strings only
 *     list_feature=NAME, unlist_feature=NAME    edit CL_DEVICE_OPENCL_C_FEATURES
 *
 * `number` and `text` take several settings, separated by semicolons. */
#include "driver.h"

static const char *find_query_setting(const char *fault, cl_uint name) {
    for (const char *item = get_setting(fault); item; item = strchr(item, ';') ? strchr(item, ';') + 1 : NULL) {
        char *colon;
        if (strtoul(item, &colon, 0) == name) return colon + 1;
    }
    return NULL;
}

HOOK("number", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    const char *text = find_query_setting("number", name);
    if (!text) return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
    size_t length = sizeof(cl_ulong);
    clGetDeviceInfo(device, name, 0, NULL, &length);
    cl_ulong number = strtoull(text, NULL, 0), numbers[] = {number, number, number};
    return write_info(numbers, length, INFO_ARGUMENTS);
}

HOOK("text", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    const char *text = find_query_setting("text", name);
    if (!text) return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
    char copy[256];
    snprintf(copy, sizeof copy, "%.*s", (int)strcspn(text, ";"), text);
    return WRITE_INFO_STRING(copy);
}

enum { MAX_INFO_BYTES = 1 << 14 };

static cl_int edit_text(char *real, const char *added, const char *removed, INFO_PARAMETERS) {
    char text[MAX_INFO_BYTES] = "";
    for (char *name; (name = strsep(&real, " "));)
        if (!removed || strcmp(name, removed)) strcat(strcat(text, name), " ");
    if (added) strcat(text, added);
    return WRITE_INFO_STRING(text);
}

static cl_int edit_list(cl_name_version *list, size_t length, const char *added,
                        const char *removed, INFO_PARAMETERS) {
    size_t count = 0;
    for (size_t i = 0; i < length / sizeof *list; i++)
        if (!removed || strcmp(list[i].name, removed)) list[count++] = list[i];
    if (added) {
        list[count] = (cl_name_version){CL_MAKE_VERSION(3, 0, 0), ""};
        strcpy(list[count++].name, added);
    }
    return write_info(list, count * sizeof *list, INFO_ARGUMENTS);
}

static const char *get_removed_name(void) {
    return is_enabled("unlist") ? get_setting("unlist") : get_setting("unlist_from_string");
}

HOOK("list unlist unlist_from_string list_feature unlist_feature", clGetDeviceInfo, cl_device_id device,
     cl_device_info name, INFO_PARAMETERS) {
    cl_name_version real[MAX_INFO_BYTES / sizeof(cl_name_version)];
    size_t length;
    switch (clGetDeviceInfo(device, name, sizeof real, real, &length) ? 0 : name) {
    case CL_DEVICE_EXTENSIONS:
        return edit_text((char *)real, get_setting("list"), get_removed_name(), INFO_ARGUMENTS);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return edit_list(real, length, get_setting("list"), get_setting("unlist"), INFO_ARGUMENTS);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return edit_list(real, length, get_setting("list_feature"), get_setting("unlist_feature"),
                         INFO_ARGUMENTS);
    }
    return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
}

HOOK("unlist unlist_from_string", clGetPlatformInfo, cl_platform_id platform, cl_platform_info name,
     INFO_PARAMETERS) {
    cl_name_version real[MAX_INFO_BYTES / sizeof(cl_name_version)];
    size_t length;
    switch (clGetPlatformInfo(platform, name, sizeof real, real, &length) ? 0 : name) {
    case CL_PLATFORM_EXTENSIONS:
        return edit_text((char *)real, NULL, get_removed_name(), INFO_ARGUMENTS);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return edit_list(real, length, NULL, get_setting("unlist"), INFO_ARGUMENTS);
    }
    return clGetPlatformInfo(platform, name, INFO_ARGUMENTS);
}

HOOK("ignore_param_value_size", clGetDeviceInfo, cl_device_id device, cl_device_info name, INFO_PARAMETERS) {
    size_t length = 0;
    clGetDeviceInfo(device, name, 0, NULL, &length);
    return value && capacity < length ? CL_SUCCESS : clGetDeviceInfo(device, name, INFO_ARGUMENTS);
}

HOOK("no_formats", clGetSupportedImageFormats, cl_context context, cl_mem_flags flags,
     cl_mem_object_type type, cl_uint capacity, cl_image_format *formats, cl_uint *count) {
    if (count) *count = 0;
    return CL_SUCCESS;
}
