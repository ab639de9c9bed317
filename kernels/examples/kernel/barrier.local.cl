// clause: OpenCL C, "Synchronization Functions"
// group: 64
// groups: 8
CHECK {
    scratch[LOCAL_ID] = in[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = scratch[GROUP - 1 - LOCAL_ID]; // ITEMS => in[i ^ GROUP - 1]
}
