#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#ifdef REQUIRED_SIZE
__attribute__((intel_reqd_sub_group_size(REQUIRED_SIZE)))
#endif
kernel void write_record(global uint *out) {
    out += 6 * get_global_id(0);
    out[0] = get_sub_group_id();
    out[1] = get_sub_group_local_id();
    out[2] = get_sub_group_size();
    out[3] = get_max_sub_group_size();
    out[4] = get_num_sub_groups();
    out[5] = get_enqueued_num_sub_groups();
}
