// clause: OpenCL C, "Vector Data Load and Store Functions"
// types: char ushort float ulong
// checks: one for each type
// variants: private, local
// widths: 2 3 4 8 16
// groups: 17
// Each work-group stores and loads at one position from 0 to N, as an offset and a misaligned pointer.
CHECK {
    T private_memory[2 * N];
    local T *local_memory = scratch;
    ${VARIANT} T *memory = ${VARIANT}_memory;
    uint id = get_group_id(0), position = id % (N + 1);
    uint offset = position / N, misalignment = position % N;
    STORE(LOAD(0, in), 0, memory), STORE(LOAD(1, in), 1, memory);
    STORE(LOAD(offset, memory + misalignment), 3 * id, out);
    STORE(LOAD(2, in), offset, memory + misalignment);
    STORE(LOAD(0, memory), 3 * id + 1, out), STORE(LOAD(1, memory), 3 * id + 2, out);
    // 3 * N * ITEMS => i % (3 * N) < N ? in[i / (3 * N) % (N + 1) + i % N] : (i % (3 * N) - i / (3 * N) % (N + 1)) / N == 1 ? in[i % (3 * N) - i / (3 * N) % (N + 1) + N] : in[i % (3 * N) - N]
}
