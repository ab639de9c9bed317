// clause: OpenCL API, "Math Intrinsics Options"
// options: -cl-single-precision-constant
CHECK {
    *out++ = sizeof(0.1); // => 4
}
