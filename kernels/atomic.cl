// Every work-item applies one operation, several times, to a cell that others use too, and keeps
// what each call returns. Global memory has one cell; local memory has one for each work-group.
${PRAGMAS}
typedef ${T} T;

kernel void contend(global T *olds, global T *cells, global const T *operands, uint form, uint is_local) {
    local T shared;
    global T *own = cells + get_group_id(0);
    if (is_local && get_local_id(0) == 0) shared = *own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = get_global_id(0); k < ${ROUNDS} * get_global_size(0); k += get_global_size(0)) {
        T a = operands[2 * k], b = operands[2 * k + 1];
        switch (form) {
${CASES}        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_local && get_local_id(0) == 0) *own = shared;
}
