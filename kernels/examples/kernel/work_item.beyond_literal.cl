// clause: OpenCL C, "Work-Item Functions"
// version: 1.1
// variants: 1, 2, 3, 1000, 0xffffffff
// The range has one dimension.
CHECK {
    *out++ = get_global_size(${VARIANT}), *out++ = get_local_size(${VARIANT}); // 2 => 1
    *out++ = get_num_groups(${VARIANT}); // => 1
    *out++ = get_global_id(${VARIANT}), *out++ = get_local_id(${VARIANT}); // 2 => 0
    *out++ = get_group_id(${VARIANT}), *out++ = get_global_offset(${VARIANT}); // 2 => 0
}
