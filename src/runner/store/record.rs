//! One stored result. The field names are the journal's keys.
//!
//! Most records are the result of a check. An *incident* is a fault of the driver that belongs to
//! no check: in opening or closing the driver, or in a program that several checks share.

use super::Shard;
use crate::outcome::{Outcome, Signature, Status};
use serde::{Deserialize, Serialize};
use std::{mem, time::Duration};

pub const OPEN_INCIDENT: &str = "driver.open";
pub const CLOSE_INCIDENT: &str = "driver.close";
/// Followed by the index of the platform whose devices cannot be listed.
pub const PLATFORM_INCIDENT_PREFIX: &str = "driver.platform.";
const PROGRAM_INCIDENT_PREFIX: &str = "program.";

/// The name and the device index, which identify a record within a run.
pub type RecordKey = (String, usize);

/// Whether `name`, or a selector, refers to incidents rather than checks.
pub fn is_incident_name(name: &str) -> bool {
    matches!(name.split('.').next(), Some("driver" | "program"))
}

/// The result of one check on one device, or an incident.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    /// An index into `Header::devices`.
    pub device: usize,
    /// The part of the check's sweep that this covers.
    #[serde(default, skip_serializing_if = "Shard::is_whole")]
    pub part: Shard,
    /// The outcome of the worst attempt, and the failures that only another attempt had.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The failure modes of all attempts. Empty for a pass, and in journals that predate the key.
    #[serde(default, skip_serializing_if = "Signature::is_empty")]
    pub signature: Signature,
    pub seconds: f64,
    /// The status of each attempt, in order.
    #[serde(default)]
    pub attempts: Vec<Status>,
    /// How many runs ended abnormally during this check, such as by `kill -9` or a power cut.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub aborted_runs: u32,
    /// For an incident, the check that repeats it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_in: Option<String>,
    /// What the driver printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Record {
    /// The record of one attempt, during which the driver printed nothing.
    pub fn new(name: &str, device: usize, part: Shard, outcome: Outcome, time: Duration) -> Self {
        Self {
            name: name.into(),
            device,
            part,
            signature: outcome.compute_signature(),
            seconds: time.as_micros() as f64 / 1e6,
            attempts: vec![outcome.status],
            outcome,
            aborted_runs: 0,
            observed_in: None,
            output: String::new(),
        }
    }

    /// Whether this is a fault of the driver outside any check, such as `driver.close`.
    pub fn is_incident(&self) -> bool {
        self.observed_in.is_some()
    }

    /// Turns a check's record into the incident `name`, observed in that check.
    pub(crate) fn into_incident(self, name: &str) -> Self {
        Self { name: name.into(), observed_in: Some(self.name), part: Shard::WHOLE, ..self }
    }

    pub(crate) fn into_program_incident(self, program_name: &str) -> Self {
        self.into_incident(&format!("{PROGRAM_INCIDENT_PREFIX}{}", program_name.replace('-', ".")))
    }

    pub(crate) fn is_program_incident(&self) -> bool {
        self.name.starts_with(PROGRAM_INCIDENT_PREFIX)
    }

    pub(crate) fn get_key(&self) -> RecordKey {
        (self.name.clone(), self.device)
    }

    /// Whether the worker crashed or hung.
    pub(crate) fn has_terminated(&self) -> bool {
        self.outcome.status >= Status::Timeout
    }

    pub(crate) fn has_different_attempts(&self) -> bool {
        self.attempts.iter().any(|&attempt| attempt != self.outcome.status)
    }

    /// Keeps the worse outcome, and the statuses and failure modes of both attempts.
    pub(crate) fn with_later_attempt(mut self, mut other: Self) -> Self {
        let attempts = [&self.attempts[..], &other.attempts].concat();
        if other.outcome.status > self.outcome.status {
            mem::swap(&mut self, &mut other);
        }
        let new_modes = other.signature.subtract_modes(&self.signature).0;
        let failures = other.outcome.findings.failures.into_iter();
        self.outcome
            .findings
            .add_failures(failures.filter(|failure| new_modes.contains(&failure.mode)));
        self.signature.0.extend(new_modes);
        Self { attempts, ..self }
    }
}

/// The number of `records` that are not incidents.
pub fn count_checks(records: &[Record]) -> usize {
    records.iter().filter(|record| !record.is_incident()).count()
}
