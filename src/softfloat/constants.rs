//! Mathematical constants, computed on first use from their series.

use super::{Ball, HIGH_PRECISION_LIMBS};
use std::sync::LazyLock;

/// The number of limbs of 1/pi needed to reduce the largest double and keep `HIGH_PRECISION_LIMBS`
/// limbs of the remainder.
pub const REDUCTION_LIMBS: usize = 1024 / 64 + HIGH_PRECISION_LIMBS + 3;

const CONSTANT_LIMBS: usize = HIGH_PRECISION_LIMBS + 1;

/// Returns atanh(1/n), or atan(1/n) if `alternating` is set.
fn sum_reciprocal_series<const N: usize>(n: i64, alternating: bool) -> Ball<N> {
    let x = Ball::ONE / n;
    x.sum_odd_reciprocal_series(x.to_square().negate_if(alternating))
}

/// Computes pi with Machin's formula.
fn compute_pi<const N: usize>() -> Ball<N> {
    sum_reciprocal_series::<N>(5, true).ldexp(4) - sum_reciprocal_series::<N>(239, true).ldexp(2)
}

macro_rules! constants {
    ($($name:ident: $limbs:ident = $value:expr;)*) => {$(
        pub fn $name<const N: usize>() -> Ball<N> {
            static VALUE: LazyLock<Ball<$limbs>> = LazyLock::new(|| $value);
            VALUE.to_precision()
        }
    )*};
}

constants! {
    pi: CONSTANT_LIMBS = compute_pi();
    inverse_pi: REDUCTION_LIMBS = Ball::ONE / compute_pi();
    sqrt_pi: CONSTANT_LIMBS = pi().sqrt();
    ln2: CONSTANT_LIMBS = sum_reciprocal_series(3, false).ldexp(1);
    // 10 = 2^3 * 5/4.
    ln10: CONSTANT_LIMBS = ln2::<CONSTANT_LIMBS>() * 3 + sum_reciprocal_series(9, false).ldexp(1);
}
