// clause: OpenCL C, "Function Qualifiers"
typedef struct { uchar tag; uint values[3]; } record;

record changed(record copy, uint *also) {
    copy.values[1] += copy.tag;
    *also = copy.values[2];
    return copy;
}

kernel void inner(global uint *out, uint value) { *out = value + 1; }

CHECK {
    record own = {5, {in[0], in[1], in[2]}};
    uint also;
    *out++ = changed(own, &also).values[1]; // => in[1] + 5
    *out++ = own.values[1]; // => in[1]
    *out++ = also; // => in[2]
    inner(out, in[3]); // => in[3] + 1
}
