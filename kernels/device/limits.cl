// Kernels that go to the limits that a device reports.

// Writes the first and the last word of a large buffer.
kernel void ends(global uint *out, uint last_block, uint block_words) {
    out[0] = 1;
    out[(size_t)last_block * block_words + block_words - 1] = 2;
}

// These two visit every `step`th word, from the last downward.
kernel void fill_local(global uint *out, local volatile uint *memory, int words, int step) {
    for (int i = words - 1; i >= 0; i -= step) memory[i] = ~i;
    uint hash = 0;
    for (int i = words - 1; i >= 0; i -= step) hash = hash * 31 + memory[i];
    out[0] = hash;
}

kernel void read_constant(global uint *out, constant uint *memory, int words, int step) {
    uint hash = 0;
    for (int i = words - 1; i >= 0; i -= step) hash = hash * 31 + memory[i];
    out[0] = hash;
}

kernel void low_address_bits(global uint *out, global uchar *buffer, constant uchar *table) {
    out[0] = (uint)((size_t)buffer | (size_t)table) & 0xffff;
}
