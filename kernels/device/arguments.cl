// A kernel with as many arguments as the device allows.
kernel void arguments(global uint *out${PARAMETERS}) {
${COPIES}}
