// clause: OpenCL C, "Alignment of Types"
// Each counts as a constant argument, of which a device may allow only four.
constant char odd[3] = {1, 2, 3};
constant WIDEST widest = (WIDEST)(7);
constant short3 three = (short3)(7);
CHECK {
    volatile size_t addresses[] = {(size_t)odd, (size_t)&widest, (size_t)&three};
    *out++ = addresses[1] % sizeof widest; // => 0
    *out++ = addresses[2] % sizeof three; // => 0
}
