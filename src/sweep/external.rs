//! Verifies caller-supplied results without a device, for the oracle functions of the C ABI.

use super::{
    LaneLayout,
    plan::get_bytes_per_input,
    verifier::{Exemptions, ResultView, Verifier},
};
use crate::oracle::{AccuracyRule, Column, MilliUlp, prefilter::BLOCK_SIZE};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verification {
    /// Indices of wrong results, starting with the first. Verification stops after
    /// `MAX_STORED_FAILURES`.
    pub mismatch_indices: Vec<u64>,
    /// The maximum error and its index, if the rule has an ULP bound.
    pub max_error: Option<(MilliUlp, u64)>,
}

/// Verifies `count` results against `rule`. `arrays` holds one byte array per operand, then one per
/// result; they need not be aligned. `exact` disables the prefilter.
pub fn verify_buffers(
    rule: &AccuracyRule,
    arrays: &[&[u8]],
    count: usize,
    exact: bool,
) -> Verification {
    let scalars = [&rule.operands[..], &rule.results].concat();
    let mut block = vec![0u64; BLOCK_SIZE * get_bytes_per_input(&scalars) / 8];
    let mut verifier = Verifier::new(u64::MAX, exact);
    for start in (0..count).step_by(BLOCK_SIZE) {
        let valid_count = BLOCK_SIZE.min(count - start);
        let mut remaining: &mut [u8] = bytemuck::cast_slice_mut(&mut block);
        for (array, size) in arrays.iter().zip(scalars.iter().map(|scalar| scalar.get_size())) {
            let length = valid_count * size;
            remaining[..length].copy_from_slice(&array[start * size..][..length]);
            remaining = &mut remaining[BLOCK_SIZE * size..];
        }
        let columns = Column::split_bytes(&scalars, bytemuck::cast_slice(&block), BLOCK_SIZE);
        let (operands, results) = columns.split_at(rule.operands.len());
        let view = ResultView {
            rule,
            layout: &LaneLayout::PerLane(1),
            variant: 0,
            inputs: None,
            first_index: start as u64,
            valid_count,
            operands,
            results,
        };
        verifier.verify_results(view, Exemptions::default(), None);
        if verifier.accumulator.is_full() {
            break;
        }
    }
    let accumulator = verifier.accumulator;
    Verification {
        mismatch_indices: accumulator.mismatches.iter().map(|mismatch| mismatch.index).collect(),
        max_error: accumulator.get_worst_sample().map(|sample| (sample.error, sample.index)),
    }
}
