//! Tests of the report files, the journal's keys and the CTS's environment variables.

use crate::support::{
    CommandResult, Driver, DriverConfig, KERNEL_CHECK, QUERY_CHECKS, SWEEP_CHECK,
    read_journal_lines, run_successfully,
};
use serde_json::{Value, json};
use std::{fs, process::Command};

#[test]
fn reports_escape_driver_text_and_are_reproducible() {
    let output_directory = tempfile::tempdir().unwrap();
    let config = DriverConfig::from_faults(
        "markup_name,noisy_output,crash=source:fabs(,fail_call=clEnqueueCopyBufferRect",
    );
    let output = config.run_checks_in(
        output_directory.path(),
        &format!("{QUERY_CHECKS} buffer.copy_rect {KERNEL_CHECK} {SWEEP_CHECK} --widths 1"),
    );
    assert!(!output.assert_exit(1, "<script>").get_text().contains('\x1b'));

    let query = |path: &str| {
        run_successfully(
            Command::new("xmllint")
                .args(["--xpath", path])
                .arg(output_directory.path().join("junit.xml")),
        )
    };
    assert_eq!(
        query("concat(count(//testcase), sum(//@tests), sum(//@failures), sum(//@errors))").trim(),
        "6611"
    );
    assert_eq!(query("string(//testcase[error]/@name)").trim(), KERNEL_CHECK);
    assert!(query("string(//testcase/failure)").contains("clcheck run buffer.copy_rect"));
    assert!(query("string(//testsuite/system-out)").contains("<script>alert('&')</script>]]>"));

    let read = || {
        ["report.html", "junit.xml", "failures.csv"]
            .map(|name| fs::read_to_string(output_directory.path().join(name)).unwrap())
    };
    let files = read();
    let page = &files[0];
    assert_eq!((page.matches("<script").count(), page.matches("<svg").count()), (1, 1));
    assert!(page.contains("bound 16") && !page.contains("http"));
    let find_offset = |name: &str| page.find(&format!("<code>{name}<")).unwrap();
    assert!(
        find_offset(KERNEL_CHECK) < find_offset("buffer.copy_rect")
            && find_offset("buffer.copy_rect") < find_offset("device.query.type")
    );

    fs::remove_file(output_directory.path().join("report.html")).unwrap();
    let mut report =
        DriverConfig::from_driver(Driver::Intel).create_clcheck_command("report . --out .");
    CommandResult::from_command(report.current_dir(&output_directory))
        .assert_exit(1, "2 unexpected");
    assert_eq!(read(), files);
}

#[test]
fn result_has_the_documented_keys() {
    let output = DriverConfig::from_faults("corrupt_reads")
        .run_checks(&format!("{SWEEP_CHECK} --widths 4 --seed 0xffffffffffffffff"));
    let failure = &output.assert_status(SWEEP_CHECK, "fail")["failures"][0];
    for key in ["what", "clause", "repeat"] {
        assert!(failure[key].is_string(), "{failure}");
    }
    let output_directory = tempfile::tempdir().unwrap();
    let output = DriverConfig::from_driver(Driver::Intel).run_checks_in(
        output_directory.path(),
        &format!("{SWEEP_CHECK} --widths 1 --seed 0xffffffffffffffff"),
    );
    let (header, result) =
        (&read_journal_lines(output_directory.path(), "run")[0], output.get_result(SWEEP_CHECK));
    assert_eq!((&header["format"], &header["seed"]), (&json!(1), &json!(u64::MAX.to_string())));
    assert!(result["inputs"].as_u64() > Some(1000) && result["max_ulp"].as_f64() > Some(0.4));
    assert!(result["worst_input"][1].as_str().unwrap().contains("0x"));
}

#[test]
fn cts_environment_variables_are_supported() {
    let directory = tempfile::tempdir().unwrap();
    let config = DriverConfig::from_faults("duplicate_device,fail_call=clEnqueueCopyBufferRect");
    let run = |extra_options: &str, variables: &[(&str, &str)]| {
        let mut command = config.create_clcheck_command(&format!(
            "run device.query.type buffer.copy_rect {extra_options}"
        ));
        CommandResult::from_command(command.envs(variables.iter().copied()).current_dir(&directory))
    };
    run("", &[("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CPU"), ("CL_DEVICE_INDEX", "1")])
        .assert_exit(1, "--device 1");
    run("", &[("CL_DEVICE_TYPE", "gpu")]).assert_exit(3, "no device matches");
    run("--device cpu", &[("CL_DEVICE_TYPE", "gpu")]).assert_exit(1, "FAILED");
    run("", &[("CL_PLATFORM_INDEX", "1")]).assert_exit(3, "no device matches");
    run("", &[("CL_DEVICE_TYPE", "abacus")]).assert_exit(2, "CL_DEVICE_TYPE");

    run("--tier full", &[("CL_WIMPY_MODE", ""), ("CL_CONFORMANCE_RESULTS_FILENAME", "cts.json")]);
    let file: Value =
        serde_json::from_slice(&fs::read(directory.path().join("cts.json")).unwrap()).unwrap();
    assert_eq!(file["args"], "--tier standard");
    assert_eq!(file["results"], json!({"device.query.type": "pass", "buffer.copy_rect": "fail"}));
}
