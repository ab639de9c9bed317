// clause: OpenCL C, "Operators"
// types: ulong
// group: 8
// The masks let a compiler narrow each operation, which it must do without losing a carry or a sign.
CHECK {
    uint word = (uint)in[ID];
    ulong low24 = word & 0xffffff, low17 = word & 0x1ffff, other = in[8 + ID] & 0xffffff;
    long signed24 = (int)(word << 8) >> 8;
    out += ID;
    out[0 * GROUP] = low24 * low24 >> 32; // ITEMS => (in[i] & 0xffffff) * (in[i] & 0xffffff) >> 32
    out[1 * GROUP] = low24 * other; // ITEMS => (in[i] & 0xffffff) * (in[8 + i] & 0xffffff)
    out[2 * GROUP] = (uint)(low17 * other >> 32); // ITEMS => (in[i] & 0x1ffff) * (in[8 + i] & 0xffffff) >> 32
    out[3 * GROUP] = signed24 * (long)other >> 32; // ITEMS => ((in[i] & 0x7fffff) - (in[i] & 0x800000)) * (in[8 + i] & 0xffffff) >> 32
    out[4 * GROUP] = ((ulong)word + (uint)in[8 + ID]) >> 32; // ITEMS => (in[i] & 0xffffffff) + (in[8 + i] & 0xffffffff) >> 32
    out[5 * GROUP] = (low24 << 16) / (other | 1); // ITEMS => ((in[i] & 0xffffff) << 16) / (in[8 + i] & 0xffffff | 1)
    out[6 * GROUP] = (uint)low24 / ((uint)other >> 12 | 1); // ITEMS => (in[i] & 0xffffff) / ((in[8 + i] & 0xffffff) >> 12 | 1)
    out[7 * GROUP] = low17 - other; // ITEMS => (in[i] & 0x1ffff) - (in[8 + i] & 0xffffff)
}
