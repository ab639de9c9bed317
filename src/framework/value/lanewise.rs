//! Declarative specifications of per-lane operations whose reference is a function of integers or
//! bit patterns.

use super::{
    BuiltinOperation, InputStrategy, KernelBody, LaneMode, OperationBatch, format_vector_type,
};
use crate::{
    device::{Scalar, Version},
    framework::{Check, Requirement},
    inputs::InputDomain,
    oracle::{AccuracyRule, FloatMode, Warning},
    program::template::fill_template,
};

const NO_WRAP: Warning = Warning {
    subject: "no-wrap",
    reason: "signed overflow is undefined, but the CTS requires wrap-around",
};

/// The type of an operand or result, relative to the type under test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelativeType {
    Same,
    Signed,
    Unsigned,
    /// The integer type of twice the size.
    Doubled,
    /// `int` for scalars, and the signed type of the same size for vectors.
    Boolean,
    Fixed(Scalar),
}

impl RelativeType {
    fn resolve_scalar(self, base: Scalar, width: usize) -> Scalar {
        match self {
            Self::Same => base,
            Self::Boolean if width == 1 => Scalar::Int,
            Self::Signed | Self::Boolean => base.to_integer_type(true),
            Self::Unsigned => base.to_integer_type(false),
            Self::Doubled => Scalar::INTEGERS[base as usize + 2],
            Self::Fixed(scalar) => scalar,
        }
    }
}

/// The parameters of a reference function other than its operands.
#[derive(Clone, Copy)]
pub struct ReferenceContext {
    pub scalar: Scalar,
    pub is_vector: bool,
    pub has_inf_nan: bool,
    /// Whether signed overflow must wrap around, as in the advisory rule.
    pub requires_wrap: bool,
    limits: (i128, i128),
}

impl ReferenceContext {
    /// Encodes true as 1 for scalars and -1 for vectors, and false as 0.
    #[inline(always)]
    pub fn encode_boolean(self, value: bool) -> Option<i128> {
        Some(if self.is_vector { -i128::from(value) } else { value.into() })
    }

    /// Returns `None` on signed overflow, which is undefined unless `requires_wrap`. Unsigned
    /// results wrap.
    #[inline(always)]
    pub fn check_overflow(self, exact: i128) -> Option<i128> {
        (self.requires_wrap || self.is_representable(exact)).then_some(exact)
    }

    /// Whether the type is unsigned or contains `exact`.
    #[inline(always)]
    pub fn is_representable(self, exact: i128) -> bool {
        self.limits.0 == 0 || self.saturate_to_type(exact) == exact
    }

    #[inline(always)]
    pub fn saturate_to_type(self, exact: i128) -> i128 {
        exact.max(self.limits.0).min(self.limits.1)
    }

    /// A scalar condition is true if it is non-zero; a vector lane, if its most significant bit is
    /// set.
    #[inline(always)]
    pub fn is_true(self, condition: i128) -> bool {
        if self.is_vector {
            condition >> (self.scalar.get_bit_width() - 1) & 1 == 1
        } else {
            condition != 0
        }
    }
}

/// Creates an accuracy rule from the context, the operand types, the result type and the clause.
pub type RuleFactory = fn(ReferenceContext, &[Scalar], Scalar, &'static str) -> AccuracyRule;

/// Builds a `RuleFactory` from a closure over the context and the operand values. The closure is
/// inlined into the prefilter.
macro_rules! reference {
    (|$context:pat_param, $($operand:ident),+| $result:expr) => {
        |context, operands, result, clause| {
            $crate::oracle::integer::create_rule(operands, result, clause, #[inline(always)] move |[$($operand,)+ ..]| {
                let $context: $crate::framework::value::lanewise::ReferenceContext = context;
                $result
            })
        }
    };
}
pub(crate) use reference;

/// One operation, from which a check is created for each of `types`.
#[derive(Clone, Copy)]
pub struct LanewiseSpec {
    pub name: &'static str,
    /// An OpenCL C expression of `x`, `y`, `z` and `w`; if empty, `name` is called. `${T}` expands
    /// to the type under test at the current width, and `${WRAP}` to a conversion to its unsigned
    /// type.
    pub expression: &'static str,
    pub operands: &'static [RelativeType],
    pub result: RelativeType,
    pub types: &'static [Scalar],
    pub reference: RuleFactory,
    pub clause: &'static str,
    pub lane_mode: LaneMode,
    pub requirement: Requirement,
    /// Indices of the operands that are scalars at every width.
    pub scalar_operands: &'static [usize],
    /// Whether float operands are numbers, which a device may flush to zero, rather than bit
    /// patterns.
    pub may_flush_operands: bool,
    pub configure_domain: fn(&mut InputDomain),
}

impl LanewiseSpec {
    pub const fn new(
        name: &'static str,
        operands: &'static [RelativeType],
        clause: &'static str,
        reference: RuleFactory,
    ) -> Self {
        Self {
            name,
            expression: "",
            operands,
            result: RelativeType::Same,
            types: &Scalar::INTEGERS,
            reference,
            clause,
            lane_mode: LaneMode::Uniform,
            requirement: Requirement::LanguageVersion(Version(1, 0)),
            scalar_operands: &[],
            may_flush_operands: false,
            configure_domain: |_| {},
        }
    }

    pub const fn with_expression(self, expression: &'static str) -> Self {
        Self { expression, ..self }
    }

    pub const fn with_result(self, result: RelativeType) -> Self {
        Self {
            result,
            lane_mode: if matches!(result, RelativeType::Boolean) {
                LaneMode::ScalarSpecific
            } else {
                self.lane_mode
            },
            ..self
        }
    }

    pub const fn with_scalar_rule(self) -> Self {
        Self { lane_mode: LaneMode::ScalarSpecific, ..self }
    }

    pub const fn with_types(self, types: &'static [Scalar]) -> Self {
        Self { types, ..self }
    }

    pub const fn with_requirement(self, requirement: Requirement) -> Self {
        Self { requirement, ..self }
    }

    pub const fn with_domain(self, configure_domain: fn(&mut InputDomain)) -> Self {
        Self { configure_domain, ..self }
    }

    pub const fn with_scalar_operands(self, scalar_operands: &'static [usize]) -> Self {
        Self { scalar_operands, ..self }
    }

    pub fn to_builtin(self, name_prefix: &str, scalar: Scalar) -> BuiltinOperation {
        let operands: Vec<Scalar> =
            self.operands.iter().map(|operand| operand.resolve_scalar(scalar, 1)).collect();
        let types = operands.clone();
        let rule = move |float_mode: &FloatMode, width: usize| {
            let arithmetic = float_mode.get_arithmetic(scalar);
            let (is_vector, has_inf_nan) = (width > 1, arithmetic.has_inf_nan);
            let create_rule = |requires_wrap| {
                let limits = scalar.get_integer_range();
                let context =
                    ReferenceContext { scalar, is_vector, has_inf_nan, requires_wrap, limits };
                let result = self.result.resolve_scalar(scalar, width);
                AccuracyRule {
                    may_flush_operands: self.may_flush_operands && arithmetic.may_flush,
                    ..(self.reference)(context, &types, result, self.clause)
                }
            };
            match scalar.get_float_format() {
                Some(_) => create_rule(false),
                None => create_rule(false).with_advisory(create_rule(true), NO_WRAP),
            }
        };
        let kernel_body = move |width: usize| {
            let unsigned = format_vector_type(scalar.to_integer_type(false), width);
            let wrap = if width == 1 { format!("({unsigned})") } else { format!("as_{unsigned}") };
            match self.expression {
                "" => KernelBody::from_call(self.name, self.operands.len()),
                expression => KernelBody::from_expression(&fill_template(
                    expression,
                    &[("T", &format_vector_type(scalar, width)), ("WRAP", &wrap)],
                )),
            }
        };
        let mut builtin =
            BuiltinOperation::new(format!("{name_prefix}.{scalar}"), &operands, rule, kernel_body)
                .with_domain(self.configure_domain);
        // Comparing double vectors gives long, which every device with double supports.
        builtin.types.push(self.result.resolve_scalar(scalar, 1));
        let builtin = BuiltinOperation {
            lane_mode: self.lane_mode,
            requirement: self.requirement,
            ..builtin
        };
        if self.scalar_operands.is_empty() {
            builtin
        } else {
            builtin.with_scalar_operands(self.scalar_operands)
        }
    }

    /// Creates a check named `suite.name.type` for each type, all in one batch.
    pub fn create_checks(self, suite: &str) -> Vec<Check> {
        self.create_named_checks(&format!("{suite}.{}", self.name), |builtin| builtin)
    }

    /// Creates a check named `name_prefix.type` for each type, applying `customize` to its
    /// operation.
    pub fn create_named_checks(
        self,
        name_prefix: &str,
        customize: impl Fn(BuiltinOperation) -> BuiltinOperation,
    ) -> Vec<Check> {
        OperationBatch::new(
            self.types.iter().map(|&scalar| customize(self.to_builtin(name_prefix, scalar))),
        )
        .create_checks(InputStrategy::Combined)
    }
}
