// clause: OpenCL C, "Floating-point Macros and Pragmas"
// needs: CL_FP_INF_NAN
CHECK {
    *out++ = isinf(INFINITY), *out++ = isinf(HUGE_VALF), *out++ = isnan(NAN); // 3 => 1
    *out++ = isinf(MAXFLOAT), *out++ = isinf(NAN); // 2 => 0
    *out++ = isnan(MAXFLOAT), *out++ = isnan(INFINITY), *out++ = isnan(HUGE_VALF); // 3 => 0
    *out++ = INFINITY == HUGE_VALF, *out++ = INFINITY > MAXFLOAT, *out++ = -INFINITY < -MAXFLOAT; // 3 => 1
    *out++ = NAN == NAN, *out++ = NAN < INFINITY, *out++ = NAN > INFINITY, *out++ = !(NAN != NAN); // 4 => 0
    *out++ = MAXFLOAT + MAXFLOAT >= MAXFLOAT, *out++ = MAXFLOAT == FLT_MAX; // 2 => 1
    *out++ = isnan(INFINITY - INFINITY), *out++ = isnan(INFINITY / INFINITY); // 2 => 1
    *out++ = isnan(INFINITY * 0.0f), *out++ = isnan(0.0f / 0.0f); // 2 => 1
    *out++ = sizeof(MAXFLOAT), *out++ = sizeof(HUGE_VALF); // 2 => 4
}
