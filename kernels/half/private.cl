    __private uchar base[3 * 32] __attribute__((aligned(32)));
    const size_t slot = 1;
