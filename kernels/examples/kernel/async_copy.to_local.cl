// clause: OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
// types: all
// checks: one for each type
// widths: all
// group: 4
// groups: 2
CHECK {
    event_t copy = async_work_group_copy((local TN *)scratch, (global const TN *)in + GROUP_START, GROUP, 0);
    wait_group_events(1, &copy);
    STORE(((local TN *)scratch)[GROUP - 1 - LOCAL_ID], ID, out); // N * ITEMS => in[(i / N ^ GROUP - 1) * SLOTS + i % N]
}
