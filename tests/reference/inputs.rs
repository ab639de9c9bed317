//! Tests input generation and the parser of input literals.

use bytemuck::cast_slice_mut;
use clcheck::{
    checks::{self},
    device::Scalar,
    framework::value::Operation,
    inputs::{BitRange, InputDomain, InputRegion, InputSequence, Random, parse_operands},
    oracle::{Column, FloatMode},
    softfloat::Format,
};
use proptest::{
    prelude::{any, prop_assert_eq, proptest},
    sample::select,
    test_runner::{Config, RngSeed},
};
use std::collections::HashSet;

fn generate_values(region: &InputRegion, scalar: Scalar, first: u32, count: usize) -> Vec<u64> {
    let mut words = vec![0u64; count];
    let bytes = &mut cast_slice_mut::<u64, u8>(&mut words)[..count * scalar.get_size()];
    region.fill_column(0, scalar, first, bytes);
    (0..count)
        .map(|index| Column { scalar, bytes, is_consecutive: false }.get_bits(index))
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn region_values_do_not_depend_on_chunk_size(scalar in select(&Scalar::ALL[..]), base: u64, bits in 0..70u32, first in 0..1000u32, seeded: bool) {
        let region = InputRegion { ranges: vec![BitRange::new(base, bits.min(scalar.get_bit_width()))], random: seeded.then(|| Random::new(base, "")) };
        let individual_values = Vec::from_iter((0..300).map(|index| generate_values(&region, scalar, first + index, 1)[0]));
        prop_assert_eq!(generate_values(&region, scalar, first, 300), individual_values);
    }

    #[test]
    fn formatted_value_parses_to_the_same_bits(scalar in select(&Scalar::ALL[..]), bits in any::<u64>()) {
        let value = scalar.with_bits(bits);
        prop_assert_eq!(parse_operands(&value.to_input_text(), &[scalar]), Ok(vec![value.bits]));
    }

    #[test]
    fn decimal_literals_round_like_the_standard_library(digits: u64, exponent in -345..310) {
        let text = format!("{digits}e{exponent}");
        let expected = vec![text.parse::<f32>().unwrap().to_bits().into(), text.parse::<f64>().unwrap().to_bits()];
        prop_assert_eq!(parse_operands(&format!("{text},{text}"), &[Scalar::Float, Scalar::Double]), Ok(expected));
    }
}

#[test]
fn sampling_is_exhaustive_when_count_covers_the_domain() {
    let inputs = InputSequence::from_samples(
        InputDomain::new(&[Scalar::Uchar, Scalar::Char]),
        Vec::new(),
        Random::new(1, ""),
        1 << 20,
    );
    assert_eq!(
        (inputs.count, HashSet::<Vec<u64>>::from_iter(inputs.to_vec()).len()),
        (1 << 16, 1 << 16)
    );
}

#[test]
fn pow_samples_are_mostly_nontrivial_and_respect_integer_exponents() {
    for check in checks::Registry::with_builtin_checks().get_checks().iter().filter(|check| {
        ["math.pow.float.accuracy", "math.pow.float.integer_exponent"].contains(&&*check.name)
    }) {
        let value = check.body.as_value_check().unwrap();
        let operation: &dyn Operation = value.get_operation();
        let inputs = InputSequence::from_samples(
            operation.get_input_domain(),
            Vec::new(),
            Random::new(1, ""),
            1 << 32,
        );
        let inputs = Vec::from_iter((0..2000).map(|step| inputs.get_input(step * 2_000_003)));
        let (rule, format) = (value.create_rule(&FloatMode::IEEE, 1), Format::SINGLE);
        let results = inputs.iter().map(|input| {
            format.get_magnitude(rule.get_accepted_values(input)[0].correctly_rounded.unwrap())
        });
        let nontrivial_count = results
            .filter(|&bits| {
                bits != 0
                    && bits != format.encode_power_of_two(0)
                    && bits < format.get_infinity_bits()
            })
            .count();
        assert!(
            nontrivial_count > inputs.len() / 2,
            "{}: only {nontrivial_count} nontrivial results",
            check.name
        );
        let are_integers =
            inputs.iter().all(|input| f32::from_bits(input[1] as u32).fract() == 0.0);
        assert_eq!(are_integers, check.name.ends_with("integer_exponent"));
    }
}
