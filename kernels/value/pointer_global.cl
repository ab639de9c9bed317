    __global ${SECOND} *slot = OUT(${SECOND}, ${SCRATCH}) + i;
    r = ${FUNCTION}(${OPERANDS}, slot);
    s = *slot;
