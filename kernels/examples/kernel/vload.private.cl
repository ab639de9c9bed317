// clause: OpenCL C, "Vector Data Load and Store Functions"
// types: all
// widths: 2 3 4 8 16
// groups: 2
CHECK {
    JOIN(T, 16) own[2];
    COPY_32(private, own, global const, in);
    STORE(LOAD(ID, (T *)own + 1 - ID), ID, out); // N * ITEMS => in[i + 1 - i / N]
}
