// clause: OpenCL C, "Alignment of Types"
// types: all
// widths: all
// output: uint
CHECK {
    char odd[3];
    TN value;
    // Volatile, or the compiler answers from what it assumes.
    volatile size_t addresses[] = {(size_t)odd, (size_t)&value};
    *out++ = addresses[1] % sizeof value; // => 0
}
