//! Classifies a result against the baseline and the lists of skips and flakes.

use super::{Record, record::is_incident_name};
use crate::{
    checks::{file, selection::matches_selector},
    framework::Check,
    outcome::{Signature, Status},
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

/// A baseline's entry for a check. Its text form is a keyword of deqp-runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum ExpectedStatus {
    Is(Status),
    /// `ExpectedFail`: any status but `timeout`.
    FailureOrPass,
    /// No result is expected, so every result is unexpected.
    Missing,
    Flaky,
}

impl ExpectedStatus {
    pub fn parse_keyword(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        match word.as_str() {
            "expectedfail" => Some(Self::FailureOrPass),
            "missing" => Some(Self::Missing),
            "flake" | "knownflake" => Some(Self::Flaky),
            // Like an unlisted check, these may have any status but a failure.
            _ if word.starts_with("unexpectedimprovement(") => Some(Self::Is(Status::Skip)),
            "unexpectedpass" => Some(Self::Is(Status::Skip)),
            status => Status::named(status).map(Self::Is),
        }
    }

    pub fn to_keyword(self) -> String {
        match self {
            Self::Is(status) => status.name()[..1].to_uppercase() + &status.name()[1..],
            Self::FailureOrPass => "ExpectedFail".into(),
            Self::Missing => "Missing".into(),
            Self::Flaky => "Flake".into(),
        }
    }
}

impl From<ExpectedStatus> for String {
    fn from(expected: ExpectedStatus) -> Self {
        expected.to_keyword()
    }
}

impl TryFrom<String> for ExpectedStatus {
    type Error = &'static str;

    fn try_from(keyword: String) -> Result<Self, Self::Error> {
        Self::parse_keyword(&keyword).ok_or("unknown baseline status")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expectations {
    /// Keyed by the check's name in lower case, which may end in `@PLATFORM.DEVICE`.
    pub baseline: BTreeMap<String, ExpectedStatus>,
    /// The failure modes that an entry of `baseline` accepts. Without them, it matches by status.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub signatures: BTreeMap<String, Signature>,
    pub skips: Vec<String>,
    pub flakes: Vec<String>,
}

/// A result compared with the expectations. Ordered by increasing severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Expected,
    KnownFailure,
    KnownFlake,
    /// Better than the baseline says.
    Improvement,
    /// No failure, but worse than the baseline says: a skip, or a new warning.
    Regression,
    /// The attempts differ.
    Flake,
    /// The check is listed, but not with all of these failure modes.
    NewFailureMode,
    Failure,
}

impl Verdict {
    pub fn is_unexpected(self) -> bool {
        self >= Self::Improvement
    }

    /// The text that reports show beside the status.
    pub fn get_annotation(self) -> Option<&'static str> {
        match self {
            Self::Expected | Self::Failure => None,
            Self::KnownFailure => Some("known failure"),
            Self::KnownFlake => Some("known flake"),
            Self::Improvement => Some("unexpected improvement on the baseline"),
            Self::Regression => Some("worse than the baseline"),
            Self::Flake => Some("flake"),
            Self::NewFailureMode => Some("fails in a way that the baseline does not list"),
        }
    }
}

impl Expectations {
    pub fn is_skipped(&self, name: &str) -> bool {
        self.skips.iter().any(|selector| matches_selector(selector, name))
    }

    /// The baseline names and selectors that match none of `checks`.
    pub fn list_unmatched_entries(&self, checks: &[Check]) -> Vec<&String> {
        let names: HashSet<_> =
            checks.iter().map(|check| check.name.to_ascii_lowercase()).collect();
        let selectors = self.skips.iter().chain(&self.flakes);
        let selectors = selectors.filter(|selector| {
            !names.contains(*selector) && !names.iter().any(|name| matches_selector(selector, name))
        });
        let is_unmatched =
            |key: &&String| !names.contains(key.split('@').next().unwrap_or_default());
        let entries = self.baseline.keys().filter(is_unmatched).chain(selectors);
        // One list may serve runs of different kernel test files.
        let is_file_name = |name: &str| matches_selector(file::NAME_PREFIX, name);
        entries.filter(|name| !is_incident_name(name) && !is_file_name(name)).collect()
    }

    /// The key of the entry for the record's device if there is one, and else that for all devices.
    fn find_key(&self, record: &Record, device_key: &str) -> String {
        let device_key = device_key.to_ascii_lowercase();
        if self.baseline.contains_key(&device_key) {
            device_key
        } else {
            record.name.to_ascii_lowercase()
        }
    }

    pub(super) fn list_new_modes(&self, record: &Record, device_key: &str) -> Signature {
        let accepted = self.signatures.get(&self.find_key(record, device_key));
        accepted.map(|accepted| record.signature.subtract_modes(accepted)).unwrap_or_default()
    }

    pub(super) fn classify_result(&self, record: &Record, device_key: &str) -> Verdict {
        use ExpectedStatus::{FailureOrPass, Flaky, Is, Missing};
        let (status, key) = (record.outcome.status, self.find_key(record, device_key));
        let expected = self.baseline.get(&key).copied().unwrap_or(Is(Status::Skip));
        let has_new_modes = !self.list_new_modes(record, device_key).is_empty();
        let is_listed_flake =
            self.flakes.iter().any(|selector| matches_selector(selector, &record.name));
        if status.is_failure() {
            let has_passed = record.attempts.iter().any(|attempt| !attempt.is_failure());
            return match expected {
                _ if is_listed_flake => Verdict::KnownFlake,
                Flaky if !has_new_modes => Verdict::KnownFlake,
                Is(Status::Skip | Status::Pass | Status::Warn) | Missing if !has_passed => {
                    Verdict::Failure
                }
                _ if has_passed && expected != Flaky => Verdict::Flake,
                _ if has_new_modes => Verdict::NewFailureMode,
                FailureOrPass if !record.attempts.contains(&Status::Timeout) => {
                    Verdict::KnownFailure
                }
                Is(expected) if expected == status && !record.has_different_attempts() => {
                    Verdict::KnownFailure
                }
                Is(expected) if status == Status::Fail && expected > status => Verdict::Improvement,
                _ if record.has_different_attempts() => Verdict::Flake,
                _ => Verdict::Failure,
            };
        }
        match expected {
            _ if is_listed_flake || self.is_skipped(&record.name) => Verdict::Expected,
            Is(expected) if expected != Status::Skip && status == Status::Skip => {
                Verdict::Regression
            }
            // The known fault of a sharded sweep may lie in another shard's part.
            Is(expected) if expected.is_failure() && record.part.is_whole() => Verdict::Improvement,
            Missing => Verdict::Improvement,
            _ if has_new_modes && status == Status::Warn => Verdict::Regression,
            _ => Verdict::Expected,
        }
    }
}

#[cfg(test)]
mod tests;
