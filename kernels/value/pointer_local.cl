    __local ${SECOND} *local_slot = (__local ${SECOND} *)slots + get_local_id(0);
    r = ${FUNCTION}(${OPERANDS}, local_slot);
    s = *local_slot;
