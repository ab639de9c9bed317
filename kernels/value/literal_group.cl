   {
    const size_t i = ${ITEM};
${STATEMENTS}   }
