${FOLDED}   /* The bound is hidden, as unrolling would only cost compile time. */
   for (uint call = 0; call < ${CALLS} && call < count; call++) {
${LOOPED}   }
