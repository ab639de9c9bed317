// clause: OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
// version: 1.1
// types: all
// checks: one for each type
// widths: all
// group: 4
// groups: 2
CHECK {
    ((local TN *)scratch)[LOCAL_ID] = LOAD(ID, in);
    barrier(CLK_LOCAL_MEM_FENCE);
    global TN *to = (global TN *)out + 2 * GROUP_START;
    event_t copy = async_work_group_strided_copy(to, (local const TN *)scratch, GROUP, 2, 0);
    wait_group_events(1, &copy); // 2 * SLOTS * ITEMS => i / SLOTS % 2 ? KEEP : i % SLOTS == N ? ANY : in[i / SLOTS / 2 * N + i % SLOTS]
}
