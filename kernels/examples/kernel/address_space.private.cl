// clause: OpenCL C, "Address Space Qualifiers"
// group: 32
// groups: 2
// Indices that are known only at run time keep the array in memory.
CHECK {
    uint own[32];
    for (uint k = 0; k < 32; k++) own[(k + in[ID]) % 32] = 100 * ID + k;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = own[in[64 + ID] % 32]; // ITEMS => 100 * i + (in[64 + i] - in[i] & 31)
}
