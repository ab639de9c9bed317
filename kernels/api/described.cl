typedef struct { int member; } named;

kernel void described(global const float *restrict source, local volatile int4 *shared,
                      constant uchar *table, global named *const fixed, const unsigned int count,
                      short2 pair) {}
