// clause: OpenCL C, "Vector Components"
// types: all
// checks: one for each type
// version: 1.1
#define SAME(n) JOIN(T, n) OWN(same##n)(JOIN(T, n) vector) { return vector; }
SAME(2) SAME(3) SAME(4) SAME(8) SAME(16)

CHECK {
${MOVES}}
