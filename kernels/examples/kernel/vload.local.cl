// clause: OpenCL C, "Vector Data Load and Store Functions"
// types: all
// checks: one for each type
CHECK {
    for (uint k = 0; k < 32 * get_work_dim(); k++) scratch[k] = in[k];
    vstore2(vload2(2, scratch + 1), 0, out), out += 2; // 2 => in[5 + i]
    vstore3(vload3(2, scratch + 1), 0, out), out += 3; // 3 => in[7 + i]
    vstore4(vload4(2, scratch + 1), 0, out), out += 4; // 4 => in[9 + i]
    vstore8(vload8(2, scratch + 1), 0, out), out += 8; // 8 => in[17 + i]
    vstore16(vload16(ID, scratch + 3), 0, out); // 16 => in[3 + i]
}
