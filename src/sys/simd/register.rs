//! The operations that each instruction set implements, and the tasks that are generic over them.

/// Adding a small integer to this constant leaves the integer plus the exponent bias in the low
/// bits.
const EXPONENT_BIAS_MAGIC: f64 = get_power_of_two(52) + 1023.0;

/// Returns `2^exponent`, for `exponent` from -1022 to 1023.
#[inline(always)]
pub const fn get_power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// A SIMD register of doubles. Comparisons are false for NaN. Loads and stores panic if the slice
/// is shorter than the register.
pub trait Register: Copy {
    const LANES: usize;
    type Mask: Copy;

    fn splat(value: f64) -> Self;
    fn load_f64(from: &[f64]) -> Self;
    fn store_f64(self, to: &mut [f64]);
    fn load_f32(from: &[f32]) -> Self;
    fn load_i32(from: &[i32]) -> Self;
    fn load_u16(from: &[u16]) -> Self;
    fn load_bytes(from: &[u8]) -> Self;
    /// Loads unsigned integers of `size` bytes (1, 2 or 4), each zero-extended to 64 bits.
    fn load_zero_extended(from: &[u8], size: usize) -> Self;
    fn store_bytes(self, to: &mut [u8]);
    // The `_u64` and `_u32` methods treat the bits as packed unsigned integers, and wrap around.
    fn add_u64(self, other: Self) -> Self;
    fn shift_right_u64(self, count: i32) -> Self;
    fn add_u32(self, other: Self) -> Self;
    fn mul_u32(self, other: Self) -> Self;
    fn shift_right_u32(self, count: i32) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn fma(self, factor: Self, addend: Self) -> Self;
    // Both clamps propagate a NaN in `self`. `limit` must not be NaN.
    fn clamp_min(self, limit: Self) -> Self;
    fn clamp_max(self, limit: Self) -> Self;
    fn sqrt(self) -> Self;
    fn round(self) -> Self;
    fn floor(self) -> Self;
    /// Rounds to the nearest `f32`, and converts back to `f64`.
    fn round_to_f32(self) -> Self;
    /// Returns the largest lane. No lane may be NaN.
    fn reduce_max(self) -> f64;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Shifts the bits left by the width of the fraction field.
    fn shift_into_exponent(self) -> Self;
    fn simd_lt(self, other: Self) -> Self::Mask;
    fn simd_eq(self, other: Self) -> Self::Mask;
    fn has_same_bits(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;
    fn and_masks(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn or_masks(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn not(mask: Self::Mask) -> Self::Mask;
    fn is_any_set(mask: Self::Mask) -> bool;
    fn is_all_set(mask: Self::Mask) -> bool;

    #[inline(always)]
    fn abs(self) -> Self {
        self.and(Self::splat(f64::from_bits(u64::MAX >> 1)))
    }

    /// Returns the unbiased exponent field: from -1023 for zero and subnormal numbers to 1024 for
    /// infinity and NaN.
    #[inline(always)]
    fn get_exponent(self) -> Self {
        let biased = self.abs().shift_right_u64(52).or(Self::splat(get_power_of_two(52)));
        biased.sub(Self::splat(EXPONENT_BIAS_MAGIC))
    }

    /// Returns `2^self`, for integers from -1022 to 1023.
    #[inline(always)]
    fn exp2(self) -> Self {
        self.add(Self::splat(EXPONENT_BIAS_MAGIC)).shift_into_exponent()
    }

    // AVX-512 overrides each of the following methods with a single instruction.

    /// Like `get_exponent`, but valid only for normal numbers.
    #[inline(always)]
    fn get_normal_exponent(self) -> Self {
        self.get_exponent()
    }

    /// Multiplies by `2^power`, for integers from -1022 to 1023.
    #[inline(always)]
    fn mul_power_of_two(self, power: Self) -> Self {
        self.mul(power.exp2())
    }

    #[inline(always)]
    fn is_finite_nonzero(self) -> Self::Mask {
        let magnitude = self.abs();
        let is_nonzero = Self::splat(0.0).simd_lt(magnitude);
        Self::and_masks(is_nonzero, magnitude.simd_lt(Self::splat(f64::INFINITY)))
    }
}

/// A computation that is compiled once for each instruction set.
///
/// `run_vectorized` and everything that it calls must be `#[inline(always)]`: a function that is
/// not inlined is compiled without the instruction set.
pub trait SimdTask {
    type Output;

    fn run_vectorized<R: Register>(self) -> Self::Output;
}

/// Reads a little-endian unsigned integer of up to 8 bytes.
#[inline(always)]
pub fn read_le_integer(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Defines the wrapper type `$name` and implements `Register` for it, from one expression for each
/// method.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! impl_register {
    ($name:ident($vector:ty), $lanes:literal, $mask:ty;
     $(fn $method:ident($($parameters:tt)*) $(-> $result:ty)? = $body:expr;)*) => {
        #[derive(Clone, Copy)]
        struct $name($vector);

        #[allow(unused_unsafe)]
        impl super::register::Register for $name {
            const LANES: usize = $lanes;
            type Mask = $mask;

            $(#[inline(always)]
            fn $method($($parameters)*) $(-> $result)? {
                // SAFETY: the type is used only after its instruction set was detected, and each
                // load and store is bounds-checked against the register's size.
                unsafe { $body }
            })*
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use impl_register;
