// clause: OpenCL C, "Arithmetic Operators"
// types: floats
// widths: 1 2 4
#define WHOLE(index) JOIN(convert_, TN)((UN)(JOIN(as_, UN)(LOAD(index, in)) & (UN)31))
CHECK {
    TN a = WHOLE(0), b = WHOLE(1);
    PUT(a + b); // N => whole((in[i] & 31) + (in[N + i] & 31))
    PUT(a - b); // N => whole((in[i] & 31) - (in[N + i] & 31))
    PUT(a * b); // N => whole((in[i] & 31) * (in[N + i] & 31))
}
