//! Tests of `--baseline`, `--skips` and `--flakes`.

use crate::support::{CommandResult, Driver, DriverConfig, KERNEL_CHECK, QUERY_CHECKS};
use serde_json::json;
use std::fs;

/// Runs `QUERY_CHECKS` and `KERNEL_CHECK`, passing `option` a file with the contents `file`. Also
/// returns the contents of `failures.csv`.
fn run_with_list_file(config: &DriverConfig, option: &str, file: &str) -> (CommandResult, String) {
    let directory = tempfile::tempdir().unwrap();
    let (list, output_directory) = (directory.path().join("list"), directory.path().join("out"));
    fs::write(&list, file).unwrap();
    let output = config.run_checks_in(
        &output_directory,
        &format!("{QUERY_CHECKS} {KERNEL_CHECK} --widths 1 {option} {}", list.display()),
    );
    (output, fs::read_to_string(output_directory.join("failures.csv")).unwrap_or_default())
}

#[test]
fn failures_csv_is_a_valid_baseline() {
    for (fault, status) in [("drop_launches", "Fail"), ("crash=clCreateKernel", "Crash")] {
        let config = DriverConfig::from_faults(fault);
        let (first, failures) = run_with_list_file(&config, "--baseline", "");
        first.assert_exit(1, "1 unexpected");
        let signature = first.get_result(KERNEL_CHECK)["signature"].as_str().unwrap();
        assert_eq!(failures, format!("{KERNEL_CHECK},{status},{signature}\n"));
        let (second, second_failures) = run_with_list_file(&config, "--baseline", &failures);
        second.assert_exit(0, "known failure").assert_status(KERNEL_CHECK, &status.to_lowercase());
        assert_eq!(second_failures, failures);
    }
}

#[test]
fn expected_failure_that_crashes_or_passes_is_unexpected() {
    let baseline = format!("{KERNEL_CHECK},Fail\n");
    run_with_list_file(&DriverConfig::from_faults("crash=clCreateKernel"), "--baseline", &baseline)
        .0
        .assert_exit(1, "SIGSEGV");
    let healthy = DriverConfig::from_driver(Driver::Intel);
    let (output, failures) = run_with_list_file(&healthy, "--baseline", &baseline);
    let result =
        output.assert_exit(1, "unexpected improvement").assert_status(KERNEL_CHECK, "pass");
    assert_eq!(result["attempts"], json!(["pass", "pass"]));
    assert_eq!(failures, format!("{KERNEL_CHECK},UnexpectedImprovement(Pass)\n"));
    run_with_list_file(&healthy, "--baseline", &failures).0.assert_exit(0, "4 pass");
}

#[test]
fn flake_is_unexpected_unless_listed() {
    let directory = tempfile::tempdir().unwrap();
    let flaky = |name| {
        DriverConfig::from_faults(&format!(
            "fail_call=clCreateKernel,once={}/{name}",
            directory.path().display()
        ))
    };
    let (output, failures) = run_with_list_file(&flaky("first"), "--flakes", "");
    output.assert_exit(1, "flake (fail, then pass)");
    run_with_list_file(&flaky("second"), "--baseline", &failures).0.assert_exit(0, "known flake");
    run_with_list_file(&flaky("third"), "--flakes", "math.* # why\n")
        .0
        .assert_exit(0, "known flake");
}

#[test]
fn skipped_checks_do_not_run() {
    let crashing = DriverConfig::from_faults("crash=clBuildProgram");
    run_with_list_file(&crashing, "--skips", "math\n")
        .0
        .assert_exit(0, "")
        .assert_status(KERNEL_CHECK, "skip");
    run_with_list_file(&crashing, "--skips", "*\n").0.assert_exit(77, "4 skip");
}

#[test]
fn invalid_list_files_are_reported() {
    let config = DriverConfig::from_driver(Driver::Intel);
    for (option, file, code, message) in [
        ("--baseline", "# why\nmath.pow.float.edge,Broken\n", 2, "line 2"),
        ("--baseline", "math.pow.float.edge\n", 2, "line 1"),
        ("--baseline", "a.b,Fail\na.b,Crash\n", 2, "also listed as Fail"),
        ("--baseline", "m\0a\0t\0h\0", 2, "not UTF-8"),
        ("--skips", "math\\.pow\\..*\n", 2, "line 1"),
        ("--skips", "math.pow,Fail\n", 2, "line 1"),
        ("--baseline", "a.b,Fail,[wrong@x]\n", 2, "line 1: expected a signature"),
        ("--skips", "Check name\nmath\n", 0, "1 skip"),
        ("--skips", "math integer\n", 2, "line 1"),
        ("--flakes", "math.pwo\n", 0, "match no check: 1, such as math.pwo"),
    ] {
        run_with_list_file(&config, option, file).0.assert_exit(code, message);
    }
}

#[test]
fn known_failure_hides_no_other_failure_mode() {
    let (_, failures) =
        run_with_list_file(&DriverConfig::from_faults("drop_launches"), "--baseline", "");
    run_with_list_file(
        &DriverConfig::from_faults("fail_call=clBuildProgram"),
        "--baseline",
        &failures,
    )
    .0
    .assert_exit(1, "of which new: [build");
}

#[test]
fn stored_run_as_the_baseline_makes_a_new_skip_unexpected() {
    let (directory, arguments) =
        (tempfile::tempdir().unwrap(), format!("{QUERY_CHECKS} {KERNEL_CHECK} --widths 1"));
    DriverConfig::from_faults("").run_checks_in(directory.path(), &arguments).assert_exit(0, "");
    let arguments = format!("{arguments} --baseline {}", directory.path().display());
    DriverConfig::from_faults("").run_checks(&arguments).assert_exit(0, "4 pass");
    DriverConfig::from_faults("compiler_absent")
        .run_checks(&arguments)
        .assert_exit(1, "worse than the baseline");
}

#[test]
fn failures_csv_of_several_devices_is_a_valid_baseline() {
    let (directory, config) = (
        tempfile::tempdir().unwrap(),
        DriverConfig::from_faults("duplicate_device,fail_second_context"),
    );
    let arguments = "buffer.copy_rect --device all";
    config.run_checks_in(directory.path(), arguments).assert_exit(1, "1 pass, 1 fail");
    let arguments = format!("{arguments} --baseline {}/failures.csv", directory.path().display());
    config.run_checks(&arguments).assert_exit(0, "1 known");
    let failures = fs::read_to_string(directory.path().join("failures.csv")).unwrap();
    assert!(failures.starts_with("buffer.copy_rect@0.1,"), "{failures}");
}

#[test]
fn run_does_not_overwrite_its_baseline() {
    let directory = tempfile::tempdir().unwrap();
    let baseline = directory.path().join("failures.csv");
    fs::write(&baseline, "# reasons\n").unwrap();
    DriverConfig::from_driver(Driver::Intel)
        .run_checks_in(
            directory.path(),
            &format!("{QUERY_CHECKS} --baseline {}", baseline.display()),
        )
        .assert_exit(2, "would overwrite");
    assert_eq!(fs::read_to_string(baseline).unwrap(), "# reasons\n");
}
