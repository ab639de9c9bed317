// clause: OpenCL C, "Sizeof Operator"
// types: all
// widths: all
// output: uint
CHECK {
    TN several[3];
    *out++ = sizeof(TN); // => BYTES * SLOTS
    *out++ = sizeof several; // => 3 * BYTES * SLOTS
}
