//! Soft-float references for the geometric functions.

use super::{GeometricFunction, GeometricKind};
use crate::{
    oracle::{AcceptedValues, Tolerance, clause},
    softfloat::{
        Ball, Dyadic, LOW_PRECISION_LIMBS,
        Number::{self, Infinite},
    },
};

type Real = Ball<LOW_PRECISION_LIMBS>;

fn sum_terms(terms: impl Iterator<Item = Real>) -> Real {
    terms.fold(Real::from(0), |sum, term| sum + term)
}

fn get_max_magnitude(values: impl Iterator<Item = Dyadic>) -> Dyadic {
    values.map(Dyadic::abs).max().unwrap_or(Dyadic::ZERO)
}

impl GeometricFunction {
    pub(super) fn get_accepted_values(&self, bits: &[u64]) -> Vec<AcceptedValues> {
        let numbers: Vec<Number> =
            bits.iter().map(|&bits| Number::from_bits(self.format, bits)).collect();
        let finite: Option<Vec<Dyadic>> = numbers.iter().map(|number| number.to_finite()).collect();
        let result_count = self.kind.get_result_count(bits.len() / self.kind.get_vector_count());
        let expected = match (self.kind, finite) {
            (GeometricKind::Normalize, Some(lanes)) if lanes.iter().all(|lane| lane.is_zero()) => {
                // `fast_normalize` has only an error bound here, which a zero of either sign meets.
                let zero = |&bits| match AcceptedValues::from_bits(self.scalar, bits) {
                    identical if self.is_fast => identical.or_either_zero(),
                    identical => identical.with_clause(clause::ADDITIONAL_REQUIREMENTS),
                };
                Some(bits.iter().map(zero).collect())
            }
            (GeometricKind::Normalize, Some(lanes)) => self.accept_normalized(&lanes),
            (GeometricKind::Normalize, None) if !self.is_fast && self.arithmetic.has_inf_nan => {
                let add_clause =
                    |lane: AcceptedValues| lane.with_clause(clause::ADDITIONAL_REQUIREMENTS);
                let lanes = self.accept_normalized_non_finite(&numbers);
                lanes.map(|lanes| lanes.into_iter().map(add_clause).collect())
            }
            (GeometricKind::Length, Some(lanes)) => {
                self.accept_length(&lanes.into_iter().map(Real::from).collect::<Vec<_>>())
            }
            (GeometricKind::Distance, Some(lanes)) => self.accept_length(
                &lanes.chunks(2).map(|pair| Real::from(pair[0]) - pair[1]).collect::<Vec<_>>(),
            ),
            (GeometricKind::Dot | GeometricKind::Cross, Some(lanes)) => {
                self.accept_products(&lanes)
            }
            _ => None,
        };
        expected.unwrap_or_else(|| vec![AcceptedValues::new_undefined(self.scalar); result_count])
    }

    fn accept_within(
        &self,
        exact: Real,
        tolerance: impl FnOnce(Dyadic) -> Tolerance,
    ) -> AcceptedValues {
        let tolerance =
            self.bound.map_or(Tolerance::Unbounded, |bound| tolerance(Dyadic::from_f64(bound)));
        tolerance.accept_around(exact.to_enclosure(), self.scalar, self.arithmetic.may_flush)
    }

    fn is_safe(&self, max_magnitude: Dyadic) -> bool {
        max_magnitude.is_zero() || self.get_safe_exponents().contains(&max_magnitude.ilogb())
    }

    /// Returns the accepted values of `dot` or `cross`. Returns `None` outside the safe exponents,
    /// where no implementation could meet the bound.
    fn accept_products(&self, lanes: &[Dyadic]) -> Option<Vec<AcceptedValues>> {
        let max_magnitude = Some(get_max_magnitude(lanes.iter().copied()))
            .filter(|&max_magnitude| self.is_safe(max_magnitude))?;
        let accept_near = |exact| {
            self.accept_within(exact, |bound| {
                Tolerance::Absolute(
                    (bound * max_magnitude * max_magnitude).ldexp(self.get_epsilon_exponent()),
                )
            })
        };
        let product =
            |first: usize, second: usize| Real::from(lanes[2 * first] * lanes[2 * second + 1]);
        let width = lanes.len() / 2;
        if self.kind == GeometricKind::Dot {
            return Some(vec![accept_near(sum_terms((0..width).map(|lane| product(lane, lane))))]);
        }
        let component = |lane: usize| match [(lane + 1) % 3, (lane + 2) % 3] {
            _ if lane == 3 => AcceptedValues::from_bits(self.scalar, 0).or_either_zero(),
            [next, last] => accept_near(product(next, last) - product(last, next)),
        };
        Some((0..width).map(component).collect())
    }

    fn compute_norm(&self, lanes: &[Real]) -> Option<Real> {
        let max_magnitude = get_max_magnitude(lanes.iter().map(|lane| lane.mid));
        (!self.is_fast || self.is_safe(max_magnitude))
            .then(|| sum_terms(lanes.iter().map(|lane| lane.to_square())).sqrt())
    }

    fn accept_length(&self, lanes: &[Real]) -> Option<Vec<AcceptedValues>> {
        // A device may flush a subnormal difference, and the resulting error can exceed the bound.
        let is_subnormal =
            |lane: &Real| !lane.mid.is_zero() && lane.mid.ilogb() < self.format.get_min_exponent();
        let may_flush_difference = self.kind == GeometricKind::Distance
            && self.arithmetic.may_flush
            && lanes.iter().any(is_subnormal);
        Some(vec![self.accept_within(
            self.compute_norm(lanes).filter(|_| !may_flush_difference)?,
            Tolerance::Ulps,
        )])
    }

    fn accept_normalized(&self, lanes: &[Dyadic]) -> Option<Vec<AcceptedValues>> {
        let norm = self.compute_norm(&lanes.iter().map(|&lane| lane.into()).collect::<Vec<_>>())?;
        let component = |&lane: &Dyadic| {
            let expected = self.accept_within(Real::from(lane) / norm, Tolerance::Ulps);
            let may_flush_square = self.is_fast
                && self.arithmetic.may_flush
                && lane.ilogb() < self.format.get_min_exponent() / 2;
            if may_flush_square { expected.or_either_zero() } else { expected }
        };
        Some(lanes.iter().map(component).collect())
    }

    /// A NaN component makes every result lane NaN. Otherwise infinite components count as ±1 and
    /// finite ones as zero.
    fn accept_normalized_non_finite(&self, numbers: &[Number]) -> Option<Vec<AcceptedValues>> {
        if numbers.iter().any(|number| number.is_nan()) {
            return Some(vec![
                AcceptedValues::from_value(
                    self.scalar,
                    self.format.get_quiet_nan_bits()
                );
                numbers.len()
            ]);
        }
        let unit = |number: &Number| {
            if let Infinite(_) = number { Dyadic::ONE } else { Dyadic::ZERO }
                .with_sign(number.is_sign_negative())
        };
        self.accept_normalized(&numbers.iter().map(unit).collect::<Vec<_>>())
    }
}
