//! Prefills the outputs of a kernel test, and compares them with their expected values.

use super::model::{Expected, OutputPart, OutputRegion, Tolerance};
use crate::{
    device::ScalarValue,
    framework::launch::GUARD_BYTE,
    outcome::{Category, FailureMode},
};
use std::{fmt, ops::Range};

const PREFILL_BYTE: u8 = 0x5a;

/// Values are packed and unpacked this many at a time, which bounds the temporary memory.
const BLOCK_LENGTH: usize = 4096;

/// The wrong values of one `OutputPart`.
pub struct Mismatch {
    pub mode: FailureMode,
    pub description: String,
}

impl Tolerance {
    /// An infinity or a NaN matches only itself, whatever the bound.
    fn accepts_value(self, expected: ScalarValue, actual: ScalarValue) -> bool {
        let bound = match (self, expected.scalar.get_float_format()) {
            _ if actual == expected => return true,
            (Self::Bitwise, _) => return false,
            (Self::Ulps(count), Some(format)) => count.ldexp(format.split_bits(expected.bits).1),
            (Self::Absolute(bound) | Self::Ulps(bound), _) => bound,
        };
        let (expected, actual) = (expected.to_number(), actual.to_number());
        match expected.to_finite().zip(actual.to_finite()) {
            Some((expected, actual)) => (actual - expected).abs() <= bound,
            None => expected.is_nan() && actual.is_nan(),
        }
    }
}

/// The suffix of an expected value in a message.
impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Absolute(bound) if !bound.is_zero() => write!(f, " within {}", bound.to_f64()),
            Self::Ulps(count) if !count.is_zero() => write!(f, " within {} ULP", count.to_f64()),
            _ => Ok(()),
        }
    }
}

impl OutputRegion<'_> {
    /// Writes the region's contents before the launch to `bytes`.
    pub fn write_prefill(&self, bytes: &mut [u8]) {
        if let Some(initial_bytes) = &self.initial_bytes {
            return bytes.copy_from_slice(initial_bytes);
        }
        let (size, mut indices) = (self.scalar.get_size(), 0..);
        for block in bytes.chunks_mut(BLOCK_LENGTH * size) {
            let indices = indices.by_ref().take(block.len() / size);
            let values = Vec::from_iter(indices.map(|index| self.select_prefill(index)));
            block.copy_from_slice(&self.scalar.pack_values(&values));
        }
    }

    /// Returns a value that is not accepted, unless the kernel need not write the scalar. If
    /// possible, each of its bytes differs from the expected one, which exposes a partial write.
    fn select_prefill(&self, index: usize) -> u64 {
        let bits = match (self.get_expected)(index) {
            Expected::Bits(bits) => bits,
            Expected::Unmodified => return u64::from_ne_bytes([GUARD_BYTE; 8]),
            Expected::Any => return 0,
        };
        let select_byte = |byte: u8| if byte == PREFILL_BYTE { !byte } else { PREFILL_BYTE };
        let pattern = u64::from_ne_bytes(bits.to_ne_bytes().map(select_byte));
        // Those that a wide tolerance excludes last: a NaN, or either end of an integer range.
        let mask = self.scalar.get_mask();
        let candidates = [pattern, mask, 0, mask / 2, !(mask / 2)];
        let is_rejected = |&candidate: &u64| {
            let [expected, actual] = [bits, candidate].map(|bits| self.scalar.with_bits(bits));
            !self.tolerance.accepts_value(expected, actual)
        };
        candidates.into_iter().find(is_rejected).unwrap_or(pattern)
    }

    /// Compares `bytes`, the region's contents after the launch, and returns a mismatch for each
    /// part that has a wrong value and another mode than the previous one.
    pub fn list_mismatches(&self, bytes: &[u8]) -> Vec<Mismatch> {
        let mut end = 0;
        let verify_part = |part: &OutputPart| {
            end += part.scalar_count;
            self.find_mismatch(part, end - part.scalar_count..end, bytes)
        };
        let mut mismatches = Vec::from_iter(self.parts.iter().filter_map(verify_part));
        mismatches.dedup_by(|next, previous| next.mode == previous.mode);
        mismatches
    }

    fn find_mismatch(
        &self,
        part: &OutputPart,
        indices: Range<usize>,
        bytes: &[u8],
    ) -> Option<Mismatch> {
        let (scalar, size) = (self.scalar, self.scalar.get_size());
        let blocks = bytes[indices.start * size..indices.end * size].chunks(BLOCK_LENGTH * size);
        let values = indices.zip(blocks.flat_map(|block| scalar.unpack_values(block)));
        let mut mismatches = values.filter_map(|(index, actual_bits)| {
            let expected_bits = match (self.get_expected)(index) {
                Expected::Bits(bits) => bits,
                Expected::Unmodified => self.select_prefill(index),
                Expected::Any => return None,
            };
            let [expected, actual] =
                [expected_bits, actual_bits].map(|bits| scalar.with_bits(bits));
            (!self.tolerance.accepts_value(expected, actual)).then_some((index, expected, actual))
        });
        let first @ (index, expected, actual) = mismatches.next()?;
        // One wrong value may equal its prefill by chance, so the category needs all of them.
        let is_unwritten = self.initial_bytes.is_none()
            && [first]
                .into_iter()
                .chain(mismatches)
                .all(|(index, _, actual)| actual == scalar.with_bits(self.select_prefill(index)));
        let category = if is_unwritten { Category::Unwritten } else { Category::Wrong };
        let mode = FailureMode::new(category, &part.subject);
        let position = match self.lane_count {
            1 => index.to_string(),
            lane_count => format!("{}.s{:x}", index / lane_count, index % lane_count),
        };
        let description = format!(
            "{}, output {position}: expected {}{}, actual {}{}, at {}",
            self.label,
            expected.format_with_bits(),
            self.tolerance,
            actual.format_with_bits(),
            if is_unwritten { ", which is the prefill" } else { "" },
            part.location,
        );
        Some(Mismatch {
            mode: part.width.into_iter().fold(mode, FailureMode::with_width),
            description,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{device::Scalar, inputs::parse_operands, softfloat::Dyadic};
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    fn create_tolerance(bound: f64, is_ulps: bool) -> Tolerance {
        let create_variant = if is_ulps { Tolerance::Ulps } else { Tolerance::Absolute };
        create_variant(Dyadic::from_f64(bound))
    }

    #[test]
    fn tolerances_are_exact_bounds() {
        use Scalar::{Char, Double, Float, Half, Ulong};
        for (scalar, values, bound, is_ulps, is_accepted) in [
            (Float, "1, 0x1.000004p0", 2.0, true, true),
            (Float, "1, 0x1.000006p0", 2.0, true, false),
            (Float, "0, -0x1p-149", 1.0, true, true),
            (Float, "0, 0x1p-148", 1.0, true, false),
            (Half, "1024, 1027", 2.0, true, false),
            (Double, "1, 1.25", 0.25, false, true),
            (Double, "1, 0x1.4000000000001p0", 0.25, false, false),
            (Float, "0, -0", 0.0, false, true),
            (Float, "nan, -nan", 0.0, false, true),
            (Float, "nan, 1", 1e300, false, false),
            (Float, "1, nan", 1e300, false, false),
            (Float, "inf, -inf", 1e300, false, false),
            (Float, "0x1.fffffep127, inf", 4.0, true, false),
            (Char, "-1, 1", 2.0, false, true),
            (Char, "-128, 127", 2.0, false, false),
            (Ulong, "0, 0xffffffffffffffff", 2.0, false, false),
        ] {
            let bits = parse_operands(values, &[scalar; 2]).unwrap();
            let [expected, actual] = [0, 1].map(|index| scalar.with_bits(bits[index]));
            let tolerance = create_tolerance(bound, is_ulps);
            assert_eq!(tolerance.accepts_value(expected, actual), is_accepted, "{values}");
            assert!(!Tolerance::Bitwise.accepts_value(expected, actual), "{values}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(16),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn prefill_is_reported_as_unwritten(
            scalar in select(&Scalar::ALL[..]),
            bits in prop_oneof![any::<u64>(), select(&[0, !0, 0x5a5a_5a5a_5a5a_5a5a][..])],
            bound in select(&[0.0, 1.0, 100.0][..]),
            is_ulps: bool,
        ) {
            let region = OutputRegion {
                offset: 0,
                scalar,
                lane_count: 1,
                tolerance: create_tolerance(bound, is_ulps),
                initial_bytes: None,
                get_expected: Box::new(|_| Expected::Bits(bits)),
                label: String::new(),
                parts: vec![OutputPart { scalar_count: 1, subject: "x".into(), width: None, location: String::new() }],
            };
            let mut bytes = scalar.pack_values(&[bits]);
            prop_assert!(region.list_mismatches(&bytes).is_empty());
            region.write_prefill(&mut bytes);
            prop_assert_eq!(region.list_mismatches(&bytes)[0].mode.to_string(), "unwritten:x");
        }
    }
}
