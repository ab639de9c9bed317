//! The integer operators: on equal types, on a vector and a scalar in either order, and as compound
//! assignments.

use crate::{
    device::Scalar,
    framework::{
        Check,
        value::{
            BuiltinOperation, KernelBody,
            lanewise::{
                LanewiseSpec, ReferenceContext,
                RelativeType::{self, Boolean, Same, Unsigned},
                RuleFactory, reference,
            },
        },
    },
    inputs::{BitRange, InputDomain, Random},
};

const CLAUSE: &str = "OpenCL C, \"Operators\"";
const UNARY: &[RelativeType] = &[Same];
const BINARY: &[RelativeType] = &[Same, Same];

/// Returns the shift count `y` modulo the operand's width. Scalars narrower than `int` are promoted
/// to `int` first.
#[inline(always)]
fn get_shift_count(context: ReferenceContext, y: i128) -> u32 {
    let bits = context.scalar.get_bit_width();
    y as u32 & (if context.is_vector { bits } else { bits.max(32) } - 1)
}

/// The CTS also leaves out a quotient that overflows, so it need not wrap.
#[inline(always)]
fn compute_quotient(context: ReferenceContext, x: i128, y: i128) -> Option<i128> {
    let magnitude = i128::from((x.unsigned_abs() as u64).checked_div(y.unsigned_abs() as u64)?);
    let quotient = if (x < 0) == (y < 0) { magnitude } else { -magnitude };
    context.is_representable(quotient).then_some(quotient)
}

fn sample_equal_operands(domain: &mut InputDomain) {
    domain.relation = Some(|ranges: &mut [BitRange], _: Scalar, random: &mut Random| {
        if random.is_one_in(2) {
            ranges.fill(BitRange::new(random.next_u64(), 2));
        }
    });
}

const fn create_comparison(
    name: &'static str,
    expression: &'static str,
    reference: RuleFactory,
) -> LanewiseSpec {
    LanewiseSpec::new(name, BINARY, CLAUSE, reference)
        .with_expression(expression)
        .with_result(Boolean)
        .with_domain(sample_equal_operands)
}

/// Binary operators, each with the symbol of its compound assignment.
#[rustfmt::skip]
static ARITHMETIC: &[(LanewiseSpec, &str)] = &[
    (LanewiseSpec::new("add", BINARY, CLAUSE, reference!(|c, x, y| c.check_overflow(x + y))).with_expression("x + y"), "+"),
    (LanewiseSpec::new("subtract", BINARY, CLAUSE, reference!(|c, x, y| c.check_overflow(x - y))).with_expression("x - y"), "-"),
    (LanewiseSpec::new("multiply", BINARY, CLAUSE, reference!(|c, x, y| compute_product(c, x, y))).with_expression("x * y").with_scalar_rule(), "*"),
    (LanewiseSpec::new("divide", BINARY, CLAUSE, reference!(|c, x, y| compute_quotient(c, x, y))).with_expression("x / y"), "/"),
    (LanewiseSpec::new("modulo", BINARY, CLAUSE, reference!(|c, x, y| Some(x - compute_quotient(c, x, y)? * y))).with_expression("x % y"), "%"),
    (LanewiseSpec::new("and", BINARY, CLAUSE, reference!(|_, x, y| Some(x & y))).with_expression("x & y"), "&"),
    (LanewiseSpec::new("or", BINARY, CLAUSE, reference!(|_, x, y| Some(x | y))).with_expression("x | y"), "|"),
    (LanewiseSpec::new("xor", BINARY, CLAUSE, reference!(|_, x, y| Some(x ^ y))).with_expression("x ^ y"), "^"),
    (LanewiseSpec::new("shift_left", BINARY, CLAUSE, reference!(|c, x, y| Some(x << get_shift_count(c, y)))).with_expression("${WRAP}(x << y)").with_result(Unsigned).with_scalar_rule(), "<<"),
    (LanewiseSpec::new("shift_right", BINARY, CLAUSE, reference!(|c, x, y| Some(x >> get_shift_count(c, y)))).with_expression("x >> y").with_scalar_rule(), ">>"),
];

/// Returns `None` (undefined) on signed overflow, which includes two `ushort` scalars whose product
/// overflows `int` after promotion.
#[inline(always)]
fn compute_product(context: ReferenceContext, x: i128, y: i128) -> Option<i128> {
    let exact = x.wrapping_mul(y);
    let overflows_int =
        !context.is_vector && context.scalar == Scalar::Ushort && exact > i32::MAX.into();
    context.check_overflow(exact).filter(|_| context.requires_wrap || !overflows_int)
}

#[inline(always)]
fn combine_increment_results(
    context: ReferenceContext,
    value: i128,
    variable: i128,
) -> Option<i128> {
    Some(
        context.check_overflow(variable)?
            ^ context.scalar.decode_integer(value as u64 & context.scalar.get_mask()) >> 1,
    )
}

#[rustfmt::skip]
static LOGICAL: &[LanewiseSpec] = &[
    create_comparison("less", "x < y", reference!(|c, x, y| c.encode_boolean(x < y))),
    create_comparison("less_equal", "x <= y", reference!(|c, x, y| c.encode_boolean(x <= y))),
    create_comparison("greater", "x > y", reference!(|c, x, y| c.encode_boolean(x > y))),
    create_comparison("greater_equal", "x >= y", reference!(|c, x, y| c.encode_boolean(x >= y))),
    create_comparison("equal", "x == y", reference!(|c, x, y| c.encode_boolean(x == y))),
    create_comparison("not_equal", "x != y", reference!(|c, x, y| c.encode_boolean(x != y))),
    create_comparison("logical_and", "x && y", reference!(|c, x, y| c.encode_boolean(x != 0 && y != 0))),
    create_comparison("logical_or", "x || y", reference!(|c, x, y| c.encode_boolean(x != 0 || y != 0))),
];

#[rustfmt::skip]
static UNARY_AND_CONDITIONAL: &[LanewiseSpec] = &[
    LanewiseSpec::new("negation", UNARY, CLAUSE, reference!(|c, x| c.check_overflow(-x))).with_expression("-x"),
    LanewiseSpec::new("complement", UNARY, CLAUSE, reference!(|_, x| Some(!x))).with_expression("~x"),
    LanewiseSpec::new("logical_not", UNARY, CLAUSE, reference!(|c, x| c.encode_boolean(x == 0))).with_expression("!x").with_result(Boolean),
    // The result combines the expression's value and the variable's new value, so that an error in
    // either is detected.
    LanewiseSpec::new("pre_increment", UNARY, CLAUSE, reference!(|c, x| combine_increment_results(c, x + 1, x + 1))).with_expression("x; const ${T} value = ++r; r ^= value >> 1"),
    LanewiseSpec::new("pre_decrement", UNARY, CLAUSE, reference!(|c, x| combine_increment_results(c, x - 1, x - 1))).with_expression("x; const ${T} value = --r; r ^= value >> 1"),
    LanewiseSpec::new("post_increment", UNARY, CLAUSE, reference!(|c, x| combine_increment_results(c, x, x + 1))).with_expression("x; const ${T} value = r++; r ^= value >> 1"),
    LanewiseSpec::new("post_decrement", UNARY, CLAUSE, reference!(|c, x| combine_increment_results(c, x, x - 1))).with_expression("x; const ${T} value = r--; r ^= value >> 1"),
    LanewiseSpec::new("conditional", &[Same; 3], CLAUSE, reference!(|c, x, y, z| Some(if c.is_true(x) { y } else { z }))).with_expression("x ? y : z").with_scalar_rule(),
];

pub fn create_checks() -> Vec<Check> {
    let mut checks = Vec::new();
    let format_name_stem =
        |row: &LanewiseSpec, suffix: &str| format!("integer.{}{suffix}", row.name);
    for row in ARITHMETIC.iter().map(|(row, _)| row).chain(LOGICAL) {
        checks.extend(row.create_checks("integer"));
        checks.extend(row.with_scalar_operands(&[1]).create_named_checks(
            &format_name_stem(row, "_scalar"),
            BuiltinOperation::with_vector_widths,
        ));
        // A scalar cannot be shifted by a vector.
        if !row.name.starts_with("shift") {
            checks.extend(row.with_scalar_operands(&[0]).create_named_checks(
                &format_name_stem(row, "_scalar_first"),
                BuiltinOperation::with_vector_widths,
            ));
        }
    }
    for &(row, symbol) in ARITHMETIC {
        // For `char` and `short`, converting an out-of-range promoted result back to the variable's
        // type is implementation-defined.
        let types = if symbol == "<<" {
            &[Scalar::Uchar, Scalar::Ushort, Scalar::Int, Scalar::Uint, Scalar::Long, Scalar::Ulong]
        } else {
            row.types
        };
        let to_compound_assignment = |builtin| BuiltinOperation {
            kernel_body: Box::new(move |_| {
                KernelBody::from_expression(&format!("x; r {symbol}= y"))
            }),
            ..builtin
        };
        checks.extend(
            row.with_result(Same)
                .with_types(types)
                .create_named_checks(&format_name_stem(&row, "_assign"), to_compound_assignment),
        );
    }
    checks.extend(UNARY_AND_CONDITIONAL.iter().flat_map(|row| row.create_checks("integer")));
    checks
}
