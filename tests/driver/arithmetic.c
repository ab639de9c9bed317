/* Device profiles with conformant non-IEEE floats: `flush_to_zero` and, on an embedded device,
 * `round_to_zero` and `no_inf_nan`. Each is reported in CL_DEVICE_SINGLE_FP_CONFIG unless given as
 * `NAME=unreported`. The preludes of the same names define the functions that the rules call. */
#include "driver.h"

#include <fnmatch.h>

/* `nextafter` has separate flushing rules, and the other exclusions only move bits. */
#define FLUSHED_OPERATIONS "!(math.nextafter.*|relational.*select*|relational.shuffle*|convert.as_*)"
#define OPERATORS "math.@(add|subtract|multiply|divide|contraction.*).float*"
#define COMPARISONS "relational.?(not_|less_|greater_)@(less|greater|equal).float"

/* Each replaces text in the cases of value kernels whose operation matches. */
static const struct {
    const char *profile, *operations, *old, *new;
} RULES[] = {
    {"round_to_zero", OPERATORS, "x + y", "sum(x, y)"},
    {"round_to_zero", OPERATORS, "x - y", "sum(x, -y)"},
    {"round_to_zero", OPERATORS, "x * y + z", "sum(x * y, z)"},
    {"round_to_zero", OPERATORS, "x * y - z", "sum(x * y, -z)"},
    {"round_to_zero", OPERATORS, "z + x * y", "sum(z, x * y)"},
    {"round_to_zero", OPERATORS, "z - x * y", "sum(z, -(x * y))"},
    {"round_to_zero", OPERATORS, "x * y", "product(x, y)"},
    {"round_to_zero", "math.fma.float*", "fma(", "fused("},
    {"round_to_zero", "math.mad.float*", "mad(x, y, z)", "sum(product(x, y), z)"},
    {"round_to_zero", "math.fdim.float*", "fdim(x, y)", "x <= y ? 0 : sum(x, -y)"},
    {"round_to_zero", "math.fract.float*", "fract(", "FRACT("},
    {"round_to_zero", "convert.float.*", "(x);", "_rtz(x);"},
    {"round_to_zero", "convert.cast_float.*", "(float)x", "convert_float_rtz(x)"},
    {"round_to_zero", "convert.implicit_float.*", "r = x;", "r = convert_float_rtz(x);"},
    {"no_inf_nan", OPERATORS, "    STORE", "    r = finite(r); STORE"},
    {"no_inf_nan", COMPARISONS, "r = x ", "r = number(x) "},
    {"flush_to_zero", FLUSHED_OPERATIONS, "LOAD(float", "FLUSHED_LOAD(float"},
    {"flush_to_zero", FLUSHED_OPERATIONS, "LOAD3(float", "FLUSHED_LOAD3(float"},
    {"flush_to_zero", FLUSHED_OPERATIONS, "STORE(float", "r = flushed(r); STORE(float"},
    {"flush_to_zero", FLUSHED_OPERATIONS, "STORE3(float", "r = flushed(r); STORE3(float"},
};

static const char CASE[] = ": { /* ";

/* `text` starts at the name in a case's comment. */
static void write_case(FILE *stream, char *text) {
    char *name = strndup(text, strcspn(text, ","));
    for (size_t i = 0; i < sizeof RULES / sizeof *RULES; i++) {
        if (!is_enabled(RULES[i].profile) || fnmatch(RULES[i].operations, name, FNM_EXTMATCH)) continue;
        text = replace_all(text, RULES[i].old, RULES[i].new);
    }
    fputs(text, stream);
    free(text);
    free(name);
}

static char *apply_arithmetic_rules(const char *source) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (const char *next; *source; source = next) {
        next = strstr(source, CASE);
        next = next ? next + strlen(CASE) : strchr(source, '\0');
        write_case(stream, strndup(source, next - source));
    }
    fclose(stream);
    return text;
}

EDIT_SOURCE("flush_to_zero round_to_zero no_inf_nan", apply_arithmetic_rules)

static bool is_reported(const char *profile) {
    return is_enabled(profile) && strcmp(get_setting(profile), "unreported") != 0;
}

HOOK("flush_to_zero round_to_zero no_inf_nan", clGetDeviceInfo, cl_device_id device, cl_device_info name,
     INFO_PARAMETERS) {
    if (name != CL_DEVICE_SINGLE_FP_CONFIG) return clGetDeviceInfo(device, name, INFO_ARGUMENTS);
    return WRITE_INFO(cl_device_fp_config,
                  (is_reported("flush_to_zero") ? 0 : CL_FP_DENORM) | (is_reported("no_inf_nan") ? 0 : CL_FP_INF_NAN) |
                      (is_reported("round_to_zero") ? CL_FP_ROUND_TO_ZERO : CL_FP_ROUND_TO_NEAREST));
}
