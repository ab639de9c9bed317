// clause: OpenCL C, "Miscellaneous Vector Functions"
// types: all
// widths: all
// output: uint
typedef TN OWN(alias);
CHECK {
    TN plain;
    OWN(alias) aliased;
    *out++ = vec_step(TN); // => SLOTS
    *out++ = vec_step(plain); // => SLOTS
    *out++ = vec_step(OWN(alias)); // => SLOTS
    *out++ = vec_step(aliased); // => SLOTS
}
