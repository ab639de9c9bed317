//! The argument and result types of the soft-float functions.

use super::{Ball, Dyadic, Enclosure, Format, Rounding};
use std::{cmp::Ordering, ops::Neg};

/// A value of any format. Each `bool` is the sign bit.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Nan(bool),
    Zero(bool),
    Infinite(bool),
    /// A finite nonzero value.
    Finite(Dyadic),
}

use Number::{Finite, Infinite, Nan, Zero};

impl Number {
    pub const ONE: Self = Finite(Dyadic::ONE);

    pub fn from_bits(format: Format, bits: u64) -> Self {
        match format.get_magnitude(bits).cmp(&format.get_infinity_bits()) {
            Ordering::Less => Dyadic::from_bits(format, bits).into(),
            Ordering::Equal => Infinite(format.is_negative(bits)),
            Ordering::Greater => Nan(format.is_negative(bits)),
        }
    }

    pub fn to_bits(self, format: Format, rounding: Rounding) -> u64 {
        match self {
            Nan(negative) => format.apply_sign(negative, format.get_quiet_nan_bits()),
            Zero(negative) => format.apply_sign(negative, 0),
            Infinite(negative) => format.apply_sign(negative, format.get_infinity_bits()),
            Finite(value) => value.to_bits(format, rounding),
        }
    }

    pub fn is_nan(self) -> bool {
        matches!(self, Nan(_))
    }

    pub fn is_sign_negative(self) -> bool {
        match self {
            Nan(negative) | Zero(negative) | Infinite(negative) => negative,
            Finite(value) => value.is_negative(),
        }
    }

    pub fn with_sign(self, negative: bool) -> Self {
        match self {
            Nan(_) => Nan(negative),
            Zero(_) => Zero(negative),
            Infinite(_) => Infinite(negative),
            Finite(value) => Finite(value.with_sign(negative)),
        }
    }

    pub fn abs(self) -> Self {
        self.with_sign(false)
    }

    /// Returns the value if it is finite or zero.
    pub fn to_finite(self) -> Option<Dyadic> {
        match self {
            Zero(negative) => Some(Dyadic::ZERO.with_sign(negative)),
            Finite(value) => Some(value),
            _ => None,
        }
    }
}

impl From<Dyadic> for Number {
    fn from(value: Dyadic) -> Self {
        if value.is_zero() { Zero(value.is_negative()) } else { Finite(value) }
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        self.with_sign(!self.is_sign_negative())
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

/// The IEEE 754 ordering: NaN is unordered and the two zeros are equal.
impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let to_ordered = |number: Self| match number {
            Infinite(negative) => Some(Dyadic::new(1, 1 << 28).with_sign(negative)),
            _ => number.to_finite(),
        };
        Some(to_ordered(*self)?.cmp(&to_ordered(*other)?))
    }
}

/// The mathematically correct result of a function.
#[derive(Clone, Copy, Debug)]
pub enum ReferenceResult {
    /// A special case whose result a standard prescribes, including the sign of a zero.
    Prescribed(Number),
    /// An ordinary result, from which an implementation's error is measured.
    Measured(Enclosure),
}

use ReferenceResult::{Measured, Prescribed};

impl ReferenceResult {
    pub const NAN: Self = Prescribed(Nan(false));
    pub const ZERO: Self = Prescribed(Zero(false));
    pub const ONE: Self = Prescribed(Number::ONE);
    pub const INFINITY: Self = Prescribed(Infinite(false));

    pub fn negate_if(self, negate: bool) -> Self {
        match self {
            Prescribed(number) => Prescribed(if negate { -number } else { number }),
            Measured(enclosure) => Measured(enclosure.negate_if(negate)),
        }
    }

    /// Converts a finite prescribed result to a measured one, for cases that the specification does
    /// not list.
    pub fn to_measured(self) -> Self {
        match self {
            Prescribed(number) => number.to_finite().map_or(self, |value| Measured(value.into())),
            Measured(_) => self,
        }
    }

    /// Evaluates an odd function, given its value `at_infinity` and its `function` for positive
    /// arguments.
    pub(super) fn evaluate_odd(
        x: Number,
        at_infinity: Self,
        function: impl FnOnce(Dyadic) -> Self,
    ) -> Self {
        match x {
            Nan(_) | Zero(_) => Prescribed(x),
            Infinite(negative) => at_infinity.negate_if(negative),
            Finite(value) => function(value.abs()).negate_if(value.is_negative()),
        }
    }
}

impl From<Enclosure> for ReferenceResult {
    fn from(enclosure: Enclosure) -> Self {
        Measured(enclosure)
    }
}

impl<const N: usize> From<Ball<N>> for ReferenceResult {
    fn from(ball: Ball<N>) -> Self {
        Measured(ball.to_enclosure())
    }
}

/// Converts a result that is exact or rounded to odd. A zero keeps its sign.
impl From<Dyadic> for ReferenceResult {
    fn from(value: Dyadic) -> Self {
        if value.is_zero() { Prescribed(value.into()) } else { Measured(value.into()) }
    }
}
