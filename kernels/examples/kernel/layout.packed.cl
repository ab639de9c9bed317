// clause: OpenCL C, "Specifying Attributes of Types"
// types: all
// widths: all
// output: uint
typedef struct __attribute__((packed)) { char before; TN value; char after; } OWN(packed);
CHECK {
    global const OWN(packed) *packed = (global const OWN(packed) *)in;
    *out++ = sizeof *packed; // => BYTES * SLOTS + 2
    *out++ = &packed->after - &packed->before; // => BYTES * SLOTS + 1
    *out++ = &packed[3].before - &packed->before; // => 3 * (BYTES * SLOTS + 2)
}
