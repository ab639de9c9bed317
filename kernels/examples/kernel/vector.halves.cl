// clause: OpenCL C, "Vector Components"
// types: all
// widths: 2 4 8 16
CHECK {
    TN value = LOAD(0, in), other = LOAD(1, in);
    PUT((TN)(value.hi, value.lo)); // N => in[i ^ N / 2]
    PUT((TN)(value.even, value.odd)); // N => in[i * 2 % N + i * 2 / N]
    value.lo = other.hi;
    PUT(value); // N => i < N / 2 ? in[N + N / 2 + i] : in[i]
    other.odd = value.hi;
    PUT(other); // N => i % 2 ? in[N / 2 + i / 2] : in[N + i]
}
