// clause: OpenCL C, "Explicit Casts"
// types: all
// widths: 2 3 4 8 16
CHECK {
    PUT((TN)in[3]); // N => in[3]
    TN implicit = in[4];
    PUT(implicit); // N => in[4]
    uint word = ((global const uint *)in)[5];
    PUT((TN)(uchar)(word & 127)); // N => whole(word[5] & 127)
    PUT((TN)(float)(word & 63)); // N => whole(word[5] & 63)
}
