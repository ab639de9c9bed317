// clause: OpenCL C, "Floating-point Macros and Pragmas"
// types: half
CHECK {
    *out++ = HALF_DIG; // => whole(3)
    *out++ = HALF_MANT_DIG; // => whole(11)
    *out++ = HALF_MAX_10_EXP; // => whole(4)
    *out++ = HALF_MAX_EXP; // => whole(16)
    *out++ = HALF_MIN_10_EXP; // => whole(-4)
    *out++ = HALF_MIN_EXP; // => whole(-13)
    *out++ = HALF_RADIX; // => whole(2)
    *out++ = HALF_MAX; // => 0x7bff
    *out++ = HALF_MIN; // => 0x400
    *out++ = HALF_EPSILON; // => 0x1400
    *out++ = M_E_H; // => 0x4170
    *out++ = M_LOG2E_H; // => 0x3dc5
    *out++ = M_LOG10E_H; // => 0x36f3
    *out++ = M_LN2_H; // => 0x398c
    *out++ = M_LN10_H; // => 0x409b
    *out++ = M_PI_H; // => 0x4248
    *out++ = M_PI_2_H; // => 0x3e48
    *out++ = M_PI_4_H; // => 0x3a48
    *out++ = M_1_PI_H; // => 0x3518
    *out++ = M_2_PI_H; // => 0x3918
    *out++ = M_2_SQRTPI_H; // => 0x3c83
    *out++ = M_SQRT2_H; // => 0x3da8
    *out++ = M_SQRT1_2_H; // => 0x39a8
}
