//! The `common` suite: `clamp`, `mix`, `step` and the other common functions, with the bounds of
//! OpenCL C, "Relative Error as ULPs".

use super::math::{
    MathFunction, MathOperation, MathVariant,
    OperandKind::Real,
    function::{CR, Estimators, UNBOUNDED},
    sampling::{get_float_format, sample_overlapping},
};
use crate::{
    device::Scalar,
    framework::{
        Check,
        value::{InputStrategy, OperationBatch},
    },
    inputs::{BitRange, Random},
    oracle::{
        AcceptedValues, Accuracy, FunctionFamily, ReferenceCall, ReferenceFunction, Tolerance,
        Warning, clause,
        prefilter::estimators::{
            self as e, MIX_BOUND, MIX_MAX_OPERAND, SMOOTHSTEP_BOUND, SMOOTHSTEP_MAX_OPERAND,
        },
    },
    softfloat::{
        Ball, Dyadic, LOW_PRECISION_LIMBS,
        Number::{self, Finite, Nan, Zero},
        ReferenceResult,
        arithmetic::{fmax, fmin},
        constants::pi,
    },
};

type Real128 = Ball<LOW_PRECISION_LIMBS>;

/// Accepts `result`, which is one of the operands. If it is zero and several operands are zeros,
/// either sign is accepted.
fn accept_selected(call: &ReferenceCall, result: Number) -> Vec<AcceptedValues> {
    let zero_count = call.operands.iter().filter(|operand| matches!(operand, Zero(_))).count();
    let expected = call.accept_near(result);
    vec![if zero_count > 1 && matches!(result, Zero(_)) {
        expected.or_either_zero()
    } else {
        expected
    }]
}

fn clamp(call: &ReferenceCall) -> Vec<AcceptedValues> {
    if call[1] > call[2] {
        vec![call.accept_undefined()]
    } else {
        accept_selected(call, fmin(fmax(call[0], call[1]), call[2]))
    }
}

fn accept_min_or_max(
    call: &ReferenceCall,
    choose: fn(Number, Number) -> Number,
) -> Vec<AcceptedValues> {
    if call.is_finite() {
        accept_selected(call, choose(call[0], call[1]))
    } else {
        vec![call.accept_undefined()]
    }
}

const STEP_WARNING: Warning = Warning {
    subject: "nan-comparison",
    reason: "x < edge is false for NaN, but without CL_FP_INF_NAN that comparison is implementation-defined",
};

fn step(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let expected = call.accept_near(if call[1] < call[0] { Zero(false) } else { Number::ONE });
    let has_nan = call.operands.iter().any(|operand| operand.is_nan());
    let is_waived = has_nan && call.rule.is_lenient && !call.rule.arithmetic.has_inf_nan;
    vec![if is_waived { expected.or(call.accept_near(Zero(false))) } else { expected }]
}

fn sign(call: &ReferenceCall) -> Vec<AcceptedValues> {
    vec![match call[0] {
        Nan(_) => call.accept_near(Zero(false)).or_either_zero(),
        Zero(_) => call.accept_near(call[0]),
        x => call.accept_near(Number::ONE.with_sign(x.is_sign_negative())),
    }]
}

fn accept_scaled(call: &ReferenceCall, factor: Real128) -> Vec<AcceptedValues> {
    vec![call.accept_near(if let Finite(x) = call[0] {
        (factor * x).into()
    } else {
        ReferenceResult::Prescribed(call[0])
    })]
}

/// Accepts results within the absolute `bound` of `exact`. The result is undefined if an operand's
/// magnitude exceeds `max_operand`, because rounding errors in the specification's own formula can
/// then exceed `bound`.
fn accept_interpolated(
    call: &ReferenceCall,
    bound: f64,
    max_operand: f64,
    exact: impl FnOnce([Dyadic; 3]) -> Option<Real128>,
) -> AcceptedValues {
    let get_bounded_operand = |index: usize| {
        call[index].to_finite().filter(|value| value.abs() <= Dyadic::from_f64(max_operand))
    };
    let is_bounded = !matches!(call.rule.accuracy, Accuracy::Unbounded);
    let tolerance = if is_bounded {
        Tolerance::Absolute(Dyadic::from_f64(bound))
    } else {
        Tolerance::Unbounded
    };
    let exact =
        (|| exact([get_bounded_operand(0)?, get_bounded_operand(1)?, get_bounded_operand(2)?]))();
    exact.map_or(call.accept_undefined(), |exact| {
        call.accept_within(exact, tolerance).with_clause(clause::ULP)
    })
}

fn mix(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let exact = |[x, y, a]: [Dyadic; 3]| {
        (Dyadic::ZERO..=Dyadic::ONE).contains(&a).then(|| (Real128::from(y) - x) * a + x)
    };
    vec![accept_interpolated(call, MIX_BOUND, MIX_MAX_OPERAND, exact)]
}

fn smoothstep(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let exact = |[low, high, x]: [Dyadic; 3]| {
        let t = (Real128::from(x.max(low).min(high)) - low) / (Real128::from(high) - low);
        (high - low >= Dyadic::ONE / Dyadic::from_f64(SMOOTHSTEP_MAX_OPERAND))
            .then(|| t.to_square() * (-t.ldexp(1) + 3))
    };
    vec![accept_interpolated(call, SMOOTHSTEP_BOUND, SMOOTHSTEP_MAX_OPERAND, exact)]
}

/// Samples `x` and `y` of similar magnitude, and the weight `a` between 0 and 1.
fn sample_mix_operands(ranges: &mut [BitRange], scalar: Scalar, random: &mut Random) {
    sample_overlapping(&mut ranges[..2], scalar, random);
    ranges[2] = BitRange::from_binade(
        get_float_format(scalar),
        -1 - random.next_in_range(0..=12).min(random.next_in_range(0..=3)),
        false,
    );
}

/// Samples a lower edge for operand `LOW` and an upper edge for operand `LOW + 1`. The remaining
/// operand usually lies between them.
fn sample_ordered_edges<const LOW: usize>(
    ranges: &mut [BitRange],
    scalar: Scalar,
    random: &mut Random,
) {
    let (format, exponent) =
        (get_float_format(scalar), ranges[0].get_exponent(get_float_format(scalar)));
    ranges[LOW] =
        BitRange::from_binade(format, exponent - random.next_in_range(1..=4), random.is_one_in(2));
    ranges[LOW + 1] = BitRange::from_binade(format, exponent, false);
    ranges[(LOW + 2) % 3] =
        BitRange::from_binade(format, exponent - random.next_in_range(-1..=3), random.is_one_in(4));
}

/// Marks a row whose reference function applies an absolute bound instead of a ULP bound.
const ABSOLUTE_BOUND: f64 = CR;

const fn create_row(
    name: &'static str,
    bounds: [f64; 5],
    reference: ReferenceFunction,
    estimators: Estimators,
) -> MathFunction {
    MathFunction {
        family: FunctionFamily::Common,
        ..MathFunction::new(name, bounds, reference, estimators)
    }
}

/// Each function, with the indices of the operands that may be scalars when the others are vectors.
#[rustfmt::skip]
static FUNCTIONS: &[(MathFunction, &[usize])] = &[
    (create_row("clamp", [CR; 5], clamp, &[e::CLAMP]).with_operand_result().with_operands(&[Real; 3]).with_relation(sample_ordered_edges::<1>), &[1, 2]),
    (create_row("degrees", [2.; 5], |call| accept_scaled(call, Real128::from(180) / pi()), &[e::DEGREES]), &[]),
    (create_row("radians", [2.; 5], |call| accept_scaled(call, pi() / 180), &[e::RADIANS]), &[]),
    (create_row("max", [CR; 5], |call| accept_min_or_max(call, fmax), &[e::MAX]).with_operand_result().with_two_operands().with_relation(sample_overlapping), &[1]),
    (create_row("min", [CR; 5], |call| accept_min_or_max(call, fmin), &[e::MIN]).with_operand_result().with_two_operands().with_relation(sample_overlapping), &[1]),
    (create_row("mix", [ABSOLUTE_BOUND, UNBOUNDED, UNBOUNDED, UNBOUNDED, UNBOUNDED], mix, &[e::ANYTHING]).with_rounded_estimators(&[e::MIX]).with_operands(&[Real; 3]).with_binades(-10..=8).with_relation(sample_mix_operands), &[2]),
    (create_row("sign", [CR; 5], sign, &[e::SIGN]).with_operand_result(), &[]),
    (create_row("smoothstep", [ABSOLUTE_BOUND, UNBOUNDED, UNBOUNDED, UNBOUNDED, UNBOUNDED], smoothstep, &[e::ANYTHING]).with_rounded_estimators(&[e::SMOOTHSTEP]).with_operands(&[Real; 3]).with_binades(-10..=10).with_relation(sample_ordered_edges::<0>), &[0, 1]),
    (create_row("step", [CR; 5], step, &[e::STEP]).with_warning(STEP_WARNING).with_two_operands().with_relation(sample_overlapping), &[0]),
];

pub fn create_checks() -> Vec<Check> {
    let create_row_checks =
        |(function, scalar_operands): &'static (MathFunction, &'static [usize])| {
            let create_builtin = |suffix: &str, scalar| {
                MathOperation { function, scalar, variant: MathVariant::Default }
                    .to_builtin(format!("common.{}{suffix}.{scalar}", function.name))
            };
            let scalar_forms = Scalar::FLOATS.into_iter().filter(|_| !scalar_operands.is_empty());
            let scalar_forms = scalar_forms.map(|scalar| {
                create_builtin("_scalar", scalar)
                    .with_scalar_operands(scalar_operands)
                    .with_vector_widths()
            });
            OperationBatch::new(
                Scalar::FLOATS
                    .map(|scalar| create_builtin("", scalar))
                    .into_iter()
                    .chain(scalar_forms),
            )
            .create_checks(InputStrategy::Combined)
        };
    FUNCTIONS.iter().flat_map(create_row_checks).collect()
}
