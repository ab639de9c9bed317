    __local uchar *base = local_slots;
    const size_t slot = 3 * get_local_id(0) + 1;
