// Returns the linear index of the work-item in the ND-range of `offset` and `size`. A work-item
// outside the range gets the index of the first guard element.
uint get_linear_index(uint4 offset, uint4 size) {
    uint4 id = (uint4)((uint)get_global_id(0), (uint)get_global_id(1), (uint)get_global_id(2), 0) - offset;
    if (id.x >= size.x || id.y >= size.y || id.z >= size.z) return size.x * size.y * size.z;
    return id.x + size.x * (id.y + size.y * id.z);
}

kernel void count_executions(global uint *out, uint4 offset, uint4 size) {
    atomic_inc(out + get_linear_index(offset, size));
}

kernel void write_record(global uint *out, uint4 offset, uint4 size) {
    out += get_linear_index(offset, size) * ${WORDS};
    *out++ = get_work_dim();
    // `size.w` is 3. As an argument, it keeps `d` from being a compile-time constant.
    for (uint d = 0; d < size.w; d++) {
        *out++ = get_local_size(d);
        *out++ = get_local_id(d);
        *out++ = get_global_size(d);
        *out++ = get_global_offset(d);
        *out++ = get_num_groups(d);
        *out++ = get_group_id(d);
#ifdef LINEAR
        *out++ = get_enqueued_local_size(d);
#endif
    }
#ifdef LINEAR
    *out++ = get_global_linear_id();
    *out++ = get_local_linear_id();
#endif
}
