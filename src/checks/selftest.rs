//! A digest of the soft-float reference's results, which must be identical on every host.

use super::math::{FUNCTIONS, MathOperation, MathVariant};
use crate::{
    framework::value::{EdgeCaseMode, Operation},
    inputs::{InputSequence, Random},
    oracle::FloatMode,
};

const SAMPLE_COUNT: u64 = 384;

/// Returns the number of evaluations and their digest. Evaluates every math function in every type
/// on special values and seeded samples, for an IEEE 754 device and for one that flushes subnormals
/// and rounds toward zero.
pub fn compute_digest() -> (u64, u64) {
    let (mut count, mut digest) = (0, Random::new(0, "selftest"));
    for (function, &scalar) in
        FUNCTIONS.iter().flat_map(|row| row.types.iter().map(move |scalar| (row, scalar)))
    {
        let operation = MathOperation { function, scalar, variant: MathVariant::Default };
        let (domain, random) =
            (operation.get_input_domain(), Random::new(0, &operation.get_name()));
        let special_values = domain.combine_special_values(SAMPLE_COUNT as usize / 4);
        let inputs =
            InputSequence::from_samples(domain, special_values, random, SAMPLE_COUNT).to_vec();
        for float_mode in [FloatMode::IEEE, FloatMode::from_flags(true, true, true)] {
            let rule = operation.create_rule(&float_mode, 1, EdgeCaseMode::Exact);
            for expected in inputs.iter().flat_map(|input| rule.get_accepted_values(input)) {
                let range_ends = expected
                    .ranges
                    .iter()
                    .flat_map(|range| [*range.start() as u64, *range.end() as u64]);
                let leading_limb = expected.exact.map(|exact| exact.low.get_leading_limb());
                digest = range_ends
                    .chain(expected.correctly_rounded)
                    .chain(leading_limb)
                    .fold(digest, Random::derive_stream);
            }
            count += SAMPLE_COUNT;
        }
    }
    (count, digest.next_u64())
}
