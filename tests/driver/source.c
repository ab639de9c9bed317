/* Helpers for the faults that change OpenCL C. */
#include "driver.h"

char *join_source(cl_uint count, const char **strings, const size_t *lengths) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (cl_uint i = 0; i < count; i++)
        fwrite(strings[i], 1, lengths && lengths[i] ? lengths[i] : strlen(strings[i]), stream);
    fclose(stream);
    return text;
}

cl_program create_edited_program(char *(*edit)(const char *), cl_context context, cl_uint count,
                         const char **strings, const size_t *lengths, cl_int *code) {
    bool valid = count && strings;
    for (cl_uint i = 0; valid && i < count; i++) valid = strings[i] != NULL;
    if (!valid) return clCreateProgramWithSource(context, count, strings, lengths, code);
    char *source = join_source(count, strings, lengths), *text = edit(source);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&text, NULL, code);
    free(source);
    free(text);
    return program;
}

char *replace_all(char *text, const char *old, const char *new) {
    char *result, *rest = text;
    size_t size;
    FILE *stream = open_memstream(&result, &size);
    for (char *match; (match = strstr(rest, old)); rest = match + strlen(old))
        fprintf(stream, "%.*s%s", (int)(match - rest), rest, new);
    fputs(rest, stream);
    fclose(stream);
    free(text);
    return result;
}
