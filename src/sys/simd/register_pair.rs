//! Treats two registers as one, so that their independent instructions hide each other's latency.

use super::register::Register;

#[derive(Clone, Copy)]
pub struct RegisterPair<R>(R, R);

/// Defines methods that apply an operation to both registers. Every argument and the result is a
/// pair.
macro_rules! register_methods {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: $type)*) -> $result {
            RegisterPair(self.0.$name($($argument.0),*), self.1.$name($($argument.1),*))
        }
    )*};
}

macro_rules! memory_methods {
    ($($load:ident $($store:ident)?: $type:ty, $count:expr;)*) => {$(
        #[inline(always)]
        fn $load(from: &[$type]) -> Self {
            let from = &from[..2 * $count];
            Self(R::$load(from), R::$load(&from[$count..]))
        }

        $(#[inline(always)]
        fn $store(self, to: &mut [$type]) {
            let to = &mut to[..2 * $count];
            self.0.$store(to);
            self.1.$store(&mut to[$count..]);
        })?
    )*};
}

macro_rules! mask_methods {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name($($argument: $type),*) -> $result {
            RegisterPair(R::$name($($argument.0),*), R::$name($($argument.1),*))
        }
    )*};
}

impl<R: Register> Register for RegisterPair<R> {
    const LANES: usize = 2 * R::LANES;
    type Mask = RegisterPair<R::Mask>;

    memory_methods! {
        load_f64 store_f64: f64, R::LANES;
        load_f32: f32, R::LANES;
        load_i32: i32, R::LANES;
        load_u16: u16, R::LANES;
        load_bytes store_bytes: u8, 8 * R::LANES;
    }

    register_methods! {
           add_u64(other: Self) -> Self;
           add_u32(other: Self) -> Self;
           mul_u32(other: Self) -> Self;
           add(other: Self) -> Self;
           sub(other: Self) -> Self;
           mul(other: Self) -> Self;
           div(other: Self) -> Self;
           get_normal_exponent() -> Self;
    mul_power_of_two(power: Self) -> Self;
    is_finite_nonzero() -> Self::Mask;
           fma(factor: Self, addend: Self) -> Self;
           clamp_min(limit: Self) -> Self;
           clamp_max(limit: Self) -> Self;
           sqrt() -> Self;
           round() -> Self;
           floor() -> Self;
           round_to_f32() -> Self;
           and(other: Self) -> Self;
           or(other: Self) -> Self;
           xor(other: Self) -> Self;
           shift_into_exponent() -> Self;
              simd_lt(other: Self) -> Self::Mask;
           simd_eq(other: Self) -> Self::Mask;
           has_same_bits(other: Self) -> Self::Mask;
       }

    mask_methods! {
        select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;
        and_masks(a: Self::Mask, b: Self::Mask) -> Self::Mask;
        or_masks(a: Self::Mask, b: Self::Mask) -> Self::Mask;
        not(mask: Self::Mask) -> Self::Mask;
    }

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self(R::splat(value), R::splat(value))
    }

    #[inline(always)]
    fn load_zero_extended(from: &[u8], size: usize) -> Self {
        Self(
            R::load_zero_extended(from, size),
            R::load_zero_extended(&from[size * R::LANES..], size),
        )
    }

    #[inline(always)]
    fn shift_right_u64(self, count: i32) -> Self {
        Self(self.0.shift_right_u64(count), self.1.shift_right_u64(count))
    }

    #[inline(always)]
    fn shift_right_u32(self, count: i32) -> Self {
        Self(self.0.shift_right_u32(count), self.1.shift_right_u32(count))
    }

    #[inline(always)]
    fn reduce_max(self) -> f64 {
        self.0.clamp_min(self.1).reduce_max()
    }

    #[inline(always)]
    fn is_all_set(mask: Self::Mask) -> bool {
        R::is_all_set(R::and_masks(mask.0, mask.1))
    }

    #[inline(always)]
    fn is_any_set(mask: Self::Mask) -> bool {
        R::is_any_set(R::or_masks(mask.0, mask.1))
    }
}
