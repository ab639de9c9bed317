//! Tests of `--resume`: a stored run loses no result and continues where it stopped.

use crate::support::{
    CLCHECK, CommandResult, Driver, DriverConfig, KERNEL_CHECK, QUERY_CHECKS, SWEEP_CHECK,
    get_stable_fields, read_journal_lines, run_successfully, wait_until,
};
use std::{
    fs,
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Child, Command, Stdio},
};

fn spawn_run(config: &DriverConfig, output_directory: &Path, arguments: &str) -> Child {
    let mut command = config.create_clcheck_command(&format!("run {arguments} --out"));
    command.arg(output_directory).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn send_signal(mut run: Child, name: &str) -> Option<i32> {
    run_successfully(Command::new("sh").args(["-c", &format!("kill -{name} {}", run.id())]));
    run.wait().unwrap().signal()
}

#[test]
fn stored_run_is_not_overwritten_or_resumed_with_other_options() {
    let (output_directory, config) = (tempfile::tempdir().unwrap(), DriverConfig::from_faults(""));
    let journal = || fs::read(output_directory.path().join("results.jsonl")).unwrap();
    config
        .run_checks_in(output_directory.path(), &format!("{QUERY_CHECKS} --seed random"))
        .assert_exit(0, "");
    let before = journal();
    let same = format!("{QUERY_CHECKS} --seed random --resume");
    for (config, arguments, message) in [
        (&config, QUERY_CHECKS.to_owned(), "add --resume"),
        (&config, format!("{QUERY_CHECKS} --resume"), "with --seed"),
        (&config, format!("{same} --tier full"), r#"--tier "smoke", not "full""#),
        (&config, format!("{same} --shard 1/2"), "--shard 1/1, not 1/2"),
        (&config, format!("{same} {KERNEL_CHECK}"), "the selectors"),
        (&config.with_faults("markup_name"), same.clone(), "the device"),
    ] {
        config.run_checks_in(output_directory.path(), &arguments).assert_exit(2, message);
    }
    config
        .run_checks_in(output_directory.path(), &format!("{same} --jobs 1"))
        .assert_exit(0, "PASSED: 3 pass");
    assert_eq!(journal(), before);
}

#[test]
fn output_directory_is_locked_and_sigint_fails_no_check() {
    let (output_directory, hanging) =
        (tempfile::tempdir().unwrap(), DriverConfig::from_faults("hang=clBuildProgram"));
    let arguments = format!("{KERNEL_CHECK} --widths 1 --resume");
    for start_count in 1..=3 {
        let run = spawn_run(&hanging, output_directory.path(), &arguments);
        wait_until("the check starts", || {
            read_journal_lines(output_directory.path(), "start").len() == start_count
        });
        hanging
            .run_checks_in(output_directory.path(), &arguments)
            .assert_exit(2, "another clcheck is using this directory");
        assert_eq!(send_signal(run, "INT"), Some(2));
    }
    DriverConfig::from_faults("")
        .run_checks_in(output_directory.path(), &arguments)
        .assert_status(KERNEL_CHECK, "pass");
}

#[test]
fn check_that_aborts_two_runs_is_a_crash() {
    let (output_directory, config) =
        (tempfile::tempdir().unwrap(), DriverConfig::from_faults("kill_run=clCreateKernel"));
    let run = || {
        config.run_checks_in(
            output_directory.path(),
            &format!("{QUERY_CHECKS} {KERNEL_CHECK} --widths 1 --resume"),
        )
    };
    assert_eq!([run().code, run().code], [None, None]);
    let output = run();
    output.assert_exit(1, "went down twice").assert_status(KERNEL_CHECK, "crash");
    assert_eq!(output.results.len(), 4);
}

#[test]
fn truncated_journal_resumes() {
    let (output_directory, config) =
        (tempfile::tempdir().unwrap(), DriverConfig::from_driver(Driver::Intel));
    let (path, arguments) =
        (output_directory.path().join("results.jsonl"), format!("{QUERY_CHECKS} --resume"));
    let clean = Vec::from_iter(
        config
            .run_checks_in(output_directory.path(), &arguments)
            .results
            .iter()
            .map(get_stable_fields),
    );
    let journal = fs::read(&path).unwrap();
    let before_newlines = (0..journal.len()).filter(|&offset| journal[offset] == b'\n');
    for (length, zero_count) in
        (0..journal.len()).step_by(97).chain(before_newlines).zip([0, 512].iter().cycle())
    {
        fs::write(&path, [&journal[..length], &vec![0; *zero_count]].concat()).unwrap();
        let output = config.run_checks_in(output_directory.path(), &arguments);
        assert_eq!(
            Vec::from_iter(output.assert_exit(0, "").results.iter().map(get_stable_fields)),
            clean
        );
        for line in fs::read_to_string(&path).unwrap().lines() {
            serde_json::from_str::<serde_json::Value>(line).unwrap();
        }
    }
}

#[test]
fn full_disk_stops_the_run_and_fails_no_check() {
    let (output_directory, config) =
        (tempfile::tempdir().unwrap(), DriverConfig::from_driver(Driver::Intel));
    let limited = format!("ulimit -f 4; exec '{CLCHECK}' run device.query --resume \"$@\"");
    for _ in 0..3 {
        CommandResult::from_stored_run(
            config.create_command("sh").args(["-c", &limited, "sh"]),
            output_directory.path(),
        )
        .assert_exit(2, "cannot write");
    }
    let [resumed, clean] = [
        config.run_checks_in(output_directory.path(), "device.query --resume"),
        config.run_checks("device.query"),
    ];
    assert!(resumed.stdout.contains("resuming after"));
    assert!(
        resumed
            .results
            .iter()
            .map(get_stable_fields)
            .eq(clean.results.iter().map(get_stable_fields))
    );
}

#[test]
fn killed_sweep_resumes_from_its_checkpoint() {
    let arguments = format!("{SWEEP_CHECK} --widths 1 --samples 20000000 --max-memory 2M --resume");
    let (output_directory, fast) =
        (tempfile::tempdir().unwrap(), DriverConfig::from_faults("log_launches"));
    let run =
        spawn_run(&DriverConfig::from_faults("slow=30000"), output_directory.path(), &arguments);
    wait_until("a position is stored", || {
        !read_journal_lines(output_directory.path(), "position").is_empty()
    });
    send_signal(run, "KILL");
    let [resumed, clean] =
        [fast.run_checks_in(output_directory.path(), &arguments), fast.run_checks(&arguments)];
    let [resumed, clean] =
        [resumed.assert_status(SWEEP_CHECK, "pass"), clean.get_result(SWEEP_CHECK)];
    assert_eq!(get_stable_fields(resumed), get_stable_fields(clean));
    let count_launches =
        |result: &serde_json::Value| result["output"].as_str().unwrap().lines().count();
    assert!(count_launches(resumed) < count_launches(clean));
}
