//! Sine, cosine and tangent, of radians and of half-turns.

use super::{
    Ball, Dyadic, Enclosure,
    Number::{self, Finite, Infinite, Zero},
    ReferenceResult::{self, Prescribed},
    Rounding,
    constants::{REDUCTION_LIMBS, inverse_pi, pi},
};

/// An angle as an integer multiple of pi/2 plus a residual of at most pi/4 radians.
#[derive(Clone, Copy)]
pub struct Angle<const N: usize> {
    quarters: i128,
    residual: Ball<N>,
}

impl<const N: usize> Angle<N> {
    pub fn from_half_turns<const M: usize>(x: Ball<M>) -> Self {
        let nearest = x.mid.ldexp(1).round(Rounding::NearestEven);
        let full_turns = nearest.ldexp(-2).round(Rounding::Down).ldexp(2);
        let quarters = (nearest - full_turns).to_integer(Rounding::Down);
        Self {
            quarters,
            residual: (x - Ball::from_exact(nearest.ldexp(-1))).to_precision::<N>() * pi(),
        }
    }

    pub fn from_radians(x: Dyadic) -> Self {
        if x.abs() < Dyadic::from_f64(0.75) {
            return Self { quarters: 0, residual: x.into() };
        }
        Self::from_half_turns(inverse_pi::<REDUCTION_LIMBS>() * x)
    }

    pub fn sin(self) -> Ball<N> {
        let factor = -self.residual.to_square();
        let (first, degree) =
            if self.quarters & 1 == 0 { (self.residual, 1) } else { (Ball::ONE, 0) };
        let value = Ball::sum_recurrence(first, |index, term| {
            term * factor / ((2 * index + degree) * (2 * index + degree - 1))
        });
        value.negate_if(self.quarters & 2 != 0)
    }

    pub fn cos(self) -> Ball<N> {
        Self { quarters: self.quarters + 1, ..self }.sin()
    }
}

/// A sine or cosine equals ±1 only if it was computed exactly.
fn restrict_to_unit_interval<const N: usize>(value: Ball<N>) -> Enclosure {
    let enclosure = value.to_enclosure();
    if value.is_exact() {
        enclosure
    } else {
        enclosure.restrict_below(Dyadic::ONE).restrict_above(-Dyadic::ONE)
    }
}

fn evaluate_cosine(x: Number, function: impl FnOnce(Dyadic) -> ReferenceResult) -> ReferenceResult {
    match x {
        Zero(_) => ReferenceResult::ONE,
        Finite(x) => function(x.abs()),
        _ => ReferenceResult::NAN,
    }
}

pub fn sin<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::NAN, |x| {
        restrict_to_unit_interval(Angle::<N>::from_radians(x).sin()).restrict_below(x).into()
    })
}

pub fn cos<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_cosine(x, |x| restrict_to_unit_interval(Angle::<N>::from_radians(x).cos()).into())
}

pub fn tan<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::NAN, |x| {
        let angle = Angle::<N>::from_radians(x);
        let value = (angle.sin() / angle.cos()).to_enclosure();
        if x < Dyadic::ONE { value.restrict_above(x) } else { value }.into()
    })
}

fn reduce_half_turns<const N: usize>(x: Dyadic) -> Angle<N> {
    Angle::from_half_turns::<N>(x.into())
}

fn is_half_integer(x: Dyadic) -> bool {
    x.ldexp(1).is_odd()
}

pub fn sinpi<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::NAN, |x| {
        if x.is_integer() {
            ReferenceResult::ZERO
        } else {
            restrict_to_unit_interval(reduce_half_turns::<N>(x).sin()).into()
        }
    })
}

pub fn cospi<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_cosine(x, |x| {
        if is_half_integer(x) {
            ReferenceResult::ZERO
        } else {
            restrict_to_unit_interval(reduce_half_turns::<N>(x).cos()).into()
        }
    })
}

pub fn tanpi<const N: usize>(x: Number) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::NAN, |x| {
        let is_floor_odd = |x: Dyadic| x.round(Rounding::Down).is_odd();
        if x.is_integer() {
            Prescribed(Zero(is_floor_odd(x)))
        } else if is_half_integer(x) {
            Prescribed(Infinite(is_floor_odd(x)))
        } else if is_half_integer(x.ldexp(1)) {
            Dyadic::ONE.with_sign(is_floor_odd(x.ldexp(1))).into()
        } else {
            let angle = reduce_half_turns::<N>(x);
            (angle.sin() / angle.cos()).into()
        }
    })
}
