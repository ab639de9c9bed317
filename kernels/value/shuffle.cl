    /* x picks the size of the source vector. */
    switch (x & 3) {
    case 0: r = shuffle(y.s01, z); break;
    case 1: r = shuffle(y.s0123, z); break;
    case 2: r = shuffle(y.lo, z); break;
    default: r = shuffle(y, z); break;
    }
