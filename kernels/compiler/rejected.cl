// A valid program that becomes invalid when any one of the macros below is defined.
constant int constant_value = 1;

kernel void valid(global int *out, global int4 *vec4, local int *shared) {
#ifdef syntax
    *out = ;
#endif
#ifdef error_directive
#error This program must not build.
#endif
#ifdef missing_include
#include "clcheck_has_no_such_header.h"
#endif
#ifdef undeclared_name
    *out = undeclared_identifier;
#endif
#ifdef write_to_constant
    constant_value = 2;
#endif
#ifdef mixed_address_spaces
    out = shared;
#endif
#ifdef implicit_vector_conversion
    float4 converted = *vec4;
#endif
#ifdef lane_out_of_range
    *out = vec4->s4;
#endif
#ifdef lane_assigned_twice
    vec4->xx = (int2)(1, 2);
#endif
#ifdef reinterpret_other_size
    *out = as_int(*vec4);
#endif
    *out = constant_value;
}

#ifdef kernel_returns_value
kernel int invalid(void) { return 1; }
#endif
#ifdef private_pointer_argument
kernel void invalid(private int *pointer) {}
#endif
