// clause: OpenCL C, "Work-Item Functions"
// version: 1.1
// variants: 1, 2, 3, 4
// The range has one dimension.
CHECK {
    uint d = get_work_dim() * ${VARIANT} + (in[0] == 0);
    *out++ = get_global_size(d), *out++ = get_local_size(d), *out++ = get_num_groups(d); // 3 => 1
    *out++ = get_global_id(d), *out++ = get_local_id(d); // 2 => 0
    *out++ = get_group_id(d), *out++ = get_global_offset(d); // 2 => 0
}
