kernel __attribute__((reqd_work_group_size(${WIDTH}, 1, 1))) void required(global uint *out, uint first) {
    out[get_global_id(0)] = first + (uint)get_global_id(0) / ${WIDTH} * (uint)get_local_size(0) + (uint)get_local_id(0);
}

kernel __attribute__((work_group_size_hint(8, 4, 2))) __attribute__((vec_type_hint(float4)))
void hinted(global uint *out, uint first) {
    out[get_global_id(0)] = first + (uint)get_global_id(0);
}

kernel void plain(void) {}
