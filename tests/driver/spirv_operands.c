/* Faults in the operands of SPIR-V instructions.
 *
 *     swap_last_operands=OPCODE    exchanges the last two operands of each such instruction
 *     truncate_literal=WORD        keeps only the low 3 bits of each OpConstant with that literal */
#include "driver.h"

enum { HEADER_WORDS = 5, OP_CONSTANT = 43 };

static bool has_setting(const char *fault, cl_uint number) {
    return is_enabled(fault) && strtoul(get_setting(fault), NULL, 0) == number;
}

HOOK("swap_last_operands truncate_literal", clCreateProgramWithIL, cl_context context, const void *il,
     size_t length, cl_int *code) {
    cl_uint *words = memcpy(malloc(length), il, length);
    for (size_t offset = HEADER_WORDS; offset < length / sizeof *words; offset += words[offset] >> 16) {
        cl_uint opcode = words[offset] & 0xffff, *end = words + offset + (words[offset] >> 16), last = end[-1];
        if (has_setting("swap_last_operands", opcode)) end[-1] = end[-2], end[-2] = last;
        if (opcode == OP_CONSTANT && has_setting("truncate_literal", words[offset + 3])) words[offset + 3] &= 7;
    }
    cl_program program = clCreateProgramWithIL(context, words, length, code);
    free(words);
    return program;
}
