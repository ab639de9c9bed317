//! The prefilter's estimator for each result of each floating-point function.

use super::{
    BLOCK_SIZE, Estimates,
    approximate::{Approximation, Estimate, EstimateTask},
    column_reader::{BlockReaders, ColumnReader},
    constants::Constants,
    double_double::{PrecisionMode, Vector},
    exact::{self, BoundPredicate, Division, Predicate, is_finite, is_normal},
    exponential,
    format_limits::FormatLimits,
    interpolate::SmoothDomain,
    logarithm, special,
    trig::{self, Angle, convert_to_half_turns},
};
use crate::sys::simd::{Isa, Lanes, Mask, Register};
use std::marker::PhantomData;

/// The absolute error bounds of `mix` and `smoothstep`, and the operand magnitudes up to which they
/// apply.
pub const MIX_BOUND: f64 = 1e-3;
pub const MIX_MAX_OPERAND: f64 = 1024.0;
pub const SMOOTHSTEP_BOUND: f64 = 1e-5;
pub const SMOOTHSTEP_MAX_OPERAND: f64 = (1u64 << 60) as f64;

/// How the prefilter bounds the error of one result: by an approximation or by a predicate.
#[derive(Clone, Copy)]
pub struct Estimator(pub(super) EstimatorKind);

#[derive(Clone, Copy)]
pub(super) enum EstimatorKind {
    /// Computes the given number of estimates.
    Approximate(fn(Isa, &FormatLimits, [ColumnReader; 2], usize, &mut Estimates), SmoothDomain),
    /// Tests a predicate, fills the errors and returns the maximum.
    Predicate(fn(Isa, &FormatLimits, &BlockReaders, &mut [f64; BLOCK_SIZE]) -> f64),
}

fn compute_estimates<A: Approximation>(
    isa: Isa,
    limits: &FormatLimits,
    operands: [ColumnReader; 2],
    count: usize,
    estimates: &mut Estimates,
) {
    if limits.is_double {
        isa.run_task(EstimateTask::<A, true> {
            operands,
            count,
            estimates,
            approximation: PhantomData,
        });
    } else {
        isa.run_task(EstimateTask::<A, false> {
            operands,
            count,
            estimates,
            approximation: PhantomData,
        });
    }
}

fn verify_block<P: Predicate>(
    isa: Isa,
    limits: &FormatLimits,
    readers: &BlockReaders,
    errors: &mut [f64; BLOCK_SIZE],
) -> f64 {
    exact::verify_predicate(
        isa,
        BoundPredicate::<P>(*limits, *readers, PhantomData),
        readers.count,
        errors,
    )
}

macro_rules! count {
    (($($operand:ident),*)) => { <[&str]>::len(&[$(stringify!($operand)),*]) };
}

/// Defines an `Estimator` for each `NAME(operands) [in SmoothDomain] = estimate [, unless mask];`,
/// where `mask` selects the lanes outside the function's domain.
macro_rules! approximations {
    ($constants:ident; $($name:ident $operands:tt $(in $smooth_domain:ident)? = $estimate:expr $(, unless $outside:expr)?;)*) => {$(
        pub const $name: Estimator = {
            struct Implementation;
            impl Approximation for Implementation {
                const OPERANDS: usize = count!($operands);

                $(#[inline(always)]
                #[allow(unused_variables)]
                fn is_outside<R: Register>(approximations!(@bind $operands): [Lanes<R>; 2]) -> Option<Mask<R>> {
                    Some($outside)
                })?

                #[inline(always)]
                fn compute_estimate<M: PrecisionMode>($constants: &Constants, approximations!(@bind $operands): [Vector<M>; 2]) -> Estimate<M> {
                    $estimate
                }
            }
            let default_domain = if Implementation::OPERANDS == 1 { SmoothDomain::SmallAndLarge } else { SmoothDomain::Empty };
            Estimator(EstimatorKind::Approximate(compute_estimates::<Implementation>, [$(SmoothDomain::$smooth_domain,)? default_domain][0]))
        };
    )*};
    (@bind ($($operand:ident),+)) => { [$($operand,)+ ..] };
}

approximations! { constants;
    ACOS(x) = trig::acos(constants, x), unless x.abs().simd_gt(1.0);
    ACOSH(x) = logarithm::acosh(constants, x), unless x.simd_lt(1.0);
    ACOSPI(x) = convert_to_half_turns(constants, trig::acos(constants, x)), unless x.abs().simd_gt(1.0);
    ASIN(x) = trig::asin(constants, x), unless x.abs().simd_gt(1.0);
    ASINH(x) = logarithm::asinh(constants, x);
    ASINPI(x) = convert_to_half_turns(constants, trig::asin(constants, x)), unless x.abs().simd_gt(1.0);
    ATAN(x) = trig::atan(constants, x);
    ATAN2(y, x) = trig::atan2(constants, y, x);
    ATAN2PI(y, x) = convert_to_half_turns(constants, trig::atan2(constants, y, x));
    ATANH(x) = logarithm::atanh(constants, x), unless x.abs().simd_gt(1.0);
    ATANPI(x) = convert_to_half_turns(constants, trig::atan(constants, x));
    CBRT(x) = exponential::cbrt(constants, x);
    COS(x) in NearZero = Angle::from_radians(constants, x).cos(constants);
    COSH(x) = exponential::cosh(constants, x);
    COSPI(x) in NearZeroAndEven = Angle::from_half_turns(x).cos(constants);
    DEGREES(x) = trig::degrees(constants, x);
    DIVIDE(x, y) = exponential::div(constants, x, y);
    ERF(x) = special::erf(constants, x);
    ERFC(x) = special::erfc(constants, x);
    EXP(x) = exponential::exp(constants, x);
    EXP10(x) = exponential::exp10(constants, x);
    EXP2(x) = exponential::exp2(constants, x);
    EXPM1(x) = exponential::expm1(constants, x);
    HYPOT(x, y) = exponential::hypot(constants, x, y);
    LOG(x) = logarithm::log(constants, x), unless x.simd_lt(0.0);
    LOG10(x) = logarithm::log10(constants, x), unless x.simd_lt(0.0);
    LOG1P(x) = logarithm::log1p(constants, x), unless x.simd_lt(-1.0);
    LOG2(x) = logarithm::log2(constants, x), unless x.simd_lt(0.0);
    POW(x, y) = exponential::pow(constants, x, y), unless exponential::is_pow_undefined(x, y);
    POWR(x, y) = exponential::powr(constants, x, y), unless x.simd_lt(0.0);
    RADIANS(x) = trig::radians(constants, x);
    RECIP(x) = exponential::recip(constants, x);
    ROOTN(x, n) = exponential::rootn(constants, x, n), unless x.simd_lt(0.0) & !n.is_odd();
    RSQRT(x) = exponential::rsqrt(constants, x), unless x.simd_lt(0.0);
    SIN(x) in NearZero = Angle::from_radians(constants, x).sin(constants);
    SINH(x) = exponential::sinh(constants, x);
    SINPI(x) in NearZeroAndEven = Angle::from_half_turns(x).sin(constants);
    SQRT(x) = exponential::sqrt(constants, x), unless x.simd_lt(0.0);
    TAN(x) in NearZero = Angle::from_radians(constants, x).tan(constants);
    TANH(x) = exponential::tanh(constants, x);
    TANPI(x) in NearZeroAndEven = Angle::from_half_turns(x).tan(constants);
    TGAMMA(x) in NearZero = special::tgamma(constants, x), unless x.simd_lt(0.0) & x.is_integer();
}

/// Defines an `Estimator` for each `NAME(operands) = mask;`, where `mask` selects the lanes whose
/// result is certainly correct.
macro_rules! predicates {
    ($limits:ident, $actual:ident; $($name:ident($($operand:ident),*) = $is_correct:expr;)*) => {$(
        pub const $name: Estimator = {
            struct Implementation;
            impl Predicate for Implementation {
                const OPERANDS: usize = count!(($($operand),*));

                #[inline(always)]
                #[allow(unused_variables)]
                fn is_correct<R: Register>($limits: &FormatLimits, $actual: Lanes<R>, [$($operand,)* ..]: [Lanes<R>; 3]) -> Mask<R> {
                    $is_correct
                }
            }
            Estimator(EstimatorKind::Predicate(verify_block::<Implementation>))
        };
    )*};
}

predicates! { limits, actual;
    ANYTHING() = actual.has_same_bits(actual);
    IDENTITY(x) = limits.is_match(actual, x);
    NEGATE(x) = limits.is_match(actual, -x);
    FABS(x) = limits.is_match(actual, x.abs());
    COPYSIGN(x, y) = limits.is_match(actual, x.copysign(y));

    ADD(x, y) = limits.is_match(actual, limits.add_rounded(x, y));
    SUBTRACT(x, y) = limits.is_match(actual, limits.add_rounded(x, -y));
    MULTIPLY(x, y) = limits.is_match(actual, limits.round_to_format(x * y));
    ROUNDED_DIVIDE(x, y) = limits.is_match(actual, limits.round_to_nearest(x / y));
    ROUNDED_RECIP(x) = limits.is_match(actual, limits.round_to_nearest(Lanes::from(1.0) / x));
    ROUNDED_SQRT(x) = limits.is_match(actual, limits.round_to_nearest(x.sqrt()));
    FDIM(x, y) = limits.is_match(actual, (x.simd_lt(y) | x.simd_eq(y)).select(0.0, limits.add_rounded(x, -y)));
    FMA(x, y, z) = limits.is_match(actual, exact::fma(limits, x, y, z));
    MAD(x, y, z) = limits.is_match(actual, exact::fma(limits, x, y, z)) | limits.is_match(actual, limits.add_rounded(limits.round_to_format(x * y), z));
    PRODUCT_PLUS(x, y, z) = limits.is_match(actual, limits.add_rounded(limits.round_to_format(x * y), z));
    PRODUCT_MINUS(x, y, z) = limits.is_match(actual, limits.add_rounded(limits.round_to_format(x * y), -z));
    MINUS_PRODUCT(x, y, z) = limits.is_match(actual, limits.add_rounded(z, -limits.round_to_format(x * y)));
    NEGATED_PRODUCT_PLUS(x, y, z) = limits.is_match(actual, -limits.add_rounded(limits.round_to_format(x * y), z));
    NEGATED_PRODUCT_MINUS(x, y, z) = limits.is_match(actual, -limits.add_rounded(limits.round_to_format(x * y), -z));
    NEGATED_MINUS_PRODUCT(x, y, z) = limits.is_match(actual, -limits.add_rounded(z, -limits.round_to_format(x * y)));

    FMAX(x, y) = limits.is_match(actual, exact::fmax(x, y));
    FMIN(x, y) = limits.is_match(actual, exact::fmin(x, y));
    MAXMAG(x, y) = limits.is_match(actual, x.abs().simd_gt(y.abs()).select(x, y.abs().simd_gt(x.abs()).select(y, exact::fmax(x, y))));
    MINMAG(x, y) = limits.is_match(actual, x.abs().simd_lt(y.abs()).select(x, y.abs().simd_lt(x.abs()).select(y, exact::fmin(x, y))));

    MAX(x, y) = limits.is_match(actual, exact::fmax(x, y)) | !(is_finite(x) & is_finite(y));
    MIN(x, y) = limits.is_match(actual, exact::fmin(x, y)) | !(is_finite(x) & is_finite(y));
    CLAMP(x, y, z) = limits.is_match(actual, exact::fmin(exact::fmax(x, y), z)) | y.simd_gt(z);
    STEP(x, y) = actual.has_same_bits(y.simd_lt(x).select(0.0, 1.0));
    SIGN(x) = actual.has_same_bits(x.abs().simd_gt(0.0).select(Lanes::from(1.0).copysign(x), x.is_nan().select(0.0, x)));
    MIX(x, y, z) = (actual - (y - x).mul_add(z, x)).abs().simd_lt(0.999 * MIX_BOUND)
        | x.abs().simd_gt(MIX_MAX_OPERAND) | y.abs().simd_gt(MIX_MAX_OPERAND) | z.simd_lt(0.0) | z.simd_gt(1.0) | (x + y + z).is_nan();
    SMOOTHSTEP(x, y, z) = (actual - exact::smoothstep(x, y, z)).abs().simd_lt(0.999 * SMOOTHSTEP_BOUND)
        | x.abs().clamp_min(y.abs()).clamp_min(z.abs()).simd_gt(SMOOTHSTEP_MAX_OPERAND) | (y - x).simd_lt(0.5 / SMOOTHSTEP_MAX_OPERAND) | (x + y + z).is_nan();

    CEIL(x) = limits.is_match(actual, x.ceil());
    FLOOR(x) = limits.is_match(actual, x.floor());
    RINT(x) = limits.is_match(actual, x.round());
    ROUND(x) = limits.is_match(actual, exact::round(x));
    TRUNC(x) = limits.is_match(actual, x.trunc());
    FRACT(x) = limits.is_match(actual, limits.add_rounded(x, -x.floor()).clamp_max(1.0 - limits.epsilon / 2.0)) & (is_normal(x) | x.is_nan());
    MODF(x) = limits.is_match(actual, (x - x.trunc()).copysign(x)) & (is_normal(x) | x.is_nan());

    LOGB(x) = (is_normal(x) & actual.has_same_bits(x.get_exponent())) | (x.is_nan() & actual.is_nan());
    ILOGB(x) = (is_normal(x) & actual.simd_eq(x.get_exponent())) | (x.is_nan() & (actual + 0.5).abs().simd_eq(f64::from(i32::MAX) + 0.5));
    FREXP_FRACTION(x) = (is_normal(x) & actual.simd_eq(x.get_significand() * 0.5)) | (x.is_nan() & actual.is_nan());
    FREXP_EXPONENT(x) = (is_normal(x) & actual.simd_eq(x.get_exponent() + 1.0)) | x.is_nan();
    LDEXP(x, n) = (is_normal(x) & limits.is_match(actual, exact::ldexp(limits, x, n))) | (x.is_nan() & actual.is_nan());
    NEXTAFTER(x, y) = (is_normal(x) & (x.simd_lt(y) | y.simd_lt(x)) & limits.is_match(actual, exact::nextafter(limits, x, y)))
        | ((x.is_nan() | y.is_nan()) & actual.is_nan());

    FMOD(x, y) = Division::divide_truncating(x, y).has_remainder(limits, actual, x, y);
    REMAINDER(x, y) = Division::divide_to_nearest(x, y).has_remainder(limits, actual, x, y);
    QUOTIENT(x, y) = Division::divide_to_nearest(x, y).has_quotient(actual, x, y);

    // `lgamma` has no bound: only its results at the poles, at 1 and 2, and for NaN are verified.
    LGAMMA(x) = !(x.is_integer() | x.is_nan())
        | (x.simd_gt(2.0) & is_normal(x))
        | (x.simd_lt(0.0) & actual.simd_eq(f64::INFINITY))
        | (x.is_nan() & actual.is_nan());
    GAMMA_SIGN(x) = x.is_nan() | (x.simd_lt(0.0) & x.is_integer()) | actual.simd_eq((x.simd_lt(0.0) & x.floor().is_odd()).select(-1.0, 1.0));
}
