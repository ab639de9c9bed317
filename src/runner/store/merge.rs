//! Merges stored runs and shards into one run.

use super::{DeviceLabel, Header, Record, RunState, Shard, StoreError, StoredRun, count_checks};
use crate::checks::Registry;
use std::{collections::BTreeMap, mem};

pub struct MergedRun {
    pub header: Header,
    pub records: Vec<Record>,
    /// One for each missing shard and each unfinished run.
    pub incomplete_reasons: Vec<String>,
}

/// `runs` pairs each run with the name of its directory, and must not be empty.
pub fn merge_runs(runs: Vec<(String, StoredRun)>) -> Result<MergedRun, StoreError> {
    let (first_run, first_header) = (runs[0].0.clone(), runs[0].1.header.clone());
    let mut merged = Header { devices: Vec::new(), shard: Shard::WHOLE, ..first_header };
    let registry = Registry::with_builtin_checks();
    let mut shard_sets = BTreeMap::<_, BTreeMap<u64, String>>::new();
    let mut results = BTreeMap::<_, (Record, Vec<Shard>)>::new();
    let mut incomplete_reasons = Vec::new();
    for (run, StoredRun { header, state: RunState { records, .. }, .. }) in runs {
        if let Some(difference) = header.difference(&merged, false) {
            return Err(StoreError::MergeConflict { run, first_run, difference });
        }
        let Header { selectors, shard, devices, planned, test_files, .. } = header;
        merged.test_files.extend(test_files);
        let count = count_checks(&records);
        if count < planned {
            incomplete_reasons.push(format!("{run} is unfinished: {count} of {planned} results"));
        }
        let device_indices = merge_devices(&mut merged.devices, &devices);
        let shard_set = shard_sets.entry((selectors.clone(), device_indices.clone(), shard.count));
        if let Some(other_run) = shard_set.or_default().insert(shard.index, run.clone()) {
            return Err(StoreError::DuplicateShard { shard: shard.into(), runs: [other_run, run] });
        }
        for record in records {
            let record = Record { device: device_indices[record.device], ..record };
            let key = (
                record.device,
                registry
                    .find_index(&record.name)
                    .or(merged.test_files.contains_key(&record.name).then_some(usize::MAX)),
                record.name.clone(),
            );
            let Some((total, parts)) = results.get_mut(&key) else {
                results.insert(key, (record.clone(), vec![record.part]));
                continue;
            };
            if record.is_incident() {
                // Several shards may observe one incident.
                total.signature.0.extend(record.signature.0);
                continue;
            }
            if parts.contains(&record.part) || parts[0].count != record.part.count {
                return Err(StoreError::DuplicateResult { check: record.name, run });
            }
            parts.push(record.part);
            merge_record(total, record);
            if parts.len() as u64 == parts[0].count {
                total.part = Shard::WHOLE;
            }
        }
        for selector in selectors {
            if !merged.selectors.contains(&selector) {
                merged.selectors.push(selector);
            }
        }
    }
    for ((_, _, count), present) in shard_sets {
        let missing = (0..count).filter(|index| !present.contains_key(index));
        incomplete_reasons
            .extend(missing.map(|index| format!("shard {} is missing", Shard { index, count })));
    }

    let records = Vec::from_iter(results.into_values().map(|(total, _)| total));
    Ok(MergedRun {
        header: Header { planned: count_checks(&records), ..merged },
        records,
        incomplete_reasons,
    })
}

/// Returns the index in `merged` of each of `devices`, and adds those that are new. Devices of
/// different runs with the same description are one: shards run on several boards or cards.
fn merge_devices(merged: &mut Vec<DeviceLabel>, devices: &[DeviceLabel]) -> Vec<usize> {
    let mut indices = Vec::new();
    for label in devices {
        let is_same_device = |&index: &usize| {
            !indices.contains(&index) && merged[index].to_string() == label.to_string()
        };
        let index = (0..merged.len()).find(is_same_device).unwrap_or(merged.len());
        if index == merged.len() {
            merged.push(label.clone());
        }
        indices.push(index);
    }
    indices
}

/// Adds `part` to the record of the same check and device.
fn merge_record(total: &mut Record, mut part: Record) {
    // The worst part gives the status, and a consistent failure is worse than a flake.
    let get_severity =
        |record: &Record| (record.outcome.status, record.attempts.iter().min().copied());
    if get_severity(&part) > get_severity(total) {
        mem::swap(total, &mut part);
    }
    total.outcome.findings.merge_from(part.outcome.findings);
    total.signature.0.extend(part.signature.0);
    total.aborted_runs = total.aborted_runs.saturating_add(part.aborted_runs);
    total.seconds += part.seconds;
    total.output += &part.output;
}
