//! The details of a check's result: failures, worst error and error profile. The details of a
//! sweep's partitions merge into those of the whole sweep.
//! The serialized names are keys of the journal.

use super::{Category, FailureMode};
use serde::{Deserialize, Serialize};
use std::{cmp::Reverse, collections::HashSet};

/// A result stores its first failures up to this count, and then only the first of each new mode.
pub const MAX_STORED_FAILURES: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResultDetails {
    /// Number of inputs verified at each width.
    pub inputs: u64,
    /// Includes warnings, after all others.
    #[serde(default)]
    pub failures: Vec<Failure>,
    #[serde(flatten)]
    pub worst: Option<WorstCase>,
    /// The ULP bound, if it is the same for all inputs.
    #[serde(rename = "bound_ulp", skip_serializing_if = "Option::is_none")]
    pub bound: Option<f64>,
    /// In ascending order of the first operand.
    #[serde(default)]
    pub profile: Vec<ProfileBin>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    #[serde(rename = "what")]
    pub description: String,
    /// The violated section of the specification.
    pub clause: String,
    #[serde(default, skip_serializing_if = "FailureMode::is_default")]
    pub mode: FailureMode,
    #[serde(flatten)]
    pub case: Option<FailingCase>,
}

/// One wrong result. Values are formatted as "hex float (bits)".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailingCase {
    /// Index of the input in its sweep.
    pub index: u64,
    pub width: usize,
    pub lane: usize,
    pub inputs: Vec<String>,
    #[serde(rename = "got")]
    pub actual: Vec<String>,
    pub accepted: String,
    /// Finite.
    pub error_ulp: Option<f64>,
    /// A value for `--input`, if the failure was reproduced with this input in isolation.
    pub repeat_input: Option<String>,
}

/// The first input with the maximum error, at a resolution of 0.001 ULP.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorstCase {
    /// Finite.
    #[serde(rename = "max_ulp")]
    pub ulp: f64,
    #[serde(rename = "worst_index", default)]
    pub index: u64,
    #[serde(rename = "worst_input", default)]
    pub input: Vec<String>,
}

/// The maximum error in one range of the first operand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProfileBin {
    /// Index among equal-sized ranges of the type's values, starting at the most negative.
    #[serde(rename = "place")]
    pub index: usize,
    /// Lower bound of the range.
    pub from: String,
    pub max_ulp: f64,
}

impl Failure {
    pub fn new(description: impl Into<String>, clause: impl Into<String>) -> Self {
        Self {
            description: description.into(),
            clause: clause.into(),
            mode: FailureMode::default(),
            case: None,
        }
    }

    pub fn with_mode(self, mode: impl Into<FailureMode>) -> Self {
        Self { mode: mode.into(), ..self }
    }

    pub fn is_warning(&self) -> bool {
        self.mode.category == Category::Warn
    }

    fn get_sort_key(&self) -> (bool, Option<(u64, usize)>) {
        (self.is_warning(), self.case.as_ref().map(|case| (case.index, case.width)))
    }
}

impl ResultDetails {
    /// Whether any entry of `failures` is more than a warning.
    pub fn has_failures(&self) -> bool {
        !self.failures.iter().all(Failure::is_warning)
    }

    /// Keeps the first `MAX_STORED_FAILURES` by input index, and the first of every other mode.
    pub fn add_failures(&mut self, failures: impl IntoIterator<Item = Failure>) {
        for failure in failures {
            if !self.failures.contains(&failure) {
                self.failures.push(failure);
            }
        }
        self.failures.sort_by_key(Failure::get_sort_key);
        let (mut modes, mut count) = (HashSet::new(), 0);
        self.failures.retain(|failure| {
            count += 1;
            modes.insert(failure.mode.clone()) || count <= MAX_STORED_FAILURES
        });
    }

    /// Adds the details for other inputs of the same check. The order of merging does not matter.
    pub fn merge_from(&mut self, other: Self) {
        self.inputs += other.inputs;
        self.bound = self.bound.or(other.bound);
        self.add_failures(other.failures);

        // Errors are non-negative, so their bit patterns have the same order as their values.
        let candidates = self.worst.take().into_iter().chain(other.worst);
        self.worst = candidates.max_by_key(|worst| (worst.ulp.to_bits(), Reverse(worst.index)));

        self.profile.extend(other.profile);
        self.profile.sort_unstable_by_key(|bin| (bin.index, Reverse(bin.max_ulp.to_bits())));
        self.profile.dedup_by_key(|bin| bin.index);
    }
}
