
#define INSTANCE ${INSTANCE}
#define T ${T}
#define N ${N}
#define TN ${TN}
#define UN ${UN}
#define O ${O}
#define SLOTS ${SLOTS}
#define LOAD ${VECTOR}load${N}
#define STORE ${VECTOR}store${N}
#line 1
${TEXT}
#undef INSTANCE
#undef T
#undef N
#undef TN
#undef UN
#undef O
#undef SLOTS
#undef LOAD
#undef STORE
