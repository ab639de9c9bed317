// clause: OpenCL C, "Reinterpreting Types Using Unions"
// types: all
// widths: 1 4
// output: bits
CHECK {
    union { TN value; UN bits; O lanes[N]; } both;
    both.value = LOAD(1, in);
    PUT(both.bits); // N => in[N + i]
    *out++ = both.lanes[N - 1]; // => in[2 * N - 1]
}
