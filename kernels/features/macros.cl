// Reports on macros: for each, whether it is defined, and its value.
kernel void macros(global int *out) {
${PROBES}}
