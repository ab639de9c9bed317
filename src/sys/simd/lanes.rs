//! SIMD vectors of doubles and their masks, with arithmetic and logical operators.

use super::register::Register;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// One double for each lane of the register type `R`.
#[derive(Clone, Copy)]
pub struct Lanes<R>(R);

/// One boolean for each lane of `Lanes<R>`.
#[derive(Clone, Copy)]
pub struct Mask<R: Register>(R::Mask);

/// The lane count of the widest register type: four AVX-512 registers.
pub const MAX_LANES: usize = 32;
const EXPONENT_FIELD: f64 = f64::INFINITY;

impl<R: Register> From<f64> for Lanes<R> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self(R::splat(value))
    }
}

/// Defines methods that forward to a `Register` operation and also accept `f64` arguments.
macro_rules! operations {
    ($($name:ident($($other:ident),*) -> $result:ident = $operation:ident;)*) => {$(
        #[inline(always)]
        pub fn $name(self $(, $other: impl Into<Self>)*) -> $result<R> {
            $(let $other = $other.into();)*
            $result(R::$operation(self.0 $(, $other.0)*))
        }
    )*};
}

macro_rules! loads {
    ($($name:ident($type:ty);)*) => {$(
        #[inline(always)]
        pub fn $name(from: &[$type]) -> Self {
            Self(R::$name(from))
        }
    )*};
}

impl<R: Register> Lanes<R> {
    pub const COUNT: usize = R::LANES;

    pub const BYTES: usize = 8 * Self::COUNT;

    loads! {
        load_f32(f32);
        load_i32(i32);
        load_u16(u16);
        load_bytes(u8);
    }

    operations! {
        clamp_min(limit) -> Lanes = clamp_min;
        clamp_max(limit) -> Lanes = clamp_max;
        add_u64(other) -> Lanes = add_u64;
        add_u32(other) -> Lanes = add_u32;
        mul_u32(other) -> Lanes = mul_u32;
        mul_add(factor, addend) -> Lanes = fma;
        get_normal_exponent() -> Lanes = get_normal_exponent;
        mul_power_of_two(power) -> Lanes = mul_power_of_two;
        is_finite_nonzero() -> Mask = is_finite_nonzero;
        sqrt() -> Lanes = sqrt;
        round() -> Lanes = round;
        round_to_f32() -> Lanes = round_to_f32;
        floor() -> Lanes = floor;
        and(other) -> Lanes = and;
        or(other) -> Lanes = or;
        xor(other) -> Lanes = xor;
        abs() -> Lanes = abs;
        get_exponent() -> Lanes = get_exponent;
        exp2() -> Lanes = exp2;
        simd_lt(other) -> Mask = simd_lt;
        simd_eq(other) -> Mask = simd_eq;
        has_same_bits(other) -> Mask = has_same_bits;
    }

    #[inline(always)]
    pub fn load_f64(from: &[f64], index: usize) -> Self {
        Self(R::load_f64(&from[index..]))
    }

    /// Returns a vector in which each lane holds its own index.
    #[inline(always)]
    pub fn from_lane_indices() -> Self {
        Self::load_i32(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }

    #[inline(always)]
    pub fn store_f64(self, to: &mut [f64], index: usize) {
        self.0.store_f64(&mut to[index..]);
    }

    #[inline(always)]
    pub fn store_bytes(self, to: &mut [u8]) {
        self.0.store_bytes(to);
    }

    #[inline(always)]
    pub fn load_zero_extended(from: &[u8], size: usize) -> Self {
        Self(R::load_zero_extended(from, size))
    }

    #[inline(always)]
    pub fn shift_right_u64(self, count: i32) -> Self {
        Self(self.0.shift_right_u64(count))
    }

    #[inline(always)]
    pub fn shift_right_u32(self, count: i32) -> Self {
        Self(self.0.shift_right_u32(count))
    }

    #[inline(always)]
    pub fn simd_gt(self, other: impl Into<Self>) -> Mask<R> {
        other.into().simd_lt(self)
    }

    #[inline(always)]
    pub fn is_nan(self) -> Mask<R> {
        !self.simd_eq(self)
    }

    #[inline(always)]
    pub fn is_integer(self) -> Mask<R> {
        self.floor().simd_eq(self)
    }

    /// Every lane must be an integer.
    #[inline(always)]
    pub fn is_odd(self) -> Mask<R> {
        !(self * 0.5).is_integer()
    }

    #[inline(always)]
    pub fn clamp(self, min: f64, max: f64) -> Self {
        self.clamp_min(min).clamp_max(max)
    }

    /// Clears all bits except the sign bit.
    #[inline(always)]
    pub fn get_sign_bit(self) -> Self {
        self.and(-0.0)
    }

    #[inline(always)]
    pub fn copysign(self, other: Self) -> Self {
        self.abs().or(other.get_sign_bit())
    }

    #[inline(always)]
    pub fn trunc(self) -> Self {
        self.abs().floor().or(self.get_sign_bit())
    }

    #[inline(always)]
    pub fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// Returns the largest power of two that does not exceed the magnitude, or zero for a subnormal
    /// number.
    #[inline(always)]
    pub fn get_binade(self) -> Self {
        self.and(EXPONENT_FIELD)
    }

    /// Returns `2 / self`. Every lane must be a normal power of two.
    #[inline(always)]
    pub fn divide_two_by_binade(self) -> Self {
        self.xor(EXPONENT_FIELD)
    }

    /// Returns the signed significand of a normal number, with a magnitude in `[1, 2)`.
    #[inline(always)]
    pub fn get_significand(self) -> Self {
        self.and(f64::from_bits(!EXPONENT_FIELD.to_bits())).or(1.0)
    }

    /// Multiplies by `2^power`. `power` must be an integer, and is clamped to ±2000.
    #[inline(always)]
    pub fn ldexp(self, power: Self) -> Self {
        let power = power.clamp(-2000.0, 2000.0);
        let half = (power * 0.5).floor();
        self.mul_power_of_two(half).mul_power_of_two(power - half)
    }

    /// Returns the rounded sum and its exact rounding error (TwoSum).
    #[inline(always)]
    pub fn add_with_error(self, other: Self) -> (Self, Self) {
        let sum = self + other;
        let from_other = sum - self;
        (sum, (self - (sum - from_other)) + (other - from_other))
    }

    #[inline(always)]
    fn to_array(self) -> [f64; MAX_LANES] {
        let mut values = [0.0; MAX_LANES];
        self.store_f64(&mut values, 0);
        values
    }

    /// Returns the largest lane. No lane may be negative or NaN.
    #[inline(always)]
    pub fn reduce_max(self) -> f64 {
        self.0.reduce_max()
    }

    /// Gathers the row of `table` that each lane indexes, and returns one vector for each column.
    #[inline(always)]
    pub fn gather_rows<const K: usize>(self, table: &[[f64; K]]) -> [Self; K] {
        let rows = self.to_array();
        let mut gathered = [self; K];
        // Fast path: consecutive inputs usually index the same row.
        let is_shared = self.simd_eq(rows[0]).is_all_set();
        for (part, gathered) in gathered.iter_mut().enumerate() {
            let entry = |lane: usize| table[(rows[lane] as usize).min(table.len() - 1)][part];
            if is_shared {
                *gathered = entry(0).into();
            } else {
                let mut values = [0.0; MAX_LANES];
                (0..Self::COUNT).for_each(|lane| values[lane] = entry(lane));
                *gathered = Self::load_f64(&values, 0);
            }
        }
        gathered
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident)*) => {$(
        impl<R: Register, T: Into<Self>> $trait<T> for Lanes<R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add Sub sub Mul mul Div div);

impl<R: Register> Neg for Lanes<R> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.xor(-0.0)
    }
}

impl<R: Register> Mask<R> {
    #[inline(always)]
    pub fn select(self, if_true: impl Into<Lanes<R>>, if_false: impl Into<Lanes<R>>) -> Lanes<R> {
        let (if_true, if_false) = (if_true.into(), if_false.into());
        Lanes(R::select(self.0, if_true.0, if_false.0))
    }

    /// Returns -0.0 in the lanes that are set, and +0.0 in the others.
    #[inline(always)]
    pub fn get_sign_bit(self) -> Lanes<R> {
        self.select(-0.0, 0.0)
    }

    #[inline(always)]
    pub fn is_any_set(self) -> bool {
        R::is_any_set(self.0)
    }

    #[inline(always)]
    pub fn is_all_set(self) -> bool {
        R::is_all_set(self.0)
    }
}

macro_rules! logic {
    ($($trait:ident $method:ident($($other:ident)?) = $operation:ident;)*) => {$(
        impl<R: Register> $trait for Mask<R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $other: Self)?) -> Self {
                Self(R::$operation(self.0 $(, $other.0)?))
            }
        }
    )*};
}

logic! {
    BitAnd bitand(other) = and_masks;
    BitOr bitor(other) = or_masks;
    Not not() = not;
}
