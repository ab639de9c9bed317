    r = ${FUNCTION}(x % ${SLOTS}, (__constant half *)table${WIDTH});
