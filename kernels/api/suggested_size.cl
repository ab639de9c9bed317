// The first work-item reports the local size, through `memory` so that the array is not removed.
void report_size(global uint *out, local volatile uint *memory) {
    for (uint d = 0; d < 3; d++)
        if (get_global_id(d) != get_global_offset(d)) return;
    for (uint d = 0; d < 3; d++) memory[d] = get_local_size(d), out[d] = memory[d];
}

kernel void local_argument(global uint *out, local uint *memory) { report_size(out, memory); }

kernel void local_array(global uint *out) {
    local uint memory[192];
    report_size(out, memory);
}
