//! Accuracy rules for operations on integers or raw bits. The reference is fast enough to also
//! serve as the prefilter.

use super::{
    AcceptedValues, AccuracyRule, Column,
    prefilter::{Prefilter, Scratch, extend_to_64_bits},
};
use crate::{
    device::Scalar,
    sys::simd::{Isa, packed_integers::broadcast_element},
};
use bytemuck::cast_slice;
use std::{array, slice, sync::Arc};

const MAX_OPERANDS: usize = 4;

type Words = [i64; MAX_OPERANDS];

/// Takes operand columns (sign- or zero-extended to 64 bits), the actual results and a mask.
/// Returns the index and expected value of the first result that differs within the mask. This loop
/// is the only code that is monomorphized for each function.
type MismatchFinder =
    dyn Fn([&[i64]; MAX_OPERANDS], &[i64], i64) -> Option<(usize, i64)> + Send + Sync;

struct IntegerPrefilter(Isa, Arc<MismatchFinder>);

fn create_mismatch_finder(
    function: impl Fn(Words) -> Option<i64> + Send + Sync + 'static,
) -> Arc<MismatchFinder> {
    Arc::new(move |[a, b, c, d]: [&[i64]; MAX_OPERANDS], actual: &[i64], mask: i64| {
        let count = actual.len();
        let (a, b, c, d) = (&a[..count], &b[..count], &c[..count], &d[..count]);
        for i in 0..count {
            let expected = function([a[i], b[i], c[i], d[i]]).unwrap_or(actual[i]);
            if (expected ^ actual[i]) & mask != 0 {
                return Some((i, expected));
            }
        }
        None
    })
}

fn create_rule_from_finder(
    find_mismatch: Arc<MismatchFinder>,
    operands: &[Scalar],
    result: Scalar,
    clause: &'static str,
) -> AccuracyRule {
    let prefilter =
        Isa::detect_best().map(|isa| Box::new(IntegerPrefilter(isa, find_mismatch.clone())) as _);
    let types = operands.to_vec();
    let reference = move |bits: &[u64]| {
        let words: Words = array::from_fn(|index| {
            types.get(index).map_or(0, |scalar| scalar.decode_integer(bits[index]) as i64)
        });
        // A defined result differs from at least one of these probes, so the finder returns it.
        let expected = [0, 1]
            .iter()
            .find_map(|&probe| find_mismatch(words.each_ref().map(slice::from_ref), &[probe], !0));
        vec![expected.map_or(AcceptedValues::new_undefined(result), |(_, expected)| {
            AcceptedValues::from_bits(result, expected as u64)
        })]
    };
    AccuracyRule { prefilter, ..AccuracyRule::new(operands, &[result], clause, reference) }
}

/// Creates a rule from `function`, which takes the operands' values (for a float, its bits). It
/// returns a value that is then truncated to the type `result`, or `None` if the result is
/// undefined.
pub fn create_rule(
    operands: &[Scalar],
    result: Scalar,
    clause: &'static str,
    function: impl Fn([i128; MAX_OPERANDS]) -> Option<i128> + Send + Sync + 'static,
) -> AccuracyRule {
    let sign_masks = get_sign_masks(operands);
    let find_mismatch = create_mismatch_finder(
        #[inline(always)]
        move |words| {
            let [a, b, c, d] = words;
            function([
                extend_to_i128(a, sign_masks[0]),
                extend_to_i128(b, sign_masks[1]),
                extend_to_i128(c, sign_masks[2]),
                extend_to_i128(d, sign_masks[3]),
            ])
            .map(|expected| expected as i64)
        },
    );
    create_rule_from_finder(find_mismatch, operands, result, clause)
}

fn get_sign_masks(operands: &[Scalar]) -> Words {
    array::from_fn(|index| {
        -i64::from(operands.get(index).is_some_and(|scalar| scalar.is_signed_integer()))
    })
}

#[inline(always)]
fn extend_to_i128(word: i64, sign_mask: i64) -> i128 {
    i128::from(word >> 63 & sign_mask) << 64 | i128::from(word as u64)
}

impl Prefilter for IntegerPrefilter {
    fn bound_errors(&self, operands: &[Column], results: &[Column], scratch: &mut Scratch) -> f64 {
        let mut words = results.iter().chain(operands).zip(&mut scratch.conversion_buffers).map(
            |(&column, buffer)| cast_slice::<f64, i64>(extend_to_64_bits(self.0, column, buffer)),
        );
        let actual = words.next().unwrap_or_default();
        let columns: [_; MAX_OPERANDS] = array::from_fn(|_| words.next().unwrap_or(actual));
        let (mask, mut start) = (results[0].scalar.get_mask() as i64, 0);
        while let Some((offset, _)) =
            self.1(columns.map(|words| &words[start..]), &actual[start..], mask)
        {
            if start == 0 {
                scratch.errors.fill(0.0);
            }
            scratch.errors[start + offset] = f64::INFINITY;
            start += offset + 1;
        }
        if start == 0 { 0.0 } else { f64::INFINITY }
    }
}

/// The rule for `nan`: accepts any value in which all exponent bits and the quiet bit are set.
pub fn create_quiet_nan_rule(code: Scalar, result: Scalar, clause: &'static str) -> AccuracyRule {
    let quiet = result.get_float_format().map_or(0, |format| format.get_quiet_nan_bits());
    let (all_bits, magnitude) = (result.get_mask(), result.get_mask() >> 1);
    let reference = move |_: &[u64]| {
        vec![AcceptedValues::from_range(result, quiet, magnitude).or(AcceptedValues::from_range(
            result,
            all_bits,
            quiet | (all_bits - magnitude),
        ))]
    };
    AccuracyRule {
        prefilter: Some(Box::new(RequiredBitsPrefilter(quiet))),
        ..AccuracyRule::new(&[code], &[result], clause, reference)
    }
}

struct RequiredBitsPrefilter(u64);

impl Prefilter for RequiredBitsPrefilter {
    fn bound_errors(&self, _: &[Column], results: &[Column], scratch: &mut Scratch) -> f64 {
        let required = broadcast_element(self.0, results[0].scalar.get_size());
        let common = cast_slice::<u8, u64>(results[0].bytes)
            .iter()
            .fold(required, |common, word| common & word);
        if common == required { 0.0 } else { scratch.mark_all_unverified() }
    }
}
