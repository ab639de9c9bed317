//! Verifies the results of one launch: the prefilter first, then the soft-float reference for the
//! results that it cannot accept.

use super::{
    LaneLayout,
    accumulator::{Accumulator, MaxErrorSample, get_profile_bin},
    mismatch::{InputClass, Mismatch, MismatchMode},
};
use crate::{
    inputs::InputSequence,
    oracle::{
        AccuracyRule, Column,
        prefilter::{BLOCK_SIZE, Scratch},
    },
    outcome::Category,
    sys::{
        fenv::IeeeMode,
        simd::packed_integers::{MAX_VECTOR_BYTES, broadcast_element, skip_unequal},
    },
};
use std::collections::BTreeSet;

/// Every input below this index contributes to the error profile, so that short runs have one.
const FULLY_PROFILED_INPUTS: u64 = 1 << 16;

/// Yields the indices of the values in `column` whose bytes all equal `prefill`.
pub fn find_prefill_indices(column: Column, prefill: u8) -> impl Iterator<Item = usize> {
    let size = column.scalar.get_size();
    let prefill = broadcast_element(prefill.into(), 1) & column.scalar.get_mask();
    let mut offset = 0;
    let next_range = move || {
        offset += skip_unequal(&column.bytes[offset * size..], size, prefill) / size;
        let range = offset..column.len().min(offset + MAX_VECTOR_BYTES / size);
        offset = range.end;
        (!range.is_empty()).then_some(range)
    };
    std::iter::from_fn(next_range).flatten().filter(move |&index| column.get_bits(index) == prefill)
}

/// The operands and results of one variant for consecutive inputs.
#[derive(Clone, Copy)]
pub struct ResultView<'a> {
    pub rule: &'a AccuracyRule,
    pub layout: &'a LaneLayout,
    pub variant: usize,
    /// The generator of the operands; `None` for caller-supplied buffers.
    pub inputs: Option<&'a InputSequence>,
    pub first_index: u64,
    /// Number of inputs to verify; the rest pad the launch.
    pub valid_count: usize,
    pub operands: &'a [Column<'a>],
    pub results: &'a [Column<'a>],
}

impl ResultView<'_> {
    pub fn get_operands(&self, offset: usize) -> Vec<u64> {
        self.operands.iter().map(|column| column.get_bits(offset)).collect()
    }

    fn get_input_class(&self, offset: usize) -> InputClass {
        // The classes that a search reaches depend on the seed.
        if self.inputs.is_some_and(InputSequence::is_search_round) {
            return InputClass::Ordinary;
        }
        let get_value = |column: &Column| column.scalar.with_bits(column.get_bits(offset));
        InputClass::from_operands(self.operands.iter().map(get_value))
    }

    /// Returns `None` for an input that the kernel does not compute.
    pub fn create_mismatch(&self, offset: usize, category: Category) -> Option<Mismatch> {
        let index = self.first_index + offset as u64;
        let position = self.layout.get_position(index)?;
        Some(Mismatch {
            index,
            variant: self.variant,
            position,
            mode: MismatchMode::new(category, self.get_input_class(offset), position),
            error: None,
            operands: self.get_operands(offset),
            actual: self.results.iter().map(|column| column.get_bits(offset)).collect(),
        })
    }

    /// Whether a result that the kernel computes equals `prefill`, padding included.
    pub fn contains_prefill(&self, prefill: u8) -> bool {
        let is_computed =
            |offset| self.layout.get_position(self.first_index + offset as u64).is_some();
        self.results.iter().any(|&column| find_prefill_indices(column, prefill).any(is_computed))
    }
}

/// For each `InputClass`, whether further mismatches of one category would be discarded.
#[derive(Clone, Copy)]
pub struct RedundantClasses([bool; InputClass::ALL.len()]);

impl RedundantClasses {
    /// Applies to the inputs of `view` from `offset` on.
    pub fn new(
        accumulator: &Accumulator,
        view: &ResultView,
        offset: usize,
        category: Category,
    ) -> Self {
        let index = view.first_index + offset as u64;
        // In a literal kernel the mode changes from one input to the next.
        let has_uniform_mode = !matches!(view.layout, LaneLayout::SingleItem(_));
        let position = view.layout.get_position(index).filter(|_| has_uniform_mode);
        Self(InputClass::ALL.map(|class| {
            position.is_some_and(|position| {
                accumulator.is_redundant(MismatchMode::new(category, class, position), index)
            })
        }))
    }

    pub fn contains_input(self, view: &ResultView, offset: usize) -> bool {
        self.0.contains(&true) && self.0[view.get_input_class(offset) as usize]
    }

    /// Whether every possible input of `view` is redundant.
    pub fn contains_all(self, view: &ResultView) -> bool {
        let is_integer = |column: &Column| column.scalar.get_float_format().is_none();
        let has_integers = || view.operands.iter().all(is_integer);
        self.0[..=InputClass::Ordinary as usize] == [true; 2]
            && (!self.0.contains(&false) || has_integers())
    }
}

pub struct Verifier {
    pub accumulator: Accumulator,
    /// The first index of each block of the current chunk in which a result is or may be wrong.
    /// Another variant's equal results are wrong in another mode, so they are verified too.
    pub suspect_blocks: BTreeSet<u64>,
    /// Inputs per maximum-error region: a multiple of the block size, or `u64::MAX` for one region.
    region_size: u64,
    /// Disables the prefilter.
    exact: bool,
    scratch: Box<Scratch>,
    /// Offsets in the current block that need the reference; stored to reuse the allocation.
    candidates: Vec<usize>,
}

/// The results of a launch that need no verification.
#[derive(Clone, Copy, Default)]
pub struct Exemptions<'a> {
    /// The verified results of another variant with the same rule.
    pub baseline: Option<&'a [Column<'a>]>,
    /// By offset, whether the input is already reported as unwritten. May be empty.
    pub is_unwritten: &'a [bool],
}

impl Verifier {
    pub fn new(region_size: u64, exact: bool) -> Self {
        Self {
            accumulator: Accumulator::default(),
            suspect_blocks: BTreeSet::new(),
            region_size,
            exact,
            scratch: Scratch::new_boxed(),
            candidates: Vec::new(),
        }
    }

    /// Verifies `view` block by block. Returns false, without finishing, at a block with a result
    /// whose bytes all equal `prefill`.
    pub fn verify_results(
        &mut self,
        view: ResultView,
        Exemptions { baseline, is_unwritten }: Exemptions,
        prefill: Option<u8>,
    ) -> bool {
        let _mode = IeeeMode::enter_scope();
        let (mut operands, mut results) = (Vec::new(), Vec::new());
        for start in (0..view.valid_count).step_by(BLOCK_SIZE) {
            let first_index = view.first_index + start as u64;
            let count = BLOCK_SIZE.min(view.results[0].len() - start);
            let valid_count = count.min(view.valid_count - start);
            results.clear();
            results.extend(view.results.iter().map(|column| column.get_range(start, count)));
            let block = ResultView { first_index, valid_count, results: &results, ..view };
            if prefill.is_some_and(|prefill| block.contains_prefill(prefill)) {
                return false;
            }
            let is_equal = |(actual, reference): (&Column, &Column)| {
                actual.bytes == reference.get_range(start, count).bytes
            };
            let baseline = baseline.filter(|_| !self.suspect_blocks.contains(&first_index));
            if baseline.is_some_and(|baseline| results.iter().zip(baseline).all(is_equal)) {
                continue;
            }
            operands.clear();
            operands.extend(view.operands.iter().map(|column| column.get_range(start, count)));
            operands[0].is_consecutive =
                view.inputs.is_some_and(|inputs| inputs.is_consecutive(first_index, count));
            let is_unwritten = is_unwritten.get(start..start + count).unwrap_or_default();
            let block = ResultView { operands: &operands, ..block };
            if !self.verify_block(block, is_unwritten) || is_unwritten.contains(&true) {
                self.suspect_blocks.insert(first_index);
            }
        }
        true
    }

    /// Returns the error in ULP below which input `index` neither fails nor becomes the maximum.
    fn get_error_threshold(&self, block: &ResultView, index: u64) -> f64 {
        let Some(bound) = block.rule.bound else { return f64::INFINITY };
        if self.accumulator.is_full() {
            return bound;
        }
        let sample = self.accumulator.max_errors.get(&(index / self.region_size));
        let min_error =
            sample.map_or(0, |sample| sample.error.saturating_add((sample.index <= index).into()));
        bound.min((min_error.max(1) as f64 - 0.5) / 1000.0)
    }

    /// Returns whether every result is known to be accepted.
    fn verify_block(&mut self, block: ResultView, is_unwritten: &[bool]) -> bool {
        let mut redundant = RedundantClasses::new(&self.accumulator, &block, 0, Category::Wrong);
        if redundant.contains_all(&block) || is_unwritten.iter().eq(&[true; BLOCK_SIZE]) {
            return false;
        }
        let needs_warning = !self.accumulator.has_warning_before(block.first_index);
        let advisory = block.rule.advisory.as_deref().filter(|_| needs_warning);
        let rule = advisory.map_or(block.rule, |advisory| &advisory.rule);
        let max_error = match rule.prefilter.as_ref().filter(|_| !self.exact) {
            Some(prefilter) => {
                prefilter.bound_errors(block.operands, block.results, &mut self.scratch)
            }
            None => self.scratch.mark_all_unverified(),
        };
        if rule.bound.is_some() {
            self.extend_profile(&block, max_error);
            // If all errors are zero, the first input is the worst case.
            let region = block.first_index / self.region_size;
            let existing = self.accumulator.max_errors.get(&region);
            if existing.is_none_or(|sample| sample.index > block.first_index) {
                let (index, operands) = (block.first_index, block.get_operands(0));
                let sample = MaxErrorSample { error: 0, index, operands };
                self.accumulator.add_max_error(region, sample);
            }
        }
        let threshold = self.get_error_threshold(&block, block.first_index);
        if max_error < threshold {
            return true;
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        let errors = &self.scratch.errors[..block.valid_count];
        for (group, errors) in errors.chunks(32).enumerate() {
            if errors.iter().fold(false, |any, &error| any | (error >= threshold)) {
                candidates.extend(
                    (0..errors.len()).filter(|&i| errors[i] >= threshold).map(|i| group * 32 + i),
                );
            }
        }
        // The maximum error goes first, as it usually raises the threshold above all others.
        let measured = (0..candidates.len()).rev().filter(|&i| errors[candidates[i]].is_finite());
        if let Some(max_index) = measured.max_by_key(|&i| errors[candidates[i]].to_bits()) {
            candidates[..=max_index].rotate_right(1);
        }
        let mut is_accepted = true;
        for (rank, offset) in candidates.drain(..).enumerate() {
            if is_unwritten.get(offset) == Some(&true) || redundant.contains_input(&block, offset) {
                is_accepted = false;
            } else if self.scratch.errors[offset]
                >= self.get_error_threshold(&block, block.first_index + offset as u64)
                && !self.verify_with_reference(&block, offset, rule)
            {
                is_accepted = false;
                // All candidates but the first are in ascending order.
                if rank > 0 {
                    redundant = RedundantClasses::new(
                        &self.accumulator,
                        &block,
                        offset + 1,
                        Category::Wrong,
                    );
                }
            }
        }
        self.candidates = candidates;
        is_accepted
    }

    /// Returns whether the block's rule accepts the result. `first_rule` is that rule or its
    /// advisory rule.
    fn verify_with_reference(
        &mut self,
        block: &ResultView,
        offset: usize,
        first_rule: &AccuracyRule,
    ) -> bool {
        let Some(mut mismatch) = block.create_mismatch(offset, Category::Wrong) else {
            return true;
        };
        let verdict = first_rule.verify_results(&mismatch.operands, &mismatch.actual);
        if let Some(error) = verdict.error {
            let sample = MaxErrorSample {
                error,
                index: mismatch.index,
                operands: mismatch.operands.clone(),
            };
            self.accumulator.add_max_error(mismatch.index / self.region_size, sample);
            if let Some(format) = block.operands[0].scalar.get_float_format() {
                self.accumulator.add_to_profile(
                    get_profile_bin(format, mismatch.operands[0]),
                    error as f64 / 1000.0,
                );
            }
        }
        if verdict.is_accepted {
            return true;
        }
        let is_warning = !std::ptr::eq(first_rule, block.rule)
            && block.rule.verify_results(&mismatch.operands, &mismatch.actual).is_accepted;
        if is_warning {
            mismatch.mode.category = Category::Warn;
        }
        self.accumulator.add_mismatch(Mismatch { error: verdict.error, ..mismatch });
        is_warning
    }

    /// Adds the prefilter's errors to the profile. Past `FULLY_PROFILED_INPUTS`, it does so only if
    /// the block lies in one bin and raises that bin's maximum.
    fn extend_profile(&mut self, block: &ResultView, max_error: f64) {
        let (operand, bound) = (block.operands[0], block.rule.bound.unwrap_or(0.0));
        let Some(format) = operand.scalar.get_float_format() else { return };
        let get_bin = |offset| get_profile_bin(format, operand.get_bits(offset));
        let bin_max = self.accumulator.profile.get(get_bin(0)).copied().unwrap_or(-1.0);
        let raises_max = get_bin(0) == get_bin(block.valid_count - 1)
            && max_error < bound
            && max_error > bin_max * 1.01;
        if max_error > 0.0 && (raises_max || block.first_index < FULLY_PROFILED_INPUTS) {
            for (offset, &error) in self.scratch.errors[..block.valid_count].iter().enumerate() {
                if error < bound {
                    self.accumulator.add_to_profile(get_bin(offset), error);
                }
            }
        }
    }
}
