//! The inverse trigonometric functions, each computed as the polar angle of a point.

use super::{
    Ball, Dyadic,
    Number::{self, Finite, Infinite, Nan, Zero},
    ReferenceResult::{self, Measured, Prescribed},
    constants::pi,
};

impl<const N: usize> Ball<N> {
    /// For `|x| <= 1`.
    fn atan(self) -> Self {
        let (mut x, mut halvings) = (self, 0);
        while x.mid.ilogb() >= -2 {
            x = x / ((x.to_square() + 1).sqrt() + 1);
            halvings += 1;
        }
        x.sum_odd_reciprocal_series(-x.to_square()).ldexp(halvings)
    }
}

/// An angle as a multiple of pi/4 plus a residual in radians. The separate residual shows on which
/// side of 1/2 or 1 a result in half-turns lies.
struct Direction<const N: usize> {
    eighths: i64,
    residual: Option<Ball<N>>,
}

impl<const N: usize> Direction<N> {
    const fn from_eighths(eighths: i64) -> Self {
        Self { eighths, residual: None }
    }

    /// Returns the direction of `(x, y)`. `y` must not be negative, and the point must not be the
    /// origin.
    fn from_point(y: Ball<N>, x: Ball<N>) -> Self {
        let is_x_negative = x.mid.is_negative();
        let (eighths, tangent) = if y.mid == x.mid.abs() && x.is_exact() && y.is_exact() {
            return Self::from_eighths(if is_x_negative { 3 } else { 1 });
        } else if y.mid > x.mid.abs() {
            (2, -x / y)
        } else {
            (if is_x_negative { 4 } else { 0 }, y / x)
        };
        Self { eighths, residual: (!tangent.mid.is_zero()).then(|| tangent.atan()) }
    }

    fn into_radians(self) -> ReferenceResult {
        let base_angle = pi::<N>().ldexp(-2) * self.eighths;
        match self.residual {
            None if self.eighths == 0 => ReferenceResult::ZERO,
            None => base_angle.into(),
            Some(residual) => (base_angle + residual).into(),
        }
    }

    fn into_half_turns(self) -> ReferenceResult {
        let base_angle = Dyadic::from_integer(self.eighths.into()).ldexp(-2);
        match self.residual {
            None => base_angle.into(),
            Some(residual) if self.eighths == 0 => (residual / pi()).into(),
            Some(residual) => (residual / pi() + base_angle)
                .to_enclosure()
                .restrict_to_side(base_angle, !residual.mid.is_negative())
                .into(),
        }
    }
}

/// Returns the direction of `(x, |y|)`, or `None` if a coordinate is NaN.
fn get_direction<const N: usize>(y: Number, x: Number) -> Option<Direction<N>> {
    Some(match (y, x) {
        (Nan(_), _) | (_, Nan(_)) => return None,
        (Finite(y), Finite(x)) => Direction::from_point(y.abs().into(), x.into()),
        (Infinite(_), Infinite(is_x_negative)) => {
            Direction::from_eighths(if is_x_negative { 3 } else { 1 })
        }
        (Zero(_), _) | (_, Infinite(_)) => {
            Direction::from_eighths(if x.is_sign_negative() { 4 } else { 0 })
        }
        _ => Direction::from_eighths(2),
    })
}

/// Returns `x` and `sqrt(1 - x^2)`, or `None` unless `|x| <= 1`.
fn get_unit_circle_point<const N: usize>(x: Number) -> Option<(Ball<N>, Ball<N>)> {
    let x = Ball::from(x.to_finite().filter(|x| x.abs() <= Dyadic::ONE)?);
    Some((x, ((Ball::ONE - x) * (x + 1)).sqrt()))
}

pub fn atan2<const N: usize>(y: Number, x: Number) -> ReferenceResult {
    let angle = match (
        get_direction::<N>(y, x).map_or(ReferenceResult::NAN, Direction::into_radians),
        y,
        x,
    ) {
        (Measured(angle), Finite(y), Finite(x)) if !x.is_negative() => {
            angle.restrict_below(y.abs() / x).into()
        }
        (angle, ..) => angle,
    };
    angle.negate_if(y.is_sign_negative())
}

pub fn atan2pi<const N: usize>(y: Number, x: Number) -> ReferenceResult {
    let angle = match (
        get_direction::<N>(y, x).map_or(ReferenceResult::NAN, Direction::into_half_turns),
        y,
        x,
    ) {
        (angle, Finite(_), Finite(_)) | (angle @ Prescribed(_), ..) => angle,
        (Measured(exact), ..) => Prescribed(exact.low.into()),
    };
    angle.negate_if(y.is_sign_negative())
}

pub fn atan<const N: usize>(x: Number) -> ReferenceResult {
    atan2::<N>(x, Number::ONE)
}

pub fn atanpi<const N: usize>(x: Number) -> ReferenceResult {
    atan2pi::<N>(x, Number::ONE)
}

fn evaluate_asin<const N: usize>(
    x: Number,
    convert: impl FnOnce(Direction<N>, Dyadic) -> ReferenceResult,
) -> ReferenceResult {
    ReferenceResult::evaluate_odd(x, ReferenceResult::NAN, |x| {
        get_unit_circle_point(Finite(x)).map_or(ReferenceResult::NAN, |(sine, cosine)| {
            convert(Direction::from_point(sine, cosine), x)
        })
    })
}

pub fn asin<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_asin::<N>(x, |direction, x| match direction.into_radians() {
        Measured(angle) => angle.restrict_above(x).into(),
        fixed => fixed,
    })
}

pub fn asinpi<const N: usize>(x: Number) -> ReferenceResult {
    evaluate_asin::<N>(x, |direction, _| direction.into_half_turns())
}

fn get_acos_direction<const N: usize>(x: Number) -> Option<Direction<N>> {
    get_unit_circle_point(x).map(|(cosine, sine)| Direction::from_point(sine, cosine))
}

pub fn acos<const N: usize>(x: Number) -> ReferenceResult {
    get_acos_direction::<N>(x).map_or(ReferenceResult::NAN, Direction::into_radians)
}

pub fn acospi<const N: usize>(x: Number) -> ReferenceResult {
    get_acos_direction::<N>(x).map_or(ReferenceResult::NAN, Direction::into_half_turns)
}
