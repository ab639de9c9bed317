// clause: OpenCL C, "Integer Macros"
// types: long
CHECK {
    *out++ = LONG_MIN, *out++ = LONG_MAX; // => -(1 << 63), (1 << 63) - 1
    *out++ = ULONG_MAX, *out++ = ULONG_MAX > 0, *out++ = LONG_MIN < 0; // => (1 << 64) - 1, 1, 1
    *out++ = 0x123456789abcdef0L; // => 0x123456789abcdef0
}
