//! The formulas from which the specification allows a relaxed function to be derived. A formula has
//! no error bound of its own, so it is evaluated in ball arithmetic, and each step widens the ball
//! by the error allowed for that step.

use crate::{
    device::Scalar,
    oracle::{AcceptedValues, AccuracyRule, Tolerance},
    softfloat::{
        Ball, Dyadic, Format, LOW_PRECISION_LIMBS,
        constants::{inverse_pi, ln2, ln10, pi},
        trig::Angle,
    },
};

type Real = Ball<LOW_PRECISION_LIMBS>;

/// Maps the operands and the correctly rounded result to a ball that contains every result of the
/// formula. Returns `None` if a step has no error bound.
pub type Derivation = fn(&[Real], Real) -> Option<Real>;

const SINGLE: Format = Format::SINGLE;

/// Extends `rule` to also accept every result that `derivation` can produce.
pub fn with_derivation(rule: AccuracyRule, derivation: Derivation) -> AccuracyRule {
    let (base_reference, scalars) = (rule.reference, rule.operands.clone());
    let reference = move |bits: &[u64]| {
        let widen =
            |expected: AcceptedValues| {
                let operand = |(scalar, &bits): (&Scalar, &u64)| {
                    scalar.with_bits(bits).to_number().to_finite().map(Real::from)
                };
                let operands: Option<Vec<Real>> = scalars.iter().zip(bits).map(operand).collect();
                let correctly_rounded = expected
                    .correctly_rounded
                    .filter(|_| !expected.is_undefined)
                    .map(|bits| Dyadic::from_bits(SINGLE, bits).into());
                match operands.zip(correctly_rounded).and_then(|(operands, correctly_rounded)| {
                    derivation(&operands, correctly_rounded)
                }) {
                    Some(ball) => expected.or(Tolerance::Absolute(ball.get_radius())
                        .accept_around(ball.mid.into(), Scalar::Float, true)),
                    None => AcceptedValues {
                        correctly_rounded: expected.correctly_rounded,
                        ..AcceptedValues::new_undefined(Scalar::Float)
                    },
                }
            };
        base_reference(bits).into_iter().map(widen).collect()
    };
    AccuracyRule { reference: Box::new(reference), ..rule }
}

/// Widens `exact` by `ulps` and by the error of flushing to zero. Returns `None` if the result can
/// overflow.
fn add_step_error(exact: Real, ulps: impl Into<Real>) -> Option<Real> {
    let relative = (exact * ulps).ldexp(-(SINGLE.fraction_bits as i32));
    let value = exact.widen_by(relative).widen_by(Real::ONE.ldexp(SINGLE.get_min_exponent()));
    value.is_below(SINGLE.get_max_exponent()).then_some(value)
}

fn add_rounding_error(exact: Real) -> Option<Real> {
    add_step_error(exact, 1)
}

/// Whether the radius of `x` is less than a quarter of its midpoint's magnitude.
fn is_away_from_zero(x: Real) -> bool {
    x.get_radius().ldexp(2) < x.mid.abs()
}

fn div(x: Real, y: Real) -> Option<Real> {
    let is_moderate = |x: Real| x.is_below(62) && x.mid.ilogb() >= -61;
    add_step_error(x / y, 3).filter(|_| {
        is_away_from_zero(y) && is_moderate(y) && (is_moderate(x) || !is_away_from_zero(x))
    })
}

fn sqrt(x: Real) -> Option<Real> {
    add_step_error(x.sqrt(), 4)
}

fn apply_logarithm(x: Real, function: fn(Real) -> Real) -> Option<Real> {
    let exact = (is_away_from_zero(x) && !x.mid.is_negative()).then(|| function(x))?;
    add_step_error(exact.widen_by(Real::ONE.ldexp(-21)), 4)
}

fn log(x: Real) -> Option<Real> {
    apply_logarithm(x, Real::ln)
}

fn apply_exponential(x: Real, function: fn(Real) -> Real) -> Option<Real> {
    (x.get_radius() < Dyadic::new(1, -2))
        .then(|| add_step_error(function(x), x.abs().ldexp(1) + 4))?
}

fn exp(x: Real) -> Option<Real> {
    apply_exponential(x, Real::exp)
}

fn exp2(x: Real) -> Option<Real> {
    apply_exponential(x, Real::exp2)
}

/// An inverse trigonometric function within 4096 ULP, plus 8 ULP for the roundings around it.
pub fn scale_angle(_: &[Real], correctly_rounded: Real) -> Option<Real> {
    add_step_error(correctly_rounded, 4096 + 8)
}

pub fn atan2pi(_: &[Real], correctly_rounded: Real) -> Option<Real> {
    add_step_error(correctly_rounded, 8192 + 8)
}

pub fn acosh(x: &[Real], _: Real) -> Option<Real> {
    log(add_rounding_error(
        x[0] + sqrt(add_rounding_error(add_rounding_error(x[0].to_square())? - 1)?)?,
    )?)
}

pub fn asinh(x: &[Real], _: Real) -> Option<Real> {
    log(add_rounding_error(
        x[0] + sqrt(add_rounding_error(add_rounding_error(x[0].to_square())? + 1)?)?,
    )?)
}

/// Returns `x` if `|x| <= 2^-10`, as the formulas for the hyperbolic functions specify, and
/// `formula()` otherwise.
fn apply_unless_small(x: Real, formula: impl FnOnce() -> Option<Real>) -> Option<Real> {
    if x.mid.abs() <= Dyadic::new(1, -10) { Some(x) } else { formula() }
}

pub fn atanh(x: &[Real], _: Real) -> Option<Real> {
    apply_unless_small(x[0], || {
        Some(log(div(add_rounding_error(x[0] + 1)?, add_rounding_error(-x[0] + 1)?)?)?.ldexp(-1))
    })
}

pub fn cosh(x: &[Real], _: Real) -> Option<Real> {
    Some(add_rounding_error(exp(x[0])? + exp(-x[0])?)?.ldexp(-1))
}

pub fn sinh(x: &[Real], _: Real) -> Option<Real> {
    apply_unless_small(x[0], || Some(add_rounding_error(exp(x[0])? - exp(-x[0])?)?.ldexp(-1)))
}

pub fn tanh(x: &[Real], correctly_rounded: Real) -> Option<Real> {
    apply_unless_small(x[0], || {
        div(sinh(x, correctly_rounded)?.ldexp(1), cosh(x, correctly_rounded)?.ldexp(1))
    })
}

pub fn exp10(x: &[Real], _: Real) -> Option<Real> {
    exp2(add_rounding_error(x[0] * add_rounding_error(ln10::<LOW_PRECISION_LIMBS>() / ln2())?)?)
}

pub fn expm1(x: &[Real], _: Real) -> Option<Real> {
    add_rounding_error(exp(x[0])? - 1)
}

pub fn log1p(x: &[Real], _: Real) -> Option<Real> {
    log(add_rounding_error(x[0] + 1)?)
}

fn derive_tan(x: Real) -> Option<Real> {
    let angle =
        Angle::<LOW_PRECISION_LIMBS>::from_half_turns(x * inverse_pi::<LOW_PRECISION_LIMBS>());
    let [sine, cosine] =
        [angle.sin(), angle.cos()].map(|value| value.widen_by(Real::ONE.ldexp(-11)));
    add_rounding_error(sine * div(Real::ONE, cosine)?)
}

pub fn tan(x: &[Real], _: Real) -> Option<Real> {
    derive_tan(x[0])
}

/// The `tan` in the formula may itself be derived, or be within 8192 ULP.
pub fn tanpi(x: &[Real], _: Real) -> Option<Real> {
    add_step_error(derive_tan(add_rounding_error(x[0] * add_rounding_error(pi())?)?)?, 8192)
}

fn derive_power(
    x: Real,
    correctly_rounded: Real,
    scale: impl FnOnce(Real) -> Option<Real>,
) -> Option<Real> {
    Some(
        exp2(scale(apply_logarithm(x.abs(), Real::log2)?)?)?
            .negate_if(correctly_rounded.mid.is_negative()),
    )
}

pub fn pow(x: &[Real], correctly_rounded: Real) -> Option<Real> {
    derive_power(x[0], correctly_rounded, |logarithm| {
        add_rounding_error(logarithm * add_rounding_error(x[1])?)
    })
}

pub fn rootn(x: &[Real], correctly_rounded: Real) -> Option<Real> {
    derive_power(x[0], correctly_rounded, |logarithm| div(logarithm, add_rounding_error(x[1])?))
}

pub fn cbrt(x: &[Real], correctly_rounded: Real) -> Option<Real> {
    rootn(&[x[0], 3.into()], correctly_rounded)
}
