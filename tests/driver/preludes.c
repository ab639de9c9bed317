/* Prepends preludes/NAME.cl to every OpenCL C source, in the innermost layer. The innermost name's
 * prelude comes first. */
#include "driver.h"

static const char END[] = "#line 1\n";

static char *preludes;

bool has_preludes(void) { return preludes != NULL; }

bool add_prelude(const char *name) {
    char path[4096], *text = NULL, *outer = preludes;
    int directory_length = (int)(strlen(__FILE__) - strlen(".c"));
    snprintf(path, sizeof path, "%.*s/%s.cl", directory_length, __FILE__, name);
    FILE *file = fopen(path, "r");
    if (!file) return false;
    size_t capacity = 0;
    bool added = getdelim(&text, &capacity, '\0', file) > 0 &&
                 asprintf(&preludes, "%s%s", text, outer ? outer : END) > 0;
    fclose(file);
    free(outer);
    free(text);
    return added;
}

static char *prepend_preludes(const char *source) {
    char *text;
    return asprintf(&text, "%s%s", preludes, source) < 0 ? NULL : text;
}

EDIT_SOURCE("preludes", prepend_preludes)

HOOK("preludes", clGetProgramInfo, cl_program program, cl_program_info name, INFO_PARAMETERS) {
    size_t length = 0;
    if (name == CL_PROGRAM_SOURCE) clGetProgramInfo(program, name, 0, NULL, &length);
    if (length <= strlen(preludes)) return clGetProgramInfo(program, name, INFO_ARGUMENTS);
    char *source = malloc(length);
    clGetProgramInfo(program, name, length, source, NULL);
    cl_int code = WRITE_INFO_STRING(source + strlen(preludes));
    free(source);
    return code;
}
