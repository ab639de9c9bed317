// clause: OpenCL C, "Floating-point Macros and Pragmas"
// types: double
CHECK {
    *out++ = DBL_DIG; // => whole(15)
    *out++ = DBL_MANT_DIG; // => whole(53)
    *out++ = DBL_MAX_10_EXP; // => whole(308)
    *out++ = DBL_MAX_EXP; // => whole(1024)
    *out++ = DBL_MIN_10_EXP; // => whole(-307)
    *out++ = DBL_MIN_EXP; // => whole(-1021)
    *out++ = DBL_MAX; // => 0x7fefffffffffffff
    *out++ = DBL_MIN; // => 0x10000000000000
    *out++ = DBL_EPSILON; // => 0x3cb0000000000000
    *out++ = HUGE_VAL; // => 0x7ff0000000000000
    *out++ = M_E; // => 0x4005bf0a8b145769
    *out++ = M_LOG2E; // => 0x3ff71547652b82fe
    *out++ = M_LOG10E; // => 0x3fdbcb7b1526e50e
    *out++ = M_LN2; // => 0x3fe62e42fefa39ef
    *out++ = M_LN10; // => 0x40026bb1bbb55516
    *out++ = M_PI; // => 0x400921fb54442d18
    *out++ = M_PI_2; // => 0x3ff921fb54442d18
    *out++ = M_PI_4; // => 0x3fe921fb54442d18
    *out++ = M_1_PI; // => 0x3fd45f306dc9c883
    *out++ = M_2_PI; // => 0x3fe45f306dc9c883
    *out++ = M_2_SQRTPI; // => 0x3ff20dd750429b6d
    *out++ = M_SQRT2; // => 0x3ff6a09e667f3bcd
    *out++ = M_SQRT1_2; // => 0x3fe6a09e667f3bcd
}
