//! One rejected result, its failure mode, and its description.

use super::{KernelVariant, LanePosition};
use crate::{
    device::{Scalar, ScalarValue},
    oracle::MilliUlp,
    outcome::{Category, FailingCase, Failure, FailureMode},
};

/// Drivers handle these classes of inputs in separate code, so each has its own failure modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputClass {
    /// Every operand is zero, or an integer so small that no product of two overflows.
    Small,
    Ordinary,
    /// An operand is subnormal, and all are finite.
    Subnormal,
    /// An operand is infinite or NaN.
    NonFinite,
}

impl InputClass {
    pub const ALL: [Self; 4] = [Self::Small, Self::Ordinary, Self::Subnormal, Self::NonFinite];

    pub fn from_operands(operands: impl Iterator<Item = ScalarValue>) -> Self {
        let classify_operand = |ScalarValue { scalar, bits }| match scalar.get_float_format() {
            Some(format) if format.get_magnitude(bits) >= format.get_infinity_bits() => {
                Self::NonFinite
            }
            Some(format) if format.is_subnormal(bits) => Self::Subnormal,
            Some(format) if format.get_magnitude(bits) == 0 => Self::Small,
            None if scalar.decode_integer(bits).abs() >> (scalar.get_bit_width() / 2 - 1) == 0 => {
                Self::Small
            }
            _ => Self::Ordinary,
        };
        operands.map(classify_operand).max().unwrap_or(Self::Ordinary)
    }
}

/// The `FailureMode` of a mismatch, in a form that is cheap to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MismatchMode {
    /// `Wrong`, `Unwritten` or `Warn`.
    pub category: Category,
    class: InputClass,
    width: usize,
    has_literal: bool,
}

impl MismatchMode {
    pub fn new(category: Category, class: InputClass, position: LanePosition) -> Self {
        Self { category, class, width: position.width, has_literal: position.literal_mask != 0 }
    }

    fn to_failure_mode(self) -> FailureMode {
        let source = if self.has_literal { "literal" } else { "" };
        let class = ["small", "", "subnormal", "nonfinite"][self.class as usize];
        FailureMode::new(self.category, &format!("{source} {class}")).with_width(self.width)
    }
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub index: u64,
    pub variant: usize,
    pub position: LanePosition,
    pub mode: MismatchMode,
    /// Set if the rule measures errors.
    pub error: Option<MilliUlp>,
    pub operands: Vec<u64>,
    pub actual: Vec<u64>,
}

pub fn to_ulp(error: MilliUlp) -> f64 {
    error as f64 / 1000.0
}

pub fn format_values(
    scalars: &[Scalar],
    bits: &[u64],
    format_value: fn(ScalarValue) -> String,
) -> Vec<String> {
    scalars.iter().zip(bits).map(|(scalar, &bits)| format_value(scalar.with_bits(bits))).collect()
}

impl Mismatch {
    pub fn get_sort_key(&self) -> (u64, usize) {
        (self.index, self.variant)
    }

    pub fn to_failure(&self, variant: &KernelVariant) -> Failure {
        let advisory =
            variant.rule.advisory.as_deref().filter(|_| self.mode.category == Category::Warn);
        let rule = advisory.map_or(&*variant.rule, |advisory| &advisory.rule);
        let expected = rule.get_accepted_values(&self.operands);
        let input =
            format_values(&rule.operands, &self.operands, ScalarValue::to_input_text).join(",");
        let LanePosition { width, lane, literal_mask } = self.position;
        let literals = (0..rule.operands.len()).filter(|operand| literal_mask >> operand & 1 == 1);
        let literals: Vec<String> = literals.map(|operand| (operand + 1).to_string()).collect();
        let literal_note = match literals.len() {
            0 => String::new(),
            count if count == rule.operands.len() => ", written as literals".into(),
            _ => format!(", with operand {} written as a literal", literals.join(" and ")),
        };
        let mut results = expected.iter().zip(&self.actual);
        let violated = results.find(|(expected, actual)| !expected.contains_bits(**actual));
        let clause = violated.and_then(|(expected, _)| expected.clause).unwrap_or(rule.clause);
        let failure = match (advisory.map(|advisory| advisory.warning), self.mode.category) {
            // A warning has one mode for all widths, so that it needs only one reference call.
            (Some(warning), _) => Failure::new(
                format!("doubtful result for {input}{literal_note}: {}", warning.reason),
                clause,
            )
            .with_mode(FailureMode::new(Category::Warn, warning.subject)),
            (None, Category::Unwritten) => Failure::new(
                format!("no result was written for {input}{literal_note}"),
                rule.get_definition_clause(),
            )
            .with_mode(self.mode.to_failure_mode()),
            (None, _) => Failure::new(format!("wrong result for {input}{literal_note}"), clause)
                .with_mode(self.mode.to_failure_mode()),
        };
        let case = FailingCase {
            index: self.index,
            width,
            lane,
            inputs: format_values(&rule.operands, &self.operands, ScalarValue::format_with_bits),
            actual: format_values(&rule.results, &self.actual, ScalarValue::format_with_bits),
            accepted: expected.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "),
            error_ulp: self.error.map(to_ulp),
            repeat_input: Some(input),
        };
        Failure { case: Some(case), ..failure }
    }
}
