// clause: OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
// version: 1.1
// types: char float
// checks: one for each type
// widths: 1 3
// group: 8
// groups: 5
// Each work-group gathers and scatters 13 elements for each work-item, with its own stride of 1 to 5.
CHECK {
    size_t count = 13 * GROUP, stride = 1 + get_group_id(0);
    event_t gather = async_work_group_strided_copy((local TN *)scratch, (global const TN *)in, count, stride, 0);
    wait_group_events(1, &gather);
    barrier(CLK_LOCAL_MEM_FENCE);
    global TN *to = (global TN *)out + 65 * GROUP_START;
    event_t scatter = async_work_group_strided_copy(to, (local const TN *)scratch, count, stride, 0);
    wait_group_events(1, &scatter);
    // 65 * SLOTS * ITEMS => i / SLOTS % (65 * GROUP) % (1 + i / (65 * SLOTS * GROUP)) || i / SLOTS % (65 * GROUP) >= 13 * GROUP * (1 + i / (65 * SLOTS * GROUP)) ? KEEP : i % SLOTS == N ? ANY : in[i % (65 * SLOTS * GROUP)]
}
