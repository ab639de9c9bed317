// clause: OpenCL API, "Building Program Executables"
#define FOUR(statements) statements statements statements statements
CHECK {
    uint total = 0, k = 0;
    FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(total += in[k++ & 1];))))))
    *out = total; // => 2048 * (in[0] + in[1])
}
