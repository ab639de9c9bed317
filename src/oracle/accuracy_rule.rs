//! The accuracy rule of one operation on one device.

use super::{AcceptedValues, MilliUlp, clause, prefilter::Prefilter};
use crate::{device::Scalar, softfloat::Format};

type DynReference = dyn Fn(&[u64]) -> Vec<AcceptedValues> + Send + Sync;

/// Defines the accepted results of an operation. Operands and results are passed as bit patterns.
pub struct AccuracyRule {
    pub operands: Vec<Scalar>,
    pub results: Vec<Scalar>,
    pub clause: &'static str,
    /// The section that defines the operation, if it is not `clause`.
    pub definition_clause: Option<&'static str>,
    /// The ULP bound, if one bound applies to all inputs. Errors are reported only in that case.
    pub bound: Option<f64>,
    /// Whether the device may read a subnormal operand as zero.
    pub may_flush_operands: bool,
    /// Whether the operation is defined to return one of its operands, which may then keep its bits
    /// although it was read as zero.
    pub returns_operand: bool,
    /// Returns the accepted values of each result, without flushing the operands.
    pub reference: Box<DynReference>,
    pub prefilter: Option<Box<dyn Prefilter>>,
    pub advisory: Option<Box<Advisory>>,
}

/// A stricter rule. A result that only it rejects gives a warning.
pub struct Advisory {
    pub rule: AccuracyRule,
    pub warning: Warning,
}

#[derive(Clone, Copy, Debug)]
pub struct Warning {
    /// The subject of the failure mode.
    pub subject: &'static str,
    /// Why the result neither passes nor fails.
    pub reason: &'static str,
}

/// The result of verifying one input's results against the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub is_accepted: bool,
    /// The largest error among the results.
    pub error: Option<MilliUlp>,
}

impl AccuracyRule {
    pub fn new(
        operands: &[Scalar],
        results: &[Scalar],
        clause: &'static str,
        reference: impl Fn(&[u64]) -> Vec<AcceptedValues> + Send + Sync + 'static,
    ) -> Self {
        Self {
            operands: operands.into(),
            results: results.into(),
            clause,
            definition_clause: None,
            bound: None,
            returns_operand: false,
            may_flush_operands: false,
            reference: Box::new(reference),
            prefilter: None,
            advisory: None,
        }
    }

    /// Every result that `strict_rule` accepts must be accepted by `self`.
    pub fn with_advisory(self, strict_rule: Self, warning: Warning) -> Self {
        Self { advisory: Some(Box::new(Advisory { rule: strict_rule, warning })), ..self }
    }

    /// Makes every result of the reference cite `clause`.
    pub fn with_only_clause(self, clause: &'static str) -> Self {
        let inner = self.reference;
        let reference = move |operands: &[u64]| {
            inner(operands).into_iter().map(|expected| expected.with_clause(clause)).collect()
        };
        Self { clause, reference: Box::new(reference), ..self }
    }

    /// Returns the clause that a missing or misplaced result violates.
    pub fn get_definition_clause(&self) -> &'static str {
        self.definition_clause.unwrap_or(self.clause)
    }

    /// For an operation that returns one of its operands: accepts any NaN instead of a signalling
    /// NaN, because support for signalling NaNs is optional.
    pub fn with_nan_quieting(self) -> Self {
        let exact = self.reference;
        let reference = move |operands: &[u64]| {
            let allow_quieting = |expected: AcceptedValues| {
                let Some(format) = expected.scalar.get_float_format() else { return expected };
                let is_propagated =
                    |&bits: &u64| format.is_signalling(bits) && expected.contains_bits(bits);
                if !operands.iter().any(is_propagated) {
                    return expected;
                }
                AcceptedValues::from_value(expected.scalar, format.get_quiet_nan_bits())
            };
            exact(operands).into_iter().map(allow_quieting).collect()
        };
        Self { reference: Box::new(reference), ..self }
    }

    /// Lists every replacement of one or more subnormal operands by a zero of either sign. The
    /// first is the usual hardware behaviour: all are flushed and keep their signs.
    fn list_flushed_operands(&self, operands: &[u64]) -> impl Iterator<Item = Vec<u64>> {
        let subnormal = |(index, scalar): (usize, &Scalar)| {
            let format =
                scalar.get_float_format().filter(|format| format.is_subnormal(operands[index]))?;
            self.may_flush_operands.then_some((index, format.get_sign_mask()))
        };
        let indices: Vec<_> = self.operands.iter().enumerate().filter_map(subnormal).collect();
        (0..3usize.pow(indices.len() as u32) - 1).map(move |mut choices| {
            let mut flushed = operands.to_vec();
            for &(index, sign) in &indices {
                let bits = operands[index];
                flushed[index] = [bits & sign, !bits & sign, bits][choices % 3];
                choices /= 3;
            }
            flushed
        })
    }

    /// Hardware that treats a subnormal operand as zero may still return its original bits where
    /// that zero is the result.
    fn add_unflushed_operands(&self, expected: AcceptedValues, operands: &[u64]) -> AcceptedValues {
        let scalar = expected.scalar;
        let is_zero = |format: &Format| {
            self.returns_operand
                && (expected.contains_bits(0) || expected.contains_bits(format.get_sign_mask()))
        };
        let Some(format) = scalar.get_float_format().filter(is_zero) else { return expected };
        let propagated = self.operands.iter().zip(operands).filter(|&(&operand_scalar, &bits)| {
            operand_scalar == scalar && format.is_subnormal(bits)
        });
        propagated.fold(expected, |expected, (_, &bits)| {
            expected.or(AcceptedValues::from_bits(scalar, bits))
        })
    }

    /// Returns the accepted values of each result, including those for flushed operands.
    pub fn get_accepted_values(&self, operands: &[u64]) -> Vec<AcceptedValues> {
        self.list_flushed_operands(operands).fold(
            (self.reference)(operands),
            |accumulated, flushed| {
                let pairs = accumulated.into_iter().zip((self.reference)(&flushed));
                pairs
                    .map(|(accepted, other)| AcceptedValues {
                        exact: None,
                        clause: Some(clause::FLUSH_TO_ZERO),
                        ..accepted.or(self.add_unflushed_operands(other, operands))
                    })
                    .collect()
            },
        )
    }

    /// Verifies `actual` against the reference, and measures its error if the rule has a ULP bound.
    pub fn verify_results(&self, operands: &[u64], actual: &[u64]) -> Verdict {
        let accepts = |expected: &[AcceptedValues]| {
            expected
                .iter()
                .zip(actual)
                .all(|(accepted_values, &actual)| accepted_values.contains_bits(actual))
        };
        // Fast path for subnormal operands: a device nearly always flushes all of them or none.
        let accepts_flushed = |flushed: Vec<u64>| {
            [&flushed[..], operands].iter().any(|input| accepts(&(self.reference)(input)))
        };
        if self.list_flushed_operands(operands).next().is_some_and(accepts_flushed) {
            return Verdict { is_accepted: true, error: None };
        }
        let expected = self.get_accepted_values(operands);
        let error = expected
            .iter()
            .zip(actual)
            .filter_map(|(accepted_values, &actual)| accepted_values.measure_error(actual))
            .max();
        Verdict { is_accepted: accepts(&expected), error: self.bound.and(error) }
    }
}
