  case ${NUMBER}: { /* ${DESCRIPTION} */
${STATEMENTS}    break;
  }
