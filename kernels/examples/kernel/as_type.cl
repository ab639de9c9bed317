// clause: OpenCL C, "Reinterpreting Data as Another Type"
// types: all
// widths: all
// output: bits
CHECK {
    UN bits = JOIN(as_, UN)(LOAD(1, in));
    PUT(bits); // N => in[N + i]
    TN back = JOIN(as_, TN)(LOAD(2, (global const O *)in));
    STORE(back, 0, (global T *)out); // N => in[2 * N + i]
    out += N;
#if N == 3
    PUT(JOIN(as_, UN)(vload4(1, in))); // N == 3 ? 3 : 0 => in[4 + i]
#endif
}
