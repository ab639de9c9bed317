    {
        JOIN(T, ${FROM}) from = vload${FROM}(0, in);
        JOIN(T, ${TO}) to = vload${TO}(0, in + ${OLD_LANES});
        ${MOVED} // => ${RESULTS}
        vstore${TO}(to, 0, out), out += ${TO};
    }
