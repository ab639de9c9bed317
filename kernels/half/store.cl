    /* The middle one of three slots is stored to. They are read as bytes, which may alias halves. */
${SLOTS}    ${SPACE} uchar *stored = base + 2 * ${STRIDE} * slot;
    ${SPACE} uchar *before = stored - 2 * ${WIDTH}, *after = stored + 2 * ${STRIDE};
    for (int k = 0; k < 2; k++) {
        vstore${WIDTH}((${BYTES})${MARK}, k, before);
        vstore${WIDTH}((${BYTES})${MARK}, k, stored);
        vstore${WIDTH}((${BYTES})${MARK}, k, after);
    }
    ${FUNCTION}(x, slot, (${SPACE} half *)base);
    for (int k = 0; k < 2; k++) {
        vstore${WIDTH}(vload${WIDTH}(k, stored), 2 * i + k, OUT(uchar, 0));
        vstore${WIDTH}(vload${WIDTH}(k, before) + (uchar)3 * vload${WIDTH}(k, after), 2 * i + k, OUT(uchar, 2));
    }
