// clause: OpenCL C, "Synchronization Functions"
// version: 2.0
// group: 64
// groups: 8
CHECK {
    scratch[LOCAL_ID] = in[ID];
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = scratch[GROUP - 1 - LOCAL_ID]; // ITEMS => in[i ^ GROUP - 1]
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
    out[get_global_size(0) + ID] = out[ID ^ (GROUP - 1)]; // ITEMS => in[i]
}
