// clause: OpenCL C, "Arithmetic Operators"
// types: uint ulong
// widths: 1 2 4
// group: 32
// groups: 4
CHECK {
    STORE(LOAD(3 * ID, in) * LOAD(3 * ID + 1, in) + LOAD(3 * ID + 2, in), ID, out);
    // N * ITEMS => in[i + i / N * 2 * N] * in[i + i / N * 2 * N + N] + in[i + i / N * 2 * N + 2 * N]
}
