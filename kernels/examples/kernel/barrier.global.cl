// clause: OpenCL C, "Synchronization Functions"
// group: 64
// groups: 8
CHECK {
    out[ID] = in[ID]; // ITEMS => in[i]
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_size(0) + ID] = out[ID ^ (GROUP - 1)]; // ITEMS => in[i ^ GROUP - 1]
}
