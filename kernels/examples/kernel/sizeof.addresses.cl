// clause: OpenCL C, "Built-in Scalar Data Types"
CHECK {
    *out++ = sizeof(size_t); // => POINTER
    *out++ = sizeof(ptrdiff_t); // => POINTER
    *out++ = sizeof(intptr_t); // => POINTER
    *out++ = sizeof(uintptr_t); // => POINTER
    *out++ = sizeof(global void *); // => POINTER
    *out++ = sizeof(unsigned char) + sizeof(unsigned short) + sizeof(unsigned int); // => 7
}
