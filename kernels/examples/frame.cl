// The kernel of an example, which calls each instance in turn.
kernel void run(global uchar *out, global const uchar *in, constant uchar *table, local WIDEST *scratch) {
${CALLS}}
