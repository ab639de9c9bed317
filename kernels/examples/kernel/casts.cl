// clause: OpenCL C, "Explicit Casts"
// types: int
CHECK {
    int small = in[0] % 100000;
    *out++ = (int)((float)small * 0.25f); // => in[0] % 100000 / 4
    *out++ = (int)(float)-small; // => -(in[0] % 100000)
    *out++ = as_int((float)((in[1] & 0x7fffff) | 0x800000)); // => 0x4b000000 | in[1] & 0x7fffff
    *out++ = (uchar)in[2]; // => in[2] & 255
    *out++ = (char)in[2]; // => (in[2] & 127) - (in[2] & 128)
    *out++ = (ushort)in[3]; // => in[3] & 0xffff
    *out++ = (short)in[3]; // => (in[3] & 0x7fff) - (in[3] & 0x8000)
}
