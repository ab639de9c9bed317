//! Tests of `doctor`, and of loading each kind of OpenCL library.

use crate::support::{
    CLCHECK, CommandResult, Driver, DriverConfig, create_compiler_command, get_repository_path,
    run_successfully,
};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// Builds `tests/mock/library.c` with the space-separated `macros` defined.
fn build_mock_library(directory: &Path, name: &str, macros: &str) -> PathBuf {
    let mut cc = create_compiler_command(false);
    cc.args(macros.split(' ').map(|name| format!("-D{name}"))).args(["-shared", "-Wl,-z,lazy"]);
    run_successfully(
        cc.arg(get_repository_path("tests/mock/library.c")).arg("-o").arg(directory.join(name)),
    );
    directory.join(name)
}

fn create_clcheck_command(arguments: &str, library: &Path) -> Command {
    let mut command = Command::new(CLCHECK);
    command.args(arguments.split(' ')).arg("--library").arg(library);
    command
}

#[test]
fn every_library_variant_loads() {
    let directory = tempfile::tempdir().unwrap();
    for variant in ["PLAIN", "BY_QUERY", "BY_EXPORT", "ICD2"] {
        let library = build_mock_library(directory.path(), &format!("{variant}.so"), variant);
        let output = CommandResult::from_command(&mut create_clcheck_command("doctor", &library));
        output.assert_exit(0, &format!("{variant}.so, ")).assert_exit(0, "ok      first kernel");
        let output = CommandResult::from_command(&mut create_clcheck_command(
            "run device.query.name buffer.copy_rect",
            &library,
        ));
        output.assert_exit(1, "pass    device.query.name").assert_exit(1, "the library has no cl");
    }
}

#[test]
fn icd_results_are_the_same_without_a_loader() {
    let config = DriverConfig::from_driver(Driver::Intel);
    let vendors =
        fs::read_dir(get_repository_path("target/drivers/intel/etc/OpenCL/vendors")).unwrap();
    let mut files = vendors.map(|file| file.unwrap().path());
    let icd = fs::read_to_string(files.find(|file| file.extension().is_some()).unwrap()).unwrap();
    let statuses = |output: CommandResult| {
        Vec::from_iter(output.results.iter().map(|result| result["status"].clone()))
    };
    let direct = statuses(config.run_checks(&format!("buffer event --library {icd}")));
    assert!(direct.contains(&"pass".into()));
    assert_eq!(direct, statuses(config.run_checks("buffer event")));
}

#[test]
fn null_first_handle_checks_require_a_loader() {
    let output = DriverConfig::from_driver(Driver::Pocl)
        .run_checks("api.error.null.context --library libpocl.so.2");
    output.assert_exit(77, "needs an ICD loader");
}

#[test]
fn vendor_library_names_are_tried_without_a_loader() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("libOpenCL.so.1"), "").unwrap();
    fs::write(directory.path().join("libOpenCL.so"), "").unwrap();
    let doctor = || {
        CommandResult::from_command(
            Command::new(CLCHECK).arg("doctor").env("LD_LIBRARY_PATH", directory.path()),
        )
    };
    build_mock_library(directory.path(), "libmali.so", "PLAIN");
    doctor().assert_exit(0, "libmali.so, which exports the API");
}

#[test]
fn doctor_reports_errors_that_the_loader_suppresses() {
    let directory = tempfile::tempdir().unwrap();
    let (source, needed) =
        (directory.path().join("needed.c"), directory.path().join("libneeded.so"));
    fs::write(&source, "void undeclared(void) {}\n").unwrap();
    run_successfully(
        create_compiler_command(false).arg("-shared").arg(&source).arg("-o").arg(&needed),
    );

    let underlinked = build_mock_library(directory.path(), "underlinked.so", "BY_QUERY UNDECLARED");
    CommandResult::from_command(&mut create_clcheck_command("doctor", &underlinked))
        .assert_exit(3, "undefined symbol: undeclared; if it has an undeclared dependency");
    CommandResult::from_command(
        create_clcheck_command("doctor", &underlinked).env("LD_PRELOAD", &needed),
    )
    .assert_exit(0, "ok      first kernel");

    let vendor = directory.path().join("vendor.so");
    let mut cc = create_compiler_command(false);
    cc.args(["-shared", "-Wl,--no-as-needed", "-L"]).arg(directory.path());
    run_successfully(cc.arg(&source).args(["-lneeded", "-o"]).arg(&vendor));
    fs::write(directory.path().join("vendor.icd"), vendor.to_str().unwrap()).unwrap();
    let output = CommandResult::from_command(
        Command::new(CLCHECK).arg("doctor").env("OCL_ICD_VENDORS", directory.path()),
    );
    output
        .assert_exit(3, "libneeded.so: cannot open shared object file")
        .assert_exit(3, "broken  load");
}

#[test]
fn doctor_stops_at_the_first_broken_step() {
    for (fault, message) in [
        ("fail_call=clGetDeviceIDs", "broken  devices: "),
        ("fail_call=clCreateContext", "may not open their device node"),
        ("corrupt_reads", "broken  buffer round trip: clEnqueueReadBuffer: expected"),
        ("crash=clBuildProgram", "broken  build: killed by SIGSEGV"),
        ("hang=clCreateBuffer", "broken  buffer round trip: no progress"),
        ("drop_launches", "broken  first kernel: clEnqueueReadBuffer: expected"),
    ] {
        CommandResult::from_command(
            &mut DriverConfig::from_faults(fault).create_clcheck_command("doctor --timeout 2"),
        )
        .assert_exit(3, message);
    }
}

#[test]
fn doctor_reads_the_registrations_that_the_loader_reads() {
    let directory = tempfile::tempdir().unwrap();
    let vendors = directory.path().to_str().unwrap();
    fs::write(directory.path().join("crlf.icd"), "libpocl.so.2\r\n").unwrap();
    let line_ending = r#"loaders take "libpocl.so.2\r" as the name"#;
    for (variables, message) in [
        (&[("OCL_ICD_VENDORS", vendors)][..], line_ending),
        (&[("OPENCL_VENDOR_PATH", vendors)], line_ending),
        (&[("OPENCL_VENDOR_PATH", vendors), ("OCL_ICD_VENDORS", "crlf.icd")], line_ending),
        (&[("OCL_ICD_VENDORS", "libabsent.so")], "libabsent.so (from OCL_ICD_VENDORS): "),
    ] {
        let mut command = Command::new(CLCHECK);
        command.arg("doctor").env_remove("OCL_ICD_VENDORS").envs(variables.iter().copied());
        CommandResult::from_command(&mut command).assert_exit(3, message);
    }
}

#[test]
fn defects_for_which_a_loader_ignores_an_icd_are_reported() {
    let directory = tempfile::tempdir().unwrap();
    for (variant, defect) in [
        ("BY_QUERY", "does not list cl_khr_icd"),
        ("BY_QUERY NO_SUFFIX", "CL_PLATFORM_ICD_SUFFIX_KHR"),
        ("BY_EXPORT", "does not export clGetExtensionFunctionAddress"),
        ("ICD2", "has no clIcdSetPlatformDispatchDataKHR"),
        ("ICD2 ONE_TAG", "only one of its two"),
    ] {
        let library = build_mock_library(directory.path(), "icd.so", variant);
        CommandResult::from_command(&mut create_clcheck_command("doctor", &library))
            .assert_exit(0, defect);
        let mut command = create_clcheck_command("run extensions.icd", &library);
        let output =
            CommandResult::from_stored_run(&mut command, tempfile::tempdir().unwrap().path());
        let result = output.assert_status("extensions.icd", "fail");
        assert!(result["failures"].to_string().contains(defect), "{result}");
    }
    DriverConfig::from_driver(Driver::Pocl)
        .run_checks("extensions.icd --library libpocl.so.2")
        .assert_exit(0, "1 pass");
}
