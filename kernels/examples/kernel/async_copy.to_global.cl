// clause: OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
// types: all
// checks: one for each type
// widths: all
// group: 4
// groups: 2
CHECK {
    ((local TN *)scratch)[LOCAL_ID] = LOAD(ID, in);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copy = async_work_group_copy((global TN *)out + GROUP_START, (local const TN *)scratch, GROUP, 0);
    wait_group_events(1, &copy); // SLOTS * ITEMS => i % SLOTS == N ? ANY : in[i / SLOTS * N + i % SLOTS]
}
