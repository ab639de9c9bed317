/* `in` holds `count` values of each operand, one column after another. `out` holds the results
 * likewise, after guard bytes. An offset counts the bytes that one input has in earlier columns. */
#define PARAMETERS __global uchar *out, __global const uchar *in, uint count, uint which
#define IN(type, offset) ((__global const type *)(in + count * offset))
#define OUT(type, offset) ((__global type *)(out + ${GUARD} + count * offset))

/* Item i's value of a column. Vectors of three are packed, as all others are. */
#define LOAD(type, offset) IN(type, offset)[i]
#define LOAD3(type, offset) vload3(i, IN(type, offset))
#define STORE(type, offset, value) OUT(type, offset)[i] = value
#define STORE3(type, offset, value) vstore3(value, i, OUT(type, offset))
/* One scalar for all the lanes of a vector. */
#define SHARED(type, offset, width) IN(type, offset)[i * width]
/* So that a template can name any width. */
#define vload1(offset, pointer) (pointer)[offset]
#define vstore1(value, offset, pointer) (pointer)[offset] = (value)
