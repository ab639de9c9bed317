// clause: OpenCL C, "Alignment of Types"
// version: 1.1
// types: all
// widths: all
// output: uint
CHECK {
    struct { char before; TN value; } padded;
    struct { T before[5]; struct { short3 before; TN values[2]; } inner; } nested;
    // Volatile, or the compiler answers from what it assumes.
    volatile size_t addresses[] = {(size_t)&padded.value, (size_t)&nested.inner.values[1]};
    *out++ = addresses[0] % sizeof(TN); // => 0
    *out++ = addresses[1] % sizeof(TN); // => 0
}
