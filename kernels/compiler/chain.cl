// One translation unit of a call chain: THIS calls NEXT, which is undefined in the last unit.
#ifdef NEXT
extern uint NEXT(uint value);
uint THIS(uint value) { return NEXT(value) + 1; }
#else
uint THIS(uint value) { return value; }
#endif

#ifdef LENGTH
kernel void count(global uint *out, uint first) {
    out[get_global_id(0)] = THIS(first + (uint)get_global_id(0)) - LENGTH;
}
#endif
