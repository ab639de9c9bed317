// clause: OpenCL C, "Vector Data Load and Store Functions"
// types: all
// checks: one for each type
CHECK {
    T own[32];
    for (uint k = 0; k < 32 * get_work_dim(); k++) own[k] = in[k];
    vstore2(vload2(0, in + 101), 0, own + 1);
    vstore3(vload3(0, in + 104), 1, own + 1);
    vstore4(vload4(0, in + 109), 2, own + 1);
    vstore8(vload8(0, in + 117), 2, own + 1);
    for (uint k = 0; k < 32 * get_work_dim(); k++) out[k] = own[k];
    // 32 => in[i == 0 || i == 3 || i == 7 || i == 8 || i >= 13 && i < 17 || i >= 25 ? i : 100 + i]
    vstore16(vload16(0, in + 200), ID, own + 15);
    out[32] = own[14], out[33] = own[31]; // => in[14], in[31]
    vstore16(vload16(0, own + 15), 0, out + 34); // 16 => in[200 + i]
}
