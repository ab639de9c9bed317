//! The table of math functions: the bounds of OpenCL C, "Relative Error as ULPs", and each
//! function's reference, prefilter estimators and sampling ranges.

use super::{
    function::{
        CR, MathFunction,
        OperandKind::{Int, NanCode, Real},
        SamplingGrid::{HalfIntegers, QuarterTurns},
        UNBOUNDED,
    },
    reference::{self, exact, real},
    sampling::{
        sample_fma_operands, sample_overlapping, sample_pow_operands, sample_pown_operands,
    },
};
use crate::{
    oracle::{AcceptedValues, prefilter::estimators as e},
    softfloat::{
        Number, Rounding, arithmetic, erf, exponential, gamma, inverse_trig, logarithm,
        power as powers, trig,
    },
};

const EXACT: [f64; 5] = [CR; 5];
const HALF_BOUND: f64 = 8192.0;
const HALF_MAX_ANGLE: f64 = 65536.0;

/// Functions from which the `half_`, `native_` and `_cr` rows are derived.
#[rustfmt::skip]
mod base {
    use super::{CR, MathFunction, QuarterTurns, e, exponential, logarithm, sample_pow_operands, powers, real, reference, trig};

    pub const COS: MathFunction = MathFunction::new("cos", [4., 4., 4., 2., 2.], real!(trig::cos), &[e::COS]).with_binades(-14..=40).with_grid(QuarterTurns);
    pub const SIN: MathFunction = MathFunction::new("sin", [4., 4., 4., 2., 2.], real!(trig::sin), &[e::SIN]).with_binades(-14..=40).with_grid(QuarterTurns);
    pub const TAN: MathFunction = MathFunction::new("tan", [5., 5., 5., 2.5, 3.], real!(trig::tan), &[e::TAN]).with_binades(-14..=40).with_grid(QuarterTurns);
    pub const EXP: MathFunction = MathFunction::new("exp", [3., 4., 3., 2., 3.], real!(exponential::exp), &[e::EXP]).with_binades(-14..=9);
    pub const EXP2: MathFunction = MathFunction::new("exp2", [3., 4., 3., 2., 3.], real!(exponential::exp2), &[e::EXP2]).with_binades(-14..=10);
    pub const EXP10: MathFunction = MathFunction::new("exp10", [3., 4., 3., 2., 3.], real!(exponential::exp10), &[e::EXP10]).with_binades(-14..=8);
    pub const LOG: MathFunction = MathFunction::new("log", [3., 4., 3., 2., 3.], real!(logarithm::log), &[e::LOG]).with_binades(-8..=8).with_positive_samples();
    pub const LOG2: MathFunction = MathFunction::new("log2", [3., 4., 3., 2., 3.], real!(logarithm::log2), &[e::LOG2]).with_binades(-8..=8).with_positive_samples();
    pub const LOG10: MathFunction = MathFunction::new("log10", [3., 4., 3., 2., 3.], real!(logarithm::log10), &[e::LOG10]).with_binades(-8..=8).with_positive_samples();
    pub const POWR: MathFunction = MathFunction::new("powr", [16., 16., 16., 4., 5.], real!(powers::powr, 2), &[e::POWR]).with_two_operands().with_positive_samples().with_relation(sample_pow_operands);
    pub const RSQRT: MathFunction = MathFunction::new("rsqrt", [2., 4., 2., 1., 1.], reference::rsqrt, &[e::RSQRT]).with_positive_samples();
    pub const SQRT: MathFunction = MathFunction::new("sqrt", [3., 4., CR, 1.5, 1.5], real!(powers::sqrt), &[e::SQRT]).with_rounded_estimators(&[e::ROUNDED_SQRT]).with_positive_samples();
    pub const DIVIDE: MathFunction = MathFunction::new("divide", [2.5, 3., CR, 1., 1.], reference::div, &[e::DIVIDE]).with_rounded_estimators(&[e::ROUNDED_DIVIDE]).with_two_operands();
    pub const RECIP: MathFunction = MathFunction::new("reciprocal", [2.5, 3., CR, 1., 1.], reference::div, &[e::RECIP]).with_rounded_estimators(&[e::ROUNDED_RECIP]);
}

const fn create_half_variant(base: MathFunction, name: &'static str) -> MathFunction {
    base.into_float_variant(name, HALF_BOUND)
}

/// The accuracy of a `native_` function is implementation-defined: it only has to build, run and
/// store a result.
const fn create_native_variant(base: MathFunction, name: &'static str) -> MathFunction {
    MathFunction {
        reference: |call| vec![AcceptedValues::new_unbounded(call.rule.scalar)],
        estimators: &[e::ANYTHING],
        ..base.into_float_variant(name, UNBOUNDED)
    }
}

#[rustfmt::skip]
pub static FUNCTIONS: &[MathFunction] = &[
    MathFunction::new("assignment", EXACT, exact!(|x: Number| x), &[e::IDENTITY]).with_operator("x"),
    MathFunction::new("negation", EXACT, exact!(|x: Number| -x), &[e::NEGATE]).with_operator("-x"),
    MathFunction::new("add", EXACT, reference::add, &[e::ADD]).with_two_operands().with_operator("x + y").with_relation(sample_overlapping).with_scalar_form(),
    MathFunction::new("subtract", EXACT, reference::sub, &[e::SUBTRACT]).with_two_operands().with_operator("x - y").with_relation(sample_overlapping).with_scalar_form(),
    MathFunction::new("multiply", EXACT, reference::mul, &[e::MULTIPLY]).with_two_operands().with_operator("x * y").with_scalar_form(),
    base::DIVIDE.with_operator("x / y").with_scalar_form(),
    base::DIVIDE.with_operator("x / y").into_float_variant("divide_cr", CR),
    base::RECIP.with_operator("(${T})1 / x"),
    base::RECIP.with_operator("(${T})1 / x").into_float_variant("reciprocal_cr", CR),

    MathFunction::new("ceil", EXACT, exact!(|x| arithmetic::round_to_integral(x, Rounding::Up)), &[e::CEIL]).with_binades(-3..=53).with_grid(HalfIntegers),
    MathFunction::new("copysign", EXACT, exact!(|x: Number, y: Number| x.with_sign(y.is_sign_negative()), 2), &[e::COPYSIGN]).with_two_operands(),
    MathFunction::new("fabs", EXACT, exact!(Number::abs), &[e::FABS]),
    MathFunction::new("fdim", EXACT, reference::fdim, &[e::FDIM]).with_two_operands().with_relation(sample_overlapping),
    MathFunction::new("floor", EXACT, exact!(|x| arithmetic::round_to_integral(x, Rounding::Down)), &[e::FLOOR]).with_binades(-3..=53).with_grid(HalfIntegers),
    MathFunction::new("fma", EXACT, reference::fma, &[e::FMA]).with_operands(&[Real; 3]).with_relation(sample_fma_operands),
    MathFunction::new("fmax", EXACT, |call| reference::accept_min_or_max(call, arithmetic::fmax), &[e::FMAX]).with_two_operands().with_relation(sample_overlapping).with_scalar_form().with_operand_result(),
    MathFunction::new("fmin", EXACT, |call| reference::accept_min_or_max(call, arithmetic::fmin), &[e::FMIN]).with_two_operands().with_relation(sample_overlapping).with_scalar_form().with_operand_result(),
    MathFunction::new("fmod", EXACT, exact!(|x, y| arithmetic::remainder(x, y, Rounding::TowardZero).0, 2), &[e::FMOD]).with_two_operands().with_relation(sample_overlapping),
    MathFunction::new("fract", EXACT, reference::fract, &[e::FRACT, e::FLOOR]).with_results(&[Real, Real]).with_binades(-56..=53).with_grid(HalfIntegers).with_warning(reference::FRACT_WARNING),
    MathFunction::new("frexp", EXACT, reference::frexp, &[e::FREXP_FRACTION, e::FREXP_EXPONENT]).with_results(&[Real, Int]),
    MathFunction::new("ilogb", EXACT, reference::ilogb, &[e::ILOGB]).with_results(&[Int]),
    MathFunction::new("ldexp", EXACT, exact!(arithmetic::ldexp, 2), &[e::LDEXP]).with_operands(&[Real, Int]).with_scalar_form(),
    MathFunction::new("logb", EXACT, exact!(arithmetic::logb), &[e::LOGB]),
    MathFunction::new("mad", [CR, UNBOUNDED, UNBOUNDED, UNBOUNDED, UNBOUNDED], reference::mad, &[e::ANYTHING]).with_rounded_estimators(&[e::MAD]).with_operands(&[Real; 3]).with_relation(sample_fma_operands).with_warning(reference::MAD_WARNING),
    MathFunction::new("maxmag", EXACT, |call| reference::accept_min_or_max(call, arithmetic::maxmag), &[e::MAXMAG]).with_two_operands().with_relation(sample_overlapping).with_operand_result(),
    MathFunction::new("minmag", EXACT, |call| reference::accept_min_or_max(call, arithmetic::minmag), &[e::MINMAG]).with_two_operands().with_relation(sample_overlapping).with_operand_result(),
    MathFunction::new("modf", EXACT, reference::modf, &[e::MODF, e::TRUNC]).with_results(&[Real, Real]).with_binades(-3..=53).with_grid(HalfIntegers),
    MathFunction::new("nan", EXACT, |call| vec![call.accept_undefined()], &[]).with_operands(&[NanCode]),
    MathFunction::new("nextafter", EXACT, reference::nextafter, &[e::NEXTAFTER]).with_two_operands().with_relation(sample_overlapping).with_operand_result(),
    MathFunction::new("remainder", EXACT, exact!(|x, y| arithmetic::remainder(x, y, Rounding::NearestEven).0, 2), &[e::REMAINDER]).with_two_operands().with_relation(sample_overlapping),
    MathFunction::new("remquo", EXACT, reference::remquo, &[e::REMAINDER, e::QUOTIENT]).with_two_operands().with_results(&[Real, Int]).with_relation(sample_overlapping),
    MathFunction::new("rint", EXACT, exact!(|x| arithmetic::round_to_integral(x, Rounding::NearestEven)), &[e::RINT]).with_binades(-3..=53).with_grid(HalfIntegers),
    MathFunction::new("round", EXACT, exact!(arithmetic::round), &[e::ROUND]).with_binades(-3..=53).with_grid(HalfIntegers),
    MathFunction::new("trunc", EXACT, exact!(|x| arithmetic::round_to_integral(x, Rounding::TowardZero)), &[e::TRUNC]).with_binades(-3..=53).with_grid(HalfIntegers),

    base::SQRT,
    base::SQRT.with_expression("sqrt(x)").into_float_variant("sqrt_cr", CR),
    base::RSQRT,
    MathFunction::new("cbrt", [2., 4., 2., 2., 2.], real!(powers::cbrt), &[e::CBRT]),
    MathFunction::new("hypot", [4., 4., 4., 2., 3.], real!(powers::hypot, 2), &[e::HYPOT]).with_two_operands().with_relation(sample_overlapping),
    base::EXP,
    base::EXP2,
    base::EXP10,
    MathFunction::new("expm1", [3., 4., 3., 2., 3.], real!(exponential::expm1), &[e::EXPM1]).with_binades(-28..=9),
    base::LOG,
    base::LOG2,
    base::LOG10,
    MathFunction::new("log1p", [2., 4., 2., 2., 3.], real!(logarithm::log1p), &[e::LOG1P]).with_binades(-28..=4),
    MathFunction::new("pow", [16., 16., 16., 4., 5.], real!(powers::pow, 2), &[e::POW]).with_two_operands().with_relation(sample_pow_operands),
    MathFunction::new("pown", [16., 16., 16., 4., 5.], real!(powers::pown, 2), &[e::POW]).with_operands(&[Real, Int]).with_relation(sample_pown_operands),
    base::POWR,
    MathFunction::new("rootn", [16., 16., 16., 4., 5.], real!(powers::rootn, 2), &[e::ROOTN]).with_operands(&[Real, Int]),

    base::SIN,
    base::COS,
    MathFunction::new("sincos", [4., 4., 4., 2., 2.], reference::sincos, &[e::SIN, e::COS]).with_results(&[Real, Real]).with_binades(-14..=40).with_grid(QuarterTurns),
    base::TAN,
    MathFunction::new("sinpi", [4., 4., 4., 2., 2.], real!(trig::sinpi), &[e::SINPI]).with_binades(-14..=24).with_grid(HalfIntegers),
    MathFunction::new("cospi", [4., 4., 4., 2., 2.], real!(trig::cospi), &[e::COSPI]).with_binades(-14..=24).with_grid(HalfIntegers),
    MathFunction::new("tanpi", [6., 6., 6., 2., 3.], real!(trig::tanpi), &[e::TANPI]).with_binades(-14..=24).with_grid(HalfIntegers),
    MathFunction::new("asin", [4., 4., 4., 2., 3.], real!(inverse_trig::asin), &[e::ASIN]).with_binades(-14..=-1),
    MathFunction::new("acos", [4., 4., 4., 2., 3.], real!(inverse_trig::acos), &[e::ACOS]).with_binades(-14..=-1),
    MathFunction::new("atan", [5., 5., 5., 2., 3.], real!(inverse_trig::atan), &[e::ATAN]).with_binades(-14..=14),
    MathFunction::new("atan2", [6., 6., 6., 2., 3.], real!(inverse_trig::atan2, 2), &[e::ATAN2]).with_two_operands().with_relation(sample_overlapping),
    MathFunction::new("asinpi", [5., 5., 5., 2., 3.], real!(inverse_trig::asinpi), &[e::ASINPI]).with_binades(-14..=-1),
    MathFunction::new("acospi", [5., 5., 5., 2., 3.], real!(inverse_trig::acospi), &[e::ACOSPI]).with_binades(-14..=-1),
    MathFunction::new("atanpi", [5., 5., 5., 2., 3.], real!(inverse_trig::atanpi), &[e::ATANPI]).with_binades(-14..=14),
    MathFunction::new("atan2pi", [6., 6., 6., 2., 3.], real!(inverse_trig::atan2pi, 2), &[e::ATAN2PI]).with_two_operands().with_relation(sample_overlapping),

    MathFunction::new("sinh", [4., 4., 4., 2., 3.], real!(exponential::sinh), &[e::SINH]).with_binades(-14..=9),
    MathFunction::new("cosh", [4., 4., 4., 2., 3.], real!(exponential::cosh), &[e::COSH]).with_binades(-14..=9),
    MathFunction::new("tanh", [5., 5., 5., 2., 3.], real!(exponential::tanh), &[e::TANH]).with_binades(-14..=4),
    MathFunction::new("asinh", [4., 4., 4., 2., 3.], real!(logarithm::asinh), &[e::ASINH]).with_binades(-14..=30),
    MathFunction::new("acosh", [4., 4., 4., 2., 3.], real!(logarithm::acosh), &[e::ACOSH]).with_binades(0..=30).with_positive_samples(),
    MathFunction::new("atanh", [5., 5., 5., 2., 3.], real!(logarithm::atanh), &[e::ATANH]).with_binades(-14..=-1),

    MathFunction::new("erf", [16., 16., 16., 4., 4.], real!(erf::erf), &[e::ERF]).with_binades(-14..=2),
    MathFunction::new("erfc", [16., 16., 16., 4., 4.], real!(erf::erfc), &[e::ERFC]).with_binades(-14..=4),
    MathFunction::new("tgamma", [16., 16., 16., 4., 4.], real!(gamma::tgamma), &[e::TGAMMA]).with_binades(-14..=7).with_grid(HalfIntegers),
    MathFunction::new("lgamma", [UNBOUNDED; 5], real!(gamma::lgamma), &[e::LGAMMA]).with_binades(-4..=24).with_grid(HalfIntegers),
    MathFunction::new("lgamma_r", [UNBOUNDED; 5], reference::lgamma_r, &[e::LGAMMA, e::GAMMA_SIGN]).with_results(&[Real, Int]).with_binades(-4..=24).with_grid(HalfIntegers).with_warning(reference::LGAMMA_R_WARNING),

    create_half_variant(base::COS, "half_cos").with_binades(-14..=15).with_domain(-HALF_MAX_ANGLE, HALF_MAX_ANGLE),
    create_half_variant(base::DIVIDE, "half_divide"),
    create_half_variant(base::EXP, "half_exp"),
    create_half_variant(base::EXP2, "half_exp2"),
    create_half_variant(base::EXP10, "half_exp10"),
    create_half_variant(base::LOG, "half_log"),
    create_half_variant(base::LOG2, "half_log2"),
    create_half_variant(base::LOG10, "half_log10"),
    create_half_variant(base::POWR, "half_powr").with_domain(0.0, f64::MAX),
    create_half_variant(base::RECIP, "half_recip"),
    create_half_variant(base::RSQRT, "half_rsqrt"),
    create_half_variant(base::SIN, "half_sin").with_binades(-14..=15).with_domain(-HALF_MAX_ANGLE, HALF_MAX_ANGLE),
    create_half_variant(base::SQRT, "half_sqrt"),
    create_half_variant(base::TAN, "half_tan").with_binades(-14..=15).with_domain(-HALF_MAX_ANGLE, HALF_MAX_ANGLE),

    create_native_variant(base::COS, "native_cos"),
    create_native_variant(base::DIVIDE, "native_divide"),
    create_native_variant(base::EXP, "native_exp"),
    create_native_variant(base::EXP2, "native_exp2"),
    create_native_variant(base::EXP10, "native_exp10"),
    create_native_variant(base::LOG, "native_log"),
    create_native_variant(base::LOG2, "native_log2"),
    create_native_variant(base::LOG10, "native_log10"),
    create_native_variant(base::POWR, "native_powr"),
    create_native_variant(base::RECIP, "native_recip"),
    create_native_variant(base::RSQRT, "native_rsqrt"),
    create_native_variant(base::SIN, "native_sin"),
    create_native_variant(base::SQRT, "native_sqrt"),
    create_native_variant(base::TAN, "native_tan"),
];
