// clause: OpenCL C, "Synchronization Functions"
// group: 16
// groups: 4
// The conditions are uniform. Each of the four work-groups takes a different combination of them.
CHECK {
    uint conditions = in[0] + get_group_id(0), value = in[ID], count = 0;
    for (uint outer = 0; outer < 2; outer++) {
        for (uint inner = 0; inner < 2; inner++) {
            if (conditions & 1) {
                scratch[(2 * outer + inner) * GROUP + LOCAL_ID] = value;
                barrier(CLK_LOCAL_MEM_FENCE);
                value = scratch[(2 * outer + inner) * GROUP + (LOCAL_ID + 1) % GROUP];
            }
            if (conditions & 2) barrier(CLK_LOCAL_MEM_FENCE);
            count++;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[2 * ID] = count, out[2 * ID + 1] = value;
    // ITEMS => 4, in[(in[0] + i / GROUP) % 2 ? i - i % GROUP + (i + 4) % GROUP : i]
}
