//! The description of one math function: a row of `table::FUNCTIONS`.

use crate::{
    device::{Profile, Scalar},
    inputs::Relation,
    oracle::{Accuracy, FunctionFamily, ReferenceFunction, Warning, prefilter::Estimator},
};
use std::ops::RangeInclusive;

/// The type of an operand or result, relative to the floating-point type under test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    Real,
    Int,
    /// The unsigned integer type of the same size: the `nancode` operand of `nan`.
    NanCode,
}

impl OperandKind {
    pub fn to_scalars(kinds: &[Self], real: Scalar) -> Vec<Scalar> {
        let scalar = |kind: &Self| match kind {
            Self::Real => real,
            Self::Int => Scalar::Int,
            Self::NanCode => real.to_integer_type(false),
        };
        kinds.iter().map(scalar).collect()
    }
}

/// The bound of a function whose result is exact or correctly rounded.
pub const CR: f64 = 0.0;
/// The bound of a function whose accuracy is implementation-defined.
pub const UNBOUNDED: f64 = f64::INFINITY;

/// The regularly spaced zeros, poles or discontinuities of a function, which are sampled densely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SamplingGrid {
    None,
    QuarterTurns,
    HalfIntegers,
}

pub type Estimators = &'static [Estimator];

pub struct MathFunction {
    pub name: &'static str,
    /// The OpenCL C expression in `x`, `y` and `z`, unless it is a call to `name`. `${T}` is the
    /// element type.
    pub expression: Option<&'static str>,
    pub family: FunctionFamily,
    pub operands: &'static [OperandKind],
    /// The function stores its second result, if any, through a pointer.
    pub results: &'static [OperandKind],
    pub types: &'static [Scalar],
    /// The ULP bounds for float, embedded-profile float, double, half and embedded-profile half.
    pub bounds: [f64; 5],
    pub reference: ReferenceFunction,
    /// Whether the result is one of the operands, at least for zeros.
    pub returns_operand: bool,
    /// Set if `reference` accepts more results in a lenient rule.
    pub warning: Option<Warning>,
    pub estimators: Estimators,
    /// Replaces `estimators` for the types whose bound is `CR`.
    pub rounded_estimators: Option<Estimators>,
    /// Whether the last operand may be a scalar when the others are vectors.
    pub has_scalar_form: bool,
    /// The result is undefined if the first operand is finite and outside this range.
    pub domain: Option<[f64; 2]>,
    /// The exponents of the first operand for which the result is nontrivial.
    pub binades: RangeInclusive<i32>,
    pub has_negative_samples: bool,
    pub grid: SamplingGrid,
    pub relation: Option<Relation>,
}

impl MathFunction {
    pub const fn new(
        name: &'static str,
        bounds: [f64; 5],
        reference: ReferenceFunction,
        estimators: Estimators,
    ) -> Self {
        Self {
            name,
            expression: None,
            family: FunctionFamily::Math,
            returns_operand: false,
            warning: None,
            operands: &[OperandKind::Real],
            results: &[OperandKind::Real],
            types: &[Scalar::Float, Scalar::Double, Scalar::Half],
            bounds,
            reference,
            estimators,
            rounded_estimators: None,
            has_scalar_form: false,
            domain: None,
            binades: i32::MIN..=i32::MAX,
            has_negative_samples: true,
            grid: SamplingGrid::None,
            relation: None,
        }
    }

    pub const fn with_operands(self, operands: &'static [OperandKind]) -> Self {
        Self { operands, ..self }
    }

    pub const fn with_two_operands(self) -> Self {
        self.with_operands(&[OperandKind::Real, OperandKind::Real])
    }

    pub const fn with_results(self, results: &'static [OperandKind]) -> Self {
        Self { results, ..self }
    }

    pub const fn with_expression(self, expression: &'static str) -> Self {
        Self { expression: Some(expression), ..self }
    }

    pub const fn with_operator(self, expression: &'static str) -> Self {
        Self { family: FunctionFamily::Operator, ..self.with_expression(expression) }
    }

    pub const fn with_operand_result(self) -> Self {
        Self { returns_operand: true, ..self }
    }

    pub const fn with_warning(self, warning: Warning) -> Self {
        Self { warning: Some(warning), ..self }
    }

    pub const fn with_rounded_estimators(self, estimators: Estimators) -> Self {
        Self { rounded_estimators: Some(estimators), ..self }
    }

    pub const fn with_scalar_form(self) -> Self {
        Self { has_scalar_form: true, ..self }
    }

    pub const fn with_domain(self, min: f64, max: f64) -> Self {
        Self { domain: Some([min, max]), ..self }
    }

    pub const fn with_binades(self, binades: RangeInclusive<i32>) -> Self {
        Self { binades, ..self }
    }

    pub const fn with_positive_samples(self) -> Self {
        Self { has_negative_samples: false, ..self }
    }

    pub const fn with_grid(self, grid: SamplingGrid) -> Self {
        Self { grid, ..self }
    }

    pub const fn with_relation(self, relation: Relation) -> Self {
        Self { relation: Some(relation), ..self }
    }

    /// Returns the same function for float only, with a different `name` and ULP `bound`.
    pub const fn into_float_variant(self, name: &'static str, bound: f64) -> Self {
        Self { name, types: &[Scalar::Float], bounds: [bound; 5], ..self }
    }

    pub fn get_accuracy(&self, scalar: Scalar, profile: Profile) -> Accuracy {
        let embedded = usize::from(profile == Profile::Embedded);
        let column = match scalar {
            Scalar::Float => embedded,
            Scalar::Double => 2,
            _ => 3 + embedded,
        };
        match self.bounds[column] {
            CR => Accuracy::Rounded,
            UNBOUNDED => Accuracy::Unbounded,
            bound => Accuracy::Ulps(bound),
        }
    }

    pub fn is_native(&self) -> bool {
        self.name.starts_with("native_")
    }

    pub fn may_always_flush(&self) -> bool {
        self.name.starts_with("half_")
    }

    /// Whether the function is built with `-cl-fp32-correctly-rounded-divide-sqrt`.
    pub fn requires_rounding_option(&self) -> bool {
        self.name.ends_with("_cr")
    }
}
