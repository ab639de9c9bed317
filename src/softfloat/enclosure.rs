//! An interval that contains an exact result.

use super::Dyadic;
use std::ops::Neg;

/// The exact result, rounded to odd at 128 bits, lies in `[low, high]`.
///
/// For a magnitude above 2^10000 or below 2^-10000, `low` and `high` are only placeholders beyond
/// the same limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enclosure {
    pub low: Dyadic,
    pub high: Dyadic,
}

impl Enclosure {
    /// Narrows the interval, given that the result is strictly greater than `limit`. For example,
    /// no precision can show that cosh of a tiny number exceeds 1, but its ULP depends on that.
    pub fn restrict_above(self, limit: Dyadic) -> Self {
        Self { low: self.low.max(limit.perturb_lowest_bit(true)), ..self }
    }

    pub fn restrict_below(self, limit: Dyadic) -> Self {
        Self { high: self.high.min(limit.perturb_lowest_bit(false)), ..self }
    }

    /// Applies `restrict_above` if `is_above` is set, and `restrict_below` otherwise.
    pub fn restrict_to_side(self, limit: Dyadic, is_above: bool) -> Self {
        if is_above { self.restrict_above(limit) } else { self.restrict_below(limit) }
    }

    pub fn negate_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }

    /// Whether the interval is narrower than 2^-20 ULP of a double.
    pub fn is_narrow(self) -> bool {
        self.low == self.high || (self.high - self.low).ilogb() < self.low.ilogb() - 74
    }
}

impl From<Dyadic> for Enclosure {
    fn from(value: Dyadic) -> Self {
        Self { low: value, high: value }
    }
}

impl Neg for Enclosure {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}
