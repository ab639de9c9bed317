    for (uint i = 0; i < sizeof ${VALUE}; i++) *out++ = ((uchar *)&${VALUE})[i];
