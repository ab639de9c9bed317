//! Tests the reference of every math function against MPFR.

use crate::{create_inputs, get_sample_count, list_operations, mpfr};
use clcheck::{
    checks::math::MathOperation,
    device::Scalar,
    framework::value::EdgeCaseMode,
    oracle::{Accuracy, AccuracyRule, FloatMode, FloatRule},
    softfloat::{
        Enclosure, Format, HIGH_PRECISION_LIMBS, LOW_PRECISION_LIMBS, Number, ReferenceResult, erf,
        gamma, inverse_trig, power, trig,
    },
};
use rug::{Float, float::Round};

fn contains_exact(enclosure: Enclosure, exact: &Float) -> bool {
    let (low, high) = (mpfr::from_dyadic(enclosure.low), mpfr::from_dyadic(enclosure.high));
    let get_saturation_sign =
        |value: &Float| value.get_exp().filter(|exponent| exponent.abs() > 10_000).map(i32::signum);
    let are_both_saturated = get_saturation_sign(exact).is_some()
        && get_saturation_sign(exact) == get_saturation_sign(&low)
        && (low > 0) == (*exact > 0);
    are_both_saturated || (low <= *exact && *exact <= high)
}

fn compare_with_mpfr(operation: &MathOperation, inputs: Vec<Vec<u64>>) {
    let (name, format) = (operation.function.name, operation.scalar.get_float_format().unwrap());
    let rule = operation.create_float_rule(&FloatMode::IEEE, EdgeCaseMode::Exact);
    // A rule keeps the enclosure only if it has a ULP bound.
    let accuracy = if name.starts_with("lgamma") { Accuracy::Ulps(1.0) } else { rule.accuracy };
    let rule = AccuracyRule::from(FloatRule { accuracy, domain: None, ..rule });
    for input in inputs {
        let values = Vec::from_iter(
            rule.operands.iter().zip(&input).map(|(scalar, &bits)| scalar.with_bits(bits)),
        );
        let Some(exact) = mpfr::evaluate_function(
            name,
            &Vec::from_iter(values.iter().map(|&value| mpfr::from_value(value))),
        ) else {
            continue;
        };
        let expected = &rule.get_accepted_values(&input)[0];
        let context = || format!("{name} of {values:x?}: reference {expected:?}, MPFR {exact:x}");
        let correctly_rounded =
            mpfr::from_value(operation.scalar.with_bits(expected.correctly_rounded.unwrap()));
        assert!(
            mpfr::is_identical(
                &correctly_rounded,
                &mpfr::round_to_format(&exact, format, Round::Nearest)
            ),
            "{}",
            context()
        );
        assert!(expected.contains_bits(expected.correctly_rounded.unwrap()), "{}", context());
        let Some(enclosure) = expected.exact else { continue };
        assert!(enclosure.is_narrow() && contains_exact(enclosure, &exact), "{}", context());

        // The accepted range must end exactly where the error exceeds the bound.
        let (range, bound) = (&expected.ranges[0], rule.bound.unwrap());
        for (rank, is_inside) in [
            (range.start() - 1, false),
            (*range.start(), true),
            (*range.end(), true),
            (range.end() + 1, false),
        ] {
            let bits = format.get_bits_at_rank(rank as i64);
            let error = mpfr::measure_error(
                &mpfr::from_value(operation.scalar.with_bits(bits)),
                &exact,
                format,
            );
            // An error slightly above the bound can round to the bound in a double.
            assert!(
                format.is_nan(bits) || error == bound || (error < bound) == is_inside,
                "{bits:#x} has an error of {error} ULP, but the accepted range disagrees: {}",
                context()
            );
            let measured =
                expected.measure_error(bits).map(|thousandths| thousandths as f64 / 1000.0);
            assert!(
                measured.is_none_or(|measured| error > 1e9 || (measured - error).abs() < 0.00051),
                "error in ULP: expected {error}, actual {measured:?}: {}",
                context()
            );
        }
    }
}

#[test]
fn float_and_double_references_match_mpfr() {
    for operation in list_operations().filter(|operation| {
        operation.scalar != Scalar::Half && !operation.function.may_always_flush()
    }) {
        compare_with_mpfr(&operation, create_inputs(&operation, get_sample_count()).to_vec());
    }
}

#[test]
fn half_references_match_mpfr_on_all_unary_inputs() {
    for operation in list_operations().filter(|operation| operation.scalar == Scalar::Half) {
        let count =
            if operation.function.operands.len() == 1 { 1 << 16 } else { get_sample_count() };
        compare_with_mpfr(&operation, create_inputs(&operation, count).to_vec());
    }
}

#[test]
fn high_precision_gives_a_single_point_enclosure() {
    type PrecisionPair = [fn(Number) -> ReferenceResult; 2];
    let functions: [(&str, PrecisionPair); 5] = [
        ("sin", [trig::sin::<LOW_PRECISION_LIMBS>, trig::sin::<HIGH_PRECISION_LIMBS>]),
        (
            "acos",
            [inverse_trig::acos::<LOW_PRECISION_LIMBS>, inverse_trig::acos::<HIGH_PRECISION_LIMBS>],
        ),
        ("cbrt", [power::cbrt::<LOW_PRECISION_LIMBS>, power::cbrt::<HIGH_PRECISION_LIMBS>]),
        ("erfc", [erf::erfc::<LOW_PRECISION_LIMBS>, erf::erfc::<HIGH_PRECISION_LIMBS>]),
        ("lgamma", [gamma::lgamma::<LOW_PRECISION_LIMBS>, gamma::lgamma::<HIGH_PRECISION_LIMBS>]),
    ];
    // These include the double closest to a multiple of pi/2, and one next to a zero of lgamma.
    for x in [
        0.3,
        -0.7,
        3.99,
        4.01,
        26.5,
        1.0 + f64::EPSILON,
        -2.457_024_738_220_800_6,
        6381956970095103.0 * 2f64.powi(797),
    ] {
        for (name, [low_precision, high_precision]) in functions {
            let number = Number::from_bits(Format::DOUBLE, f64::to_bits(x));
            let (
                ReferenceResult::Measured(low_precision),
                ReferenceResult::Measured(high_precision),
            ) = (low_precision(number), high_precision(number))
            else {
                continue;
            };
            let exact = mpfr::evaluate_function(name, &[Float::with_val(128, x)]).unwrap();
            assert!(
                contains_exact(low_precision, &exact)
                    && contains_exact(high_precision, &exact)
                    && high_precision.low == high_precision.high,
                "{name}({x})"
            );
        }
    }
}
