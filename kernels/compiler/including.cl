#include "clcheck_outer.h"

kernel void count(global uint *out, uint first) { out[get_global_id(0)] = first + OUTER; }
