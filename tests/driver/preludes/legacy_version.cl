/* A legacy device's compiler defines none of these extension macros. */
#undef cl_khr_int64_base_atomics
#undef cl_khr_int64_extended_atomics
#undef cl_khr_fp16
#undef cl_khr_fp64
#undef cl_khr_3d_image_writes
#undef cl_khr_depth_images
#undef cl_khr_integer_dot_product
#undef cl_khr_extended_bit_ops
#undef cl_khr_subgroup_extended_types
#undef cl_khr_subgroup_rotate
#undef cl_khr_subgroup_shuffle
#undef cl_khr_subgroup_shuffle_relative
#undef cl_khr_kernel_clock
#undef cl_khr_subgroup_ballot
#undef cl_khr_subgroup_clustered_reduce
#undef cl_khr_subgroup_non_uniform_arithmetic
#undef cl_khr_subgroup_non_uniform_vote
