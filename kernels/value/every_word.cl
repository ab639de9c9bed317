/* Inputs from number `first` on, in a sweep over all 32-bit patterns. The product wraps. */
__kernel void every_word(__global uint *in, uint first) {
    const uint index = first + (uint)get_global_id(0);
    in[get_global_id(0)] = index / ${RUN}u * ${STRIDE}u * ${RUN}u + index % ${RUN}u;
}
