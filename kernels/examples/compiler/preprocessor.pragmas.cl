// clause: OpenCL C, "Preprocessor Directives and Macros"
#pragma unrecognized directive
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_unsupported_extension : disable
#pragma OPENCL EXTENSION all : disable
CHECK {
    _Pragma("another unrecognized directive")
    *out++ = in[0]; // => in[0]
}
