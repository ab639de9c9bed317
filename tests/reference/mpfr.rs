//! The math functions in MPFR, and conversions to and from its numbers.

use clcheck::{
    device::ScalarValue,
    softfloat::{Dyadic, Format},
};
use rug::{
    Float,
    float::{Round, Special},
    ops::Pow,
};
use std::cmp::Ordering;

pub fn from_value(value: ScalarValue) -> Float {
    let Some(format) = value.scalar.get_float_format() else {
        return Float::with_val(128, value.scalar.decode_integer(value.bits));
    };
    let exponent_field = (format.get_magnitude(value.bits) >> format.fraction_bits) as i32;
    let fraction = value.bits % (1 << format.fraction_bits);
    let magnitude = match (exponent_field == 2 * format.get_max_exponent() + 1, fraction) {
        (true, 0) => Float::with_val(128, Special::Infinity),
        (true, _) => Float::with_val(128, Special::Nan).abs(),
        _ => {
            let significand = fraction + (u64::from(exponent_field > 0) << format.fraction_bits);
            Float::with_val(128, significand)
                << (exponent_field.max(1) - format.get_max_exponent() - format.fraction_bits as i32)
        }
    };
    if format.is_negative(value.bits) { -magnitude } else { magnitude }
}

pub fn from_dyadic(mut value: Dyadic) -> Float {
    let mut sum = Float::new(128);
    while !value.is_zero() {
        let part = Dyadic::new(value.get_leading_limb(), value.ilogb() - 63)
            .with_sign(value.is_negative());
        let magnitude = Float::with_val(128, value.get_leading_limb()) << (value.ilogb() - 63);
        sum += if value.is_negative() { -magnitude } else { magnitude };
        value = value - part;
    }
    sum
}

/// Converts a result that was rounded toward zero, with its ternary value, to round to odd.
pub fn round_to_odd((mut value, direction): (Float, Ordering)) -> Float {
    let is_even = Float::with_val(value.prec() - 1, &value) == value;
    match direction {
        Ordering::Less if is_even => value.next_up(),
        Ordering::Greater if is_even => value.next_down(),
        _ => {}
    }
    value
}

/// Rounds `exact` to `format` as IEEE 754 specifies.
pub fn round_to_format(exact: &Float, format: Format, round: Round) -> Float {
    let (precision, fraction) = (format.fraction_bits + 1, format.fraction_bits as i32);
    if !exact.is_normal() {
        return exact.clone();
    }
    let ulp_exponent = (exact.get_exp().unwrap() - 1).max(format.get_min_exponent()) - fraction;
    let steps = exact.clone() >> ulp_exponent;
    let steps = match round {
        Round::Zero => steps.trunc(),
        Round::Up => steps.ceil(),
        Round::Down => steps.floor(),
        _ => steps.round_even(),
    };
    let max_finite =
        Float::with_val(128, (1u64 << precision) - 1) << (format.get_max_exponent() - fraction);
    let value = steps << ulp_exponent;
    let is_toward_zero =
        round == Round::Zero || round == if *exact > 0 { Round::Down } else { Round::Up };
    match value.clone().abs() > max_finite {
        true if is_toward_zero => max_finite.copysign(exact),
        true => Float::with_val(128, Special::Infinity).copysign(exact),
        false => value,
    }
}

/// Whether `a` equals `b`, with NaN equal to NaN and -0 different from +0.
pub fn is_identical(a: &Float, b: &Float) -> bool {
    (a.is_nan() && b.is_nan()) || (a == b && a.is_sign_negative() == b.is_sign_negative())
}

/// Returns the first result of the function `name`, rounded to odd at 128 bits, or `None` if MPFR
/// has no equivalent.
pub fn evaluate_function(name: &str, operands: &[Float]) -> Option<Float> {
    let (x, y, z) = (&operands[0], &operands[1 % operands.len()], operands.last().unwrap());
    /// Evaluates `$value`, rounded to odd at 128 bits.
    macro_rules! odd {
        ($value:expr) => {
            round_to_odd(Float::with_val_round(128, $value, Round::Zero))
        };
    }
    let nan = Float::with_val(128, Special::Nan);
    Some(match name.trim_start_matches("half_").trim_end_matches("_cr") {
        "assignment" => x.clone(),
        "negation" => -x.clone(),
        "add" => odd!(x + y),
        "subtract" => odd!(x - y),
        "multiply" => odd!(x * y),
        "divide" => odd!(x / y),
        "reciprocal" | "recip" => odd!(x.recip_ref()),
        "fma" => odd!(x.mul_add_ref(y, z)),
        "fdim" => odd!(x.positive_diff_ref(y)),
        "fabs" => x.clone().abs(),
        "copysign" => x.clone().copysign(y),
        "fmax" | "fmin" | "maxmag" | "minmag" if x.is_zero() && y.is_zero() => return None,
        "maxmag" | "minmag" if x.cmp_abs(y).is_some_and(Ordering::is_ne) => {
            if (x.cmp_abs(y) == Some(Ordering::Greater)) == (name == "maxmag") { x } else { y }
                .clone()
        }
        "fmax" | "maxmag" => x.clone().max(y),
        "fmin" | "minmag" => x.clone().min(y),
        "fmod" => odd!(x % y),
        "remainder" | "remquo" => odd!(x.remainder_ref(y)),
        "ceil" => x.clone().ceil(),
        "floor" => x.clone().floor(),
        "trunc" => x.clone().trunc(),
        "round" => x.clone().round(),
        "rint" => x.clone().round_even(),
        "modf" => x.clone().trunc_fract(Float::new(128)).1,
        "frexp" => x.clone() >> x.get_exp().unwrap_or(0),
        "logb" => Float::with_val(128, x.get_exp()? - 1),
        "ldexp" => x.clone() << y.to_i32_saturating()?.clamp(-20_000, 20_000),
        "sqrt" => odd!(x.sqrt_ref()),
        "rsqrt" if x.is_zero() => odd!(x.recip_ref()),
        "rsqrt" => odd!(x.recip_sqrt_ref()),
        "cbrt" => odd!(x.cbrt_ref()),
        "hypot" => odd!(x.hypot_ref(y)),
        "exp" => odd!(x.exp_ref()),
        "exp2" => odd!(x.exp2_ref()),
        "exp10" => odd!(x.exp10_ref()),
        "expm1" => odd!(x.exp_m1_ref()),
        "log" => odd!(x.ln_ref()),
        "log2" => odd!(x.log2_ref()),
        "log10" => odd!(x.log10_ref()),
        "log1p" => odd!(x.ln_1p_ref()),
        "pow" | "pown" => odd!(x.pow(y)),
        // exp(y log x) is NaN in exactly the cases in which powr is.
        "powr" if (x.clone().ln() * y).is_nan() => nan,
        "powr" => odd!((&x.clone().abs()).pow(y)),
        "rootn" => odd!(x.root_i_ref(y.to_i32_saturating()?)),
        "sin" | "sincos" => odd!(x.sin_ref()),
        "cos" => odd!(x.cos_ref()),
        "tan" => odd!(x.tan_ref()),
        "sinpi" => odd!(x.sin_pi_ref()),
        "cospi" => odd!(x.cos_pi_ref()),
        "tanpi" => odd!(x.tan_pi_ref()),
        "asin" => odd!(x.asin_ref()),
        "acos" => odd!(x.acos_ref()),
        "atan" => odd!(x.atan_ref()),
        "atan2" => odd!(x.atan2_ref(y)),
        "asinpi" => odd!(x.asin_pi_ref()),
        "acospi" => odd!(x.acos_pi_ref()),
        "atanpi" => odd!(x.atan_pi_ref()),
        "atan2pi" => odd!(x.atan2_pi_ref(y)),
        "sinh" => odd!(x.sinh_ref()),
        "cosh" => odd!(x.cosh_ref()),
        "tanh" => odd!(x.tanh_ref()),
        "asinh" => odd!(x.asinh_ref()),
        "acosh" => odd!(x.acosh_ref()),
        "atanh" => odd!(x.atanh_ref()),
        "erf" => odd!(x.erf_ref()),
        "erfc" => odd!(x.erfc_ref()),
        "tgamma" => odd!(x.gamma_ref()),
        "lgamma" | "lgamma_r" => {
            let mut value = x.clone();
            let direction = value.ln_abs_gamma_round(Round::Zero).1;
            round_to_odd((value, direction))
        }
        "fract" | "ilogb" | "mad" | "nextafter" => return None,
        other => panic!("no MPFR function for {other}"),
    })
}

/// Returns the error of `actual` in the specification's ULP, with infinity as the successor of the
/// largest finite value.
pub fn measure_error(actual: &Float, exact: &Float, format: Format) -> f64 {
    let overflow_threshold = Float::with_val(128, 1) << (format.get_max_exponent() + 1);
    let (actual, exact) = if actual.is_infinite() {
        (
            overflow_threshold.clone().copysign(actual),
            exact.clone().clamp(&-overflow_threshold.clone(), &overflow_threshold),
        )
    } else {
        (actual.clone(), exact.clone())
    };
    let is_power_of_two = Float::with_val(1, &exact) == exact;
    let binade =
        exact.get_exp().map_or(i32::MIN, |exponent| exponent - 1 - i32::from(is_power_of_two));
    let ulp_exponent = binade.clamp(format.get_min_exponent(), format.get_max_exponent())
        - format.fraction_bits as i32;
    (Float::with_val(128, actual - exact).abs() >> ulp_exponent).to_f64()
}
