// clause: OpenCL C, "Vector Components"
// types: all
CHECK {
    JOIN(T, 2) two = vload2(0, in);
    JOIN(T, 3) three = vload3(0, in);
    JOIN(T, 4) four = vload4(0, in);
    JOIN(T, 8) eight = vload8(0, in);
    JOIN(T, 16) wide = vload16(0, in);
    vstore4(two.yxxy, 0, out), out += 4; // => in[1], in[0], in[0], in[1]
    vstore3(three.zxy, 0, out), out += 3; // => in[2], in[0], in[1]
    vstore4(four.wzyx, 0, out), out += 4; // 4 => in[3 - i]
    vstore8(eight.s76543210, 0, out), out += 8; // 8 => in[7 - i]
    vstore8(wide.sfEdCbA98, 0, out), out += 8; // 8 => in[15 - i]
    vstore2(wide.S3a.yx, 0, out), out += 2; // => in[10], in[3]

    four.wx = two;
    vstore4(four, 0, out), out += 4; // => in[1], in[1], in[2], in[0]
    three.s20 = wide.s89;
    vstore3(three, 0, out), out += 3; // => in[9], in[1], in[8]
    wide.sf05 = eight.s123;
    vstore16(wide, 0, out); // 16 => in[i == 15 ? 1 : i == 0 ? 2 : i == 5 ? 3 : i]
}
