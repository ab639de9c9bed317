// clause: OpenCL C, "Synchronization Functions"
// types: float double
// checks: one for each type
// group: 64
// Each new value depends on both old values, and both are live across the barrier.
CHECK {
    global const uchar *bytes = (global const uchar *)in + 3 * ID;
    T a = bytes[0] & 15, b = bytes[1] & 15, c = bytes[2] & 15;
    T sum = fma(c, b, a), difference = fma(-c, b, a);
    barrier(CLK_LOCAL_MEM_FENCE);
    a = fma(c, difference, sum), b = fma(-c, difference, sum);
    out[2 * ID] = a, out[2 * ID + 1] = b;
    // ITEMS => whole((byte[3 * i] & 15) * (1 + (byte[3 * i + 2] & 15)) + (byte[3 * i + 1] & 15) * (byte[3 * i + 2] & 15) * (1 - (byte[3 * i + 2] & 15))), whole((byte[3 * i] & 15) * (1 - (byte[3 * i + 2] & 15)) + (byte[3 * i + 1] & 15) * (byte[3 * i + 2] & 15) * (1 + (byte[3 * i + 2] & 15)))
}
