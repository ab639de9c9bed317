// clause: OpenCL C, "Address Space Qualifiers"
// group: 8
// groups: 2
constant uint squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};
constant struct { uchar tag; uint2 pair; } record = {7, (uint2)(11, 13)};
CHECK {
    out += 4 * ID;
    out[0] = table[3 * ID], out[1] = squares[in[ID] % 8];
    out[2] = record.tag + record.pair.y, out[3] = "clcheck"[ID % 2];
    // ITEMS => in[3 * i], in[i] % 8 * (in[i] % 8), 20, i % 2 ? 108 : 99
}
