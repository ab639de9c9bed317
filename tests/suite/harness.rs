//! Tests of the C ABI, through programs built against an installed prefix.

use crate::support::{
    CLCHECK, CommandResult, Driver, DriverConfig, KERNEL_CHECK, SWEEP_CHECK, TEST_DRIVER,
    create_compiler_command, get_repository_path, run_successfully,
};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

fn get_build_directory() -> &'static Path {
    Path::new(CLCHECK).parent().unwrap()
}

fn reset_directory(name: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&directory);
    directory
}

static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = reset_directory("prefix");
    run_successfully(
        Command::new(get_repository_path("ffi/install.sh")).arg(get_build_directory()).arg(&prefix),
    );
    prefix
});

/// Builds a target of `tests/harness`, with the test driver as its OpenCL library.
fn build_with_cmake(name: &str, variable: &str, value: &Path, target: &str) -> PathBuf {
    let (directory, mut configure) = (reset_directory(name), Command::new("cmake"));
    configure.arg("-S").arg(get_repository_path("tests/harness")).arg("-B").arg(&directory);
    configure.arg(format!("-DOPENCL={}", TEST_DRIVER.display()));
    run_successfully(configure.arg(format!("-D{variable}={}", value.display())));
    run_successfully(
        Command::new("cmake").arg("--build").arg(&directory).args(["--target", target]),
    );
    directory
}

static PROGRAMS: LazyLock<PathBuf> =
    LazyLock::new(|| build_with_cmake("harnesses", "CMAKE_PREFIX_PATH", &PREFIX, "all"));

fn run_harness(faults: &str, program: &Path, arguments: &[&str]) -> CommandResult {
    let suppressions =
        format!("suppressions={}", get_repository_path("tests/harness/leaks.txt").display());
    CommandResult::from_command(
        DriverConfig::from_faults(faults)
            .create_command(program)
            .args(arguments)
            .env("LSAN_OPTIONS", suppressions),
    )
}

#[test]
fn c_harness_verifies_the_documented_abi() {
    for program in ["harness_clcheck", "harness_shared"] {
        run_harness("", &PROGRAMS.join(program), &[]).assert_exit(0, "all ABI tests passed");
    }
}

#[test]
fn clcheck_test_matches_the_command_line() {
    for (faults, selector, value) in [
        ("", "features.images", 0),
        ("drop_launches", KERNEL_CHECK, 1),
        ("corrupt_reads", "buffer.copy_rect", 1),
        ("compiler_absent", SWEEP_CHECK, -100),
    ] {
        let output = run_harness(faults, &PROGRAMS.join("harness_clcheck"), &[selector]);
        let result =
            DriverConfig::from_faults(faults).run_checks(selector).get_result(selector).clone();
        let [status, message] = ["status", "message"].map(|key| result[key].as_str().unwrap());
        output.assert_exit(0, &format!("clcheck_test returned {value}\n"));
        output.assert_exit(0, &format!("{status:7} {selector} (")).assert_exit(0, message);
    }
}

#[test]
fn every_check_becomes_a_test_of_a_cts_harness() {
    let check_count = run_successfully(
        &mut DriverConfig::from_driver(Driver::Intel).create_clcheck_command("list"),
    )
    .lines()
    .count();
    let output = run_harness("", &PROGRAMS.join("registry_clcheck"), &["wimpy"]);
    output.assert_exit(0, &format!("{check_count} tests in all")).assert_exit(0, "own returned 0");
    output
        .assert_exit(0, &format!("{SWEEP_CHECK} returned 0"))
        .assert_exit(0, &format!("{KERNEL_CHECK} returned 0"));
    for (arguments, tier) in [(&["wimpy"][..], "--tier standard"), (&[], "--tier full")] {
        let output =
            run_harness("fail_call=clCreateKernel", &PROGRAMS.join("registry_shared"), arguments);
        output.assert_exit(0, &format!("{SWEEP_CHECK} returned 1")).assert_exit(0, tier);
    }
}

#[test]
fn kernel_test_files_run_in_a_harness() {
    let directory = get_repository_path("tests/fixtures/kernel-tests").display().to_string();
    let file = format!("{directory}/rotate.cl");
    let run_file = |faults| run_harness(faults, &PROGRAMS.join("harness_clcheck"), &[&file]);
    run_file("").assert_exit(0, "clcheck_test returned 0\n");
    run_file("drop_launches")
        .assert_exit(0, "clcheck_test returned 1\n")
        .assert_exit(0, &format!("clcheck run {file}"));

    // The adapter lists the names, and later runs each as a selector.
    let mut command = DriverConfig::from_faults("substitute=undeclared:0")
        .create_command(PROGRAMS.join("registry_clcheck"));
    CommandResult::from_command(
        command.arg("wimpy").env("KERNEL_TESTS", directory).env("ASAN_OPTIONS", "detect_leaks=0"),
    )
    .assert_exit(0, "file.piglit.images returned 0")
    .assert_exit(0, "file.piglit.rejected returned 1");
}

#[test]
fn libraries_export_exactly_the_declared_symbols() {
    let header = fs::read_to_string(PREFIX.join("include/clcheck.h")).unwrap();
    let calls = header.split(['*', ' ']).filter_map(|word| Some(word.split_once('(')?.0));
    let mut declared = Vec::from_iter(calls.filter(|name| name.starts_with("clcheck_")));
    declared.sort();
    for (file, table) in [("libclcheck.a", "--extern-only"), ("libclcheck.so", "--dynamic")] {
        let mut nm = Command::new("nm");
        nm.args([table, "--defined-only", "--just-symbols"]).env("LC_ALL", "C");
        assert_eq!(
            Vec::from_iter(run_successfully(nm.arg(PREFIX.join("lib").join(file))).lines()),
            declared
        );
    }
    let dynamic =
        run_successfully(Command::new("readelf").arg("-d").arg(PREFIX.join("lib/libclcheck.so")));
    assert!(dynamic.contains("soname: [libclcheck.so.1]") && !dynamic.contains("OpenCL"));
}

#[test]
fn pkg_config_and_add_subdirectory_give_working_programs() {
    let mut pkg_config = Command::new("pkg-config");
    pkg_config.env("PKG_CONFIG_PATH", PREFIX.join("lib/pkgconfig"));
    let flags = run_successfully(pkg_config.args(["--cflags", "--libs", "--static", "clcheck"]));
    let directory =
        build_with_cmake("subdirectory", "CLCHECK_BUILT", get_build_directory(), "harness_clcheck");
    let mut cc = create_compiler_command(false);
    cc.arg(get_repository_path("tests/harness/harness.c"))
        .args(flags.split_whitespace())
        .arg("-lOpenCL");
    run_successfully(
        cc.arg(format!("-Wl,-rpath,{}/lib", PREFIX.display()))
            .arg("-o")
            .arg(directory.join("plain")),
    );
    for program in ["plain", "harness_clcheck"] {
        run_harness("", &directory.join(program), &["buffer.copy_rect"])
            .assert_exit(0, "clcheck_test returned 0");
    }
}

#[test]
fn rust_api_runs_checks() {
    let mut runner = clcheck::Runner::default();
    runner.set("platform", "Portable Computing Language").unwrap();
    let records = runner.run("buffer.copy_rect", &()).unwrap();
    assert_eq!(records[0].outcome.status, clcheck::Status::Pass);
    assert!(matches!(runner.run("no.such", &()), Err(clcheck::Error::Usage(_))));
}
