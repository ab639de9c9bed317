//! Verifies two launches of one kernel on the same inputs, with different prefills.

use super::{
    buffer_set::PREFILL_BYTES,
    verifier::{Exemptions, RedundantClasses, ResultView, Verifier, find_prefill_indices},
};
use crate::{
    oracle::{Column, prefilter::BLOCK_SIZE},
    outcome::Category,
};

/// `launches[i]` had the prefill `PREFILL_BYTES[i]`. A result that equals the prefill of its launch
/// is unwritten, unless it has the same value in the other launch.
pub fn verify_both_launches(
    verifier: &mut Verifier,
    launches @ [first, second]: [ResultView; 2],
    baseline: Option<&[Column]>,
) {
    if first.results.iter().zip(second.results).all(|(a, b)| a.bytes == b.bytes) {
        verifier.verify_results(second, Exemptions { baseline, is_unwritten: &[] }, None);
        return;
    }
    for (index, launch) in launches.into_iter().enumerate() {
        let other_results = launches[1 - index].results;
        let is_unwritten = report_unwritten(verifier, launch, other_results, PREFILL_BYTES[index]);
        verifier.verify_results(launch, Exemptions { baseline, is_unwritten: &is_unwritten }, None);
    }
}

/// Returns for each input of `launch` whether a defined result is unwritten.
fn report_unwritten(
    verifier: &mut Verifier,
    launch: ResultView,
    other_results: &[Column],
    prefill: u8,
) -> Vec<bool> {
    let (accumulator, count) = (&mut verifier.accumulator, launch.results[0].len());
    let mut is_unwritten = vec![false; count];
    for start in (0..count).step_by(BLOCK_SIZE) {
        for (result, (column, other)) in launch.results.iter().zip(other_results).enumerate() {
            let mut redundant =
                RedundantClasses::new(accumulator, &launch, start, Category::Unwritten);
            let block = column.get_range(start, BLOCK_SIZE.min(count - start));
            let offsets = find_prefill_indices(block, prefill).map(|offset| start + offset);
            for offset in
                offsets.filter(|&offset| column.get_bits(offset) != other.get_bits(offset))
            {
                if redundant.contains_input(&launch, offset) {
                    is_unwritten[offset] = true;
                } else if let Some(mismatch) = launch.create_mismatch(offset, Category::Unwritten)
                    && !launch.rule.get_accepted_values(&mismatch.operands)[result].is_undefined
                {
                    is_unwritten[offset] = true;
                    accumulator.add_mismatch(mismatch);
                    redundant = RedundantClasses::new(
                        accumulator,
                        &launch,
                        offset + 1,
                        Category::Unwritten,
                    );
                }
            }
        }
    }
    is_unwritten
}
