// clause: OpenCL C, "Alignment of Types"
CHECK {
    volatile size_t address = (size_t)scratch;
    *out++ = address % sizeof(WIDEST); // => 0
}
