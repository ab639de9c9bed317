//! Every check that launches a kernel can fail.

use crate::support::{DriverConfig, INTEL_BASELINE};
use serde_json::Value;
use std::fs;

/// Runs all checks with `fault`, and returns the results of those that launched a kernel.
fn assert_every_launching_check_fails(fault: &str) -> Vec<Value> {
    // Listing every check as a flake disables retries.
    let flakes = tempfile::NamedTempFile::new().unwrap();
    fs::write(&flakes, "*").unwrap();
    let config = DriverConfig::from_faults(&format!("log_launches,{fault},empty_kernels"));
    let mut results =
        config.run_checks(&format!("--timeout 60 --flakes {}", flakes.path().display())).results;

    let total_count = results.len();
    results.retain(|result| result["output"].as_str().is_some_and(|text| text.contains("launch")));
    // The Intel runtime itself crashes in a few launches, before any result can be verified.
    let undetected = results.iter().filter(|result| {
        let baseline_line = format!("\n{},Crash", result["name"].as_str().unwrap());
        result["status"] != "fail"
            && !(result["status"] == "crash" && INTEL_BASELINE.contains(&baseline_line))
    });
    let undetected = undetected.map(|result| format!("{} {}", result["name"], result["status"]));
    assert_eq!(Vec::from_iter(undetected), [""; 0]);
    assert!(
        results.len() > total_count * 3 / 4,
        "only {} of {total_count} checks launched",
        results.len()
    );
    results
}

#[test]
fn every_check_detects_a_dropped_launch() {
    assert_every_launching_check_fails("drop_launches");
}

#[test]
fn every_check_detects_corrupted_reads() {
    let results = assert_every_launching_check_fails("corrupt_reads");
    // An empty kernel also fails the check, but only a corrupted read changes the guard bytes.
    let is_value = |result: &&Value| {
        [
            "math.",
            "relaxed.",
            "integer.",
            "relational.",
            "common.",
            "geometric.",
            "convert.",
            "half.",
        ]
        .iter()
        .any(|suite| result["name"].as_str().unwrap().starts_with(suite))
    };
    for result in results.iter().filter(is_value) {
        assert!(result["message"].as_str().unwrap().contains("guard bytes"), "{result}");
    }
}
