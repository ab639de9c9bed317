//! An indexed sequence of inputs. Input `k` depends neither on the length of the sequence nor on
//! the chunks in which it is generated.

use super::{InputDomain, InputRegion, OperandDomain, Random};
use crate::{
    device::Scalar,
    oracle::{Column, by_size},
};
use bytemuck::{cast_slice, cast_slice_mut};
use std::ops::Range;

/// The least common multiple of all vector widths.
pub const VECTOR_GROUP_SIZE: usize = 48;

/// Samples before this index come from small regions, so that short runs cover many regions.
const SMALL_REGIONS_END: u64 = 1 << 16;
const SMALL_REGION_SIZE: u64 = 4;
const LARGE_REGION_SIZE: u64 = 4096;

/// The number of consecutive bit patterns in each run of an exhaustive sequence. It is large
/// because the prefilter is fastest on consecutive inputs.
pub const RUN_LENGTH: u64 = 1 << 15;
/// The stride between runs: about 2^17 divided by the golden ratio. It is odd, so it visits each
/// run exactly once when their count is a power of two.
pub const GOLDEN_STRIDE: u64 = 81_007;

enum Generator {
    /// Repeats the listed inputs.
    Repeats,
    Samples(Random),
    /// Enumerates the region. The order of runs is permuted, so that large errors are found early.
    Exhaustive(InputRegion),
    /// Draws the given number of inputs from each region.
    Regions(Vec<InputRegion>, u64),
}

/// Listed inputs followed by generated ones. Indices beyond `count` are valid, to pad a launch.
pub struct InputSequence {
    domain: InputDomain,
    listed: Vec<Vec<u64>>,
    generator: Generator,
    pub count: u64,
}

impl InputSequence {
    /// `listed` must not be empty.
    pub fn from_list(domain: InputDomain, listed: Vec<Vec<u64>>) -> Self {
        Self { domain, count: listed.len() as u64, listed, generator: Generator::Repeats }
    }

    /// Returns `count` inputs that start with `listed`, or every input of `domain` if it has at
    /// most `count`.
    pub fn from_samples(
        domain: InputDomain,
        listed: Vec<Vec<u64>>,
        random: Random,
        count: u64,
    ) -> Self {
        let independent = domain.constraint.is_none()
            && !domain.operands.iter().any(|operand| operand.shared_by_lanes);
        if independent && domain.get_bit_count() <= 32 && count >= 1 << domain.get_bit_count() {
            let generator = Generator::Exhaustive(InputRegion {
                ranges: domain.list_full_ranges(),
                random: None,
            });
            return Self {
                count: 1 << domain.get_bit_count(),
                domain,
                listed: Vec::new(),
                generator,
            };
        }
        Self { domain, listed, generator: Generator::Samples(random), count }
    }

    pub fn from_regions(domain: InputDomain, regions: Vec<InputRegion>, region_size: u64) -> Self {
        let count = regions.len() as u64 * region_size;
        Self {
            domain,
            listed: Vec::new(),
            generator: Generator::Regions(regions, region_size),
            count,
        }
    }

    /// Whether the sequence is a round of the worst-case search.
    pub fn is_search_round(&self) -> bool {
        matches!(self.generator, Generator::Regions(..))
    }

    /// Whether the sequence enumerates all bit patterns of a single 32-bit operand.
    pub fn is_exhaustive_32_bit(&self) -> bool {
        self.is_consecutive(0, 1) && self.domain.get_bit_count() == 32
    }

    /// Whether the `count` inputs from `start` are consecutive bit patterns of a single operand.
    pub fn is_consecutive(&self, start: u64, count: usize) -> bool {
        matches!((&self.generator, &self.domain.operands[..]), (Generator::Exhaustive(_), [_]))
            && start % RUN_LENGTH + count as u64 <= RUN_LENGTH.min(self.count)
    }

    pub fn get_scalars(&self) -> Vec<Scalar> {
        self.domain.operands.iter().map(|operand| operand.scalar).collect()
    }

    pub fn get_input(&self, index: u64) -> Vec<u64> {
        self.get_group(index - index % VECTOR_GROUP_SIZE as u64)
            .swap_remove((index % VECTOR_GROUP_SIZE as u64) as usize)
    }

    pub fn to_vec(&self) -> Vec<Vec<u64>> {
        (0..self.count)
            .step_by(VECTOR_GROUP_SIZE)
            .flat_map(|start| self.get_group(start))
            .take(self.count as usize)
            .collect()
    }

    fn get_group(&self, start: u64) -> Vec<Vec<u64>> {
        let scalars = self.get_scalars();
        let mut words = vec![0u64; VECTOR_GROUP_SIZE * scalars.len()];
        self.fill_columns(
            start,
            VECTOR_GROUP_SIZE,
            0..VECTOR_GROUP_SIZE,
            cast_slice_mut::<u64, u8>(&mut words),
        );
        let columns = Column::split_bytes(&scalars, cast_slice(&words), VECTOR_GROUP_SIZE);
        (0..VECTOR_GROUP_SIZE)
            .map(|index| columns.iter().map(|column| column.get_bits(index)).collect())
            .collect()
    }

    /// `bytes` holds one column for each operand, for the `count` inputs from `start`. Writes the
    /// inputs at offsets `part` of each column. `start`, `count` and both ends of `part` must be
    /// multiples of `VECTOR_GROUP_SIZE`.
    pub fn fill_columns(&self, start: u64, count: usize, part: Range<usize>, mut bytes: &mut [u8]) {
        let column = |&OperandDomain { scalar, .. }| {
            let (size, full_column) =
                (scalar.get_size(), bytes.split_off_mut(..count * scalar.get_size())?);
            Some((scalar, &mut full_column[part.start * size..part.end * size]))
        };
        let mut columns = Vec::from_iter(self.domain.operands.iter().filter_map(column));
        let mut filled_count = 0;
        while filled_count < part.len() {
            let index = start + (part.start + filled_count) as u64;
            filled_count +=
                self.fill_run(index, filled_count, part.len() - filled_count, &mut columns);
        }
        for (operand, (scalar, column)) in self.domain.operands.iter().zip(columns) {
            if operand.shared_by_lanes {
                by_size!(scalar, Word => {
                    cast_slice_mut::<u8, Word>(column).chunks_mut(VECTOR_GROUP_SIZE).for_each(|run| run.fill(run[0]));
                });
            }
        }
    }

    /// Writes input `index` at `offset`, and the following inputs of the same region, up to
    /// `capacity` in total. Returns the number written.
    fn fill_run(
        &self,
        index: u64,
        offset: usize,
        capacity: usize,
        columns: &mut [(Scalar, &mut [u8])],
    ) -> usize {
        let listed = self.listed.len() as u64;
        let sampled;
        let (region, first, remaining) = match &self.generator {
            Generator::Exhaustive(region) => {
                let run = (index / RUN_LENGTH).wrapping_mul(GOLDEN_STRIDE)
                    % self.count.div_ceil(RUN_LENGTH);
                (region, run * RUN_LENGTH + index % RUN_LENGTH, RUN_LENGTH - index % RUN_LENGTH)
            }
            Generator::Regions(regions, region_size) => (
                &regions[(index / region_size) as usize % regions.len()],
                index % region_size,
                region_size - index % region_size,
            ),
            Generator::Samples(random) if index >= listed => {
                let index = index - listed;
                let size =
                    if index < SMALL_REGIONS_END { SMALL_REGION_SIZE } else { LARGE_REGION_SIZE };
                sampled =
                    self.domain.sample_region(random.derive_stream(index - index % size), size);
                (&sampled, index % size, size - index % size)
            }
            _ => {
                for ((scalar, column), &bits) in
                    columns.iter_mut().zip(&self.listed[(index % listed) as usize])
                {
                    by_size!(scalar, Word => cast_slice_mut::<u8, Word>(column)[offset] = bits as Word);
                }
                return 1;
            }
        };
        let run_length = remaining.min(capacity as u64) as usize;
        for (operand, (scalar, column)) in columns.iter_mut().enumerate() {
            let bytes = &mut column[offset * scalar.get_size()..][..run_length * scalar.get_size()];
            region.fill_column(operand, *scalar, first as u32, bytes);
        }
        run_length
    }
}
