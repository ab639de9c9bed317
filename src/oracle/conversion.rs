//! Accuracy rules for conversions between scalar types.

use super::{
    AcceptedValues, AccuracyRule, FloatMode, Tolerance, Warning, prefilter::ConversionPrefilter,
};
use crate::{
    device::{FloatCapabilities, Scalar},
    softfloat::{Number, Rounding},
    sys::simd::Isa,
};

const CLAUSE: &str = "OpenCL C, \"Explicit Conversions\"";
const RANGE_CLAUSE: &str = "OpenCL C, \"Out-of-Range Behavior and Saturated Conversions\"";

const NO_WRAP: Warning = Warning {
    subject: "no-wrap",
    reason: "an out-of-range conversion to a signed type is implementation-defined, but the CTS requires wrap-around",
};
const SATURATED_NAN: Warning = Warning {
    subject: "saturated-nan",
    reason: "a saturated NaN must be 0 from OpenCL 3.1 on, and before that it only should be",
};

#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    pub from: Scalar,
    pub to: Scalar,
    pub saturate: bool,
    /// `None` selects the default: toward zero for an integer destination, and otherwise the
    /// device's mode.
    pub rounding: Option<Rounding>,
}

impl Conversion {
    /// Returns the arithmetic of the destination type, with the conversion's rounding mode.
    pub fn get_arithmetic(self, float_mode: &FloatMode) -> FloatCapabilities {
        let destination = float_mode.get_arithmetic(self.to);
        let default = if self.to.get_float_format().is_some() {
            destination.rounding
        } else {
            Rounding::TowardZero
        };
        FloatCapabilities { rounding: self.rounding.unwrap_or(default), ..destination }
    }

    pub fn create_rule(self, float_mode: &FloatMode) -> AccuracyRule {
        let is_from_float = self.from.get_float_format().is_some();
        let warning = match (is_from_float, self.saturate) {
            (false, false) if self.to.is_signed_integer() => NO_WRAP,
            (true, true) if !float_mode.saturates_nan_to_zero => SATURATED_NAN,
            _ => return self.create_single_rule(float_mode, false),
        };
        self.create_single_rule(float_mode, true)
            .with_advisory(self.create_single_rule(float_mode, false), warning)
    }

    /// If `is_lenient`, an out-of-range integer need not wrap and a saturated NaN need not be 0.
    fn create_single_rule(self, float_mode: &FloatMode, is_lenient: bool) -> AccuracyRule {
        let arithmetic = self.get_arithmetic(float_mode);
        let prefilter =
            |isa| Box::new(ConversionPrefilter::new(self, arithmetic, is_lenient, isa)) as _;
        AccuracyRule {
            may_flush_operands: float_mode.get_arithmetic(self.from).may_flush,
            prefilter: Isa::detect_best().map(prefilter),
            ..AccuracyRule::new(&[self.from], &[self.to], CLAUSE, move |bits| {
                vec![self.get_accepted_values(bits[0], arithmetic, is_lenient)]
            })
        }
    }

    fn get_accepted_values(
        self,
        bits: u64,
        FloatCapabilities { rounding, may_flush, .. }: FloatCapabilities,
        is_lenient: bool,
    ) -> AcceptedValues {
        match (self.from.with_bits(bits).to_number(), self.to.get_float_format()) {
            (Number::Finite(value), Some(_)) => {
                Tolerance::Rounded(rounding).accept_around(value.into(), self.to, may_flush)
            }
            (special, Some(format)) => {
                AcceptedValues::from_value(self.to, special.to_bits(format, rounding))
            }
            (number, None) => self.accept_integer(number, rounding, is_lenient),
        }
    }

    fn accept_integer(
        self,
        number: Number,
        rounding: Rounding,
        is_lenient: bool,
    ) -> AcceptedValues {
        let (min, max) = self.to.get_integer_range();
        let round_operand = |rounding| match number {
            Number::Infinite(true) => i128::MIN,
            Number::Infinite(false) => i128::MAX,
            _ => number.to_finite().map_or(0, |value| value.to_integer(rounding)),
        };
        let accept_value = |integer: i128| AcceptedValues::from_bits(self.to, integer as u64);
        // The range condition applies to the operand before rounding.
        if !number.is_nan()
            && min <= round_operand(Rounding::Down)
            && round_operand(Rounding::Up) <= max
        {
            return accept_value(round_operand(rounding));
        }
        let wraps = self.from.get_float_format().is_none() && !is_lenient;
        match self.saturate {
            true if number.is_nan() && is_lenient => accept_value(0).or_any_value(),
            true => accept_value(round_operand(rounding).clamp(min, max)),
            false if wraps => accept_value(round_operand(rounding)),
            false => AcceptedValues::new_undefined(self.to),
        }
        .with_clause(RANGE_CLAUSE)
    }
}
