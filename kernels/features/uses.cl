// One kernel per optional feature. They are built but never run. By default a kernel is compiled if
// its feature macro is defined; -DONLY -DUSE_<feature> selects one kernel regardless of the macros.
#ifdef ONLY
#define USES(feature) USE_##feature
#else
#define USES(feature) __opencl_c_##feature
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

// A program needs a kernel, even on a device with no optional feature.
kernel void uses_no_feature(global int *out) { *out = 0; }

#if USES(int64)
kernel void uses_int64(global long *out) { out[0] = out[1] * 0x100000001L; }
#endif

#if USES(fp64)
kernel void uses_fp64(global double *out) { out[0] = out[1] * 0.1; }
#endif

#if USES(images)
kernel void uses_images(read_only image2d_t source, sampler_t sampler, write_only image2d_t destination) {
    write_imagef(destination, (int2)0, read_imagef(source, sampler, (int2)0));
}
#endif

#if USES(3d_image_writes)
kernel void uses_3d_image_writes(write_only image3d_t destination) { write_imagef(destination, (int4)0, (float4)1); }
#endif

#if USES(read_write_images)
kernel void uses_read_write_images(read_write image2d_t image) {
    write_imagef(image, (int2)0, read_imagef(image, (int2)1));
}
#endif

#if USES(generic_address_space)
kernel void uses_generic_address_space(global int *out) {
    int *generic_pointer = out;
    *to_global(generic_pointer) = 1;
}
#endif

#if USES(program_scope_global_variables)
global int call_count = 1;
kernel void uses_program_scope_global_variables(global int *out) { *out = call_count++; }
#endif

#if USES(pipes)
kernel void uses_pipes(read_only pipe int source, write_only pipe int destination) {
    int packet;
    if (read_pipe(source, &packet) == 0) write_pipe(destination, &packet);
}
#endif

#if USES(device_enqueue)
kernel void uses_device_enqueue(global int *out) {
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *out = 1; });
}
#endif

#if USES(subgroups)
kernel void uses_subgroups(global uint *out) { *out = sub_group_reduce_add(get_sub_group_id()); }
#endif

#if USES(work_group_collective_functions)
kernel void uses_work_group_collective_functions(global int *out) {
    out[0] = work_group_reduce_add(out[1]);
}
#endif

#define ATOMIC(feature, order, scope) \
    kernel void uses_##feature(global atomic_int *out) { atomic_fetch_add_explicit(out, 1, order, scope); }

#if USES(atomic_order_acq_rel)
ATOMIC(atomic_order_acq_rel, memory_order_acq_rel, memory_scope_work_group)
#endif
#if USES(atomic_order_seq_cst)
ATOMIC(atomic_order_seq_cst, memory_order_seq_cst, memory_scope_work_group)
#endif
#if USES(atomic_scope_device)
ATOMIC(atomic_scope_device, memory_order_relaxed, memory_scope_device)
#endif
#if USES(atomic_scope_all_devices)
ATOMIC(atomic_scope_all_devices, memory_order_relaxed, memory_scope_all_devices)
#endif

#define VALUE(feature, value) kernel void uses_##feature(global uint *out) { out[0] = value; }

#if USES(integer_dot_product_input_4x8bit)
VALUE(integer_dot_product_input_4x8bit, dot(as_uchar4(out[1]), as_uchar4(out[2])))
#endif
#if USES(integer_dot_product_input_4x8bit_packed)
VALUE(integer_dot_product_input_4x8bit_packed, dot_4x8packed_uu_uint(out[1], out[2]))
#endif
#if USES(kernel_clock_scope_device)
VALUE(kernel_clock_scope_device, clock_read_hilo_device().x)
#endif
#if USES(kernel_clock_scope_work_group)
VALUE(kernel_clock_scope_work_group, clock_read_hilo_work_group().x)
#endif
#if USES(kernel_clock_scope_sub_group)
VALUE(kernel_clock_scope_sub_group, clock_read_hilo_sub_group().x)
#endif
#if USES(ext_image_unorm_int_2_101010)
VALUE(ext_image_unorm_int_2_101010, CLK_UNORM_INT_2_101010_EXT)
#endif
#if USES(ext_image_unsigned_10x6_12x4_14x2)
VALUE(ext_image_unsigned_10x6_12x4_14x2, CLK_UNSIGNED_INT10X6_EXT)
#endif

#define FLOAT_ATOMIC(precision, type, space, operation, function)                             \
    kernel void uses_ext_##precision##_##space##_atomic_##operation(space atomic_##type *out) { \
        function(out, (type)1, memory_order_relaxed, memory_scope_work_group);                \
    }

#if USES(ext_fp16_global_atomic_load_store)
FLOAT_ATOMIC(fp16, half, global, load_store, atomic_store_explicit)
#endif
#if USES(ext_fp16_global_atomic_add)
FLOAT_ATOMIC(fp16, half, global, add, atomic_fetch_add_explicit)
#endif
#if USES(ext_fp16_global_atomic_min_max)
FLOAT_ATOMIC(fp16, half, global, min_max, atomic_fetch_min_explicit)
#endif
#if USES(ext_fp16_local_atomic_load_store)
FLOAT_ATOMIC(fp16, half, local, load_store, atomic_store_explicit)
#endif
#if USES(ext_fp16_local_atomic_add)
FLOAT_ATOMIC(fp16, half, local, add, atomic_fetch_add_explicit)
#endif
#if USES(ext_fp16_local_atomic_min_max)
FLOAT_ATOMIC(fp16, half, local, min_max, atomic_fetch_min_explicit)
#endif
#if USES(ext_fp32_global_atomic_add)
FLOAT_ATOMIC(fp32, float, global, add, atomic_fetch_add_explicit)
#endif
#if USES(ext_fp32_global_atomic_min_max)
FLOAT_ATOMIC(fp32, float, global, min_max, atomic_fetch_min_explicit)
#endif
#if USES(ext_fp32_local_atomic_add)
FLOAT_ATOMIC(fp32, float, local, add, atomic_fetch_add_explicit)
#endif
#if USES(ext_fp32_local_atomic_min_max)
FLOAT_ATOMIC(fp32, float, local, min_max, atomic_fetch_min_explicit)
#endif
#if USES(ext_fp64_global_atomic_add)
FLOAT_ATOMIC(fp64, double, global, add, atomic_fetch_add_explicit)
#endif
#if USES(ext_fp64_global_atomic_min_max)
FLOAT_ATOMIC(fp64, double, global, min_max, atomic_fetch_min_explicit)
#endif
#if USES(ext_fp64_local_atomic_add)
FLOAT_ATOMIC(fp64, double, local, add, atomic_fetch_add_explicit)
#endif
#if USES(ext_fp64_local_atomic_min_max)
FLOAT_ATOMIC(fp64, double, local, min_max, atomic_fetch_min_explicit)
#endif
