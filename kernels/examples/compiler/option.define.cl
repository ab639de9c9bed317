// clause: OpenCL API, "Preprocessor Options"
// options: -D BARE -DJOINED -D SEVEN=7 -DSUM=3+4 -D KIND=ushort
CHECK {
    *out++ = BARE, *out++ = JOINED; // 2 => 1
    *out++ = SEVEN; // => 7
    *out++ = SUM * 2; // => 11
    *out++ = sizeof(KIND); // => 2
}
