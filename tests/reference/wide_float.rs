//! Tests `WideFloat`, `Ball` and the constants against MPFR.

use crate::mpfr::{from_dyadic, round_to_odd};
use clcheck::softfloat::{Ball, Dyadic, LOW_PRECISION_LIMBS, constants};
use proptest::{
    prelude::{Just, Strategy, any, prop_assert, prop_assert_eq, prop_oneof, proptest},
    test_runner::{Config, RngSeed},
};
use rug::{
    Float,
    float::{Constant, Round},
};

/// Limbs of all ones or all zeros exercise carries and cancellation.
fn generate_dyadic() -> impl Strategy<Value = Dyadic> {
    let limb = || prop_oneof![any::<u64>(), Just(u64::MAX), Just(1 << 63), 0..4u64];
    let exponent = prop_oneof![-2..2, -200..200];
    (limb(), limb(), exponent, any::<bool>()).prop_map(|(high, low, exponent, negative)| {
        (Dyadic::new(high | 1 << 63, 64) + Dyadic::new(low, 0)).ldexp(exponent).with_sign(negative)
    })
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn arithmetic_rounds_to_odd(a in generate_dyadic(), b in generate_dyadic()) {
        let (x, y) = (from_dyadic(a), from_dyadic(b));
        prop_assert_eq!(from_dyadic(a + b), round_to_odd(Float::with_val_round(128, &x + &y, Round::Zero)));
        prop_assert_eq!(from_dyadic(a * b), round_to_odd(Float::with_val_round(128, &x * &y, Round::Zero)));
        prop_assert_eq!(from_dyadic(a / b), round_to_odd(Float::with_val_round(128, &x / &y, Round::Zero)));
        prop_assert_eq!(a.partial_cmp(&b), x.partial_cmp(&y));
    }

    #[test]
    fn ball_contains_the_exact_result(a in generate_dyadic(), b in generate_dyadic(), c in generate_dyadic()) {
        let actual = ((Ball::<LOW_PRECISION_LIMBS>::from(a) * b - c).to_square() / (Ball::from(b) * c).abs()).sqrt().to_enclosure();
        let [x, y, z] = [a, b, c].map(|value| Float::with_val(2000, from_dyadic(value)));
        let exact = round_to_odd(Float::with_val_round(128, ((x * &y - &z).square() / (y * z).abs()).sqrt(), Round::Zero));
        prop_assert!(from_dyadic(actual.low) <= exact && exact <= from_dyadic(actual.high));
    }
}

#[test]
fn constants_match_mpfr_to_128_bits() {
    let pi = Float::with_val(2000, Constant::Pi);
    let pairs = [
        (constants::pi::<LOW_PRECISION_LIMBS>(), pi.clone()),
        (constants::inverse_pi(), pi.clone().recip()),
        (constants::sqrt_pi(), pi.sqrt()),
        (constants::ln2(), Float::with_val(2000, Constant::Log2)),
        (constants::ln10(), Float::with_val(2000, 10).ln()),
    ];
    for (actual, exact) in pairs {
        assert_eq!(
            from_dyadic(actual.mid),
            round_to_odd(Float::with_val_round(128, exact, Round::Zero))
        );
    }
}
