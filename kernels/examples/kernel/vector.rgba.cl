// clause: OpenCL C, "Vector Components"
// version: 3.0
// types: all
CHECK {
    JOIN(T, 4) four = vload4(0, in);
    vstore4(four.abgr, 0, out), out += 4; // 4 => in[3 - i]
    four.ar = vload2(4, in);
    vstore4(four, 0, out); // => in[9], in[1], in[2], in[8]
}
