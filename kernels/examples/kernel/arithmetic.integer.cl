// clause: OpenCL C, "Arithmetic Operators"
// types: int uint long ulong
// widths: 1 2 4
CHECK {
    // Small enough for no signed result to overflow.
    TN a = LOAD(0, in) >> (4 * sizeof(T) + 1), b = LOAD(1, in) >> (4 * sizeof(T) + 1);
    PUT(a + b); // N => (in[i] >> 4 * BYTES + 1) + (in[N + i] >> 4 * BYTES + 1)
    PUT(a - b); // N => (in[i] >> 4 * BYTES + 1) - (in[N + i] >> 4 * BYTES + 1)
    PUT(a * b + a); // N => (in[i] >> 4 * BYTES + 1) * ((in[N + i] >> 4 * BYTES + 1) + 1)
}
