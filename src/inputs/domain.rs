//! The input domain of an operation, and the distribution from which it is sampled.

use super::{BitRange, InputRegion, Random, special};
use crate::device::Scalar;
use std::ops::RangeInclusive;

/// The type of one operand, and the values on which its samples concentrate.
#[derive(Clone, Debug)]
pub struct OperandDomain {
    pub scalar: Scalar,
    /// Combined with the special values of the other operands. Sorted by decreasing priority.
    pub special_values: Vec<u64>,
    /// Samples cluster around these values and around `special_values`.
    pub critical_points: Vec<u64>,
    /// The exponents for which the result is nontrivial.
    pub binades: RangeInclusive<i32>,
    /// Whether samples from `binades` include negative values.
    pub has_negative_samples: bool,
    /// Whether the kernel uses one value for all lanes of a vector.
    pub shared_by_lanes: bool,
}

impl OperandDomain {
    pub fn new(scalar: Scalar) -> Self {
        let binades = match scalar.get_float_format() {
            Some(format) => format.get_min_exponent() - 1..=format.get_max_exponent(),
            None => 0..=scalar.get_bit_width() as i32 - 1,
        };
        let special_values = special::list_values(scalar);
        Self {
            scalar,
            special_values,
            critical_points: Vec::new(),
            binades,
            has_negative_samples: true,
            shared_by_lanes: false,
        }
    }

    /// Intersects the operand's binades with `binades`.
    pub fn with_binades(self, binades: RangeInclusive<i32>) -> Self {
        let (first, last) = self.binades.clone().into_inner();
        Self { binades: first.max(*binades.start())..=last.min(*binades.end()), ..self }
    }

    fn sample_binade(&self, random: &mut Random) -> BitRange {
        let (exponent, negative) = (
            random.next_in_range(self.binades.clone()),
            self.has_negative_samples && random.is_one_in(2),
        );
        match self.scalar.get_float_format() {
            Some(format) => BitRange::from_binade(format, exponent, negative),
            None if negative => {
                BitRange::new((!0u64 << exponent << 1).wrapping_add(1), exponent as u32)
            }
            None => BitRange::new(1 << exponent, exponent as u32),
        }
    }

    fn sample_near_critical_point(&self, random: &mut Random, min_bits: u32) -> BitRange {
        let uses_critical_point = !self.critical_points.is_empty() && random.is_one_in(2);
        let center = random.choose_from(if uses_critical_point {
            &self.critical_points
        } else {
            &self.special_values
        });
        let max_bits = self
            .scalar
            .get_float_format()
            .map_or(self.scalar.get_bit_width() / 2, |format| format.fraction_bits);
        // The minimum of two draws favours narrow ranges.
        let mut draw =
            || random.next_in_range(min_bits.min(max_bits) as i32..=max_bits as i32) as u32;
        BitRange::from_center(center, draw().min(draw()))
    }
}

/// Adjusts independently sampled ranges so that the operands are correlated. Takes the type of the
/// first operand.
pub type Relation = fn(&mut [BitRange], Scalar, &mut Random);

#[derive(Clone, Debug)]
pub struct InputDomain {
    pub operands: Vec<OperandDomain>,
    /// Applied to the regions that are sampled by binade.
    pub relation: Option<Relation>,
    /// Applied last, to every region: for example, to make an exponent an integer.
    pub constraint: Option<Relation>,
}

impl InputDomain {
    pub fn new(scalars: &[Scalar]) -> Self {
        Self::from_operands(scalars.iter().copied().map(OperandDomain::new).collect())
    }

    pub fn from_operands(operands: Vec<OperandDomain>) -> Self {
        Self { operands, relation: None, constraint: None }
    }

    pub fn get_bit_count(&self) -> u32 {
        self.operands.iter().map(|operand| operand.scalar.get_bit_width()).sum()
    }

    /// Returns the range of all encodings of each operand.
    pub fn list_full_ranges(&self) -> Vec<BitRange> {
        self.operands
            .iter()
            .map(|operand| BitRange::new(0, operand.scalar.get_bit_width()))
            .collect()
    }

    /// Selects a region from which to draw `size` samples. One region in four is uniform over all
    /// encodings.
    pub fn sample_region(&self, mut random: Random, size: u64) -> InputRegion {
        let first = self.operands[0].scalar;
        let mut ranges: Vec<BitRange>;
        if random.is_one_in(4) {
            ranges = self.list_full_ranges();
        } else {
            ranges =
                self.operands.iter().map(|operand| operand.sample_binade(&mut random)).collect();
            self.relation.inspect(|relate| relate(&mut ranges, first, &mut random));
            // Large regions are so numerous that they would exhaust the neighbourhoods of the
            // critical points.
            let (critical_point_odds, min_bits) =
                if size > 64 { (128, size.ilog2()) } else { (4, 0) };
            for (range, operand) in ranges.iter_mut().zip(&self.operands) {
                if random.is_one_in(critical_point_odds) {
                    *range = operand.sample_near_critical_point(&mut random, min_bits);
                }
            }
        }
        self.constraint.inspect(|constrain| constrain(&mut ranges, first, &mut random));
        InputRegion { ranges, random: Some(random) }
    }

    /// Returns `count` random combinations of special values, for operations with too many operands
    /// for `combine_special_values`.
    pub fn sample_special_values(&self, count: usize) -> Vec<Vec<u64>> {
        let mut random = Random::new(0, "specials");
        let input = |index: usize| {
            // The first inputs use only the first few special values, so that some are all zeros.
            let mut special = |operand: &OperandDomain| {
                random.choose_from(
                    &operand.special_values[..operand.special_values.len().min(1 + index / 8)],
                )
            };
            self.operands.iter().map(&mut special).collect()
        };
        (0..count).map(input).collect()
    }

    /// Returns the Cartesian product of the operands' special values, using as many of each
    /// operand's first values as keep the count within `max_count`.
    pub fn combine_special_values(&self, max_count: usize) -> Vec<Vec<u64>> {
        let count = |per_operand: usize| {
            let counts =
                self.operands.iter().map(|operand| operand.special_values.len().min(per_operand));
            counts.fold(1, usize::saturating_mul)
        };
        let max_value_count =
            self.operands.iter().map(|operand| operand.special_values.len()).max().unwrap_or(1);
        let per_operand = (1..=max_value_count)
            .rev()
            .find(|&per_operand| count(per_operand) <= max_count)
            .unwrap_or(1);
        self.operands.iter().fold(vec![Vec::new()], |prefixes, operand| {
            let append = |input: &[u64], bits: u64| [input, &[bits]].concat();
            let special_values = operand.special_values.iter().take(per_operand);
            special_values
                .flat_map(|&bits| prefixes.iter().map(move |input| append(input, bits)))
                .collect()
        })
    }
}
