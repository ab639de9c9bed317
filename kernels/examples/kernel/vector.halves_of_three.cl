// clause: OpenCL C, "Vector Components"
// types: all
// widths: 3
CHECK {
    TN value = LOAD(0, in);
    PUT((TN)(value.hi.x, value.lo)); // => in[2], in[0], in[1]
    PUT((TN)(value.odd.x, value.even)); // => in[1], in[0], in[2]
    value.even = vload2(2, in);
    PUT(value); // => in[4], in[1], in[5]
}
