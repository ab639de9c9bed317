//! The runtime suites tell failure modes apart, lose no fault, and accept legal deviations.

use crate::support::{CommandResult, Driver, DriverConfig};
use std::collections::BTreeSet;

fn list_modes(output: &CommandResult, check: &str) -> BTreeSet<String> {
    let failures = output.get_result(check)["failures"].as_array().unwrap().iter();
    failures.map(|failure| failure["mode"].as_str().unwrap_or("wrong").into()).collect()
}

/// Each row is a fault, and checks that pass without it and fail with it in a mode with the prefix.
#[track_caller]
fn assert_modes(driver: &DriverConfig, rows: &[(&str, &str, &str)]) {
    let checks = Vec::from_iter(rows.iter().map(|row| row.1)).join(" ");
    let clean = driver.run_checks(&checks);
    assert_eq!(
        clean.list_names_with_status("pass").len(),
        clean.results.len(),
        "{}",
        clean.get_text()
    );
    for (fault, checks, prefix) in rows {
        let output = driver.with_faults(fault).run_checks(checks);
        for check in
            output.assert_exit(1, "").results.iter().map(|result| result["name"].as_str().unwrap())
        {
            output.assert_status(check, "fail");
            let modes = list_modes(&output, check);
            assert!(
                modes.iter().any(|mode| mode.starts_with(prefix)),
                "{fault}: {check}: {modes:?}"
            );
        }
    }
}

#[track_caller]
fn assert_intel_modes(rows: &[(&str, &str, &str)]) {
    assert_modes(&DriverConfig::from_driver(Driver::Intel), rows);
}

#[test]
fn result_keeps_more_modes_than_stored_failures() {
    let check = "api.argument.widths";
    let output = DriverConfig::from_faults("drop_launches").run_checks(check);
    let modes = list_modes(&output, check);
    assert_eq!(modes.len(), 11, "{modes:?}");
    assert!(modes.contains("unwritten:double-arguments"), "{modes:?}");
}

#[test]
fn result_has_both_warning_and_failure_modes() {
    let check = "features.pipes";
    let output =
        DriverConfig::from_faults("define=__opencl_c_pipes 2,unlist_feature=__opencl_c_pipes")
            .run_checks(check);
    assert_eq!(Vec::from_iter(list_modes(&output, check)), ["warn:value", "wrong:not-listed"]);
}

#[test]
fn sequence_modes_do_not_depend_on_the_seed() {
    for (fault, check) in
        [("sub_buffer_at_zero", "buffer.sub_buffer"), ("fill_with_short_pattern", "buffer.fill")]
    {
        let modes = BTreeSet::from_iter((1..=3).map(|seed| {
            list_modes(
                &DriverConfig::from_faults(fault).run_checks(&format!("{check} --seed {seed}")),
                check,
            )
        }));
        assert!(modes.len() == 1 && modes.first().unwrap().contains("wrong"), "{modes:?}");
    }
}

#[test]
fn cleanup_error_fails_its_check() {
    assert_intel_modes(&[
        ("fail_cleanup=clReleaseMemObject", "buffer.copy", "call:clreleasememobject"),
        ("fail_cleanup=clReleaseEvent", "event.flush", "call:clreleaseevent"),
        ("fail_cleanup=clReleaseKernel", "api.launch.task", "call:clreleasekernel"),
        ("fail_cleanup=clEnqueueUnmapMemObject", "event.queries", "call:clenqueueunmap"),
        ("fail_cleanup=clFinish", "buffer.flags.kernel_access", "call:clfinish"),
        (
            "fail_cleanup=clSetUserEventStatus",
            "api.error.unknown_query",
            "call:clsetusereventstatus",
        ),
    ]);
}

#[test]
fn illegal_query_result_is_no_reason_to_skip() {
    assert_intel_modes(&[
        ("number=0x1010:0", "device.limit.allocation", "wrong:minimum"),
        ("number=0x1023:0", "device.limit.local_memory", "wrong:minimum"),
        ("number=0x1011:0", "device.limit.image_sizes", "wrong:0x10f1-limit"),
        ("text=0x102f:OpenGL", "buffer.fill", "wrong:cl_device_version"),
        ("fail_query=0x1071", "api.pipe.queries", "call:clgetdeviceinfo"),
    ]);
}

#[test]
fn wait_for_a_build_callback_follows_the_timeout() {
    let (driver, check) =
        (DriverConfig::from_faults("slow_callback=11"), "compiler.build.callback_calls");
    driver.run_checks(check).assert_status(check, "pass");
    driver.run_checks(&format!("{check} --timeout 3")).assert_exit(1, "did not return within");
}

#[test]
fn null_handle_checks_fail_on_an_icd() {
    assert_intel_modes(&[("accept_null", "api.error.null", "call:")]);
}

#[test]
fn device_not_found_is_not_described_as_success() {
    let output =
        DriverConfig::from_faults("no_devices_of_type_0").run_checks("api.error.list_devices");
    output.assert_exit(1, "returned CL_DEVICE_NOT_FOUND");
}

#[test]
fn open_or_legal_results_do_not_fail() {
    for (deviation, check, status) in [
        ("undefined_argument_aborts", "api.error.argument", "pass"),
        ("drop_options", "compiler.option.unknown", "warn"),
        ("", "buffer.flags.host_no_access.map", "warn"),
        ("", "features.kernel_clock_scope_device", "warn"),
        ("", "features.ext_fp32_global_atomic_add", "warn"),
        ("", "extensions.platform_subset", "pass"),
        ("text=0x1030:cl_khr_icd", "extensions.platform_subset", "warn"),
        // The converses still fail.
        ("ignore_host_flags", "buffer.flags.host_no_access.map", "fail"),
        (
            "list_feature=__opencl_c_kernel_clock_scope_device",
            "features.kernel_clock_scope_device",
            "fail",
        ),
        (
            "unlist=cl_khr_kernel_clock,define=__opencl_c_kernel_clock_scope_device 1",
            "features.kernel_clock_scope_device",
            "fail",
        ),
    ] {
        DriverConfig::from_faults(deviation).run_checks(check).assert_status(check, status);
    }
}

#[test]
fn unknown_option_may_be_reported_as_a_failed_build() {
    let driver = DriverConfig::from_driver(Driver::Pocl).with_faults("generic_build_error");
    driver.run_checks("compiler.option.unknown").assert_exit(0, "1 pass");
}

#[test]
fn deadlock_in_a_callback_fails_before_the_watchdog_expires() {
    let check = "event.callback.calls.user.query";
    let output = DriverConfig::from_faults("calls_fail_in_callback,slow_callback=60")
        .run_checks(&format!("{check} --timeout 2"));
    assert_eq!(Vec::from_iter(list_modes(&output, check)), ["wrong:callback-deadlock"]);
}

#[test]
fn detects_objects_broken_by_a_rejected_call() {
    assert_intel_modes(&[
        ("rejected_argument_is_cleared", "api.error.argument", "wrong:unusable-after"),
        (
            "copy_lost_after_rejection",
            "buffer.error.copy  api.error.null.buffer",
            "wrong:unusable-after",
        ),
    ]);
}

#[test]
fn detects_what_a_binary_loses() {
    assert_intel_modes(&[
        ("binary_loses_kernels", "api.kernel.clone kernel.work_item.functions", "unwritten:binary"),
        ("binary_loses_kernels", "kernel.barrier.local", ""),
    ]);
}

#[test]
fn detects_failed_calls_in_callbacks() {
    let checks = "event.callback.calls api.buffer.destructor_calls compiler.build.callback_calls";
    assert_intel_modes(&[("calls_fail_in_callback", checks, "call:")]);
}

#[test]
fn detects_faults_in_one_command_type() {
    assert_intel_modes(&[
        ("ends_when_queued=0x11fe", "event.profiling.commands", "wrong:marker-ends-early"),
        ("ends_when_queued=0x1205", "event.profiling.commands", "wrong:barrier-ends-early"),
        ("ends_when_queued=0x11f0", "event.profiling.kernels", "wrong:range-ends-early"),
        ("no_wait", "event.wait_list.commands", "wrong:migrate"),
        ("no_wait", "event.wait_list.kernels", "wrong:task"),
    ]);
}

#[test]
fn detects_faults_in_arguments() {
    assert_intel_modes(&[
        ("corrupt_value=17", "api.argument.struct_sizes", "wrong:case-8"),
        ("corrupt_value=12", "api.argument.struct_members", "wrong:case-2"),
        ("corrupt_value=64", "api.argument.widths", "wrong:long"),
        (
            "wrong_argument_info=0x1199",
            "api.kernel.argument_types api.kernel.argument_pipes",
            "wrong:cl_kernel_arg_type_qualifier",
        ),
        ("wrong_argument_info=0x1197", "api.kernel.argument_images", "wrong:cl_kernel_arg_access"),
    ]);
}

#[test]
fn detects_wrong_defaults() {
    assert_intel_modes(&[(
        "wrong_defaults",
        "api.defaults buffer.default_pitches compiler.build.defaults",
        "",
    )]);
}

#[test]
fn detects_a_suggested_size_that_depends_on_the_offset() {
    let check = "api.launch.suggested_group_local";
    for (setting, status) in [("", "pass"), ("=offset", "fail")] {
        let faults = format!("suggested_size{setting},list=cl_khr_suggested_local_work_size");
        DriverConfig::from_faults(&faults).run_checks(check).assert_status(check, status);
    }
}
