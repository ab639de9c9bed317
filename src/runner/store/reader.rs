//! Reads a journal, to resume its run or to report on it.

use super::{
    Header, ReadError, Record, StoreError,
    json::{FORMAT_VERSION, Line},
};
use crate::outcome::ResultDetails;
use serde::Deserialize;
use serde_json::Value;
use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

pub const JOURNAL_FILE_NAME: &str = "results.jsonl";
const MAX_LINE_BYTES: u64 = 256 << 20;

/// The state of a check that was started and has no result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checkpoint {
    pub name: String,
    pub device: usize,
    pub partial: ResultDetails,
    /// How many runs terminated abnormally during the check, with no progress in between.
    pub aborted_run_count: u32,
    /// The same, including those after which the check made progress.
    pub total_aborted_run_count: u32,
}

impl Checkpoint {
    fn add_aborted_runs(&mut self, change: i32) {
        for count in [&mut self.aborted_run_count, &mut self.total_aborted_run_count] {
            *count = count.saturating_add_signed(change);
        }
    }

    /// A copy of this checkpoint if it belongs to that check, and otherwise an empty one.
    pub fn get_for_check(&self, name: &str, device: usize) -> Self {
        match (self.name.as_str(), self.device) == (name, device) {
            true => self.clone(),
            false => Self { name: name.into(), device, ..Self::default() },
        }
    }
}

/// All that a resumed run takes over.
#[derive(Clone, Debug, Default)]
pub struct RunState {
    pub records: Vec<Record>,
    pub checkpoint: Checkpoint,
    /// The failed attempts and incidents that have no result yet.
    pub observed_failures: Vec<Record>,
}

impl RunState {
    /// The failed attempts at that check as one record, if there are any.
    pub fn merge_observed_failures(&self, name: &str, device: usize) -> Option<Record> {
        let attempts = self
            .observed_failures
            .iter()
            .filter(|record| record.name == name && record.device == device);
        attempts.cloned().reduce(Record::with_later_attempt)
    }
}

#[derive(Debug)]
pub struct StoredRun {
    pub header: Header,
    pub state: RunState,
    /// The length of the journal in bytes, less any partially written end.
    pub(super) valid_length: u64,
}

impl StoredRun {
    pub fn load_from_directory(directory: &Path) -> Result<Self, StoreError> {
        let path = directory.join(JOURNAL_FILE_NAME);
        let run = File::open(&path).map_err(ReadError::Io).and_then(Self::read_journal);
        let run = run.and_then(|run| run.ok_or(ReadError::Empty));
        run.map_err(|cause| StoreError::Read { path, cause })
    }

    /// `None` if not even the first line was written completely.
    pub fn read_journal(source: impl Read) -> Result<Option<Self>, ReadError> {
        let mut source = BufReader::new(source);
        let (mut stored, mut length, mut first_corrupted) = (None::<Self>, 0, None);
        let mut bytes = Vec::new();
        for number in 1.. {
            bytes.clear();
            let read = source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes);
            match read.map_err(ReadError::Io)? as u64 {
                0 => break,
                MAX_LINE_BYTES => return Err(ReadError::LineTooLong(number)),
                size => length += size,
            }
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            if text.is_empty() {
                continue;
            }
            // A power cut leaves part of a line, or blocks of zeros, but only at the end.
            let Ok(line) = serde_json::from_slice::<Value>(text) else {
                if stored.is_none() && (bytes.ends_with(b"\n") || !b"{\0".contains(&text[0])) {
                    return Err(ReadError::NotAJournal);
                }
                first_corrupted = first_corrupted.or(Some(number));
                continue;
            };
            let run = match &mut stored {
                Some(_) if first_corrupted.is_some() => None,
                Some(run) => run.apply_line(&line).map(|()| run),
                None => Some(stored.insert(Self::from_header_line(&line)?)),
            };
            run.ok_or(ReadError::CorruptedLine(first_corrupted.unwrap_or(number)))?.valid_length =
                length;
        }
        Ok(stored)
    }

    fn from_header_line(line: &Value) -> Result<Self, ReadError> {
        if let Some(format) = line["format"].as_u64().filter(|&format| format > FORMAT_VERSION) {
            return Err(ReadError::UnsupportedFormat(format));
        }
        let header = Header::deserialize(line).map_err(|_| ReadError::InvalidHeader)?;
        Ok(Self { header, state: RunState::default(), valid_length: 0 })
    }

    /// `None` if the line is invalid.
    fn apply_line(&mut self, line: &Value) -> Option<()> {
        let RunState { records, checkpoint, observed_failures } = &mut self.state;
        let validate_record = |mut record: Record| {
            if record.attempts.is_empty() {
                record.attempts.push(record.outcome.status);
            }
            (record.device < self.header.devices.len()).then_some(record)
        };
        match Line::deserialize(line).ok()? {
            // A start counts as an aborted run until a stop or a result follows it.
            Line::Start { name, device } => {
                *checkpoint = checkpoint.get_for_check(&name, device);
                checkpoint.add_aborted_runs(1);
            }
            Line::Position(partial) => {
                (checkpoint.partial, checkpoint.aborted_run_count) = (partial, 1);
            }
            Line::Stop => checkpoint.add_aborted_runs(-1),
            Line::Failure(record) => observed_failures.push(validate_record(record)?),
            Line::Result(record) => {
                let record = validate_record(record)?;
                observed_failures.retain(|failure| {
                    (&failure.name, failure.device) != (&record.name, record.device)
                });
                if !record.is_incident() {
                    *checkpoint = Checkpoint::default();
                }
                records.push(record);
            }
            Line::Unknown => {}
        }
        Some(())
    }
}
