// clause: OpenCL C, "Vector Data Load and Store Functions"
// types: all
// widths: 2 3 4 8 16
// groups: 4
CHECK {
    STORE(((global const TN *)in)[ID], ID, out + ID); // (N + 1) * ITEMS => i % (N + 1) == N ? KEEP : in[i / (N + 1) * SLOTS + i % (N + 1)]
}
