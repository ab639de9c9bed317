// Work-items share the counters, so that the output does not limit the size of the ND-range. Each
// adds its own weight, so that one that runs twice does not make up for one that does not run.
kernel void add_weights(global uint *out, uint4 size, uint counter_count) {
    uint index = get_global_id(0) + size.x * (get_global_id(1) + size.y * get_global_id(2));
    atomic_add(out + index % counter_count, index / counter_count + 1);
}
