// clause: OpenCL C, "Vector Data Load and Store Functions"
// types: all
// widths: 2 3 4 8 16
CHECK {
    COPY_32(local, scratch, global const, in);
    STORE(LOAD(0, in + 100), 0, scratch + 1);
    COPY_32(global, out, local, scratch); // 32 => i >= 1 && i <= N ? in[99 + i] : in[i]
}
