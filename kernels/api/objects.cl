// Kernels for the checks of kernel objects, their arguments and their launches.

kernel void group_shape(global uint *out) {
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
        for (uint d = 0; d < 3; d++) out[d] = get_local_size(d);
}

// Harmless over any range, and with a value of 0 whatever `out` is.
kernel void first_only(global uint *out, uint value) {
    if (value && get_global_id(0) + get_global_id(1) + get_global_id(2) == 0) *out = value;
}

kernel void sum(global uint *out, global const uint *a, constant uint *b) { *out = *a + *b; }

kernel void is_null(global uint *out, global uint *a, constant uint *b) {
    out[0] = a == 0;
    out[1] = b == 0;
}

kernel void with_local(global uint *out, local volatile uint *memory, uint words) {
    local volatile uint own[16];
    for (uint i = 0; i < 16; i++) own[i] = i;
    for (uint i = 0; i < words; i++) memory[i] = own[i % 16];
    *out = words ? memory[words - 1] : own[7];
}

typedef struct {
    uchar tag;
    uint values[3];
    ushort last;
} record;

kernel void with_struct(global uint *out, uchar before, record value, global const record *list) {
    out[0] = before, out[1] = value.tag, out[2] = value.values[2], out[3] = value.last;
    out[4] = list[1].values[0], out[5] = list[1].last;
}

kernel void no_arguments(void) {}
