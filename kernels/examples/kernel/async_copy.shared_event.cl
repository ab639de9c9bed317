// clause: OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
// group: 8
// Each copy is longer than the group, and no multiple of it.
CHECK {
    event_t copies[2];
    copies[0] = async_work_group_copy(scratch, in + 100, 21, 0);
    copies[0] = async_work_group_copy(scratch + 21, in + 200, 21, copies[0]);
    copies[1] = async_work_group_copy(scratch + 42, in + 300, 21, 0);
    wait_group_events(2, copies);
    for (uint k = LOCAL_ID; k < 63; k += GROUP) out[k] = scratch[k]; // 63 => in[100 * (i / 21 + 1) + i % 21]
}
