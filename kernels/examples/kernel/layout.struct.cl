// clause: OpenCL C, "Alignment of Types"
// types: all
// widths: all
// output: uint
typedef struct { char before; TN value; char after; } OWN(padded);
typedef struct { short before; TN values[2]; } OWN(listed);
#define DISTANCE(to) ((global const char *)(to) - (global const char *)in)
CHECK {
    global const OWN(padded) *padded = (global const OWN(padded) *)in;
    *out++ = DISTANCE(&padded->value); // => BYTES * SLOTS
    *out++ = DISTANCE(&padded->after); // => 2 * BYTES * SLOTS
    *out++ = DISTANCE(&padded[2].value); // => 7 * BYTES * SLOTS
    *out++ = DISTANCE(&((global const OWN(listed) *)in)->values[1]); // => BYTES * SLOTS + (BYTES * SLOTS < 2 ? 2 : BYTES * SLOTS)
    *out++ = DISTANCE((global const TN *)in + 5); // => 5 * BYTES * SLOTS
}
#undef DISTANCE
