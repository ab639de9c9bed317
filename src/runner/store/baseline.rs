//! Derives the baseline under which a run's results are expected, for `failures.csv` and for
//! `--baseline DIR`.

use super::{ExpectedStatus, Header, Record, Verdict};
use crate::outcome::{Signature, Status};
use std::collections::BTreeMap;

pub struct BaselineEntry {
    pub expected: ExpectedStatus,
    /// `None` if the run predates signatures.
    pub signature: Option<Signature>,
    pub verdict: Verdict,
}

/// With several devices, each entry is named for its device, so that one hides no other's failure.
pub fn derive_baseline(header: &Header, records: &[Record]) -> BTreeMap<String, BaselineEntry> {
    let mut groups = BTreeMap::<_, Vec<&Record>>::new();
    for record in records {
        let name = if header.devices.len() > 1 {
            header.get_device_key(record)
        } else {
            record.name.clone()
        };
        groups.entry(name).or_default().push(record);
    }
    groups.into_iter().map(|(name, records)| (name, create_entry(header, &records))).collect()
}

/// There are several `records` if merged runs have different devices at the same indices.
fn create_entry(header: &Header, records: &[&Record]) -> BaselineEntry {
    let attempts = Vec::from_iter(records.iter().flat_map(|record| &record.attempts).copied());
    let status = attempts.iter().copied().max().unwrap_or(Status::Skip);
    let verdicts = records.iter().map(|record| header.classify_result(record));
    let verdict = verdicts.max().unwrap_or(Verdict::Expected);
    let is_flaky = status.is_failure()
        && (verdict == Verdict::KnownFlake || attempts.iter().any(|&attempt| attempt != status));
    let signature =
        Signature(records.iter().flat_map(|record| record.signature.0.clone()).collect());
    BaselineEntry {
        expected: if is_flaky { ExpectedStatus::Flaky } else { ExpectedStatus::Is(status) },
        signature: Some(signature)
            .filter(|signature| status == Status::Pass || !signature.is_empty()),
        verdict,
    }
}
