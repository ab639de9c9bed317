// clause: OpenCL C, "Built-in Scalar Data Types"
// types: int
CHECK {
    bool yes = in[0] | 256, no = in[0] - in[0];
    *out++ = yes; // => 1
    *out++ = no; // => 0
    *out++ = (bool)0.5f + true + false; // => 2
    vstore4((int4)yes, 0, out); // 4 => -1
}
