    r = ${FUNCTION}(${OPERANDS}, &s);
