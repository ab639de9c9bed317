    /* The halves are copied as bytes, which may alias them, to the middle one of three slots. */
${SLOTS}    vstore${WIDTH}(vload${WIDTH}(2 * i, IN(uchar, 0)), 0, base + 2 * ${STRIDE} * slot);
    vstore${WIDTH}(vload${WIDTH}(2 * i + 1, IN(uchar, 0)), 1, base + 2 * ${STRIDE} * slot);
    r = ${FUNCTION}(slot, (const ${SPACE} half *)base);
