//! A run with a fatal fault at a seeded random call has one result per check after resuming.

use crate::support::{
    CommandResult, DriverConfig, KERNEL_CHECK, QUERY_CHECKS, get_stable_fields, run_in_parallel,
};
use proptest::{
    prelude::RngExt,
    test_runner::{RngAlgorithm, TestRng},
};
use serde_json::json;

const RUN_COUNT: usize = 200;

/// Returns the number of OpenCL calls that `call_counter` printed.
pub fn parse_call_count(output: &CommandResult) -> usize {
    let (_, counter_line) = output.stderr.split_once("call_counter: ").unwrap();
    counter_line.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn every_run_ends_with_one_result_for_each_check() {
    let arguments = format!("{QUERY_CHECKS} buffer.copy_rect {KERNEL_CHECK} --widths 1 --resume");
    let clean = DriverConfig::from_faults("call_counter").run_checks(&arguments);
    let call_count = parse_call_count(clean.assert_exit(0, ""));
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let call_indices = Vec::from_iter((0..RUN_COUNT).map(|_| random.random_range(1..=call_count)));

    run_in_parallel(RUN_COUNT, 3, |index| {
        let directory = tempfile::tempdir().unwrap();
        let (output_directory, trigger_file) =
            (directory.path().join("out"), directory.path().join("triggered"));
        // Hangs are rare because each costs a timeout, which must exceed a build on a busy machine.
        let fault_kind =
            if index % 10 == 0 { "hang" } else { ["crash", "kill_run", "exit"][index % 3] };
        let fault = format!("{fault_kind}={},once={}", call_indices[index], trigger_file.display());
        let config = DriverConfig::from_faults(&fault);
        let timeout = if fault_kind == "hang" { 8 } else { 60 };
        let first =
            config.run_checks_in(&output_directory, &format!("{arguments} --timeout {timeout}"));
        assert!(trigger_file.exists(), "{fault} was not triggered");
        assert_eq!(first.code.is_none(), fault_kind == "kill_run", "{fault}\n{}", first.get_text());

        let mut last = config.run_checks_in(&output_directory, &arguments);
        assert_eq!(
            last.code,
            Some((fault_kind != "kill_run").into()),
            "{fault}\n{}",
            last.get_text()
        );
        last.results.retain(|result| result["name"] != "driver.open");
        assert_eq!(last.results.len(), clean.results.len(), "{fault}\n{}", last.get_text());
        let pairs = last.results.iter().zip(&clean.results);
        let affected = Vec::from_iter(
            pairs.filter(|(actual, clean)| get_stable_fields(actual) != get_stable_fields(clean)),
        );
        assert!(
            affected.len() <= usize::from(fault_kind != "kill_run"),
            "{fault}\n{}",
            last.get_text()
        );
        for (actual, clean) in affected {
            let status = if fault_kind == "hang" { "timeout" } else { "crash" };
            assert_eq!(actual["name"], clean["name"]);
            assert_eq!(actual["attempts"], json!([status, "pass"]), "{actual}");
        }
    });
}
