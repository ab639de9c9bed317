//! Searches for the input with the largest error, in domains too large to enumerate.
//!
//! The search samples new regions, keeps the inputs with the largest errors, and then samples
//! regions around those. The width of such a region is random for each operand, so the search needs
//! no knowledge of which operand causes an error. Small regions are enumerated.

use super::{BitRange, InputDomain, InputRegion, InputSequence, Random};
use crate::oracle::{MilliUlp, prefilter::BLOCK_SIZE};
use std::cmp::Reverse;

const ROUND_COUNT: u64 = 48;
const EXPLORATION_ROUNDS: u64 = 12;

/// An error and the input that produced it.
pub type ErrorSample = (MilliUlp, Vec<u64>);

pub struct WorstCaseSearch {
    domain: InputDomain,
    random: Random,
    remaining_regions: u64,
    regions_per_round: u64,
    round: u64,
    /// Sorted by decreasing error.
    worst_samples: Vec<ErrorSample>,
}

impl WorstCaseSearch {
    /// The number of inputs drawn from one region.
    pub const REGION_SIZE: u64 = BLOCK_SIZE as u64;

    /// Creates a search of at most `budget` inputs, or of one region if `budget` is smaller.
    pub fn new(domain: InputDomain, random: Random, budget: u64) -> Self {
        let remaining_regions = (budget / Self::REGION_SIZE).max(1);
        let regions_per_round = remaining_regions.div_ceil(ROUND_COUNT).min(1 << 12);
        Self {
            domain,
            random,
            remaining_regions,
            regions_per_round,
            round: 0,
            worst_samples: Vec::new(),
        }
    }

    pub fn count_remaining_inputs(&self) -> u64 {
        self.remaining_regions * Self::REGION_SIZE
    }

    pub fn next_round(&mut self) -> Option<InputSequence> {
        let count = self.remaining_regions.min(self.regions_per_round);
        self.remaining_regions -= count;
        self.round += 1;
        let mut regions: Vec<InputRegion> = (0..count).map(|_| self.next_region()).collect();
        // Only a uniform region mixes magnitudes in one vector, so every seed must have one.
        if let Some(first) = regions.first_mut().filter(|_| self.round == 1) {
            first.ranges = self.domain.list_full_ranges();
        }
        (count > 0)
            .then(|| InputSequence::from_regions(self.domain.clone(), regions, Self::REGION_SIZE))
    }

    /// Records the worst sample of each region of the last round.
    pub fn record_samples(&mut self, samples: impl IntoIterator<Item = ErrorSample>) {
        self.worst_samples.extend(samples);
        self.worst_samples.sort_by_key(|(error, _)| Reverse(*error));
        // Keep one sample for each value of the first operand, so that one cluster cannot displace
        // all others.
        let mut seen = std::collections::HashSet::new();
        self.worst_samples.retain(|(_, input)| seen.insert(input[0]));
        self.worst_samples.truncate(self.regions_per_round as usize);
    }

    fn next_region(&mut self) -> InputRegion {
        let mut random = self.random.derive_stream(0);
        self.random.next_u64();
        if self.round <= EXPLORATION_ROUNDS || self.worst_samples.is_empty() || random.is_one_in(8)
        {
            return self.domain.sample_region(random, Self::REGION_SIZE);
        }
        let rank_limit = random.next_below(self.worst_samples.len());
        let (_, center) = &self.worst_samples[random.next_below(rank_limit + 1)];
        let fixed_operand = (center.len() > 1).then(|| random.next_below(2 * center.len()));
        let get_neighbourhood = |(index, &bits): (usize, &u64)| {
            let scalar = self.domain.operands[index].scalar;
            let max_bit_count =
                scalar.get_float_format().map_or(8, |format| format.fraction_bits as i32 + 1);
            let bit_count = if fixed_operand == Some(index) {
                0
            } else {
                random.next_in_range(9.min(max_bit_count - 4)..=max_bit_count)
            };
            BitRange::from_center(bits, bit_count as u32)
        };
        let region = InputRegion {
            ranges: center.iter().enumerate().map(get_neighbourhood).collect(),
            random: None,
        };
        InputRegion {
            random: (region.get_bit_count() > Self::REGION_SIZE.ilog2()).then_some(random),
            ..region
        }
    }
}
