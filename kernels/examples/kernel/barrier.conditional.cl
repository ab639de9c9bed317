// clause: OpenCL C, "Synchronization Functions"
// group: 64
// groups: 4
CHECK {
    uint value = in[ID];
    if (get_group_id(0) % 2) {
        scratch[LOCAL_ID] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = scratch[GROUP - 1 - LOCAL_ID];
    }
    out[ID] = value; // ITEMS => in[i / GROUP % 2 ? i ^ GROUP - 1 : i]
}
