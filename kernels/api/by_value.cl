// The small arguments between the vectors make each need padding.
kernel void ${NAME}(global uint *out, uchar before, ${TYPE} value, uchar after) {
    out[0] = before << 8 | after;
    for (uint i = 0; i < ${BYTES}; i++) out[1 + i] = ((uchar *)&value)[i];
}
