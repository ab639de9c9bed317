// clause: OpenCL C, "Vector Data Load and Store Functions"
// types: all
// widths: 2 3 4 8 16
// groups: 6
CHECK {
    STORE(LOAD(ID, table + ID % 4), ID, out); // N * ITEMS => in[i + i / N % 4]
}
