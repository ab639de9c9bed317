//! The integer built-in functions, the extended bit operations and the integer dot products.

use crate::{
    device::{
        Feature,
        Scalar::{self, Char, Int, Short, Uchar, Uint, Ushort},
        Version,
    },
    framework::{
        Check, Requirement,
        value::{
            BuiltinOperation, InputStrategy, OperationBatch,
            lanewise::{
                LanewiseSpec, ReferenceContext,
                RelativeType::{self, Doubled, Fixed, Same, Signed, Unsigned},
                RuleFactory, reference,
            },
        },
    },
    inputs::{BitRange, InputDomain, OperandDomain, Random},
};

const CLAUSE: &str = "OpenCL C, \"Integer Functions\"";
const UNARY: &[RelativeType] = &[Same];
const BINARY: &[RelativeType] = &[Same; 2];
const TERNARY: &[RelativeType] = &[Same; 3];
const BIT_OPERATIONS: Requirement = Requirement::Extension("cl_khr_extended_bit_ops");
const PACKED_DOT: Requirement = Requirement::Feature(&Feature::PACKED_DOT_PRODUCT);
const VECTOR_DOT: Requirement = Requirement::Feature(&Feature::DOT_PRODUCT);

const fn create_row(
    name: &'static str,
    operands: &'static [RelativeType],
    reference: RuleFactory,
) -> LanewiseSpec {
    LanewiseSpec::new(name, operands, CLAUSE, reference)
}

const fn require_language(major: u32, minor: u32) -> Requirement {
    Requirement::LanguageVersion(Version(major, minor))
}

#[inline(always)]
fn to_bits(context: ReferenceContext, x: i128) -> u64 {
    x as u64 & context.scalar.get_mask()
}

#[inline(always)]
fn multiply_high(context: ReferenceContext, x: i128, y: i128) -> i128 {
    x.wrapping_mul(y) >> context.scalar.get_bit_width()
}

#[inline(always)]
fn rotate_left(context: ReferenceContext, x: i128, y: i128) -> i128 {
    let shifted =
        u128::from(to_bits(context, x)) << (y as u32 & (context.scalar.get_bit_width() - 1));
    (shifted | shifted >> context.scalar.get_bit_width()) as i128
}

/// Returns `x * y`, or `None` (undefined) if an operand does not fit in 24 bits or a signed product
/// overflows.
#[inline(always)]
fn multiply_24_bit(context: ReferenceContext, x: i128, y: i128) -> Option<i128> {
    let min = if context.scalar == Int { -1 << 23 } else { 0 };
    let fits = |value: i128| (min..min + (1 << 24)).contains(&value);
    context.check_overflow(x * y).filter(|_| fits(x) && fits(y))
}

fn restrict_to_24_bits(domain: &mut InputDomain) {
    for operand in &mut domain.operands[..2] {
        *operand = OperandDomain {
            has_negative_samples: operand.scalar == Int,
            ..operand.clone().with_binades(0..=23)
        };
    }
}

/// Returns a mask of `count` low bits, or `None` (undefined) if `offset + count` exceeds the type's
/// width.
#[inline(always)]
fn get_field_mask(context: ReferenceContext, offset: i128, count: i128) -> Option<i128> {
    (offset + count <= context.scalar.get_bit_width().into()).then(|| (1 << count) - 1)
}

#[inline(always)]
fn extract_field(
    context: ReferenceContext,
    x: i128,
    offset: i128,
    count: i128,
    signed: bool,
) -> Option<i128> {
    let mask = get_field_mask(context, offset, count)?;
    let (field, sign_bit) = (x >> offset & mask, (mask + 1) >> 1);
    Some(if signed { (field ^ sign_bit) - sign_bit } else { field })
}

/// Restricts the last two operands, an offset and a count, to fields that lie within the type.
fn restrict_to_valid_fields(domain: &mut InputDomain) {
    let bits = u64::from(domain.operands[0].scalar.get_bit_width());
    for operand in domain.operands.iter_mut().rev().take(2) {
        operand.special_values = vec![0, 1, bits, bits / 2, bits - 1, 3];
    }
    domain.constraint = Some(|ranges: &mut [BitRange], scalar: Scalar, random: &mut Random| {
        let offset = random.next_below(scalar.get_bit_width() as usize + 1);
        let count = random.next_below(scalar.get_bit_width() as usize + 1 - offset);
        if let [.., first, second] = ranges {
            (*first, *second) = (BitRange::new(offset as u64, 0), BitRange::new(count as u64, 0));
        }
    });
}

/// Returns the dot product of the four bytes of `x` and `y`, plus `addend`, saturated to the result
/// type. `signed` gives the signedness of each operand's bytes.
#[inline(always)]
fn dot(x: i128, y: i128, signed: [bool; 2], addend: i128) -> Option<i128> {
    let byte = |word: i128, index: u32, signed: bool| {
        if signed {
            i128::from((word >> (8 * index)) as i8)
        } else {
            i128::from((word >> (8 * index)) as u8)
        }
    };
    let sum: i128 = (0..4).map(|index| byte(x, index, signed[0]) * byte(y, index, signed[1])).sum();
    let (min, max) = if signed == [false; 2] { Uint } else { Int }.get_integer_range();
    Some((sum + addend).clamp(min, max))
}

/// Expands to the packed and the vector dot products, each with and without accumulation, for one
/// combination of operand signedness.
macro_rules! dot_products {
    ($signs:literal, $signed:expr, $result:ident $result_name:literal, $first:literal, $second:literal) => {{
        let dot_row = create_row("", BINARY, reference!(|_, x, y| dot(x, y, $signed, 0)))
            .with_result(Fixed($result))
            .with_types(&[Uint]);
        let accumulating_row = LanewiseSpec {
            operands: &[Same, Same, Fixed($result)],
            reference: reference!(|_, x, y, z| dot(x, y, $signed, z)),
            ..dot_row
        };
        [
            LanewiseSpec { name: concat!("dot_4x8packed_", $signs, "_", $result_name), ..dot_row }
                .with_requirement(PACKED_DOT),
            LanewiseSpec {
                name: concat!("dot_acc_sat_4x8packed_", $signs, "_", $result_name),
                ..accumulating_row
            }
            .with_requirement(PACKED_DOT),
            LanewiseSpec { name: concat!("dot_", $signs), ..dot_row }
                .with_expression(concat!("dot(as_", $first, "(x), as_", $second, "(y))"))
                .with_requirement(VECTOR_DOT),
            LanewiseSpec { name: concat!("dot_acc_sat_", $signs), ..accumulating_row }
                .with_expression(concat!("dot_acc_sat(as_", $first, "(x), as_", $second, "(y), z)"))
                .with_requirement(VECTOR_DOT),
        ]
    }};
}

static DOT_PRODUCTS: [[LanewiseSpec; 4]; 4] = [
    dot_products!("uu", [false, false], Uint "uint", "uchar4", "uchar4"),
    dot_products!("ss", [true, true], Int "int", "char4", "char4"),
    dot_products!("us", [false, true], Int "int", "uchar4", "char4"),
    dot_products!("su", [true, false], Int "int", "char4", "uchar4"),
];

/// Functions with an overload that mixes vectors and scalars, with the indices of the scalar
/// operands.
#[rustfmt::skip]
static WITH_SCALAR_FORM: &[(LanewiseSpec, &[usize])] = &[
    (create_row("min", BINARY, reference!(|_, x, y| Some(x.min(y)))), &[1]),
    (create_row("max", BINARY, reference!(|_, x, y| Some(x.max(y)))), &[1]),
    (create_row("clamp", TERNARY, reference!(|_, x, y, z| (y <= z).then(|| x.max(y).min(z)))).with_requirement(require_language(1, 1)), &[1, 2]),
];

#[rustfmt::skip]
static FUNCTIONS: &[LanewiseSpec] = &[
    create_row("abs", UNARY, reference!(|_, x| Some(x.abs()))).with_result(Unsigned),
    create_row("abs_diff", BINARY, reference!(|_, x, y| Some((x - y).abs()))).with_result(Unsigned),
    create_row("add_sat", BINARY, reference!(|c, x, y| Some(c.saturate_to_type(x + y)))),
    create_row("sub_sat", BINARY, reference!(|c, x, y| Some(c.saturate_to_type(x - y)))),
    create_row("hadd", BINARY, reference!(|_, x, y| Some((x + y) >> 1))),
    create_row("rhadd", BINARY, reference!(|_, x, y| Some((x + y + 1) >> 1))),
    create_row("mul_hi", BINARY, reference!(|c, x, y| Some(multiply_high(c, x, y)))),
    create_row("mad_hi", TERNARY, reference!(|c, x, y, z| c.check_overflow(multiply_high(c, x, y) + z))),
    create_row("mad_sat", TERNARY, reference!(|c, x, y, z| Some(c.saturate_to_type(x.saturating_mul(y).saturating_add(z))))),
    create_row("mul24", BINARY, reference!(|c, x, y| multiply_24_bit(c, x, y))).with_types(&[Int, Uint]).with_domain(restrict_to_24_bits),
    create_row("mad24", TERNARY, reference!(|c, x, y, z| c.check_overflow(multiply_24_bit(c, x, y)? + z))).with_types(&[Int, Uint]).with_domain(restrict_to_24_bits),
    create_row("rotate", BINARY, reference!(|c, x, y| Some(rotate_left(c, x, y)))),
    create_row("upsample", &[Same, Unsigned], reference!(|c, x, y| Some(x << c.scalar.get_bit_width() | y))).with_result(Doubled).with_types(&[Char, Uchar, Short, Ushort, Int, Uint]),
    create_row("clz", UNARY, reference!(|c, x| Some((to_bits(c, x).leading_zeros() + c.scalar.get_bit_width() - 64).into()))),
    create_row("ctz", UNARY, reference!(|c, x| Some(to_bits(c, x).trailing_zeros().min(c.scalar.get_bit_width()).into()))).with_requirement(require_language(2, 0)),
    create_row("popcount", UNARY, reference!(|c, x| Some(to_bits(c, x).count_ones().into()))).with_requirement(require_language(1, 2)),
    create_row("bit_reverse", UNARY, reference!(|c, x| Some(((x as u64).reverse_bits() >> (64 - c.scalar.get_bit_width())).into()))).with_requirement(BIT_OPERATIONS),
    create_row("bitfield_extract_signed", &[Same, Fixed(Uint), Fixed(Uint)], reference!(|c, x, y, z| extract_field(c, x, y, z, true)))
        .with_result(Signed).with_scalar_operands(&[1, 2]).with_domain(restrict_to_valid_fields).with_requirement(BIT_OPERATIONS),
    create_row("bitfield_extract_unsigned", &[Same, Fixed(Uint), Fixed(Uint)], reference!(|c, x, y, z| extract_field(c, x, y, z, false)))
        .with_result(Unsigned).with_scalar_operands(&[1, 2]).with_domain(restrict_to_valid_fields).with_requirement(BIT_OPERATIONS),
    create_row("bitfield_insert", &[Same, Same, Fixed(Uint), Fixed(Uint)], reference!(|c, x, y, z, w| get_field_mask(c, z, w).map(|mask| x & !(mask << z) | (y & mask) << z)))
        .with_scalar_operands(&[2, 3]).with_domain(restrict_to_valid_fields).with_requirement(BIT_OPERATIONS),
];

pub fn create_checks() -> Vec<Check> {
    let mut checks: Vec<Check> =
        FUNCTIONS.iter().flat_map(|row| row.create_checks("integer")).collect();
    for (row, scalar_operands) in WITH_SCALAR_FORM {
        checks.extend(row.create_checks("integer"));
        let row =
            row.with_scalar_operands(scalar_operands).with_requirement(require_language(1, 1));
        checks.extend(row.create_named_checks(
            &format!("integer.{}_scalar", row.name),
            BuiltinOperation::with_vector_widths,
        ));
    }
    let dot_product = |row: &LanewiseSpec| BuiltinOperation {
        widths: &[1],
        ..row.to_builtin(&format!("integer.{}", row.name), Uint)
    };
    let dot_products = DOT_PRODUCTS.iter().flatten().map(dot_product);
    checks.extend(OperationBatch::new(dot_products).create_checks(InputStrategy::Combined));
    checks
}
