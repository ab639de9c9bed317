//! Accuracy rules for operations that move or test the bits of several lanes. The reference is fast
//! enough to also serve as the prefilter.

use super::{
    AcceptedValues, AccuracyRule, Column,
    prefilter::{Prefilter, Scratch},
};
use crate::device::Scalar;

/// Returns the bits of the operand at an index.
pub type OperandAccessor<'a> = &'a dyn Fn(usize) -> u64;

/// Creates a rule in which `function(operands, index)` returns the exact bits of result `index`.
pub fn create_rule(
    operands: &[Scalar],
    results: &[Scalar],
    clause: &'static str,
    function: impl Fn(OperandAccessor, usize) -> u64 + Copy + Send + Sync + 'static,
) -> AccuracyRule {
    let types = results.to_vec();
    let reference = move |bits: &[u64]| {
        let result = |(index, &scalar)| {
            AcceptedValues::from_bits(scalar, function(&|operand_index| bits[operand_index], index))
        };
        types.iter().enumerate().map(result).collect()
    };
    AccuracyRule {
        prefilter: Some(Box::new(ExactBitsPrefilter(function))),
        ..AccuracyRule::new(operands, results, clause, reference)
    }
}

struct ExactBitsPrefilter<F>(F);

impl<F: Fn(OperandAccessor, usize) -> u64 + Send + Sync> Prefilter for ExactBitsPrefilter<F> {
    fn bound_errors(&self, operands: &[Column], results: &[Column], scratch: &mut Scratch) -> f64 {
        let mut max_error = 0.0;
        for (input, error) in scratch.errors[..results[0].len()].iter_mut().enumerate() {
            let is_correct = |(index, result): (usize, &Column)| {
                result.get_bits(input)
                    == self.0(&|operand_index| operands[operand_index].get_bits(input), index)
            };
            *error = if results.iter().enumerate().all(is_correct) { 0.0 } else { f64::INFINITY };
            max_error = error.max(max_error);
        }
        max_error
    }
}
