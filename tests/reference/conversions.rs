//! Tests the conversion reference against MPFR, and its prefilter against the reference.

use crate::{
    mpfr,
    prefilter::{append_results, assert_sound, run_prefilter},
};
use clcheck::{
    device::Scalar,
    inputs::{InputDomain, InputSequence, Random, critical_points::list_conversion_edges},
    oracle::{
        FloatMode,
        conversion::Conversion,
        prefilter::{BLOCK_SIZE, ConversionPrefilter},
    },
    softfloat::Rounding,
    sys::simd::Isa,
};
use rug::{Float, float::Round};
use std::iter;

const ROUNDING_MODES: [(Rounding, Round); 4] = [
    (Rounding::NearestEven, Round::Nearest),
    (Rounding::TowardZero, Round::Zero),
    (Rounding::Up, Round::Up),
    (Rounding::Down, Round::Down),
];

fn for_each_conversion(mut test: impl FnMut(Conversion, Round, &[Vec<u64>])) {
    for (from, to) in
        Scalar::iter_all().flat_map(|from| Scalar::iter_all().map(move |to| (from, to)))
    {
        let domain = InputDomain::new(&[from]);
        let listed =
            [list_conversion_edges(from, to), domain.operands[0].special_values.clone()].concat();
        let listed = listed.into_iter().map(|bits| vec![bits]).collect();
        let inputs = InputSequence::from_samples(
            domain,
            listed,
            Random::new(3, "convert"),
            BLOCK_SIZE as u64,
        )
        .to_vec();
        for (rounding, round) in ROUNDING_MODES {
            for saturate in [false, to.get_float_format().is_none()] {
                test(Conversion { from, to, saturate, rounding: Some(rounding) }, round, &inputs);
            }
        }
    }
}

/// Returns `None` if the result is implementation-defined.
fn convert_with_mpfr(conversion: Conversion, round: Round, x: Float) -> Option<Float> {
    if let Some(format) = conversion.to.get_float_format() {
        return Some(mpfr::round_to_format(&x, format, round));
    }
    let (min, max) = conversion.to.get_integer_range();
    let integer = match round {
        Round::Zero => x.clone().trunc(),
        Round::Up => x.clone().ceil(),
        Round::Down => x.clone().floor(),
        _ => x.clone().round_even(),
    };
    let result = match conversion {
        Conversion { saturate: true, .. } if x.is_nan() => Float::new(128),
        Conversion { saturate: true, .. } => integer.clamp(&min, &max),
        _ if x >= min && x <= max => integer,
        _ if min == 0 && conversion.from.get_float_format().is_none() => {
            (integer % (max + 1) + (max + 1)) % (max + 1)
        }
        _ => return None,
    };
    Some(if result.is_zero() { result.abs() } else { result })
}

#[test]
fn conversions_match_mpfr() {
    for_each_conversion(|conversion, round, inputs| {
        let rule = conversion.create_rule(&FloatMode::IEEE);
        for input in inputs {
            let actual = rule.get_accepted_values(input)[0]
                .correctly_rounded
                .map(|bits| mpfr::from_value(conversion.to.with_bits(bits)));
            let reference = convert_with_mpfr(
                conversion,
                round,
                mpfr::from_value(conversion.from.with_bits(input[0])),
            );
            let is_same = actual
                .as_ref()
                .zip(reference.as_ref())
                .map_or(actual == reference, |(a, b)| mpfr::is_identical(a, b));
            assert!(
                is_same,
                "{conversion:?} of {input:x?}: expected {reference:?}, actual {actual:?}"
            );
        }
    });
}

#[test]
fn conversion_prefilter_accepts_only_correct_results() {
    let mut random = Random::new(1, "spoil");
    for_each_conversion(|conversion, _, inputs| {
        let mut minimal_mode = FloatMode::from_flags(true, true, true);
        minimal_mode.saturates_nan_to_zero = false;
        for float_mode in [FloatMode::IEEE, minimal_mode] {
            let (name, rule) = (format!("{conversion:?}"), conversion.create_rule(&float_mode));
            let strict_rule = rule.advisory.as_ref().map_or(&rule, |advisory| &advisory.rule);
            let corrupted = append_results(strict_rule, inputs, Some(&mut random));
            let correct = append_results(strict_rule, inputs, None);
            let rules = iter::once((strict_rule, false))
                .chain(rule.advisory.is_some().then_some((&rule, true)));
            for ((rule, is_lenient), isa) in
                rules.flat_map(|rule| Isa::list_available().map(move |isa| (rule, isa)))
            {
                let prefilter = ConversionPrefilter::new(
                    conversion,
                    conversion.get_arithmetic(&float_mode),
                    is_lenient,
                    isa,
                );
                for (row, bound) in
                    corrupted.iter().zip(run_prefilter(&prefilter, rule, &corrupted))
                {
                    assert_sound(&name, rule, row, bound);
                }
                let bounds = run_prefilter(&prefilter, rule, &correct);
                let accepted_count = bounds.iter().filter(|&&bound| bound == 0.0).count();
                assert!(
                    accepted_count * 100 >= correct.len() * 80,
                    "{name}: accepted only {accepted_count} correct results"
                );
            }
        }
    });
}
