kernel void widths_${T}(global uint *out, uchar before, ${T}2 a, ${T}8 b, uchar between, ${T}4 c) {
    *out++ = before, *out++ = between;
${COPIES}}
