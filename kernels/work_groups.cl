// Leaves the sum of a work-group's cells in the first. The size need not be a power of two.
#define REDUCE(cells, fence) \
    cells[id] = get_global_id(0); \
    for (uint count = get_local_size(0); count > 1; count = (count + 1) / 2) { \
        barrier(fence); \
        if (id + (count + 1) / 2 < count) cells[id] += cells[id + (count + 1) / 2]; \
    } \
    barrier(fence)

kernel void sum_ids(global uint *out, global uint *global_cells, local uint *local_cells) {
    uint id = get_local_id(0);
    global_cells += get_global_id(0) - id;
    REDUCE(local_cells, CLK_LOCAL_MEM_FENCE);
    REDUCE(global_cells, CLK_GLOBAL_MEM_FENCE);
    out[2 * get_global_id(0)] = local_cells[0];
    out[2 * get_global_id(0) + 1] = global_cells[0];
}

// The required size tells the compiler the range of the local IDs.
kernel __attribute__((reqd_work_group_size(${SIZE}, 1, 1))) void store_guarded(global uint *out, int n) {
    int id = get_local_id(0);
    out += id;
${STORES}}
