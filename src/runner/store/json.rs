//! The lines of a journal.

use super::{Header, Record};
use crate::outcome::{ResultDetails, Status};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const FORMAT_VERSION: u64 = 1;
const SPECIFICATION: &str = "OpenCL 3.1.1";

/// Any line but the first. Readers ignore the kinds and keys that they do not know.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Line {
    Start {
        name: String,
        device: usize,
    },
    Position(ResultDetails),
    Stop,
    /// A failed attempt or an incident, stored before it has its `Result` line.
    Failure(Record),
    Result(Record),
    #[serde(other)]
    Unknown,
}

pub fn create_header_line(header: &Header) -> Value {
    let mut line = json!(header);
    line["kind"] = "run".into();
    line["format"] = FORMAT_VERSION.into();
    line["specification"] = SPECIFICATION.into();
    // A string, as many JSON readers round 64-bit integers.
    line["seed"] = header.options.settings.seed.to_string().into();
    line
}

/// The record, with the repeat commands that other readers cannot derive.
pub fn create_result_line(header: &Header, record: &Record) -> Value {
    let mut line = json!(Line::Result(record.clone()));
    let failures = &record.outcome.findings.failures;
    for (index, failure) in failures.iter().enumerate() {
        line["failures"][index]["repeat"] = header.repeat(record, Some(failure)).into();
    }
    if record.outcome.status > Status::Pass {
        line["repeat"] = header.repeat(record, failures.first()).into();
    }
    line
}
