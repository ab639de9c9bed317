//! Prefilters for rules with more operands or results than `FloatPrefilter` supports.

use super::{
    Prefilter, Scratch,
    column_reader::ColumnReader,
    exact::{LanePredicate, verify_predicate},
};
use crate::{
    oracle::Column,
    sys::simd::{Isa, Mask, Register},
};

/// A predicate on floating-point operands and results that is true only if the results are
/// certainly correct.
pub trait ColumnPredicate: Send + Sync + 'static {
    /// Tests one SIMD vector of inputs, starting at `index`.
    fn test_columns<R: Register>(
        &self,
        operands: &[ColumnReader],
        results: &[ColumnReader],
        index: usize,
    ) -> Mask<R>;
}

pub fn create_predicate_prefilter(predicate: impl ColumnPredicate) -> Option<Box<dyn Prefilter>> {
    Isa::detect_best().map(|isa| Box::new(PredicatePrefilter(isa, predicate)) as _)
}

struct PredicatePrefilter<P>(Isa, P);

impl<P: ColumnPredicate> LanePredicate for (&P, &[ColumnReader<'_>], &[ColumnReader<'_>]) {
    #[inline(always)]
    fn test_at<R: Register>(&self, index: usize) -> Mask<R> {
        self.0.test_columns(self.1, self.2, index)
    }
}

impl<P: ColumnPredicate> Prefilter for PredicatePrefilter<P> {
    fn bound_errors(&self, operands: &[Column], results: &[Column], scratch: &mut Scratch) -> f64 {
        let columns = operands.iter().chain(results).zip(&mut scratch.conversion_buffers);
        let readers = Vec::from_iter(
            columns.map(|(&column, buffer)| ColumnReader::new(self.0, column, buffer)),
        );
        let (operand_readers, result_readers) = readers.split_at(operands.len());
        verify_predicate(
            self.0,
            (&self.1, operand_readers, result_readers),
            results[0].len(),
            &mut scratch.errors,
        )
    }
}

/// Extends the single-result prefilter `first` to a second result that must equal `bits`.
pub fn with_constant_result(first: Box<dyn Prefilter>, bits: u64) -> Box<dyn Prefilter> {
    Box::new(ConstantResultPrefilter(first, bits))
}

struct ConstantResultPrefilter(Box<dyn Prefilter>, u64);

impl Prefilter for ConstantResultPrefilter {
    fn bound_errors(&self, operands: &[Column], results: &[Column], scratch: &mut Scratch) -> f64 {
        let second = results[1];
        if second.get_bits(0) == self.1 && second.is_constant() {
            self.0.bound_errors(operands, &results[..1], scratch)
        } else {
            scratch.mark_all_unverified()
        }
    }
}
