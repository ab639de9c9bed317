// clause: OpenCL C, "Vector Components"
// types: char ushort float ulong
// widths: 2 4 16
// Components of vectors in global memory, and of a vector literal.
CHECK {
    global TN *vectors = (global TN *)out;
    TN value = LOAD(0, in);
    vectors[0].s1 = value.s0; // N => i == 1 ? in[0] : KEEP
    vectors[1].s10 = value.s01; // N => i < 2 ? in[1 - i] : KEEP
    vectors[2].even = ((TN)(value.odd, value.even)).lo; // N => i % 2 ? KEEP : in[i + 1]
    vectors[3].hi = ((TN)(value.hi, value.lo)).odd; // N => i < N / 2 ? KEEP : in[(2 * i - N + 1 + N / 2) % N]
}
