// clause: OpenCL C, "Floating-point Macros and Pragmas"
// needs: CL_FP_INF_NAN
CHECK {
    *out++ = as_uint(INFINITY), *out++ = as_uint(HUGE_VALF); // 2 => 0x7f800000
    *out++ = as_uint(NAN) >> 22 & 0x1ff; // => 0x1ff
    *out++ = sizeof(INFINITY), *out++ = sizeof(NAN); // 2 => 4
    *out++ = FP_ILOGB0 == INT_MIN || FP_ILOGB0 == -INT_MAX; // => 1
    *out++ = FP_ILOGBNAN == INT_MIN || FP_ILOGBNAN == INT_MAX; // => 1
}
