    /* x picks the size of the source vectors. */
    switch (x & 3) {
    case 0: r = shuffle2(y.s01, z.s01, w); break;
    case 1: r = shuffle2(y.s0123, z.s0123, w); break;
    case 2: r = shuffle2(y.lo, z.lo, w); break;
    default: r = shuffle2(y, z, w); break;
    }
