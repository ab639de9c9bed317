//! Tests of users' kernel test files, in both syntaxes.

use crate::support::{
    CLCHECK, CommandResult, Driver, DriverConfig, create_compiler_command, get_repository_path,
    read_journal_lines, run_successfully,
};
use serde_json::Value;
use std::{fs, os::unix::fs::symlink, path::Path, process::Command};
use tempfile::TempDir;

const FIXTURE_NAMES: [&str; 4] =
    ["file.piglit.arguments", "file.piglit.images", "file.piglit.rejected", "file.rotate"];

const PASSING_TEXT: &str = "CHECK { *out = 1; // => 1\n}";

fn get_fixture_path(path: &str) -> String {
    get_repository_path("tests/fixtures/kernel-tests").join(path).display().to_string()
}

/// Writes each text to its path below a new directory.
fn create_files(files: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = directory.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    directory
}

fn run_on_intel(directory: &TempDir) -> CommandResult {
    DriverConfig::from_driver(Driver::Intel).run_checks(&directory.path().display().to_string())
}

fn list_modes(result: &Value) -> Vec<&str> {
    let failures = result["failures"].as_array().unwrap().iter();
    let mut modes =
        Vec::from_iter(failures.map(|failure| failure["mode"].as_str().unwrap_or("wrong")));
    modes.sort();
    modes.dedup();
    modes
}

#[test]
fn fixtures_pass_on_real_drivers() {
    for driver in [Driver::Intel, Driver::Pocl] {
        let output = DriverConfig::from_driver(driver).run_checks(&get_fixture_path(""));
        assert_eq!(output.list_names_with_status("pass"), FIXTURE_NAMES, "{}", output.get_text());
        output.assert_exit(0, "\"work-group that no device supports\" did not run");
    }
}

#[test]
fn manual_examples_pass() {
    let manual = include_str!("../../docs/kernel-tests.md");
    let examples = manual.split("```c\n").skip(1).map(|text| text.split("```").next().unwrap());
    let files = Vec::from_iter(["a.cl", "b.cl", "c.cl"].into_iter().zip(examples));
    let output = run_on_intel(&create_files(&files));
    assert_eq!(output.list_names_with_status("pass").len(), 3, "{}", output.get_text());
}

#[test]
fn each_fault_has_its_own_modes() {
    let arguments = "piglit/arguments.cl";
    for (fault, path, modes) in [
        ("substitute=+ addend:- addend", arguments, &["wrong:3-vectors.arg0"][..]),
        ("substitute=*= STEP:*= 2.9999998f", arguments, &["wrong:in-place-with-tolerances.arg0"]),
        ("substitute=*step = STEP:*step = 8", arguments, &["wrong:in-place-with-tolerances.arg1"]),
        (
            "substitute=*step = STEP:step[1] = *step = STEP",
            arguments,
            &["overrun:in-place-with-tolerances.arg1"],
        ),
        (
            "substitute=*step = STEP:step[-1] = *step = STEP",
            arguments,
            &["overrun:in-place-with-tolerances.arg1"],
        ),
        ("substitute=out[2 *:if (get_group_id(1)) out[2 *", arguments, &["unwritten:range.arg0"]),
        (
            "substitute=in[get_global_id(0)] + addend:0",
            arguments,
            &["wrong:3-vectors.arg0", "wrong:expected-mismatch.arg0"],
        ),
        (
            "substitute=void add_vectors:void renamed",
            arguments,
            &["call:3-vectors", "call:expected-mismatch"],
        ),
        ("substitute=barrier:#", arguments, &["build"]),
        ("drop_launches", "piglit/images.program_test", &["unwritten:wrap-around.arg0"]),
        ("substitute=0.75f:0.25f", "piglit/images.program_test", &["wrong:wrap-around.arg0"]),
        ("substitute=undeclared:0", "piglit/rejected.program_test", &["build"]),
        (
            "substitute=(TN)(4):(TN)(N == 4 ? 5 : 4)",
            "rotate.cl",
            &["wrong:uint@4", "wrong:ushort@4"],
        ),
    ] {
        let output = DriverConfig::from_faults(fault).run_checks(&get_fixture_path(path));
        output.assert_exit(1, "");
        assert_eq!(list_modes(&output.results[0]), modes, "{fault}\n{}", output.get_text());
    }
}

#[test]
fn statements_of_one_instance_fail_separately() {
    let text = "CHECK {\n out[0] = 2; // => 1\n // => 0\n out[2] = 3; // => 3\n out[3] = 4; }";
    let output = run_on_intel(&create_files(&[("a.cl", text)]));
    output.assert_exit(1, "output 0: expected 1 (0x00000001), actual 2 (0x00000002), at line 2");
    assert_eq!(list_modes(&output.results[0]), ["overrun", "unwritten:0", "wrong:out-0-2"]);
}

#[test]
fn unmet_requirements_skip_the_file() {
    let rows = [
        ("clc_version_min: 99", "OpenCL C 9.9"),
        ("device_regex: ^$", "a device whose name matches ^$"),
        ("platform_regex: ^$", "a platform whose name matches ^$"),
        ("require_device_extensions: cl_absent", "cl_absent"),
        ("require_platform_extensions: cl_absent", "the platform extension cl_absent"),
        ("local_size: 1048576", "work-groups of size [1048576]"),
    ];
    let files = Vec::from_iter(rows.iter().enumerate().map(|(index, (key, _))| {
        let test = "[test]\nkernel_name: k\narg_out: 0 buffer int[1] 1";
        let text = format!("/*![config]\n{key}\n{test}!*/ kernel void k(global int *out) {{}}");
        (format!("{index}.cl"), text)
    }));
    let files = Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text)));
    let output = run_on_intel(&create_files(&files));
    output.assert_exit(77, "");
    for (index, (_, capability)) in rows.iter().enumerate() {
        assert_eq!(output.results[index]["message"], format!("needs {capability}"));
    }
}

#[test]
fn program_binary_is_loaded() {
    let source = "kernel void k(global int *out) { *out = 7; }";
    let test =
        "[config]\nprogram_binary_file: k.bin\n[test]\nkernel_name: k\narg_out: 0 buffer int[1] 7";
    let directory = create_files(&[("k.inc", source), ("k.program_test", test)]);
    let driver = DriverConfig::from_driver(Driver::Pocl);
    let compiler = directory.path().join("compile");
    let compiler_source = get_repository_path("tests/harness/offline_compiler.c");
    run_successfully(
        create_compiler_command(false).arg(compiler_source).args(["-lOpenCL", "-o"]).arg(&compiler),
    );
    let compiler_arguments = "--mode=binary --source=k.inc --output=k.bin --cl-device-info= --";
    run_successfully(
        driver
            .create_command(&compiler)
            .args(compiler_arguments.split(' '))
            .current_dir(&directory),
    );
    assert_dropped_launch_repeats(&driver, &directory);
}

/// Asserts that the one file of `directory` passes, and that it and its repeat command fail with the
/// same message if launches are dropped.
fn assert_dropped_launch_repeats(driver: &DriverConfig, directory: &TempDir) {
    let selector = directory.path().display().to_string();
    assert_eq!(driver.run_checks(&selector).assert_exit(0, "").results.len(), 1);
    let faulty = driver.with_faults("drop_launches");
    let result = &faulty.run_checks(&selector).results[0];
    assert_eq!(result["status"], "fail");
    let repeated = faulty.run_repeat_command(result["repeat"].as_str().unwrap());
    assert_eq!(repeated.assert_exit(1, "").results[0]["message"], result["message"]);
}

#[test]
fn repeat_command_names_the_file_and_keeps_its_inputs() {
    let directory = create_files(&[("it's a/$x;.cl", "CHECK { *out = in[0]; // => in[0]\n}")]);
    assert_dropped_launch_repeats(&DriverConfig::from_driver(Driver::Intel), &directory);
}

#[test]
fn names_follow_the_paths() {
    let directory = create_files(&[
        ("z.CL", PASSING_TEXT),
        ("sub/a-1.0+, b.cl", PASSING_TEXT),
        ("sub/._a.cl", "\0"),
        ("sub/notes.txt", ""),
    ]);
    symlink("..", directory.path().join("sub/parent")).unwrap();
    let mut command = Command::new(CLCHECK);
    command.args(["list", "./", "z.CL", "sub/", "device.query.name"]).current_dir(&directory);
    let names = run_successfully(&mut command);
    assert_eq!(
        Vec::from_iter(names.lines()),
        ["device.query.name", "file.sub.a-1.0+__b", "file.z", "file.a-1.0+__b", "file.parent.z"]
    );
}

#[test]
fn invalid_files_are_refused_before_the_driver_is_loaded() {
    let oversized_text = " ".repeat((16 << 20) + 1);
    for (files, message) in [
        (&[("a.cl", "kernel void k() {}")][..], "a.cl:1: the test verifies nothing"),
        (&[("a.cl", "CHECK {\n// => ANY\n}")], "a.cl:2: the test verifies nothing"),
        (&[("a.cl", "CHECK {\n// => in[1 << 20]\n}")], "a.cl:2: the value is undefined"),
        (&[("a.cl", ""), ("b.cl", "\n// typse: int")], "b.cl:2: unknown key \"typse\""),
        (&[("a.program_test", "[config]\r\n\r\nkernel: k")], "a.program_test:3: unknown key"),
        (&[("a.cl", "/\0/\0")], "a.cl: contains a null byte"),
        (&[("a.cl", &oversized_text)], "a.cl: larger than 16 MiB"),
        (&[("a.b.cl", PASSING_TEXT), ("a/B.cl", PASSING_TEXT)], "would both be named file.a.b"),
        (&[("a.txt", "")], "expected a .cl or .program_test file"),
    ] {
        let directory = create_files(files);
        let mut command = Command::new(CLCHECK);
        command.args(["run", "--library", "absent.so"]).arg(directory.path());
        CommandResult::from_command(&mut command).assert_exit(2, message);
    }
    CommandResult::from_command(Command::new(CLCHECK).args(["run", "absent.cl"]))
        .assert_exit(2, "absent.cl: No such file");
}

#[test]
fn crash_is_isolated_and_can_be_listed_in_a_baseline() {
    let directory = create_files(&[
        ("a.cl", PASSING_TEXT),
        ("b.cl", "/*![config]!*/ kernel void k() {}"),
        ("c+.cl", PASSING_TEXT),
        ("baseline.csv", "file.a,Crash\nfile.unselected,Fail"),
        ("skips.txt", "file.c+"),
    ]);
    let path = directory.path().display();
    let output = DriverConfig::from_faults("crash=clEnqueueNDRangeKernel")
        .run_checks(&format!("{path} --baseline {path}/baseline.csv --skips {path}/skips.txt"));
    output.assert_exit(0, "").assert_status("file.a", "crash");
    output.assert_status("file.b", "pass");
    output.assert_status("file.c+", "skip");
    assert!(!output.stderr.contains("match no check"), "{}", output.stderr);
}

#[test]
fn resume_and_report_refuse_a_changed_file() {
    let test = "[config]\nprogram_source_file: b.inc\n";
    let directory = create_files(&[
        ("a.cl", PASSING_TEXT),
        ("b.program_test", test),
        ("b.inc", "kernel void k() {}"),
    ]);
    let runs = tempfile::tempdir().unwrap();
    let run_shard = |name: &str, index: usize| {
        let arguments = format!("{} --shard {index}/2 --resume", directory.path().display());
        DriverConfig::from_driver(Driver::Intel).run_checks_in(&runs.path().join(name), &arguments)
    };
    let merge_runs = |names: [&str; 2]| {
        let mut command = Command::new(CLCHECK);
        command.arg("report").args(names).args(["--out", &names.concat()]).current_dir(&runs);
        CommandResult::from_command(&mut command)
    };
    run_shard("first", 1).assert_exit(0, "file.a");
    run_shard("second", 2).assert_exit(0, "");
    merge_runs(["first", "second"]).assert_exit(0, "2 pass");

    fs::write(directory.path().join("b.program_test"), test.replace('\n', "\r\n")).unwrap();
    run_shard("second", 2).assert_exit(0, "");
    fs::write(directory.path().join("b.inc"), "kernel void changed() {}").unwrap();
    run_shard("second", 2).assert_exit(2, "b.program_test");
    assert_eq!(read_journal_lines(&runs.path().join("second"), "result").len(), 1);
    run_shard("third", 2).assert_exit(0, "");
    merge_runs(["first", "third"]).assert_exit(2, "b.program_test");
}

#[test]
fn export_writes_the_programs() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = format!("export {} --out", get_fixture_path(""));
    let mut command = DriverConfig::from_driver(Driver::Intel).create_clcheck_command(&arguments);
    let paths = run_successfully(command.arg(directory.path()));
    let texts = Vec::from_iter(paths.lines().map(|path| fs::read_to_string(path).unwrap()));
    assert_eq!(texts.len(), 4, "{paths}");
    assert_eq!(texts[0], fs::read_to_string(get_fixture_path("piglit/arguments.cl")).unwrap());
    let options_path = Path::new(paths.lines().next().unwrap()).with_extension("options");
    assert_eq!(fs::read_to_string(options_path).unwrap(), "-D STEP=3 -cl-std=CL2.0");
}
