//! Reference functions for the math functions that have several legal results or two outputs.

use crate::{
    device::{Profile, Scalar},
    oracle::{
        AcceptedValues, Accuracy, ReferenceCall, ReferenceFunction, Tolerance, Warning, clause,
    },
    softfloat::{
        Dyadic,
        Number::{self, Finite, Infinite, Nan, Zero},
        ReferenceResult, Rounding, arithmetic, gamma, power, trig,
    },
};

/// Expands to the reference for a soft-float elementary function of one or two operands.
macro_rules! real {
    ($module:ident::$function:ident) => { real!($module::$function; 0) };
    ($module:ident::$function:ident, 2) => { real!($module::$function; 0, 1) };
    ($module:ident::$function:ident; $($index:literal),+) => {
        |call| {
            use $crate::softfloat::{LOW_PRECISION_LIMBS, HIGH_PRECISION_LIMBS};
            let low_precision = $module::$function::<LOW_PRECISION_LIMBS>($(call[$index]),+);
            vec![call.accept_refined(low_precision, || $module::$function::<HIGH_PRECISION_LIMBS>($(call[$index]),+))]
        }
    };
}

/// Expands to the reference for an operation of one or two operands that is computed exactly.
macro_rules! exact {
    ($function:expr) => {
        |call| vec![call.accept_near($function(call[0]))]
    };
    ($function:expr, 2) => {
        |call| vec![call.accept_near($function(call[0], call[1]))]
    };
}

pub(in crate::checks) use exact;
pub(in crate::checks) use real;

pub const FRACT_WARNING: Warning = Warning {
    subject: "fract-formula",
    reason: "it follows the formula in \"Math Functions\", but the edge cases prescribe another",
};
pub const LGAMMA_R_WARNING: Warning = Warning {
    subject: "pole-sign",
    reason: "the sign at a pole must be 0, but the CTS accepts any",
};
pub const MAD_WARNING: Warning = Warning {
    subject: "mad-accuracy",
    reason: "it is neither the fused nor the unfused result, but the CTS accepts any",
};

fn accept_int(value: i32) -> AcceptedValues {
    AcceptedValues::from_bits(Scalar::Int, value as u64)
}

/// Accepts any value instead of `expected` if `is_edge` is set and the rule does not require exact
/// edge cases. A sweep has no bound for these results, so only the `.edge` check verifies them.
fn relax_edge_case(
    call: &ReferenceCall,
    is_edge: bool,
    expected: AcceptedValues,
) -> AcceptedValues {
    if is_edge && !call.rule.has_exact_edge_cases {
        AcceptedValues::new_unbounded(expected.scalar)
    } else if is_edge {
        expected.with_clause(clause::ADDITIONAL_REQUIREMENTS)
    } else {
        expected
    }
}

fn accept_operator_result(call: &ReferenceCall, result: Number) -> Vec<AcceptedValues> {
    vec![call.relax_for_operator(result, call.accept_rounded(result))]
}

pub fn add(call: &ReferenceCall) -> Vec<AcceptedValues> {
    accept_operator_result(call, arithmetic::add(call[0], call[1]))
}

pub fn sub(call: &ReferenceCall) -> Vec<AcceptedValues> {
    accept_operator_result(call, arithmetic::add(call[0], -call[1]))
}

pub fn mul(call: &ReferenceCall) -> Vec<AcceptedValues> {
    accept_operator_result(call, arithmetic::mul(call[0], call[1]))
}

/// Division, or the reciprocal if there is one operand. If division has a ULP bound, the
/// specification does not prescribe the sign of a zero quotient.
pub fn div(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let quotient = match call.operands[..] {
        [x, y] => arithmetic::div(x, y),
        _ => arithmetic::div(Number::ONE, call[0]),
    };
    let result = ReferenceResult::from(quotient);
    let result =
        if let Accuracy::Rounded = call.rule.accuracy { result } else { result.to_measured() };
    vec![call.relax_for_operator(quotient, call.accept_near(result))]
}

pub fn fdim(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let expected = call.accept_rounded(arithmetic::fdim(call[0], call[1]));
    vec![if call[0] <= call[1] { expected.with_clause(clause::MATH_FUNCTIONS) } else { expected }]
}

pub fn fma(call: &ReferenceCall) -> Vec<AcceptedValues> {
    vec![call.accept_rounded(arithmetic::fma(call[0], call[1], call[2]))]
}

/// Returns the legal values of the product of the first two operands after rounding and optional
/// flushing.
pub fn list_rounded_products(call: &ReferenceCall) -> Vec<Number> {
    let (format, arithmetic) = (call.format, call.rule.arithmetic);
    let product = arithmetic::mul(call[0], call[1]);
    let is_below_normal = product.abs() < Number::from_bits(format, format.get_min_normal_bits());
    let may_be_either_zero = arithmetic.may_flush
        && is_below_normal
        && (arithmetic.profile == Profile::Embedded || !matches!(product, Zero(_)));
    let zeros = [Zero(false), Zero(true)].into_iter().filter(|_| may_be_either_zero);
    [Number::from_bits(format, product.to_bits(format, arithmetic.rounding))]
        .into_iter()
        .chain(zeros)
        .collect()
}

/// Accepts the fused result and the result with a rounded product.
pub fn mad(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let sum = |product| call.accept_rounded(arithmetic::add(product, call[2]));
    let fused = sum(arithmetic::mul(call[0], call[1]));
    vec![if call.rule.is_lenient || matches!(call.rule.accuracy, Accuracy::Unbounded) {
        fused.or_any_value()
    } else {
        let unfused = list_rounded_products(call).into_iter().map(sum);
        unfused.fold(fused, AcceptedValues::or).with_clause(clause::ULP)
    }]
}

/// For `fmax`, `fmin`, `maxmag` and `minmag`. C99 allows either sign when both operands are zeros.
pub fn accept_min_or_max(
    call: &ReferenceCall,
    choose: impl FnOnce(Number, Number) -> Number,
) -> Vec<AcceptedValues> {
    let expected = call.accept_near(choose(call[0], call[1]));
    vec![if let [Zero(_), Zero(_)] = call.operands[..] {
        expected.or_either_zero()
    } else {
        expected
    }]
}

pub fn fract(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let (fraction, floor) = arithmetic::fract(call[0], call.format);
    let is_edge = !matches!(call[0], Finite(_));
    let mut expected = call.accept_rounded(fraction);
    if is_edge && call.rule.is_lenient {
        let below_one = Number::from_bits(call.format, call.format.encode_power_of_two(0) - 1);
        let formula = arithmetic::fmin(arithmetic::add(call[0], -floor), below_one);
        expected = expected.or(call.accept_rounded(formula));
    }
    [expected, call.accept_near(floor)]
        .map(|expected| relax_edge_case(call, is_edge, expected))
        .into()
}

pub fn modf(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let (fraction, integral_part) = arithmetic::modf(call[0]);
    vec![call.accept_near(fraction), call.accept_near(integral_part)]
}

pub fn frexp(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let (fraction, exponent) = arithmetic::frexp(call[0]);
    vec![call.accept_near(fraction), relax_edge_case(call, !call.is_finite(), accept_int(exponent))]
}

pub fn ilogb(call: &ReferenceCall) -> Vec<AcceptedValues> {
    vec![match call[0] {
        Zero(_) => accept_int(i32::MIN).or(accept_int(-i32::MAX)),
        Nan(_) => accept_int(i32::MAX).or(accept_int(i32::MIN)),
        Infinite(_) => accept_int(i32::MAX),
        Finite(x) => accept_int(x.ilogb()),
    }]
}

/// A device that flushes subnormals may step from zero to the smallest normal number. For two
/// zeros no sign is prescribed.
pub fn nextafter(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let next = arithmetic::nextafter(call[0], call[1], call.format);
    let (Zero(negative), Finite(min_subnormal)) = (call[0], next) else {
        return accept_min_or_max(call, |_, _| next);
    };
    let is_prescribed = negative != min_subnormal.is_negative();
    let expected = call.accept_near(if is_prescribed {
        ReferenceResult::Prescribed(next)
    } else {
        next.into()
    });
    let normal = Dyadic::from_bits(call.format, call.format.get_min_normal_bits())
        .with_sign(min_subnormal.is_negative());
    let flushed = call.accept_within(normal, Tolerance::Rounded(Rounding::NearestEven));
    vec![if call.rule.arithmetic.may_flush { expected.or(flushed) } else { expected }]
}

pub fn remquo(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let (remainder, low_bits) = arithmetic::remainder(call[0], call[1], Rounding::NearestEven);
    let sign = if call[0].is_sign_negative() == call[1].is_sign_negative() { 1 } else { -1 };
    let quotient = AcceptedValues {
        modulus: (!remainder.is_nan()).then_some(128),
        ..accept_int(sign * i32::from(low_bits))
    };
    vec![call.accept_near(remainder), relax_edge_case(call, remainder.is_nan(), quotient)]
}

/// The specification does not prescribe the sign of the infinity for `rsqrt(-0)`.
pub fn rsqrt(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let reference: ReferenceFunction = real!(power::rsqrt);
    let or_positive =
        |expected: AcceptedValues| expected.or(call.accept_near(ReferenceResult::INFINITY));
    if let Zero(true) = call[0] {
        reference(call).into_iter().map(or_positive).collect()
    } else {
        reference(call)
    }
}

pub fn sincos(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let references: [ReferenceFunction; 2] = [real!(trig::sin), real!(trig::cos)];
    references.iter().flat_map(|reference| reference(call)).collect()
}

pub fn lgamma_r(call: &ReferenceCall) -> Vec<AcceptedValues> {
    let value: ReferenceFunction = real!(gamma::lgamma);
    let sign = gamma::get_gamma_sign(call[0]);
    let expected = relax_edge_case(
        call,
        sign == Some(0),
        sign.map_or(AcceptedValues::new_undefined(Scalar::Int), accept_int)
            .with_clause(clause::MATH_FUNCTIONS),
    );
    let is_waived = sign == Some(0) && call.rule.is_lenient;
    [value(call), vec![if is_waived { expected.or_any_value() } else { expected }]].concat()
}
