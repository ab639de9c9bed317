//! Tests of `--shard`, under GNU parallel and CTest, and of runs on several devices.

use crate::support::{
    CLCHECK, CommandResult, Driver, DriverConfig, QUERY_CHECKS, SWEEP_CHECK, get_repository_path,
    get_stable_fields, read_journal_lines, run_successfully,
};
use std::path::Path;

fn run_report(directory: &Path, runs: &str, output_directory: &str) -> CommandResult {
    let mut command =
        DriverConfig::from_driver(Driver::Intel).create_clcheck_command(&format!("report {runs}"));
    CommandResult::from_stored_run(
        command.current_dir(directory),
        &directory.join(output_directory),
    )
}

#[test]
fn merged_gnu_parallel_shards_equal_an_unsharded_run() {
    let (directory, config) =
        (tempfile::tempdir().unwrap(), DriverConfig::from_driver(Driver::Intel));
    let arguments = format!("device.query.max_* {SWEEP_CHECK} --widths 1 --samples 70000000");
    let mut parallel = config.create_command("parallel");
    parallel.args(["--quote", CLCHECK, "run"]).args(arguments.split(' ')).current_dir(&directory);
    run_successfully(parallel.args("--shard {}/3 --out {} ::: 1 2 3".split(' ')));
    for shard in ["1", "2", "3"] {
        let results = read_journal_lines(&directory.path().join(shard), "result");
        assert_eq!(results.last().unwrap()["part"], format!("{shard}/3"));
    }

    let unsharded =
        Vec::from_iter(config.run_checks(&arguments).results.iter().map(get_stable_fields));
    for _ in 0..2 {
        let merged = run_report(directory.path(), "3 1 2", "all");
        assert_eq!(
            Vec::from_iter(merged.assert_exit(0, "").results.iter().map(get_stable_fields)),
            unsharded
        );
    }
    run_report(directory.path(), "1 3", "some").assert_exit(1, "shard 2/3 is missing");
    run_report(directory.path(), "1 2 3 2", "twice").assert_exit(2, "shard 2/3 is repeated");
    run_report(directory.path(), "1 2 3", "1").assert_exit(2, "holds another run");
    config.run_checks_in(&directory.path().join("other"), &format!("{QUERY_CHECKS} --seed 2"));
    run_report(directory.path(), "1 other", "mixed").assert_exit(2, "--");
}

#[test]
fn shards_run_under_ctest() {
    let (build, config) = (tempfile::tempdir().unwrap(), DriverConfig::from_driver(Driver::Intel));
    let mut cmake = config.create_command("cmake");
    cmake.arg("-S").arg(get_repository_path("tests/shards")).arg("-B").arg(build.path());
    run_successfully(
        cmake.arg(format!("-DCLCHECK={CLCHECK}")).arg("-DSELECTOR=device.query.max_*"),
    );
    for _ in 0..2 {
        run_successfully(config.create_command("ctest").arg("-j2").current_dir(&build));
    }
    let merged = read_journal_lines(&build.path().join("runs/all"), "result");
    assert_eq!(merged.len(), config.run_checks("device.query.max_*").results.len());
}

#[test]
fn results_are_stored_per_device() {
    let config = DriverConfig::from_faults("duplicate_device,fail_call=clEnqueueCopyBufferRect");
    let output = config.run_checks(&format!("{QUERY_CHECKS} buffer.copy_rect --device all"));
    let devices =
        Vec::from_iter(output.results.iter().map(|result| result["device"].as_u64().unwrap()));
    assert_eq!(devices, [0, 0, 0, 0, 1, 1, 1, 1]);
    output.assert_exit(1, "--platform 0 --device 1");
}
