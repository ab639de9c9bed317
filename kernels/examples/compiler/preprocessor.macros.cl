// clause: OpenCL C, "Preprocessor Directives and Macros"
#define TWICE(x) ((x) + (x))
#define TEXT(x) #x
#define CHANGING 1
#undef CHANGING
#ifndef CHANGING
#define CHANGING 2
#endif
#if defined(TWICE) && !defined NEVER_DEFINED && NEVER_DEFINED == 0 && (1 << 4) > 15
#define CHOSEN 1
#elif 1
#define CHOSEN 2
#else
#error This branch is not taken.
#endif
#define SPLIT 1 + \
    2
CHECK {
    *out++ = TWICE(TWICE(in[0])); // => 4 * in[0]
    *out++ = PASTE(1, 23); // => 123
    *out++ = sizeof(TEXT(a  +  b)); // => 6
    *out++ = CHANGING; // => 2
    *out++ = CHOSEN; // => 1
    *out++ = SPLIT; // => 3
}
