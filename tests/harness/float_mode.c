/* A preload library that starts a program in the floating-point mode named by FLOAT_MODE. At exit
 * it prints two results that depend on the mode. */
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };

__attribute__((constructor)) static void set_float_mode(void) {
    const char *mode = getenv("FLOAT_MODE");
    if (!strcmp(mode, "up")) fesetround(FE_UPWARD);
    if (!strcmp(mode, "down")) fesetround(FE_DOWNWARD);
    if (!strcmp(mode, "zero")) fesetround(FE_TOWARDZERO);
    if (!strcmp(mode, "flush")) _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
}

__attribute__((destructor)) static void print_probe_results(void) {
    volatile float min_normal = 0x1p-126f, three = 3;
    fprintf(stderr, "%a %a\n", min_normal / three, -min_normal / three);
}
