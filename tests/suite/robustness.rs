//! Failing OpenCL calls and invalid query results cause no crash, hang or leak.

use crate::{
    random_faults::parse_call_count,
    support::{CommandResult, DriverConfig, KERNEL_CHECK, SWEEP_CHECK, run_in_parallel},
};

#[track_caller]
fn assert_clean_exit(output: &CommandResult, fault: &str) {
    let text = output.get_text();
    assert!(matches!(output.code, Some(0 | 1 | 3)), "{fault}\n{text}");
    let terminated =
        [output.list_names_with_status("crash"), output.list_names_with_status("timeout")].concat();
    assert!(terminated.is_empty() && !text.contains("panicked"), "{fault}\n{text}");
    let worker_count = text.matches("references left").count();
    assert!(worker_count > 0, "{fault}\n{text}");
    assert_eq!(text.matches(" calls, 0 references left").count(), worker_count, "{fault}\n{text}");
}

#[test]
fn each_call_can_fail_with_a_clear_result_and_no_leak() {
    for check in ["buffer.copy_rect", KERNEL_CHECK, "spirv.decorate.cpacked"] {
        let arguments = format!("{check} --widths 1 --jobs 1");
        let call_count = parse_call_count(
            DriverConfig::from_faults("call_counter").run_checks(&arguments).assert_exit(0, ""),
        );
        run_in_parallel(call_count, 2, |call| {
            let fault = format!("call_counter,fail_call={}", call + 1);
            let output = DriverConfig::from_faults(&fault).run_checks(&arguments);
            assert_clean_exit(&output, &fault);
            assert!(
                output.code == Some(0) || output.get_text().contains("CL_OUT_OF_HOST_MEMORY"),
                "{}",
                output.get_text()
            );
        });
    }
}

#[test]
fn invalid_query_results_are_reported() {
    let checks = format!(
        "device extensions.required buffer event atomic.global.add.int {KERNEL_CHECK} {SWEEP_CHECK} --widths 1,16"
    );
    for (fault, code, message) in [
        ("zero_limits", 1, "device.query.max_mem_alloc_size"),
        ("huge_limits", 1, "device.query.address_bits"),
        ("huge_size_ret", 3, "a size of 18446744073709551614 bytes"),
        ("unterminated_strings", 1, "device.query.name"),
        ("non_utf8_strings", 1, "device.query.profile"),
    ] {
        let output =
            DriverConfig::from_faults(&format!("call_counter,{fault}")).run_checks(&checks);
        assert_clean_exit(output.assert_exit(code, message), fault);
    }
}
