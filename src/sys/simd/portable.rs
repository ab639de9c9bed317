//! The scalar `Register` implementation, for architectures without a SIMD one. IEEE 754 defines the
//! result of each operation, whether an instruction or the C runtime computes it.

use super::register::{Register, read_le_integer};

#[derive(Clone, Copy)]
pub struct Portable(f64);

impl Portable {
    #[inline(always)]
    fn map_u64(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(f64::from_bits(operation(self.0.to_bits(), other.0.to_bits())))
    }

    #[inline(always)]
    fn map_u32(self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        let half = |a: u64, b: u64| u64::from(operation(a as u32, b as u32));
        self.map_u64(other, |a, b| half(a >> 32, b >> 32) << 32 | half(a, b))
    }
}

macro_rules! inline_methods {
    ($(fn $method:ident($($parameters:tt)*) $(-> $result:ty)? = $body:expr;)*) => {$(
        #[inline(always)]
        fn $method($($parameters)*) $(-> $result)? {
            $body
        }
    )*};
}

impl Register for Portable {
    const LANES: usize = 1;
    type Mask = bool;

    inline_methods! {
        fn splat(value: f64) -> Self = Self(value);
        fn load_f64(from: &[f64]) -> Self = Self(from[0]);
        fn store_f64(self, to: &mut [f64]) = to[0] = self.0;
        fn load_f32(from: &[f32]) -> Self = Self(from[0].into());
        fn load_i32(from: &[i32]) -> Self = Self(from[0].into());
        fn load_u16(from: &[u16]) -> Self = Self(from[0].into());
        fn load_bytes(from: &[u8]) -> Self = Self::load_zero_extended(from, 8);
        fn load_zero_extended(from: &[u8], size: usize) -> Self = Self(f64::from_bits(read_le_integer(&from[..size])));
        fn store_bytes(self, to: &mut [u8]) = to[..8].copy_from_slice(&self.0.to_le_bytes());
        fn add_u64(self, b: Self) -> Self = self.map_u64(b, u64::wrapping_add);
        fn shift_right_u64(self, count: i32) -> Self = self.map_u64(self, |a, _| a >> count);
        fn add_u32(self, b: Self) -> Self = self.map_u32(b, u32::wrapping_add);
        fn mul_u32(self, b: Self) -> Self = self.map_u32(b, u32::wrapping_mul);
        fn shift_right_u32(self, count: i32) -> Self = self.map_u32(self, |a, _| a >> count);
        fn add(self, b: Self) -> Self = Self(self.0 + b.0);
        fn sub(self, b: Self) -> Self = Self(self.0 - b.0);
        fn mul(self, b: Self) -> Self = Self(self.0 * b.0);
        fn div(self, b: Self) -> Self = Self(self.0 / b.0);
        fn fma(self, b: Self, c: Self) -> Self = Self(self.0.mul_add(b.0, c.0));
        fn clamp_min(self, b: Self) -> Self = if self.0 < b.0 { b } else { self };
        fn clamp_max(self, b: Self) -> Self = if self.0 > b.0 { b } else { self };
        fn sqrt(self) -> Self = Self(self.0.sqrt());
        fn round(self) -> Self = Self(self.0.round_ties_even());
        fn floor(self) -> Self = Self(self.0.floor());
        fn round_to_f32(self) -> Self = Self((self.0 as f32).into());
        fn reduce_max(self) -> f64 = self.0;
        fn and(self, b: Self) -> Self = self.map_u64(b, |a, b| a & b);
        fn or(self, b: Self) -> Self = self.map_u64(b, |a, b| a | b);
        fn xor(self, b: Self) -> Self = self.map_u64(b, |a, b| a ^ b);
        fn shift_into_exponent(self) -> Self = self.map_u64(self, |a, _| a << 52);
        fn simd_lt(self, b: Self) -> bool = self.0 < b.0;
        fn simd_eq(self, b: Self) -> bool = self.0 == b.0;
        fn has_same_bits(self, b: Self) -> bool = self.0.to_bits() == b.0.to_bits();
        fn select(mask: bool, if_true: Self, if_false: Self) -> Self = if mask { if_true } else { if_false };
        fn and_masks(a: bool, b: bool) -> bool = a & b;
        fn or_masks(a: bool, b: bool) -> bool = a | b;
        fn not(mask: bool) -> bool = !mask;
        fn is_any_set(mask: bool) -> bool = mask;
        fn is_all_set(mask: bool) -> bool = mask;
    }
}
