    ${SECOND} *generic_pointer = &s;
    r = ${FUNCTION}(${OPERANDS}, generic_pointer);
