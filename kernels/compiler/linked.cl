// The translation units of a program equivalent to count.cl. -DUNIT selects one.
typedef struct {
    uchar tag;
    uint amount;
} stride;

extern constant uint thousand;
extern uint add(uint value, stride operand);
extern uint forward_add(uint value, uint amount);

// Every unit defines this name, which tests internal linkage.
static uint get_unit(void) { return UNIT; }

#if UNIT == 0
kernel void count(global uint *out, uint first) {
    out[get_global_id(0)] = forward_add(first, (uint)get_global_id(0)) - thousand + get_unit();
}
#elif UNIT == 1
uint forward_add(uint value, uint amount) {
    stride operand = {get_unit(), amount};
    return add(value, operand);
}
#elif UNIT == 2
constant uint thousand = 1000;
uint add(uint value, stride operand) { return value + operand.amount + thousand + 2 * operand.tag - get_unit(); }
#endif
