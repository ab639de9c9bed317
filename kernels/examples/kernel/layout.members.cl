// clause: OpenCL C, "Specifying Attributes of Types"
// version: 1.1
// types: all
// widths: all
// output: uint
// A vector between each pair of six kinds of member, in a packed struct and in a padded one.
#define MEMBER_0(name)
#define MEMBER_1(name) char name;
#define MEMBER_2(name) short3 name;
#define MEMBER_3(name) JOIN(T, 3) name;
#define MEMBER_4(name) T name[5];
#define MEMBER_5(name) T name[12];
#define RECORD(attribute, a, b) struct attribute { MEMBER_##a(before) TN value; MEMBER_##b(after) }
// The offset of the vector in the second element of an array.
#define OFFSET(attribute, a, b) ((global const char *)&((global const RECORD(attribute, a, b) *)in)[1].value - (global const char *)in)
#define SUM(term, a) (term(a, 0) + term(a, 1) + term(a, 2) + term(a, 3) + term(a, 4) + term(a, 5))
#define PACKED_OFFSET(a, b) OFFSET(__attribute__((packed)), a, b)
#define MISALIGNMENT(a, b) OFFSET(, a, b) % sizeof(TN)
CHECK {
    // Each sum counts the vector 6 times, the member before it 12 times, and each kind after it once.
    *out++ = SUM(PACKED_OFFSET, 0); // => 6 * BYTES * SLOTS + 9 + 21 * BYTES
    *out++ = SUM(PACKED_OFFSET, 1); // => 6 * BYTES * SLOTS + 9 + 21 * BYTES + 12
    *out++ = SUM(PACKED_OFFSET, 2); // => 6 * BYTES * SLOTS + 9 + 21 * BYTES + 12 * 8
    *out++ = SUM(PACKED_OFFSET, 3); // => 6 * BYTES * SLOTS + 9 + 21 * BYTES + 12 * 4 * BYTES
    *out++ = SUM(PACKED_OFFSET, 4); // => 6 * BYTES * SLOTS + 9 + 21 * BYTES + 12 * 5 * BYTES
    *out++ = SUM(PACKED_OFFSET, 5); // => 6 * BYTES * SLOTS + 9 + 21 * BYTES + 12 * 12 * BYTES
    *out++ = SUM(MISALIGNMENT, 0) + SUM(MISALIGNMENT, 1) + SUM(MISALIGNMENT, 2); // => 0
    *out++ = SUM(MISALIGNMENT, 3) + SUM(MISALIGNMENT, 4) + SUM(MISALIGNMENT, 5); // => 0
}
