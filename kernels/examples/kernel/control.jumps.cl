// clause: OpenCL C, "The OpenCL C Programming Language" (C99, "Jump statements")
// group: 32
// groups: 4
CHECK {
    uint k = 0;
    for (; k < 8; k++)
        if (k == in[ID] % 12) goto found;
    if (in[ID] % 12 > 9) return;
    k = 100;
found:
    out[ID] = k; // ITEMS => in[i] % 12 < 8 ? in[i] % 12 : in[i] % 12 > 9 ? KEEP : 100
}
