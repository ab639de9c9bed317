    __global uchar *base = OUT(uchar, ${SCRATCH});
    const size_t slot = 3 * i + 1;
