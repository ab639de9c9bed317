//! No retry, resumption or default hides a fault that the run observed, or that nothing ran.

use crate::support::{
    CLCHECK, CommandResult, Driver, DriverConfig, KERNEL_CHECK, QUERY_CHECKS, TEST_DRIVER,
    create_compiler_command, get_repository_path, read_journal_lines, run_successfully, wait_until,
};
use serde_json::json;
use std::{
    env,
    fs::{self, File},
    process::Stdio,
};

#[test]
fn crash_of_a_shared_program_is_a_separate_result() {
    let config = DriverConfig::from_faults("crash_on_large_source=8000");
    let (directory, arguments) =
        (tempfile::tempdir().unwrap(), "integer.rotate.char integer.rotate.int");
    let output = config.run_checks_in(directory.path(), arguments);
    assert_eq!(output.assert_exit(1, "SIGSEGV").list_names_with_status("pass").len(), 2);
    let [program] = output.list_names_with_status("crash")[..] else {
        panic!("{}", output.get_text())
    };
    assert!(program.starts_with("program.integer.rotate.char.batch."), "{program}");
    config
        .run_repeat_command(output.get_result(program)["repeat"].as_str().unwrap())
        .assert_status(program, "crash");
    let baseline = directory.path().join("failures.csv");
    let known = config.run_checks(&format!("{arguments} --baseline {}", baseline.display()));
    assert!(!known.assert_exit(0, "1 known").stderr.contains("match no check"));
}

#[test]
fn transient_crash_fails_the_run_with_any_job_count() {
    for jobs in [1, 2] {
        let directory = tempfile::tempdir().unwrap();
        let fault =
            format!("crash=clEnqueueNDRangeKernel,once={}/trigger", directory.path().display());
        let arguments = format!(
            "{KERNEL_CHECK} math.pow.float.edge --widths 1 --samples 2000000 --jobs {jobs}"
        );
        let output = DriverConfig::from_faults(&fault).run_checks(&arguments);
        let result = output.assert_exit(1, "flake").assert_status(KERNEL_CHECK, "crash");
        assert_eq!(result["attempts"], json!(["crash", "pass"]));
    }
}

#[test]
fn faults_outside_any_check_are_results() {
    let directory = tempfile::tempdir().unwrap();
    let crash_once = format!("crash=load,once={}/trigger", directory.path().display());
    for (fault, options, name, status) in [
        ("crash_at_exit", "", "driver.close", "crash"),
        ("hang_at_exit", "--timeout 3", "driver.close", "timeout"),
        ("fail_call=clReleaseContext", "", "driver.close", "fail"),
        (&crash_once, "", "driver.open", "crash"),
        ("broken_platform", "--device all", "driver.platform.1", "fail"),
    ] {
        let output =
            DriverConfig::from_faults(fault).run_checks(&format!("{QUERY_CHECKS} {options}"));
        output.assert_exit(1, "3 pass").assert_status(name, status);
        assert!(!output.stdout.contains("incomplete"), "{}", output.get_text());
    }
}

#[test]
fn exit_from_the_driver_fails_an_in_process_run() {
    DriverConfig::from_faults("exit=clEnqueueNDRangeKernel")
        .run_checks(&format!("{KERNEL_CHECK} --widths 1 --in-process"))
        .assert_exit(1, "the driver called exit");
}

#[test]
fn aborted_run_appears_in_the_result_and_the_summary() {
    let directory = tempfile::tempdir().unwrap();
    let fault =
        format!("kill_run=clEnqueueNDRangeKernel,once={}/trigger", directory.path().display());
    let run = || {
        DriverConfig::from_faults(&fault).run_checks_in(
            &directory.path().join("out"),
            &format!("{KERNEL_CHECK} --widths 1 --resume"),
        )
    };
    assert_eq!(run().code, None);
    let output = run();
    let summary = format!("pass {KERNEL_CHECK}\n1 earlier run(s) aborted");
    assert_eq!(output.assert_exit(0, &summary).get_result(KERNEL_CHECK)["aborted_runs"], 1);
}

#[test]
fn interruption_during_the_retry_does_not_erase_the_failure() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = format!("{KERNEL_CHECK} --widths 1 --resume");
    let mut command = DriverConfig::from_faults("drop_launches,slow=500000")
        .create_clcheck_command(&format!("run {arguments} --out"));
    let mut run = command.arg(directory.path()).stdout(Stdio::null()).spawn().unwrap();
    wait_until("an attempt fails", || !read_journal_lines(directory.path(), "failure").is_empty());
    run.kill().unwrap();
    run.wait().unwrap();
    let output = DriverConfig::from_faults("").run_checks_in(directory.path(), &arguments);
    assert_eq!(
        output.assert_exit(1, "flake").get_result(KERNEL_CHECK)["attempts"],
        json!(["fail", "pass"])
    );
}

#[test]
fn checks_that_could_not_start_run_after_a_resume() {
    let directory = tempfile::tempdir().unwrap();
    let output_directory = directory.path().join("out");
    let arguments = format!("{KERNEL_CHECK} math.pow.float.edge --widths 1 --jobs 1 --resume");
    let fault = format!("unusable_after_crash={}/marker", directory.path().display());
    let output = DriverConfig::from_faults(&fault).run_checks_in(&output_directory, &arguments);
    assert_eq!(output.assert_exit(3, "the driver no longer opens").results.len(), 1);
    let output = DriverConfig::from_faults("").run_checks_in(&output_directory, &arguments);
    output.assert_exit(1, "1 pass, 1 crash").assert_status("math.pow.float.edge", "pass");
}

#[test]
fn resume_refuses_a_rebuilt_driver() {
    let directory = tempfile::tempdir().unwrap();
    let library = directory.path().join("driver.so");
    let build_and_run = |revision: &str| {
        let mut cc = create_compiler_command(false);
        cc.args(["-shared", "-DPLAIN", revision]).arg(get_repository_path("tests/mock/library.c"));
        run_successfully(cc.arg("-o").arg(&library));
        let arguments = format!("device.query.name --resume --library {}", library.display());
        DriverConfig::from_driver(Driver::Intel)
            .run_checks_in(&directory.path().join("out"), &arguments)
    };
    build_and_run("-O0").assert_exit(0, "PASSED: 1 pass");
    build_and_run("-O0").assert_exit(0, "resuming after 1");
    build_and_run("-O1").assert_exit(2, "driver.so has changed");
}

#[test]
fn run_that_tests_nothing_is_no_success() {
    let config = DriverConfig::from_driver(Driver::Intel);
    config.run_checks("device.query.name --shard 2/2").assert_exit(77, "SKIPPED: no results");
    DriverConfig::from_faults("compiler_absent")
        .run_checks(KERNEL_CHECK)
        .assert_exit(77, "SKIPPED 1 of 1 tests.\nSKIPPED: 1 skip");
    config.run_checks("--device=").assert_exit(2, "not empty");
    let directory = tempfile::tempdir().unwrap();
    let mut export = config.create_clcheck_command("export buffer.copy_rect --out");
    CommandResult::from_command(export.arg(directory.path())).assert_exit(2, "nothing to export");
    let mut expect = config.create_clcheck_command("expect math.pow.float --input 2,2");
    let full_device = File::options().write(true).open("/dev/full").unwrap();
    CommandResult::from_command(expect.stdout(full_device)).assert_exit(2, "cannot write");
}

#[test]
fn untested_devices_are_named_unless_one_is_selected() {
    let config = DriverConfig::from_faults("duplicate_device");
    config.run_checks(QUERY_CHECKS).assert_exit(0, "--platform 0 --device 1: ");
    assert_eq!(
        config.run_checks(&format!("{QUERY_CHECKS} --device default")).assert_exit(0, "").stderr,
        ""
    );
    DriverConfig::from_faults("broken_platform")
        .run_checks(QUERY_CHECKS)
        .assert_exit(0, "platform 1 cannot list");
}

#[test]
fn failed_start_leaves_no_stale_cts_results() {
    let directory = tempfile::tempdir().unwrap();
    let results = directory.path().join("results.json");
    fs::write(&results, "stale").unwrap();
    let mut command =
        DriverConfig::from_driver(Driver::Intel).create_clcheck_command("run --device 9");
    CommandResult::from_command(command.env("CL_CONFORMANCE_RESULTS_FILENAME", &results))
        .assert_exit(3, "");
    assert!(!results.exists());
}

#[test]
fn failure_to_start_a_worker_is_an_internal_error() {
    // Too few descriptors for the worker's channel and pipe.
    let script = format!(
        "ulimit -n 6; exec '{CLCHECK}' run {QUERY_CHECKS} --library '{}'",
        TEST_DRIVER.display()
    );
    let mut command = DriverConfig::from_faults("").create_command("sh");
    CommandResult::from_command(command.args(["-c", &script]))
        .assert_exit(4, "cannot start a worker");
}

/// The test runs itself again, as the driver's environment must be set before the process starts.
#[test]
fn library_replaces_a_context_that_a_failure_broke() {
    const LIBRARY_VARIABLE: &str = "CLCHECK_TEST_LIBRARY";
    let Ok(library) = env::var(LIBRARY_VARIABLE) else {
        let mut command =
            DriverConfig::from_faults("break_context").create_command(env::current_exe().unwrap());
        command.arg("library_replaces_a_context").env(LIBRARY_VARIABLE, &*TEST_DRIVER);
        CommandResult::from_command(&mut command).assert_exit(0, "1 passed");
        return;
    };
    let mut runner = clcheck::Runner::default();
    runner.set("library", &library).unwrap();
    runner.set("widths", "1").unwrap();
    let records = runner.run("integer.clz.*int", &()).unwrap();
    let statuses = Vec::from_iter(records.iter().map(|record| record.outcome.status.name()));
    assert_eq!(statuses, ["fail", "pass"]);
}
