//! Chooses chunk sizes, work-group sizes and the input range of a partition.

use super::SweepPartition;
use crate::oracle::prefilter::COLUMN_GRANULARITY;
use std::{ops::Range, time::Duration};

/// Pairs of chunk granularity and maximum work-group size. A chunk size is a multiple of the
/// largest granularity that does not exceed it.
const GRANULARITIES: [(usize, usize); 4] = [
    (512 * COLUMN_GRANULARITY, 4096),
    (128 * COLUMN_GRANULARITY, 1024),
    (8 * COLUMN_GRANULARITY, 64),
    (COLUMN_GRANULARITY, 8),
];
const SMALL_LAUNCH_GRANULARITY: usize = GRANULARITIES[2].0;
const SMALL_WORK_GROUP_SIZE: usize = GRANULARITIES[2].1;
/// Up to this input count, small work-groups cost less than compiling for a second work-group size.
const MAX_SHORT_SWEEP_INPUTS: u64 = 1 << 25;
pub const INITIAL_CHUNK_SIZE: usize = 32 * COLUMN_GRANULARITY;
/// Chunks grow until a launch takes about this long, far below any GPU's watchdog timeout.
const TARGET_LAUNCH_TIME: Duration = Duration::from_millis(100);

/// Returns the largest valid chunk size not above `count`, or the minimum chunk size.
pub fn round_down_chunk_size(count: usize) -> usize {
    let granularity = GRANULARITIES
        .iter()
        .map(|&(granularity, _)| granularity)
        .find(|&granularity| granularity <= count);
    granularity.map_or(COLUMN_GRANULARITY, |granularity| count - count % granularity)
}

/// Rounds `count` up to a launch size of at most `limit`, which must be a valid chunk size.
pub fn pad_launch_size(count: usize, limit: usize) -> usize {
    let granularity =
        if count <= GRANULARITIES[1].0 / 2 { SMALL_LAUNCH_GRANULARITY } else { GRANULARITIES[1].0 };
    count.next_multiple_of(granularity).min(limit)
}

/// Returns the work-group size for a launch of `count` inputs, in a sweep of `total_count` inputs
/// whose chunks hold at most `capacity`. Some drivers recompile for each work-group size, so only a
/// long sweep uses two.
pub fn select_work_group_size(count: usize, capacity: usize, total_count: u64) -> usize {
    let max_group_size = |count: usize| {
        GRANULARITIES
            .iter()
            .find(|(granularity, _)| count.is_multiple_of(*granularity))
            .map_or(1, |&(_, group)| group)
    };
    let (for_launch, for_full_chunk) = (max_group_size(count), max_group_size(capacity));
    let is_long = total_count > MAX_SHORT_SWEEP_INPUTS && for_launch >= for_full_chunk;
    for_launch.min(if is_long { for_full_chunk } else { SMALL_WORK_GROUP_SIZE })
}

/// Returns the next chunk size, given that a launch of `size` inputs took `launch_time`.
pub fn adapt_chunk_size(size: usize, launch_time: Duration) -> usize {
    round_down_chunk_size(if launch_time < TARGET_LAUNCH_TIME / 4 {
        size * 4
    } else if launch_time > TARGET_LAUNCH_TIME {
        size / 2
    } else {
        size
    })
}

/// Returns the indices of `partition` among `count` inputs. Boundaries are multiples of the launch
/// granularity, so an input's vector lane does not depend on the partitioning.
pub fn get_partition_range(count: u64, partition: &SweepPartition) -> Range<u64> {
    let boundary = |index: u64| {
        let exact_boundary = u128::from(count) * u128::from(index) / u128::from(partition.count);
        (exact_boundary as u64).next_multiple_of(SMALL_LAUNCH_GRANULARITY as u64).min(count)
    };
    boundary(partition.index)..boundary(partition.index + 1)
}
