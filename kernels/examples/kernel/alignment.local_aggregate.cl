// clause: OpenCL C, "Alignment of Types"
// version: 1.1
// One type of each size. All the variables together fit in 1 KiB.
#define ALIGNED(type) \
    local struct { char before; type value; char after; } JOIN(padded_, type); \
    address = (size_t)&JOIN(padded_, type).value; \
    *out++ = address % sizeof(type)
kernel void run(global uint *guarded, global uint *in, constant uint *table, local uint *scratch) {
    global uint *out = guarded + GUARD_WORDS;
    volatile size_t address;
    ALIGNED(uchar2); // => 0
    ALIGNED(char3); // => 0
    ALIGNED(int2); // => 0
    ALIGNED(float3); // => 0
    ALIGNED(short16); // => 0
    ALIGNED(WIDEST); // => 0
}
