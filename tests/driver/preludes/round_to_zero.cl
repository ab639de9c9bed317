/* Float arithmetic that rounds toward zero. */
#ifndef TRUNCATING
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define INTERNAL_FUNCTION __attribute__((overloadable, internal_linkage))
#define TRUNCATING(N)                                                                              \
    INTERNAL_FUNCTION float##N sum_of(double##N x, double##N y) {                                       \
        double##N sum = x + y, from_y = sum - x, error = (x - (sum - from_y)) + (y - from_y);      \
        return convert_float##N##_rtz(error * sum < 0 ? nextafter(sum, (double##N)0) : sum);       \
    }                                                                                              \
    INTERNAL_FUNCTION float##N sum(float##N x, float##N y) {                                            \
        return sum_of(convert_double##N(x), convert_double##N(y));                                 \
    }                                                                                              \
    INTERNAL_FUNCTION float##N product(float##N x, float##N y) {                                        \
        return convert_float##N##_rtz(convert_double##N(x) * convert_double##N(y));                \
    }                                                                                              \
    INTERNAL_FUNCTION float##N fused(float##N x, float##N y, float##N z) {                              \
        return sum_of(convert_double##N(x) * convert_double##N(y), convert_double##N(z));          \
    }
TRUNCATING() TRUNCATING(2) TRUNCATING(3) TRUNCATING(4) TRUNCATING(8) TRUNCATING(16)
#define FRACT(x, integral) (fract(x, integral) > 0 ? sum(x, -floor(x)) : fract(x, integral))
#pragma OPENCL EXTENSION cl_khr_fp64 : disable
#endif
