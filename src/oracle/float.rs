//! Accuracy rules for floating-point operations: a reference function and an error bound.

use super::{
    AcceptedValues, AccuracyRule, Tolerance, clause,
    prefilter::{Estimator, FloatPrefilter, Prefilter},
};
use crate::{
    device::{FloatCapabilities, Profile, Scalar},
    softfloat::{Dyadic, Format, Number, ReferenceResult, Rounding},
    sys::simd::Isa,
};
use std::ops::Index;

/// Determines which sections of the specification define an operation and its edge cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionFamily {
    Math,
    Common,
    Operator,
}

/// The accuracy that the specification requires of a function.
#[derive(Clone, Copy, Debug)]
pub enum Accuracy {
    /// Exact, or correctly rounded.
    Rounded,
    Ulps(f64),
    /// Only results that the specification prescribes are verified.
    Unbounded,
    /// The bound is a function of the operands, which are finite. The function must use only exact
    /// operations, so that it is the same on every host.
    Varying(fn(&[f64], Profile) -> ErrorBound),
}

/// The bound that `Accuracy::Varying` gives for one input.
#[derive(Clone, Copy, Debug)]
pub enum ErrorBound {
    Ulps(f64),
    Absolute(f64),
    Unbounded,
}

/// Returns the accepted values of each result.
pub type ReferenceFunction = fn(&ReferenceCall) -> Vec<AcceptedValues>;

/// The description of a floating-point operation, from which an `AccuracyRule` is created.
#[derive(Clone)]
pub struct FloatRule {
    pub scalar: Scalar,
    pub operands: Vec<Scalar>,
    pub results: Vec<Scalar>,
    pub arithmetic: FloatCapabilities,
    pub accuracy: Accuracy,
    pub family: FunctionFamily,
    /// As in `AccuracyRule`.
    pub returns_operand: bool,
    /// Whether results that give only a warning are accepted.
    pub is_lenient: bool,
    /// Whether finite prescribed results must be exact. A sweep applies only its ULP bound to them
    /// and the `.edge` check requires exactness, so that a known edge-case failure hides no
    /// accuracy failure.
    pub has_exact_edge_cases: bool,
    /// Under `-cl-fast-relaxed-math`, infinities and NaNs give undefined results and the sign of
    /// zero is ignored.
    pub is_relaxed: bool,
    /// The result is undefined if the first operand is finite and outside this range.
    pub domain: Option<[f64; 2]>,
    pub reference: ReferenceFunction,
    /// One estimator for each result, or empty if there is no prefilter.
    pub estimators: &'static [Estimator],
}

impl From<FloatRule> for AccuracyRule {
    fn from(rule: FloatRule) -> Self {
        let (operands, results) = (rule.operands.clone(), rule.results.clone());
        let (definition_clause, clause) = match (rule.family, rule.accuracy) {
            (FunctionFamily::Math, _) => (clause::MATH_FUNCTIONS, clause::ULP),
            (FunctionFamily::Operator, _) => (clause::ARITHMETIC_OPERATORS, clause::ULP),
            (FunctionFamily::Common, Accuracy::Rounded) => {
                (clause::COMMON_FUNCTIONS, clause::COMMON_FUNCTIONS)
            }
            (FunctionFamily::Common, _) => (clause::COMMON_FUNCTIONS, clause::ULP),
        };
        Self {
            definition_clause: Some(definition_clause),
            returns_operand: rule.returns_operand,
            bound: if let Accuracy::Ulps(bound) = rule.accuracy { Some(bound) } else { None },
            may_flush_operands: rule.arithmetic.may_flush,
            prefilter: Isa::detect_best()
                .and_then(|isa| FloatPrefilter::new(&rule, isa))
                .map(|prefilter| Box::new(prefilter) as Box<dyn Prefilter>),
            ..Self::new(&operands, &results, clause, move |bits| {
                (rule.reference)(&ReferenceCall::new(&rule, bits))
            })
        }
    }
}

/// One evaluation of a reference function. Indexing returns an operand.
pub struct ReferenceCall<'a> {
    pub rule: &'a FloatRule,
    pub format: Format,
    pub bits: &'a [u64],
    pub operands: Vec<Number>,
}

impl Index<usize> for ReferenceCall<'_> {
    type Output = Number;

    fn index(&self, index: usize) -> &Number {
        &self.operands[index]
    }
}

impl<'a> ReferenceCall<'a> {
    fn new(rule: &'a FloatRule, bits: &'a [u64]) -> Self {
        let operands = rule
            .operands
            .iter()
            .zip(bits)
            .map(|(scalar, &bits)| scalar.with_bits(bits).to_number());
        let format = rule.scalar.get_float_format().unwrap_or(Format::SINGLE);
        Self { rule, format, bits, operands: operands.collect() }
    }

    pub fn accept_undefined(&self) -> AcceptedValues {
        AcceptedValues::new_undefined(self.rule.scalar)
    }

    pub fn is_finite(&self) -> bool {
        self.operands.iter().all(|operand| operand.to_finite().is_some())
    }

    fn get_tolerance(&self) -> Tolerance {
        match self.rule.accuracy {
            Accuracy::Rounded => Tolerance::Rounded(Rounding::NearestEven),
            Accuracy::Ulps(bound) => Tolerance::Ulps(Dyadic::from_f64(bound)),
            Accuracy::Unbounded => Tolerance::Unbounded,
            Accuracy::Varying(get_bound) => {
                let values =
                    self.operands.iter().map(|operand| operand.to_finite().map(Dyadic::to_f64));
                let values = values.collect::<Option<Vec<f64>>>();
                match values.map(|values| get_bound(&values, self.rule.arithmetic.profile)) {
                    Some(ErrorBound::Ulps(bound)) => Tolerance::Ulps(Dyadic::from_f64(bound)),
                    Some(ErrorBound::Absolute(bound)) => {
                        Tolerance::Absolute(Dyadic::from_f64(bound))
                    }
                    Some(ErrorBound::Unbounded) | None => Tolerance::Unbounded,
                }
            }
        }
    }

    /// Whether an operand or the result is infinite or NaN, or the result overflows.
    fn exceeds_finite_range(&self, result: ReferenceResult) -> bool {
        let max_finite = Dyadic::from_bits(self.format, self.format.get_infinity_bits() - 1);
        !self.is_finite()
            || match result {
                ReferenceResult::Prescribed(number) => number.to_finite().is_none(),
                ReferenceResult::Measured(exact) => {
                    exact.low.abs().max(exact.high.abs()) > max_finite
                }
            }
    }

    /// Accepts the values within `tolerance` of `result`, after applying the rule's domain,
    /// edge-case and NaN policies.
    pub fn accept_within(
        &self,
        result: impl Into<ReferenceResult>,
        tolerance: Tolerance,
    ) -> AcceptedValues {
        let FloatRule { scalar, arithmetic, accuracy, has_exact_edge_cases, is_relaxed, .. } =
            *self.rule;

        let relaxes_edge_cases =
            !has_exact_edge_cases && matches!(accuracy, Accuracy::Ulps(_) | Accuracy::Varying(_));
        let result = if relaxes_edge_cases { result.into().to_measured() } else { result.into() };
        // The specification does not define what replaces infinity or NaN in half without
        // `CL_FP_INF_NAN`.
        let finite_only = is_relaxed || (scalar == Scalar::Half && !arithmetic.has_inf_nan);
        let expected = match result {
            _ if self.is_outside_domain() || (finite_only && self.exceeds_finite_range(result)) => {
                self.accept_undefined()
            }
            ReferenceResult::Prescribed(number) => {
                let bits = number.to_bits(self.format, Rounding::NearestEven);
                let clause = match self.rule.family {
                    FunctionFamily::Math => clause::EDGE_CASES,
                    FunctionFamily::Common => clause::COMMON_FUNCTIONS,
                    FunctionFamily::Operator if self.exceeds_finite_range(result) => {
                        clause::EXCEPTIONS
                    }
                    FunctionFamily::Operator => clause::ULP,
                };
                AcceptedValues { clause: Some(clause), ..AcceptedValues::from_value(scalar, bits) }
            }
            ReferenceResult::Measured(exact) => {
                tolerance.accept_around(exact, scalar, arithmetic.may_flush)
            }
        };
        let has_zero =
            expected.contains_bits(0) || expected.contains_bits(self.format.get_sign_mask());
        let expected = if is_relaxed && has_zero { expected.or_either_zero() } else { expected };
        // Support for signalling NaNs is optional, so one may produce NaN where a quiet NaN does
        // not.
        if self.has_signalling_nan() {
            expected.or(AcceptedValues::from_value(scalar, self.format.get_quiet_nan_bits()))
        } else {
            expected
        }
    }

    fn is_outside_domain(&self) -> bool {
        let domain_and_operand = self.rule.domain.zip(self[0].to_finite());
        domain_and_operand
            .is_some_and(|([min, max], x)| x < Dyadic::from_f64(min) || x > Dyadic::from_f64(max))
    }

    fn has_signalling_nan(&self) -> bool {
        let mut operands = self.operands.iter().zip(self.bits);
        operands.any(|(operand, &bits)| operand.is_nan() && self.format.is_signalling(bits))
    }

    /// Accepts the values within the rule's accuracy. A device whose default mode is round toward
    /// zero may also return the truncated result.
    pub fn accept_near(&self, result: impl Into<ReferenceResult>) -> AcceptedValues {
        let result = result.into();
        let expected = self.accept_within(result, self.get_tolerance());
        match self.rule.arithmetic.rounding {
            Rounding::NearestEven => expected,
            _ => expected.or(self.accept_rounded(result)),
        }
    }

    /// Like `accept_near`, but calls `compute_high_precision` if the `low_precision` enclosure is
    /// too wide to determine the accepted range.
    pub fn accept_refined(
        &self,
        low_precision: ReferenceResult,
        compute_high_precision: impl FnOnce() -> ReferenceResult,
    ) -> AcceptedValues {
        match low_precision {
            ReferenceResult::Measured(exact)
                if !self.get_tolerance().is_decided_by(exact, self.format) =>
            {
                self.accept_near(compute_high_precision())
            }
            _ => self.accept_near(low_precision),
        }
    }

    /// Accepts `result` correctly rounded in the device's default rounding mode.
    pub fn accept_rounded(&self, result: impl Into<ReferenceResult>) -> AcceptedValues {
        self.accept_within(result, Tolerance::Rounded(self.rule.arithmetic.rounding))
    }

    /// Widens `expected` by the embedded profile's exemptions for `+`, `-`, `*` and `/`.
    pub fn relax_for_operator(&self, result: Number, expected: AcceptedValues) -> AcceptedValues {
        let arithmetic = self.rule.arithmetic;
        let negative_zero = expected.contains_bits(self.format.get_sign_mask());
        if !arithmetic.has_inf_nan && self.exceeds_finite_range(result.into()) {
            self.accept_undefined()
        } else if arithmetic.profile == Profile::Embedded && negative_zero {
            expected.or_either_zero()
        } else {
            expected
        }
    }
}
