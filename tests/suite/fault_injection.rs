//! The runtime, compiler, kernel and SPIR-V suites detect injected faults.

use crate::support::{BUILD_FAILURE, Driver, DriverConfig};

/// Each row is a fault, the check that must fail, and a substring of its message.
#[track_caller]
fn assert_all_detected(rows: &[(&str, &str, &str)]) {
    let faults = Vec::from_iter(rows.iter().map(|&(fault, check, _)| (fault, check)));
    let results = DriverConfig::from_driver(Driver::Intel).assert_detects(&faults);
    for ((fault, _, message), result) in rows.iter().zip(results) {
        assert!(
            result["message"].as_str().unwrap().contains(message),
            "{fault}: expected {message:?} in {result}"
        );
        assert_ne!(result["failures"][0]["clause"].as_str().unwrap(), "");
    }
}

#[test]
fn detects_feature_faults() {
    assert_all_detected(&[
        ("undefine=__opencl_c_pipes", "features.pipes", "does not define"),
        ("define=__opencl_c_subgroups 0", "features.subgroups", "expected 1, actual 0"),
        ("unlist_feature=__opencl_c_fp64", "features.fp64", "does not list"),
        (
            "list_feature=__opencl_c_ext_image_unorm_int_2_101010",
            "features.ext_image_unorm_int_2_101010",
            "lists",
        ),
        ("number=0x1016:0,unlist_feature=__opencl_c_images", "features.images", "defines"),
        ("number=0x1069:0", "features.pipes", "without __opencl_c_generic_address_space"),
        ("no_formats", "features.3d_image_writes", "unsupported"),
        // An embedded device with 32-bit addresses and without cles_khr_int64.
        (
            "text=0x102e:EMBEDDED_PROFILE,number=0x100d:32,unlist_feature=__opencl_c_int64",
            "features.int64",
            "defines",
        ),
        ("number=0x1016:0", "features.predefined.image_support", "expected undefined, actual 1"),
        (
            "define=CL_VERSION_1_2 12",
            "features.predefined.version_names",
            "expected 120, actual 12",
        ),
        (
            "rewrite=work_group_reduce_add~missing",
            "features.use.work_group_collective_functions",
            BUILD_FAILURE,
        ),
    ]);
}

#[test]
fn build_error_is_not_an_undefined_macro() {
    let unsupported = "features.ext_image_unorm_int_2_101010";
    assert_all_detected(&[("rewrite=void macros~broken", unsupported, BUILD_FAILURE)]);
    let output = DriverConfig::from_faults("rewrite=work_group_reduce_add~missing")
        .run_checks("features.use.images");
    output.assert_status("features.use.images", "pass");
}

#[test]
fn detects_extension_faults() {
    assert_all_detected(&[
        ("unlist=cl_khr_byte_addressable_store", "extensions.required", "must list"),
        ("unlist=cl_khr_fp64", "extensions.queries.cl_khr_fp64", "not listed"),
        ("number=0x1032:0", "extensions.queries.cl_khr_fp64", "is listed"),
        ("unlist=cl_khr_depth_images", "extensions.queries.cl_khr_depth_images", "not listed"),
        ("no_formats", "extensions.queries.cl_khr_3d_image_writes", "is listed"),
        ("number=0x104a:0", "extensions.queries.cl_khr_image2d_from_buffer", "is listed"),
        ("text=0x102e:EMBEDDED_PROFILE", "extensions.queries.cles_khr_int64", "not listed"),
        ("list=cl_khr_gl_event", "extensions.dependencies", "without cl_khr_gl_sharing"),
        ("unlist_from_string=cl_khr_spir", "extensions.with_version.device", "omits"),
        ("unlist_from_string=cl_khr_spir", "extensions.with_version.platform", "omits"),
        ("list=cl_acme_thing", "extensions.platform", "cl_acme_thing"),
        ("list=cl_acme_a\tcl_acme_b", "extensions.names", "only spaces"),
        ("undefine=cl_khr_fp16", "extensions.macro.cl_khr_fp16", "does not define"),
        ("define=cl_khr_mipmap_image 1", "extensions.macro.cl_khr_mipmap_image", "not listed"),
    ]);
}

#[test]
fn unspecified_behavior_does_not_fail() {
    for (deviation, check, status) in [
        ("list=cl_khr_newer_than_us", "extensions.names", "warn"),
        ("number=0x100f:8", "device.query.max_write_image_args", "warn"),
        ("define=__opencl_c_pipes 2", "features.pipes", "warn"),
        ("unlist=cl_khr_fp16", "device.query.half_fp_config", "skip"),
    ] {
        DriverConfig::from_faults(deviation).run_checks(check).assert_status(check, status);
    }
}

#[test]
fn detects_device_faults() {
    assert_all_detected(&[
        ("ignore_param_value_size", "device.query.name", "expected CL_INVALID_VALUE"),
        ("number=0x1023:1024", "device.query.local_mem_size", "expected at least 32768"),
        ("number=0x1032:4", "device.query.double_fp_config", "to be set"),
        ("number=0x1071:0", "device.query.max_pipe_args", "expected 0 without"),
        ("text=0x102f:OpenCL 3.1beta", "device.version", "<major>.<minor>"),
        ("text=0x105b:SPIR-V_1.0", "device.mandatory_features", "SPIR-V 1.1"),
        ("no_formats", "device.image_formats", "missing the required formats"),
        ("number=0x1010:1048576", "device.limit.excess_allocation", "actual CL_SUCCESS"),
        ("number=0x1023:1048576", "device.limit.local_memory", "CL_OUT_OF_RESOURCES"),
    ]);
}

/// `universal_faults` covers the families that launch a kernel or read a buffer.
#[test]
fn every_check_of_a_family_detects_its_fault() {
    for (fault, selectors) in [
        ("ignore_param_value_size", "device.query"),
        ("drop_options", "compiler.reject"),
        ("rewrite=void uses_~void lost_", "features.use"),
        (
            "ignore_wait_list",
            "event.in_order event.out_of_order event.two_queues event.two_devices",
        ),
        ("ignore_host_flags", "buffer.flags.host_*.transfer buffer.flags.host_*.rect"),
    ] {
        let output = DriverConfig::from_faults(fault).run_checks(selectors);
        // These values are empty on this device, so no `param_value_size` is too small.
        let is_empty =
            |name: &&str| name.contains("built_in_kernels") || name.ends_with("partition_type");
        assert!(
            output.list_names_with_status("pass").iter().all(is_empty) && output.code == Some(1),
            "{}",
            output.get_text()
        );
    }
}

#[test]
fn unsupported_feature_must_be_rejected() {
    for (query, check) in [
        ("0x1053", "svm"),
        ("0x1070", "device_enqueue"),
        ("0x1071", "pipes"),
        ("0x104c", "read_write_images"),
        ("0x104a", "image_from_buffer"),
        ("0x105c", "sub_groups"),
        ("0x1065", "non_uniform_groups"),
        ("0x1028", "compiler"),
    ] {
        let check = format!("device.absent.{check}");
        let output = DriverConfig::from_faults(&format!("number={query}:0")).run_checks(&check);
        assert_eq!(output.results.len(), 1);
        output.assert_status(&check, "fail");
    }
}

#[test]
fn detects_api_faults() {
    assert_all_detected(&[
        ("size_rounded_up", "api.buffer.queries", "(CL_MEM_SIZE): expected 1, actual 64"),
        ("ignore_argument_errors", "api.error.argument", "CL_INVALID_ARG_INDEX"),
        ("leak_buffers", "api.buffer.queries", "reference count"),
    ]);
}

#[test]
fn detects_buffer_faults() {
    assert_all_detected(&[
        ("rect_without_slice_pitch", "buffer.copy_rect", "Rect"),
        ("fill_with_short_pattern", "buffer.fill", "Fill"),
        ("sub_buffer_at_zero", "buffer.sub_buffer", "buffer 3 at"),
        ("ignore_host_flags", "buffer.flags.host_no_access.transfer", "CL_INVALID_OPERATION"),
    ]);
}

#[test]
fn detects_fill_of_immutable_buffer() {
    let config = DriverConfig::from_driver(Driver::Pocl)
        .with_faults("immutable,list=cl_ext_immutable_memory_objects");
    config.assert_detects(&[("fillable", "buffer.flags.immutable")]);
}

#[test]
fn failing_sequence_is_shrunk() {
    let results = DriverConfig::from_driver(Driver::Intel)
        .assert_detects(&[("copy_after_fill_lost", "buffer.sequence")]);
    let steps = results[0]["message"].as_str().unwrap().lines().skip(1);
    let kinds: Vec<_> = steps.map(|step| step.split_whitespace().next().unwrap()).collect();
    assert_eq!(kinds, ["Fill", "Copy"]);
}

#[test]
fn detects_event_faults() {
    assert_all_detected(&[
        ("wait_for_first_only", "event.user.several", "before the event"),
        ("barrier_without_list", "event.two_queues.barrier_list", "before the event"),
        ("finish_only_flushes", "event.finish", "after the wait"),
        ("callback_immediately", "event.callback.complete", "before the event"),
        ("callback_twice", "event.callback.late", "list of callbacks"),
        (
            "sub_device_deleted_early",
            "event.released_sub_device",
            "handle of a released sub-device",
        ),
        ("end_before_start", "event.profiling.order", "START <= END"),
    ]);
}

#[test]
fn detects_kernel_faults() {
    assert_all_detected(&[
        ("ignore_offset", "kernel.work_item.offsets", "guard"),
        ("range_of_16_bits", "kernel.range.1d", "did not write"),
        (
            "define=get_num_groups(d) get_global_size(d)",
            "kernel.work_item.functions",
            "get_num_groups(0)",
        ),
        (
            "rewrite=barrier(CLK_LOCAL_MEM_FENCE)~",
            "kernel.barrier.local",
            "scratch[GROUP - 1 - LOCAL_ID]",
        ),
        (
            "rewrite=__attribute__((packed))~",
            "kernel.layout.packed",
            "char2, output 0: expected 4 (0x00000004), actual 6",
        ),
        ("rewrite=four.wzyx~four.wzxy", "kernel.vector.swizzle", "four.wzyx"),
        ("rewrite=(T *)&from)[1]~(T *)&from)[0]", "kernel.swizzle.cast.int", "&from)[1]"),
    ]);
}

#[test]
fn detects_atomic_faults() {
    assert_all_detected(&[
        ("rewrite=atomic_add(cells~a + atomic_add(cells", "atomic.global.add.int", "atomic_add in"),
        (
            "rewrite=atom_min(&shared; a)~atom_min((local ulong *)&shared; (ulong)a)",
            "atomic.local.min.long",
            "atom_min in",
        ),
        (
            "rewrite=atom_inc(cells)~atom_inc((global uint *)cells)",
            "atomic.global.inc.ulong",
            "atom_inc in",
        ),
        (
            "rewrite=atomic_cmpxchg(cells; a; b)~atomic_xchg(cells; b)",
            "atomic.global.cmpxchg.uint",
            "not linearizable",
        ),
    ]);
}

#[test]
fn detects_compiler_faults() {
    assert_all_detected(&[
        ("drop_options", "compiler.option.define", BUILD_FAILURE),
        ("drop_options", "compiler.reject.syntax", "actual CL_SUCCESS"),
        ("first_string_only", "compiler.source.pieces", "CL_PROGRAM_SOURCE"),
        ("build_once", "compiler.build.again", "output 0: expected 2 (0x2), actual 1"),
        ("link_two_at_most", "compiler.link.objects", "CL_LINK_PROGRAM_FAILURE"),
    ]);
}

#[test]
fn detects_spirv_faults() {
    assert_all_detected(&[
        ("reject_decoration=19", "spirv.decorate.restrict", BUILD_FAILURE),
        ("aliased_as_no_alias", "spirv.decorate.aliased", "output"),
        ("reject_decoration=44", "spirv.decorate.alignment", BUILD_FAILURE),
        ("reject_decoration=22", "spirv.decorate.constant", BUILD_FAILURE),
        ("ignore_decoration=10", "spirv.decorate.cpacked", "output"),
        ("ignore_decoration=10,khr_only", "spirv.decorate.khr.cpacked", "output"),
        ("ignore_decoration=38", "spirv.decorate.by_value", "%after"),
        ("ignore_decoration=28", "spirv.decorate.saturated.uint.double", ""),
        ("ignore_decoration=28", "spirv.decorate.saturated.char.int", ""),
        ("ignore_decoration=39", "spirv.decorate.rounding.rte.int.float", ""),
        ("rounding_mode=1", "spirv.decorate.rounding.rtp.uint.float", ""),
        ("rounding_mode=0", "spirv.decorate.rounding.rtz.float.int", ""),
        ("rounding_mode=0", "spirv.decorate.rounding.rtn.float.uint", ""),
        ("rounding_mode=3", "spirv.decorate.rounding.rte.float.double", ""),
        ("ignore_decoration=28,khr_only", "spirv.decorate.khr.saturated.char.int", ""),
        ("rounding_mode=1,khr_only", "spirv.decorate.khr.rounding.rtp.uint.float", ""),
        ("change_instruction=135:134", "spirv.arithmetic.integer", "%signed_quotient"),
        ("first_specialization_wins", "spirv.specialize.twice", "specialization constant"),
    ]);
}
