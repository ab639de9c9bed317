/* Compiler faults.
 *
 *     rewrite=OLD~NEW      replaces text in every source; a semicolon stands for a comma
 *     define=NAME VALUE    redefines a macro before every source
 *     undefine=NAME        undefines one
 *     drop_options         ignores the build options */
#include "driver.h"

static char *apply_rewrite(char *source) {
    char *rule = replace_all(strdup(get_setting("rewrite")), ";", ","), *new = rule;
    const char *old = strsep(&new, "~");
    source = replace_all(source, old, new);
    free(rule);
    return source;
}

static char *edit_source(const char *source) {
    char *body = is_enabled("rewrite") ? apply_rewrite(strdup(source)) : strdup(source), *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    const char *defined = get_setting("define");
    if (is_enabled("undefine")) fprintf(stream, "#undef %s\n", get_setting("undefine"));
    if (defined) fprintf(stream, "#undef %.*s\n#define %s\n", (int)strcspn(defined, " ("), defined, defined);
    fputs(body, stream);
    fclose(stream);
    free(body);
    return text;
}

EDIT_SOURCE("rewrite define undefine", edit_source)

HOOK("drop_options", clBuildProgram, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, program_notify notify, void *user_data) {
    return clBuildProgram(program, count, devices, "", notify, user_data);
}

HOOK("first_string_only", clCreateProgramWithSource, cl_context context, cl_uint count,
     const char **strings, const size_t *lengths, cl_int *code) {
    return clCreateProgramWithSource(context, count > 1 ? 1 : count, strings, lengths, code);
}

HOOK("build_once", clBuildProgram, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, program_notify notify, void *user_data) {
    cl_build_status status = CL_BUILD_NONE;
    clGetProgramBuildInfo(program, *devices, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    if (status == CL_BUILD_SUCCESS) return CL_SUCCESS;
    return clBuildProgram(program, count, devices, options, notify, user_data);
}

HOOK("link_two_at_most", clLinkProgram, cl_context context, cl_uint count,
     const cl_device_id *devices, const char *options, cl_uint input_count,
     const cl_program *inputs, program_notify notify, void *user_data, cl_int *code) {
    return clLinkProgram(context, count, devices, options, input_count > 2 ? 2 : input_count, inputs,
                         notify, user_data, code);
}
