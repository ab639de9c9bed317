// clause: OpenCL C, "Preprocessor Directives and Macros"
// version: 1.2
uint name_size(void) { return sizeof(__func__); }
__kernel_exec(1, uint4) void only_built(void) {}
CHECK {
    *out++ = name_size(); // => 10
}
