// clause: OpenCL C, "Preprocessor Directives and Macros"
CHECK {
    *out++ = __LINE__; // => 3
#line 500 "named.cl"
    *out++ = __LINE__; // => 500
    *out++ = sizeof(__FILE__), *out++ = __FILE__[1]; // => 9, 97
}
