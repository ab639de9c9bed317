// What every example can use.
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define WIDEST ${WIDEST}
#define ID ((uint)get_global_id(0))
#define LOCAL_ID ((uint)get_local_id(0))
#define GROUP ((uint)get_local_size(0))
// The first element of this work-group's share, at one element a work-item.
#define GROUP_START (ID - LOCAL_ID)
// Where the outputs begin, for an example that defines the kernel `run` itself.
#define GUARD_WORDS ${GUARD_WORDS}
// Makes a name unique to the instance.
#define OWN(name) JOIN(name##_, INSTANCE)
#define CHECK void OWN(check)(global O *out, global const T *in, constant T *table, local T *scratch)

// Writes the lanes of a value of type TN, and moves `out` on.
#define PUT(value) (STORE(value, 0, out), out += N)
#define load1(offset, pointer) (pointer)[offset]
#define store1(value, offset, pointer) ((pointer)[offset] = (value))
