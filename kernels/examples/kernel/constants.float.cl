// clause: OpenCL C, "Floating-point Macros and Pragmas"
// types: float
CHECK {
    *out++ = FLT_DIG; // => whole(6)
    *out++ = FLT_MANT_DIG; // => whole(24)
    *out++ = FLT_MAX_10_EXP; // => whole(38)
    *out++ = FLT_MAX_EXP; // => whole(128)
    *out++ = FLT_MIN_10_EXP; // => whole(-37)
    *out++ = FLT_MIN_EXP; // => whole(-125)
    *out++ = FLT_RADIX; // => whole(2)
    *out++ = FLT_MAX; // => 0x7f7fffff
    *out++ = FLT_MIN; // => 0x800000
    *out++ = FLT_EPSILON; // => 0x34000000
    *out++ = MAXFLOAT; // => 0x7f7fffff
    *out++ = M_E_F; // => 0x402df854
    *out++ = M_LOG2E_F; // => 0x3fb8aa3b
    *out++ = M_LOG10E_F; // => 0x3ede5bd9
    *out++ = M_LN2_F; // => 0x3f317218
    *out++ = M_LN10_F; // => 0x40135d8e
    *out++ = M_PI_F; // => 0x40490fdb
    *out++ = M_PI_2_F; // => 0x3fc90fdb
    *out++ = M_PI_4_F; // => 0x3f490fdb
    *out++ = M_1_PI_F; // => 0x3ea2f983
    *out++ = M_2_PI_F; // => 0x3f22f983
    *out++ = M_2_SQRTPI_F; // => 0x3f906ebb
    *out++ = M_SQRT2_F; // => 0x3fb504f3
    *out++ = M_SQRT1_2_F; // => 0x3f3504f3
}
