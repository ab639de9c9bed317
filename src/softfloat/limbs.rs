//! Unsigned integers of `N` 64-bit limbs, least significant first.

use std::{array, cmp::Ordering};

pub type Limbs<const N: usize> = [u64; N];

#[inline(always)]
pub fn cmp<const N: usize>(a: &Limbs<N>, b: &Limbs<N>) -> Ordering {
    a.iter().rev().cmp(b.iter().rev())
}

/// Adds `b` to `a`, and returns the carry.
#[inline(always)]
pub fn add<const N: usize>(a: &mut Limbs<N>, b: &Limbs<N>) -> bool {
    a.iter_mut().zip(b).fold(false, |carry, (a, &b)| {
        let sum = u128::from(*a) + u128::from(b) + u128::from(carry);
        *a = sum as u64;
        sum >> 64 != 0
    })
}

/// Subtracts `b` and `borrow` from `a`, and returns the borrow.
#[inline(always)]
pub fn sub<const N: usize>(a: &mut Limbs<N>, b: &Limbs<N>, borrow: bool) -> bool {
    a.iter_mut().zip(b).fold(borrow, |borrow, (a, &b)| {
        let difference = i128::from(*a) - i128::from(b) - i128::from(borrow);
        *a = difference as u64;
        difference < 0
    })
}

/// Adds `b * factor` to `a`, and returns the carry limb.
#[inline(always)]
pub fn add_product<const N: usize>(a: &mut Limbs<N>, b: &Limbs<N>, factor: u64) -> u64 {
    a.iter_mut().zip(b).fold(0, |carry, (a, &b)| {
        let sum = u128::from(b) * u128::from(factor) + u128::from(*a) + u128::from(carry);
        *a = sum as u64;
        (sum >> 64) as u64
    })
}

/// Shifts `a` left by one limb, inserting `low`, and returns the limb that is shifted out.
#[inline(always)]
pub fn push_low<const N: usize>(a: &mut Limbs<N>, low: u64) -> u64 {
    a.iter_mut().fold(low, |incoming, limb| std::mem::replace(limb, incoming))
}

/// Shifts `a` right by one limb, inserting `high`, and returns the limb that is shifted out.
#[inline(always)]
pub fn push_high<const N: usize>(a: &mut Limbs<N>, high: u64) -> u64 {
    a.iter_mut().rev().fold(high, |incoming, limb| std::mem::replace(limb, incoming))
}

/// Returns the upper limb of `high:low << shift`, for `shift < 64`.
#[inline(always)]
fn funnel_shift(high: u64, low: u64, shift: u32) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) << (shift & 63) >> 64) as u64
}

/// Shifts `a` left by `shift < 64` bits, inserting the high bits of `lower_limb`.
#[inline(always)]
pub fn shift_left<const N: usize>(a: &Limbs<N>, lower_limb: u64, shift: u32) -> Limbs<N> {
    array::from_fn(|i| funnel_shift(a[i], if i == 0 { lower_limb } else { a[i - 1] }, shift))
}

/// Shifts `a` right by `shift` bits. Also returns the guard limb, whose lowest bit is sticky: it is
/// set if any lower bit was nonzero.
#[inline(always)]
pub fn shift_right<const N: usize>(a: &Limbs<N>, shift: u32) -> (Limbs<N>, u64) {
    let (mut a, mut guard) = (*a, 0);
    for _ in 0..(shift / 64).min(N as u32 + 1) {
        guard = push_high(&mut a, 0) | u64::from(guard != 0);
    }
    let bits = shift % 64;
    if bits == 0 {
        return (a, guard);
    }
    let guard = funnel_shift(a[0], guard, 64 - bits) | u64::from(guard << (64 - bits) != 0);
    (array::from_fn(|i| funnel_shift(if i + 1 < N { a[i + 1] } else { 0 }, a[i], 64 - bits)), guard)
}

/// One step of long division: replaces `remainder` by `remainder * 2^64 mod divisor`, and returns
/// the quotient limb. `divisor` must have its top bit set and exceed `remainder`.
#[inline(always)]
pub fn divide_step<const N: usize>(remainder: &mut Limbs<N>, divisor: &Limbs<N>) -> u64 {
    let top = push_low(remainder, 0);
    let leading = u128::from(top) << 64 | u128::from(remainder[N - 1]);
    // This estimate exceeds the quotient limb by 0, 1 or 2.
    let mut digit = u64::try_from(leading / u128::from(divisor[N - 1])).unwrap_or(u64::MAX);
    let mut product = [0; N];
    let carry = add_product(&mut product, divisor, digit);
    let borrow = sub(remainder, &product, false);
    let mut top = i128::from(top) - i128::from(carry) - i128::from(borrow);
    while top < 0 {
        digit -= 1;
        top += i128::from(add(remainder, divisor));
    }
    digit
}
