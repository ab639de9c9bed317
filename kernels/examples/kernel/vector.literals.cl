// clause: OpenCL C, "Vector Literals"
// types: all
#define V(width) JOIN(T, width)
CHECK {
    V(2) two = (V(2))(in[0], in[1]);
    V(3) three = (V(3))(in[2], two);
    V(4) four = (V(4))(three, in[3]);
    V(8) eight = (V(8))(two, four, in[4], in[5]);
    vstore2(two, 0, out), out += 2; // 2 => in[i]
    vstore3(three, 0, out), out += 3; // => in[2], in[0], in[1]
    vstore3((V(3))(two, in[2]), 0, out), out += 3; // 3 => in[i]
    vstore4(four, 0, out), out += 4; // => in[2], in[0], in[1], in[3]
    vstore4((V(4))(in[9], two, in[8]), 0, out), out += 4; // => in[9], in[0], in[1], in[8]
    vstore4((V(4))(two, (V(2))(in[7])), 0, out), out += 4; // => in[0], in[1], in[7], in[7]
    vstore8(eight, 0, out), out += 8; // => in[0], in[1], in[2], in[0], in[1], in[3], in[4], in[5]
    vstore16((V(16))(in[0], vload3(0, in + 1), vload8(0, in + 4), vload4(3, in)), 0, out); // 16 => in[i]
    out += 16;
    vstore4((V(4))(1, 2, 3, 4), 0, out); // 4 => whole(i + 1)
}
#undef V
