/* Faults in SPIR-V ingestion. Numbers are SPIR-V opcodes and enumerants.
 *
 *     ignore_decoration=N       reject_decoration=N       aliased_as_no_alias
 *     rounding_mode=N           overrides every FPRoundingMode decoration
 *     change_instruction=OLD:NEW
 *     khr_only                  applies the faults only to clCreateProgramWithILKHR */
#include "driver.h"

enum { HEADER_WORDS = 5, OP_DECORATE = 71, ALIASED = 20, FUNC_PARAM_ATTR = 38, FP_ROUNDING_MODE = 39, NO_ALIAS = 4 };

static bool is_set_to(const char *fault, cl_uint number) {
    return is_enabled(fault) && strtoul(get_setting(fault), NULL, 0) == number;
}

static cl_uint map_opcode(const char *fault, cl_uint number) {
    return is_set_to(fault, number) ? (cl_uint)atoi(strchr(get_setting(fault), ':') + 1) : number;
}

static cl_program create_faulty_program(cl_context context, const void *il, size_t length, cl_int *code) {
    const cl_uint *words = il;
    size_t count = length / sizeof *words, copied_count = HEADER_WORDS;
    if (count <= HEADER_WORDS || !words[0]) return clCreateProgramWithIL(context, il, length, code);
    cl_uint *copy = memcpy(malloc(2 * length), il, length);
    for (size_t offset = HEADER_WORDS; offset < count; offset += words[offset] >> 16) {
        cl_uint size = words[offset] >> 16, opcode = words[offset] & 0xffff;
        cl_uint *instruction = memcpy(copy + copied_count, words + offset, size * sizeof *words);
        instruction[0] = size << 16 | map_opcode("change_instruction", opcode);
        if (opcode == OP_DECORATE) {
            if (is_set_to("ignore_decoration", instruction[2])) continue;
            if (is_set_to("reject_decoration", instruction[2])) copy[0] = 0;
            if (is_enabled("rounding_mode") && instruction[2] == FP_ROUNDING_MODE)
                instruction[3] = atoi(get_setting("rounding_mode"));
            if (is_enabled("aliased_as_no_alias") && instruction[2] == ALIASED) {
                instruction[0] = ++size << 16 | OP_DECORATE;
                instruction[2] = FUNC_PARAM_ATTR;
                instruction[3] = NO_ALIAS;
            }
        }
        copied_count += size;
    }
    cl_program program = clCreateProgramWithIL(context, copy, copied_count * sizeof *words, code);
    free(copy);
    return program;
}

#define FAULTS "ignore_decoration reject_decoration aliased_as_no_alias rounding_mode change_instruction"

HOOK(FAULTS, clCreateProgramWithIL, cl_context context, const void *il, size_t length, cl_int *code) {
    return (is_enabled("khr_only") ? clCreateProgramWithIL : create_faulty_program)(context, il, length, code);
}

HOOK("khr_only", clGetExtensionFunctionAddressForPlatform, cl_platform_id platform, const char *name) {
    if (!strcmp(name, "clCreateProgramWithILKHR")) return (void *)create_faulty_program;
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}

HOOK("first_specialization_wins", clSetProgramSpecializationConstant, cl_program program, cl_uint id,
     size_t size, const void *value) {
    static cl_uint last_id = -1;
    bool is_repeat = id == last_id;
    last_id = id;
    return is_repeat ? CL_SUCCESS : clSetProgramSpecializationConstant(program, id, size, value);
}
