// clause: OpenCL C, "Specifying Attributes of Variables"
typedef struct { char before; char value __attribute__((aligned(16))); } member;
typedef struct __attribute__((aligned(32))) { short only; } whole;
CHECK {
    global const member *first = (global const member *)in;
    *out++ = &first->value - &first->before; // => 16
    *out++ = sizeof(member); // => 32
    *out++ = sizeof(whole); // => 32
}
