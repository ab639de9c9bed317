//! Assigns the selected checks to shards, devices and batches.

use super::{Record, Shard};
use crate::{config::Settings, framework::Check, outcome::Outcome};
use std::time::Duration;

/// Adjacent checks share programs, so shards take blocks of up to this many.
const MAX_BLOCK_LENGTH: usize = 24;
/// Enough blocks for slow and fast ones to average out.
const MIN_BLOCKS_PER_SHARD: usize = 4;

/// One check on one device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScheduledCheck {
    pub name: String,
    /// An index into `Header::devices`.
    pub device: usize,
    /// The part of the check's sweep to run.
    pub part: Shard,
    /// Set for a compile-bound check, which may run in parallel with others. Adjacent checks with
    /// the same ID share programs, so one worker takes them all.
    pub batch_id: Option<usize>,
}

impl ScheduledCheck {
    /// A record that took no time.
    pub fn create_record(&self, outcome: Outcome) -> Record {
        Record::new(&self.name, self.device, self.part, outcome, Duration::ZERO)
    }
}

/// Every shard runs its part of each long sweep. Blocks of the other checks go round-robin.
pub fn assign_checks(
    checks: &[Check],
    settings: &Settings,
    shard: Shard,
    device_count: usize,
) -> Vec<ScheduledCheck> {
    let is_splittable = |check: &Check| check.body.is_splittable(settings);
    let unsplit_count = checks.iter().filter(|check| !is_splittable(check)).count();
    let block_length =
        (unsplit_count / (shard.count as usize * MIN_BLOCKS_PER_SHARD)).clamp(1, MAX_BLOCK_LENGTH);
    let mut owners = (0..).map(|index| (index / block_length) as u64 % shard.count);
    let assigned = Vec::from_iter(checks.iter().filter_map(|check| match is_splittable(check) {
        true => Some((check, shard)),
        false => (owners.next() == Some(shard.index)).then_some((check, Shard::WHOLE)),
    }));

    let mut scheduled = Vec::new();
    for device in 0..device_count {
        for (id, batch) in assigned.chunk_by(|a, b| is_same_batch(a.0, b.0)).enumerate() {
            scheduled.extend(batch.iter().map(|&(check, part)| ScheduledCheck {
                name: check.name.clone(),
                device,
                part,
                batch_id: check.body.is_compile_bound(settings).then_some(id),
            }));
        }
    }
    scheduled
}

fn is_same_batch(a: &Check, b: &Check) -> bool {
    let values = a.body.as_value_check().zip(b.body.as_value_check());
    values.is_some_and(|(a, b)| a.batch.is_same_batch(&b.batch))
}
