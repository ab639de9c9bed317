//! `docs/coverage.tsv` is well-formed, names only existing checks, and agrees with the manual.

use crate::support::{CLCHECK, get_repository_path, run_successfully};
use std::{collections::HashSet, fs, process::Command};

const STATUSES: [&str; 4] = ["covered", "partial", "missing", "excluded"];

/// The only reasons for a sub-test to be out of scope. Any other that is not tested is `missing`.
const EXCLUSION_REASONS: [&str; 4] =
    ["Direct3D", "Android hardware buffers", "C++ for OpenCL", "the host's headers"];

fn read_document(path: &str) -> String {
    fs::read_to_string(get_repository_path(path)).unwrap()
}

/// Each row has the suite, the sub-test, the status, the selectors and the note.
fn read_coverage_rows() -> Vec<[String; 5]> {
    let parse_row =
        |line: &str| Vec::from_iter(line.split('\t').map(String::from)).try_into().unwrap();
    read_document("docs/coverage.tsv").lines().skip(1).map(parse_row).collect()
}

#[test]
fn every_row_has_the_fields_of_its_status() {
    let (rows, mut seen) = (read_coverage_rows(), HashSet::new());
    for [suite, subtest, status, selectors, note] in &rows {
        assert!(seen.insert((suite, subtest)), "{suite} {subtest} has two rows");
        let is_valid = match status.as_str() {
            "covered" => !selectors.is_empty() && note.is_empty(),
            "partial" => !selectors.is_empty() && !note.is_empty(),
            "missing" => selectors.is_empty() && !note.is_empty(),
            "excluded" => selectors.is_empty() && EXCLUSION_REASONS.contains(&note.as_str()),
            _ => false,
        };
        assert!(is_valid, "{suite} {subtest}");
    }
}

#[test]
fn every_selector_matches_a_check() {
    let rows = read_coverage_rows();
    let selectors = rows.iter().flat_map(|[.., selectors, _]| selectors.split_whitespace());
    // A selector that matches nothing is an error.
    run_successfully(Command::new(CLCHECK).arg("list").args(HashSet::<_>::from_iter(selectors)));
}

#[test]
fn manual_has_the_count_of_each_status() {
    let (rows, manual) = (read_coverage_rows(), read_document("docs/suites.md"));
    for status in STATUSES {
        let row_count = rows.iter().filter(|row| row[2] == status).count();
        let expected = format!("| `{status}` | {row_count} |");
        assert!(manual.contains(&expected), "docs/suites.md lacks {expected}");
    }
}
