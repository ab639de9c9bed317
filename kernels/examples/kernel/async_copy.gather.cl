// clause: OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
// version: 1.1
// types: all
// checks: one for each type
// widths: all
// group: 4
// groups: 2
CHECK {
    global const TN *from = (global const TN *)in + 3 * GROUP_START;
    event_t copy = async_work_group_strided_copy((local TN *)scratch, from, GROUP, 3, 0);
    wait_group_events(1, &copy);
    STORE(((local TN *)scratch)[LOCAL_ID], ID, out); // N * ITEMS => in[i / N * 3 * SLOTS + i % N]
}
