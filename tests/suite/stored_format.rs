//! A journal that the first release of format 1 wrote, from an interrupted run on the Intel
//! runtime, stays readable. Never regenerate the fixture.

use crate::support::{CLCHECK, CommandResult, get_repository_path, read_journal_lines};
use clcheck::runner::store::{Journal, StoredRun};
use std::{fs, process::Command};

const FIXTURE: &str = "tests/fixtures/format-1";

#[test]
fn every_key_of_a_format_1_journal_is_read_and_written() {
    let (fixture, copy) = (get_repository_path(FIXTURE), tempfile::tempdir().unwrap());
    let run = StoredRun::load_from_directory(&fixture).unwrap();
    let (mut journal, _) = Journal::open_directory(copy.path()).unwrap();
    journal.store_run(&run.header, &run.state.records).unwrap();
    journal.write_position(&run.state.checkpoint.partial).unwrap();
    for kind in ["run", "result"] {
        assert_eq!(read_journal_lines(copy.path(), kind), read_journal_lines(&fixture, kind));
    }
    let [actual, expected] =
        [copy.path(), &fixture].map(|path| read_journal_lines(path, "position"));
    assert_eq!(actual.last(), expected.last());
    assert_eq!((run.state.records.len(), run.state.checkpoint.aborted_run_count), (7, 0));
}

#[test]
fn report_reads_a_format_1_journal() {
    let (fixture, output_directory) = (get_repository_path(FIXTURE), tempfile::tempdir().unwrap());
    let mut command = Command::new(CLCHECK);
    command.arg("report").arg(&fixture).arg("--out").arg(output_directory.path());
    CommandResult::from_command(&mut command)
        .assert_exit(1, "1 skip, 2 pass, 1 warn, 2 fail, 1 crash; 1 known, 2 unexpected")
        .assert_exit(1, "unfinished: 7 of 8 results");
    let [actual, expected] = [output_directory.path(), &fixture]
        .map(|path| fs::read_to_string(path.join("failures.csv")).unwrap());
    assert_eq!(actual, expected);
}
