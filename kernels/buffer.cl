// Applies a function of the old value and the index to each byte from `offset` on.
kernel void transform_bytes(global uchar *bytes, uint offset) {
    uint i = get_global_id(0);
    bytes[offset + i] = bytes[offset + i] * 3 + (i | 1);
}

kernel void copy_bytes(global uchar *destination, global const uchar *source) {
    destination[get_global_id(0)] = source[get_global_id(0)];
}
