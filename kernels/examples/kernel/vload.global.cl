// clause: OpenCL C, "Vector Data Load and Store Functions"
// types: all
// widths: 2 3 4 8 16
// groups: 8
CHECK {
    ((global TN *)out)[ID] = LOAD(ID, in + ID % 4);
    // SLOTS * ITEMS => i % SLOTS == N ? ANY : in[i / SLOTS * N + i / SLOTS % 4 + i % SLOTS]
}
