// clause: OpenCL C, "Address Space Qualifiers"
// group: 32
// groups: 16
// Each work-group has its own variables, apart from each other and from the argument.
kernel void run(global uint *guarded, global uint *in, constant uint *table, local uint *scratch) {
    global uint *out = guarded + GUARD_WORDS + 3 * ID;
    local uint first, each[32];
    if (LOCAL_ID == 0) first = in[ID];
    each[LOCAL_ID] = in[1000 + ID];
    scratch[LOCAL_ID] = in[2000 + ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = first, out[1] = each[GROUP - 1 - LOCAL_ID], out[2] = scratch[GROUP - 1 - LOCAL_ID];
    // ITEMS => in[i - i % GROUP], in[1000 + (i ^ GROUP - 1)], in[2000 + (i ^ GROUP - 1)]
}
