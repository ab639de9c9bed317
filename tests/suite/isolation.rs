//! Worker processes isolate a driver that crashes, exits, hangs or prints.

use crate::support::{
    CLCHECK, CommandResult, DriverConfig, KERNEL_CHECK, QUERY_CHECKS, TEST_DRIVER,
    get_stable_fields, read_journal_lines, wait_until,
};
use serde_json::json;
use std::{fs, process::Stdio};

/// A check that runs after `KERNEL_CHECK` and has a separate program.
const LATER_CHECK: &str = "math.pow.float.edge";

#[test]
fn worker_failure_is_recorded_and_the_run_continues() {
    for (fault, status, message) in [
        ("crash=clEnqueueNDRangeKernel", "crash", "killed by SIGSEGV"),
        ("exit=clCreateKernel", "crash", "exited with status 0"),
        ("hang=clBuildProgram", "timeout", "no progress for 1 s"),
        ("hang=clReleaseKernel", "timeout", "no progress for 1 s"),
    ] {
        let config = DriverConfig::from_faults(fault);
        let timeout = if status == "timeout" { 1 } else { 60 };
        let output = config
            .run_checks(&format!("{QUERY_CHECKS} {KERNEL_CHECK} --widths 1 --timeout {timeout}"));
        let result = output.assert_exit(1, message).assert_status(KERNEL_CHECK, status);
        assert_eq!(result["attempts"], json!([status, status]), "{fault}");
        assert_eq!(output.list_names_with_status("pass").len(), 3, "{}", output.get_text());
        config
            .run_repeat_command(result["repeat"].as_str().unwrap())
            .assert_status(KERNEL_CHECK, status);
    }
}

#[test]
fn crash_in_context_release_is_attributed_to_the_last_check() {
    let output = DriverConfig::from_faults("crash=clReleaseContext").run_checks(QUERY_CHECKS);
    assert_eq!(
        output.list_names_with_status("crash"),
        [output.results[2]["name"].as_str().unwrap()]
    );
}

#[test]
fn crash_or_hang_during_driver_load_exits_with_3() {
    DriverConfig::from_faults("crash=load")
        .run_checks(QUERY_CHECKS)
        .assert_exit(3, "opening the driver: killed by SIGSEGV");
    DriverConfig::from_faults("hang=load")
        .run_checks(&format!("{QUERY_CHECKS} --timeout 0.3"))
        .assert_exit(3, "no progress");
}

#[test]
fn compiler_crash_is_attributed_to_the_triggering_check() {
    let checks = format!("{KERNEL_CHECK} {LATER_CHECK} integer.rotate.uint integer.popcount.uint");
    for (text, crashing_check) in [("pow(", LATER_CHECK), ("popcount(", "integer.popcount.uint")] {
        let output = DriverConfig::from_faults(&format!("crash=source:{text}"))
            .run_checks(&format!("{checks} --widths 1 --jobs 2"));
        assert_eq!(
            output.list_names_with_status("crash"),
            [crashing_check],
            "{}",
            output.get_text()
        );
        assert_eq!(output.list_names_with_status("pass").len(), 3, "{}", output.get_text());
    }
}

#[test]
fn deferred_compiler_crash_is_attributed_to_the_triggering_check() {
    let output = DriverConfig::from_faults("crash=launch:integer.rotate.char")
        .run_checks("integer.rotate --widths 1");
    assert_eq!(
        output.list_names_with_status("crash"),
        ["integer.rotate.char", "program.integer.rotate.char.batch.scalar"],
        "{}",
        output.get_text()
    );
    assert_eq!(output.list_names_with_status("pass").len(), 7, "{}", output.get_text());
}

#[test]
fn crash_during_a_background_build_is_reported_and_ends_those_builds() {
    // Long sweeps run in a single worker, which precompiles the next check's programs.
    let arguments = format!("{KERNEL_CHECK} {LATER_CHECK} --widths 1,2 --jobs 2 --samples 2000000");
    DriverConfig::from_faults("exit_on_concurrent_build")
        .run_checks(&arguments)
        .assert_exit(0, "PASSED: 2 pass");
    let output = DriverConfig::from_faults("exit_on_launch_during_build").run_checks(&arguments);
    output.assert_exit(1, "may not be thread-safe").assert_status(KERNEL_CHECK, "crash");
    output.assert_status(LATER_CHECK, "pass");
}

#[test]
fn results_are_independent_of_worker_count() {
    let config = DriverConfig::from_faults("crash=source:convert_char_rtz(");
    let [sequential, parallel] = [1, 2].map(|jobs| {
        config.run_checks(&format!("convert.*char*.*char convert.*char*.*short convert.*char*.*int --widths 1 --jobs {jobs}"))
    });
    assert!(
        sequential.results.len() > 128 && !sequential.list_names_with_status("crash").is_empty(),
        "{}",
        sequential.get_text()
    );
    assert!(
        sequential
            .results
            .iter()
            .map(get_stable_fields)
            .eq(parallel.results.iter().map(get_stable_fields)),
        "{}",
        parallel.get_text()
    );
}

#[test]
fn transient_crash_is_a_flake() {
    let directory = tempfile::tempdir().unwrap();
    let fault =
        format!("crash=clEnqueueNDRangeKernel,once={}/triggered", directory.path().display());
    let output =
        DriverConfig::from_faults(&fault).run_checks(&format!("{KERNEL_CHECK} --widths 1"));
    let result = output.assert_exit(1, "flake").assert_status(KERNEL_CHECK, "crash");
    assert_eq!(result["attempts"], json!(["crash", "pass"]));
    assert_eq!(result["output"], "crashing in clEnqueueNDRangeKernel");
}

#[test]
fn driver_output_is_stored_with_its_check() {
    let output = DriverConfig::from_faults("noisy_output,drop_launches")
        .run_checks(&format!("{QUERY_CHECKS} {KERNEL_CHECK} --widths 1"));
    assert_eq!(output.results.len(), 4);
    for result in &output.results {
        let driver_output = result["output"].as_str().unwrap_or_default();
        assert_eq!(
            driver_output.contains("forged") && driver_output.contains("noisy_output"),
            result["name"] == KERNEL_CHECK
        );
    }
    assert!(
        output.stdout.contains("noisy_output") && !output.get_text().contains('\x1b'),
        "{}",
        output.get_text()
    );
}

#[test]
fn parent_loads_no_driver_and_workers_exit_with_it() {
    let output_directory = tempfile::tempdir().unwrap();
    let mut command = DriverConfig::from_faults("hang=clBuildProgram")
        .create_clcheck_command(&format!("run {KERNEL_CHECK} --out"));
    let mut run = command.arg(output_directory.path()).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the check starts", || {
        !read_journal_lines(output_directory.path(), "start").is_empty()
    });
    let read_proc_file =
        |id: &str, file: &str| fs::read_to_string(format!("/proc/{id}/{file}")).unwrap_or_default();
    let parent = run.id().to_string();
    let worker = read_proc_file(&parent, &format!("task/{parent}/children")).trim().to_owned();
    assert!(
        read_proc_file(&worker, "maps").contains("libOpenCL")
            && !read_proc_file(&parent, "maps").contains("libOpenCL")
    );
    run.kill().unwrap();
    run.wait().unwrap();
    wait_until("the worker is gone", || read_proc_file(&worker, "maps").is_empty());
}

#[test]
fn progress_bar_is_shown_only_on_a_terminal() {
    let config = DriverConfig::from_faults("slow=200000");
    let arguments = format!("run {QUERY_CHECKS} {KERNEL_CHECK} --widths 1");
    let piped = CommandResult::from_command(&mut config.create_clcheck_command(&arguments));
    assert!(!piped.assert_exit(0, "PASSED: 4 pass").get_text().contains(['\r', '\x1b']));

    let command_line = format!("'{}' {arguments} --library '{}'", CLCHECK, TEST_DRIVER.display());
    let mut script = config.create_command("script");
    let terminal_output = CommandResult::from_command(script.env("TERM", "xterm").args([
        "-qec",
        &command_line,
        "/dev/null",
    ]));
    terminal_output
        .assert_exit(0, "\r[###############     ] 3/4, 0:00:0")
        .assert_exit(0, "PASSED: 4 pass");
}
