// clause: OpenCL C, "Specifying Attributes of Types"
// types: all
// widths: 2 4 16
typedef struct __attribute__((packed)) { T before; TN value; } OWN(packed);
CHECK {
    PUT(((global const OWN(packed) *)in)[2].value); // N => in[2 * (N + 1) + 1 + i]
    ((global OWN(packed) *)out)->value = LOAD(0, in); // N + 1 => i ? in[i - 1] : KEEP
}
