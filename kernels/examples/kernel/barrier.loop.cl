// clause: OpenCL C, "Synchronization Functions"
// group: 64
// groups: 4
// Each round passes the values on by one place. Their number is known only at run time.
CHECK {
    uint value = in[ID];
    for (uint round = 0; round < 3 + in[0] % 4; round++) {
        scratch[LOCAL_ID] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = scratch[(LOCAL_ID + 1) % GROUP] + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[ID] = value; // ITEMS => in[i - i % GROUP + (i + 3 + in[0] % 4) % GROUP] + 3 + in[0] % 4
}
