// clause: OpenCL C, "Pointer Casting"
// types: all
// output: uint
CHECK {
    global const uchar *bytes = (global const uchar *)(in + 8);
    *out++ = *(global const uint *)(bytes + 4); // => word[2 * BYTES + 1]
    *out++ = bytes - (global const uchar *)in; // => 8 * BYTES
    *out++ = (global const T *)(size_t)bytes - in; // => 8
}
