// clause: OpenCL C, "Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"
// types: all
// widths: all
CHECK {
    prefetch((global const TN *)in, 4);
    PUT(((global const TN *)in)[3]); // N => in[3 * SLOTS + i]
}
