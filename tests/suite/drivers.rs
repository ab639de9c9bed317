//! Results on real drivers match `tests/baselines`.

use crate::support::{Driver, DriverConfig, get_repository_path};

/// The suites that compile little, and a few value checks.
const CHECKS: &str =
    "device extensions.required api buffer event math.pow.float.accuracy --widths 1,4";

fn assert_matches_baseline(driver: Driver, baseline: &str) {
    let baseline = get_repository_path(&format!("tests/baselines/{baseline}.csv"));
    let output = DriverConfig::from_driver(driver)
        .run_checks(&format!("{CHECKS} --jobs 1 --timeout 60 --baseline {}", baseline.display()));
    assert_eq!(output.code, Some(0), "{}", output.stdout.split_once("\n\n").unwrap_or_default().1);
    assert!(output.list_names_with_status("pass").len() > 100, "{}", output.get_text());
}

#[test]
fn intel_matches_baseline() {
    assert_matches_baseline(Driver::Intel, "intel");
}

#[test]
fn pocl_matches_baseline() {
    assert_matches_baseline(Driver::Pocl, "pocl-3");
}

#[test]
fn rusticl_matches_baseline() {
    assert_matches_baseline(Driver::Rusticl, "rusticl");
}

#[test]
fn oclgrind_matches_baseline() {
    assert_matches_baseline(Driver::Oclgrind, "oclgrind");
}
