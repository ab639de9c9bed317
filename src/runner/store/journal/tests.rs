//! Writes journals, and reads them back.

use super::*;
use crate::{
    config::Options,
    outcome::{Outcome, Status},
    runner::store::{DeviceLabel, Expectations, Shard},
};
use std::time::Duration;

fn create_header() -> Header {
    let header = Header::new(Options::default(), Vec::new(), Shard::WHOLE, Expectations::default());
    Header { devices: vec![DeviceLabel::default()], planned: 2, ..header }
}

fn create_record(name: &str) -> Record {
    Record::new(name, 0, Shard::WHOLE, Outcome::new(Status::Warn, "é\n"), Duration::from_secs(1))
}

#[test]
fn aborted_runs_are_counted_since_the_last_progress() {
    let directory = tempfile::tempdir().unwrap();
    let (mut journal, _) = Journal::open_directory(directory.path()).unwrap();
    journal.begin_run(&create_header()).unwrap();
    type Step = fn(&mut Journal) -> Result<(), StoreError>;
    let steps: [(Step, _); 7] = [
        (|journal| journal.write_start("a", 0), ("a", 1, 0)),
        (|journal| journal.write_start("a", 0), ("a", 2, 0)),
        (
            |journal| journal.write_position(&ResultDetails { inputs: 7, ..Default::default() }),
            ("a", 1, 7),
        ),
        (Journal::write_stop, ("a", 0, 7)),
        (|journal| journal.write_start("a", 0), ("a", 1, 7)),
        (|journal| journal.write_start("b", 0), ("b", 1, 0)),
        (|journal| journal.write_result(&create_header(), &create_record("b")), ("", 0, 0)),
    ];
    for (step, expected) in steps {
        step(&mut journal).unwrap();
        let checkpoint = StoredRun::load_from_directory(directory.path()).unwrap().state.checkpoint;
        let actual = (&*checkpoint.name, checkpoint.aborted_run_count, checkpoint.partial.inputs);
        assert_eq!(actual, expected);
    }
}

#[test]
fn journal_truncated_at_any_byte_keeps_its_complete_lines() {
    let (directory, header) = (tempfile::tempdir().unwrap(), create_header());
    let records = ["a", "b"].map(create_record);
    Journal::open_directory(directory.path()).unwrap().0.store_run(&header, &records).unwrap();
    let bytes = fs::read(directory.path().join(JOURNAL_FILE_NAME)).unwrap();
    for length in 0..bytes.len() {
        // A line is complete without its newline.
        let line_count = bytes[..=length].iter().filter(|&&byte| byte == b'\n').count();
        let stored = StoredRun::read_journal(&bytes[..length]).unwrap();
        let expected =
            line_count.checked_sub(1).map(|count| (header.clone(), records[..count].into()));
        assert_eq!(stored.map(|stored| (stored.header, stored.state.records)), expected);
    }
}

#[test]
fn open_journal_locks_its_directory() {
    let directory = tempfile::tempdir().unwrap();
    let _journal = Journal::open_directory(directory.path()).unwrap();
    assert!(matches!(Journal::open_directory(directory.path()), Err(StoreError::Locked(_))));
}
