// The least that a kernel can do and be seen to have run.
kernel void first(global uint *words) {
    words[get_global_id(0)] += 1;
}
