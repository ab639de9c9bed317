// clause: OpenCL C, "Alignment of Types"
#define ALIGNED(type) \
    local char odd_##type[3]; \
    local type one_##type; \
    address = (size_t)odd_##type, address = (size_t)&one_##type; \
    *out++ = address % sizeof(type)
kernel void run(global uint *guarded, global uint *in, constant uint *table, local uint *scratch) {
    global uint *out = guarded + GUARD_WORDS;
    volatile size_t address;
    ALIGNED(short); // => 0
    ALIGNED(float); // => 0
    ALIGNED(char3); // => 0
    ALIGNED(short4); // => 0
    ALIGNED(float3); // => 0
    ALIGNED(int8); // => 0
    ALIGNED(float16); // => 0
}
