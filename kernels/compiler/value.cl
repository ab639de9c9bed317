#ifndef NAME
#define NAME value
#endif

kernel void NAME(global uint *out, float x, float y) { *out = VALUE; }
