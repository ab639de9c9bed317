//! Converts an exact result and a bound to a range of accepted values, and measures errors in ULP.

use super::{AcceptedValues, MilliUlp, clause};
use crate::{
    device::Scalar,
    softfloat::{Dyadic, Enclosure, Format, Rounding},
};

/// The permitted distance from the exact result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    Rounded(Rounding),
    Ulps(Dyadic),
    Absolute(Dyadic),
    Unbounded,
}

/// Returns the exponent of `ulp(exact)` as the specification defines it. At a power of two, the
/// smaller spacing applies.
fn get_ulp_exponent(exact: Dyadic, format: Format) -> i32 {
    if exact.is_power_of_two() { exact.ldexp(-1) } else { exact }.get_ulp_exponent(format)
}

impl Tolerance {
    /// Returns the bits of the minimum and maximum accepted values for the exact result `exact`.
    fn get_accepted_range(self, exact: Dyadic, format: Format) -> (u64, u64) {
        let max_distance = match self {
            Self::Rounded(rounding) => {
                return (exact.to_bits(format, rounding), exact.to_bits(format, rounding));
            }
            Self::Ulps(ulps) => ulps.ldexp(get_ulp_exponent(exact, format)),
            Self::Absolute(max_distance) => max_distance,
            Self::Unbounded => return (0, 0),
        };
        // Infinity counts as the successor of the largest finite value, which permits overflow
        // within the bound.
        let low = (exact - max_distance).to_bits_unsaturated(format, Rounding::Up);
        let high = (exact + max_distance).to_bits_unsaturated(format, Rounding::Down);
        // The distance between -0 and +0 is zero.
        let set_zero_sign = |bits, negative| {
            if format.get_magnitude(bits) == 0 { format.apply_sign(negative, 0) } else { bits }
        };
        (set_zero_sign(low, true), set_zero_sign(high, false))
    }

    /// Whether a narrower enclosure could change neither the accepted range nor the rounding.
    pub fn is_decided_by(self, exact: Enclosure, format: Format) -> bool {
        let has_same_range = |tolerance: Self| {
            tolerance.get_accepted_range(exact.low, format)
                == tolerance.get_accepted_range(exact.high, format)
        };
        exact.is_narrow()
            && has_same_range(self)
            && has_same_range(Self::Rounded(Rounding::NearestEven))
    }

    /// Accepts every value that is within the tolerance of some point of `exact`. With `may_flush`,
    /// a result that can be subnormal before rounding may also be a zero of either sign, and has no
    /// measured error.
    pub fn accept_around(
        self,
        exact: Enclosure,
        scalar: Scalar,
        may_flush: bool,
    ) -> AcceptedValues {
        let Some(format) = scalar.get_float_format() else {
            return AcceptedValues::new_undefined(scalar);
        };
        let rounding =
            if let Self::Rounded(rounding) = self { rounding } else { Rounding::NearestEven };
        let correctly_rounded = exact.low.to_bits(format, rounding);
        let (from_low, from_high) = (
            self.get_accepted_range(exact.low, format),
            self.get_accepted_range(exact.high, format),
        );
        let ends = [from_low.0, from_low.1, from_high.0, from_high.1, correctly_rounded];
        let ranks = ends.map(|bits| format.get_rank(bits));
        let (min, max) = ranks
            .iter()
            .fold((ranks[0], ranks[0]), |(min, max), &rank| (min.min(rank), max.max(rank)));
        let accepted = match self {
            Self::Unbounded => AcceptedValues::new_unbounded(scalar),
            _ => AcceptedValues::from_range(
                scalar,
                format.get_bits_at_rank(min),
                format.get_bits_at_rank(max),
            ),
        };
        let is_subnormal =
            exact.low.abs().min(exact.high.abs()).ilogb() < format.get_min_exponent();
        let may_be_zero = may_flush && (is_subnormal || accepted.includes_below_normal(format));
        let is_measured = matches!(self, Self::Ulps(_)) && !may_be_zero;
        let accepted = AcceptedValues {
            correctly_rounded: Some(correctly_rounded),
            exact: is_measured.then_some(exact),
            clause: may_be_zero.then_some(clause::FLUSH_TO_ZERO),
            ..accepted
        };
        if may_be_zero { accepted.or_either_zero() } else { accepted }
    }
}

/// Returns the minimum error of `actual` over the enclosure `exact`, or `None` if `actual` is NaN.
pub fn measure_error(exact: Enclosure, format: Format, actual: u64) -> Option<MilliUlp> {
    let value = Dyadic::from_bits(format, actual);
    let overflow = Dyadic::from_bits(format, format.get_infinity_bits());
    let measure_from = |exact: Dyadic| {
        let exact = if value.abs() == overflow { exact.clamp(-overflow, overflow) } else { exact };
        let ulps = (value - exact).abs().ldexp(-get_ulp_exponent(exact, format));
        let thousandths = (ulps * Dyadic::from_integer(1000)).to_integer(Rounding::NearestEven);
        MilliUlp::try_from(thousandths).unwrap_or(MilliUlp::MAX)
    };
    (!format.is_nan(actual)).then(|| measure_from(exact.low).min(measure_from(exact.high)))
}
