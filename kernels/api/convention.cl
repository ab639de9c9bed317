typedef ${KIND} { ${MEMBERS} } type_${INDEX};

// The scalars around the two aggregates show any argument that is read from the wrong location.
kernel void case_${INDEX}(global uint *out, uchar before, type_${INDEX} a, float between, type_${INDEX} b, ushort after) {
    *out++ = before, *out++ = as_uint(between), *out++ = after;
${COPIES}}
