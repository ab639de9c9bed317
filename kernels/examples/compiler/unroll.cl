// clause: OpenCL C, "Specifying Attribute for Unrolling Loops"
// version: 2.0
CHECK {
    __attribute__((opencl_unroll_hint))
    for (uint k = 0; k < 10; k++) *out++ = in[k]; // 10 => in[i]
    __attribute__((opencl_unroll_hint(4)))
    for (uint k = 0; k < 7 + in[0] % 4; k++) out[k] = k; // 10 => i < 7 + in[0] % 4 ? i : KEEP
    out += 10;
    uint left = 5;
    __attribute__((opencl_unroll_hint(1)))
    while (left) *out++ = left--; // 5 => 5 - i
    __attribute__((opencl_unroll_hint(2)))
    do *out++ = left++; // 5 => i
    while (left < 5);
}
