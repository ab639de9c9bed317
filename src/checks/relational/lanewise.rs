//! The relational functions and floating-point comparison operators that are evaluated per lane.

use super::CLAUSE;
use crate::{
    checks::math::sampling::{get_float_format, sample_overlapping},
    device::{Scalar, Version},
    framework::{
        Requirement,
        value::lanewise::{
            LanewiseSpec, ReferenceContext,
            RelativeType::{self, Boolean, Same, Signed, Unsigned},
            RuleFactory, reference,
        },
    },
};
use std::cmp::Ordering::{self, Equal, Greater, Less};

const UNARY: &[RelativeType] = &[Same];
const BINARY: &[RelativeType] = &[Same; 2];

#[inline(always)]
fn get_magnitude(context: ReferenceContext, x: i128) -> u64 {
    get_float_format(context.scalar).get_magnitude(x as u64)
}

#[inline(always)]
fn get_infinity_bits(context: ReferenceContext) -> u64 {
    get_float_format(context.scalar).get_infinity_bits()
}

/// Compares the floats whose bits are `x` and `y`. Returns `None` if either is NaN.
#[inline(always)]
fn compare_floats(context: ReferenceContext, x: i128, y: i128) -> Option<Ordering> {
    let signed = |bits: i128| {
        let magnitude = get_magnitude(context, bits) as i64;
        if get_float_format(context.scalar).is_negative(bits as u64) {
            -magnitude
        } else {
            magnitude
        }
    };
    let is_ordered =
        get_magnitude(context, x).max(get_magnitude(context, y)) <= get_infinity_bits(context);
    is_ordered.then(|| signed(x).cmp(&signed(y)))
}

/// Applies `predicate` to the ordering. The result is undefined for a NaN operand on a device
/// without `CL_FP_INF_NAN`.
#[inline(always)]
fn evaluate_operator(
    context: ReferenceContext,
    x: i128,
    y: i128,
    predicate: impl Fn(Option<Ordering>) -> bool,
) -> Option<i128> {
    let order = compare_floats(context, x, y);
    context.encode_boolean(predicate(order)).filter(|_| context.has_inf_nan || order.is_some())
}

const fn create_predicate(
    name: &'static str,
    operands: &'static [RelativeType],
    reference: RuleFactory,
) -> LanewiseSpec {
    let row = LanewiseSpec {
        may_flush_operands: true,
        ..LanewiseSpec::new(name, operands, CLAUSE, reference)
    };
    row.with_result(Boolean).with_types(&Scalar::FLOATS).with_domain(|domain| {
        domain.relation = (domain.operands.len() == 2).then_some(sample_overlapping)
    })
}

const fn create_selection(
    name: &'static str,
    operands: &'static [RelativeType],
    reference: RuleFactory,
) -> LanewiseSpec {
    LanewiseSpec::new(name, operands, CLAUSE, reference).with_types(&Scalar::ALL)
}

const SELECT_BITS: RuleFactory = reference!(|c, x, y, z| Some(if c.is_true(z) { y } else { x }));
const SELECT: RuleFactory =
    |c, operands, result, clause| SELECT_BITS(c, operands, result, clause).with_nan_quieting();

#[rustfmt::skip]
pub static FUNCTIONS: &[LanewiseSpec] = &[
    create_selection("bitselect", &[Same; 3], reference!(|_, x, y, z| Some(x & !z | y & z))),
    create_selection("select_signed", &[Same, Same, Signed], SELECT).with_expression("select(x, y, z)").with_scalar_rule(),
    create_selection("select_unsigned", &[Same, Same, Unsigned], SELECT).with_expression("select(x, y, z)").with_scalar_rule(),

    create_predicate("isequal", BINARY, reference!(|c, x, y| c.encode_boolean(compare_floats(c, x, y) == Some(Equal)))),
    create_predicate("isnotequal", BINARY, reference!(|c, x, y| c.encode_boolean(compare_floats(c, x, y) != Some(Equal)))),
    create_predicate("isgreater", BINARY, reference!(|c, x, y| c.encode_boolean(compare_floats(c, x, y) == Some(Greater)))),
    create_predicate("isgreaterequal", BINARY, reference!(|c, x, y| c.encode_boolean(compare_floats(c, x, y).is_some_and(Ordering::is_ge)))),
    create_predicate("isless", BINARY, reference!(|c, x, y| c.encode_boolean(compare_floats(c, x, y) == Some(Less)))),
    create_predicate("islessequal", BINARY, reference!(|c, x, y| c.encode_boolean(compare_floats(c, x, y).is_some_and(Ordering::is_le)))),
    create_predicate("islessgreater", BINARY, reference!(|c, x, y| c.encode_boolean(compare_floats(c, x, y).is_some_and(Ordering::is_ne)))),
    create_predicate("isordered", BINARY, reference!(|c, x, y| c.encode_boolean(compare_floats(c, x, y).is_some()))),
    create_predicate("isunordered", BINARY, reference!(|c, x, y| c.encode_boolean(compare_floats(c, x, y).is_none()))),
    create_predicate("isfinite", UNARY, reference!(|c, x| c.encode_boolean(get_magnitude(c, x) < get_infinity_bits(c)))),
    create_predicate("isinf", UNARY, reference!(|c, x| c.encode_boolean(get_magnitude(c, x) == get_infinity_bits(c)))),
    create_predicate("isnan", UNARY, reference!(|c, x| c.encode_boolean(get_magnitude(c, x) > get_infinity_bits(c)))),
    create_predicate("isnormal", UNARY, reference!(|c, x| c.encode_boolean((get_float_format(c.scalar).get_min_normal_bits()..get_infinity_bits(c)).contains(&get_magnitude(c, x))))),
    create_predicate("signbit", UNARY, reference!(|c, x| c.encode_boolean(get_float_format(c.scalar).is_negative(x as u64)))),

    create_predicate("equal", BINARY, reference!(|c, x, y| evaluate_operator(c, x, y, |order| order == Some(Equal)))).with_expression("x == y"),
    create_predicate("not_equal", BINARY, reference!(|c, x, y| evaluate_operator(c, x, y, |order| order != Some(Equal)))).with_expression("x != y"),
    create_predicate("greater", BINARY, reference!(|c, x, y| evaluate_operator(c, x, y, |order| order == Some(Greater)))).with_expression("x > y"),
    create_predicate("greater_equal", BINARY, reference!(|c, x, y| evaluate_operator(c, x, y, |order| order.is_some_and(Ordering::is_ge)))).with_expression("x >= y"),
    create_predicate("less", BINARY, reference!(|c, x, y| evaluate_operator(c, x, y, |order| order == Some(Less)))).with_expression("x < y"),
    create_predicate("less_equal", BINARY, reference!(|c, x, y| evaluate_operator(c, x, y, |order| order.is_some_and(Ordering::is_le)))).with_expression("x <= y"),
    // OpenCL C 1.1 has no `!` for floats.
    create_predicate("logical_not", UNARY, reference!(|c, x| evaluate_operator(c, x, 0, |order| order == Some(Equal)))).with_expression("!x").with_requirement(Requirement::LanguageVersion(Version(1, 2))),
];
