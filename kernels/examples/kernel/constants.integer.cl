// clause: OpenCL C, "Integer Macros"
// types: int
CHECK {
    *out++ = CHAR_BIT; // => 8
    *out++ = CHAR_MIN, *out++ = CHAR_MAX; // => -128, 127
    *out++ = SCHAR_MIN, *out++ = SCHAR_MAX, *out++ = UCHAR_MAX; // => -128, 127, 255
    *out++ = SHRT_MIN, *out++ = SHRT_MAX, *out++ = USHRT_MAX; // => -32768, 32767, 65535
    *out++ = INT_MIN, *out++ = INT_MAX, *out++ = UINT_MAX; // => 0x80000000, 0x7fffffff, 0xffffffff
    *out++ = INT_MIN < 0, *out++ = UINT_MAX > 0, *out++ = sizeof(INT_MIN); // => 1, 1, 4
    *out++ = (char)-1 < 0; // => 1
}
