//! The IEEE 754 binary formats, as operations on their bit patterns.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    NearestEven,
    TowardZero,
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    pub width: u32,
    pub fraction_bits: u32,
}

impl Format {
    pub const HALF: Self = Self { width: 16, fraction_bits: 10 };
    pub const SINGLE: Self = Self { width: 32, fraction_bits: 23 };
    pub const DOUBLE: Self = Self { width: 64, fraction_bits: 52 };

    /// The exponent of the largest binade, which is also the bias.
    #[inline(always)]
    pub const fn get_max_exponent(self) -> i32 {
        (1 << (self.width - self.fraction_bits - 2)) - 1
    }

    /// The exponent of the smallest normal number.
    #[inline(always)]
    pub const fn get_min_exponent(self) -> i32 {
        1 - self.get_max_exponent()
    }

    /// The exponent of the smallest subnormal number.
    #[inline(always)]
    pub const fn get_min_subnormal_exponent(self) -> i32 {
        self.get_min_exponent() - self.fraction_bits as i32
    }

    #[inline(always)]
    pub const fn get_sign_mask(self) -> u64 {
        1 << (self.width - 1)
    }

    #[inline(always)]
    pub const fn get_min_normal_bits(self) -> u64 {
        1 << self.fraction_bits
    }

    #[inline(always)]
    pub const fn get_infinity_bits(self) -> u64 {
        self.get_sign_mask() - self.get_min_normal_bits()
    }

    #[inline(always)]
    pub const fn get_quiet_nan_bits(self) -> u64 {
        self.get_infinity_bits() | self.get_min_normal_bits() >> 1
    }

    /// Returns the bits of `2^exponent`, clamped between the smallest subnormal number and
    /// infinity.
    pub fn encode_power_of_two(self, exponent: i32) -> u64 {
        let exponent =
            exponent.clamp(self.get_min_subnormal_exponent(), self.get_max_exponent() + 1);
        if exponent < self.get_min_exponent() {
            1 << (exponent - self.get_min_subnormal_exponent())
        } else {
            ((exponent + self.get_max_exponent()) as u64) << self.fraction_bits
        }
    }

    #[inline(always)]
    pub const fn get_magnitude(self, bits: u64) -> u64 {
        bits & (self.get_sign_mask() - 1)
    }

    #[inline(always)]
    pub const fn is_negative(self, bits: u64) -> bool {
        bits & self.get_sign_mask() != 0
    }

    #[inline(always)]
    pub const fn apply_sign(self, negative: bool, magnitude: u64) -> u64 {
        if negative { magnitude | self.get_sign_mask() } else { magnitude }
    }

    #[inline(always)]
    pub const fn is_nan(self, bits: u64) -> bool {
        self.get_magnitude(bits) > self.get_infinity_bits()
    }

    pub fn is_signalling(self, bits: u64) -> bool {
        (self.get_infinity_bits() + 1..self.get_quiet_nan_bits())
            .contains(&self.get_magnitude(bits))
    }

    #[inline(always)]
    pub const fn is_subnormal(self, bits: u64) -> bool {
        self.get_magnitude(bits) != 0 && self.get_magnitude(bits) < self.get_min_normal_bits()
    }

    /// Maps `bits` to an integer that preserves numeric order, with -0 at -1 and +0 at 0.
    #[inline(always)]
    pub const fn get_rank(self, bits: u64) -> i64 {
        let magnitude = self.get_magnitude(bits) as i64;
        if self.is_negative(bits) { !magnitude } else { magnitude }
    }

    /// The inverse of `get_rank`.
    #[inline(always)]
    pub const fn get_bits_at_rank(self, rank: i64) -> u64 {
        if rank < 0 { !rank as u64 | self.get_sign_mask() } else { rank as u64 }
    }

    /// Returns `(significand, exponent)` such that the magnitude is `significand * 2^exponent`.
    /// Infinity is treated as the first power of two above the largest finite value.
    #[inline(always)]
    pub const fn split_bits(self, bits: u64) -> (u64, i32) {
        let exponent_field = (self.get_magnitude(bits) >> self.fraction_bits) as i32;
        let fraction = bits & (self.get_min_normal_bits() - 1);
        if exponent_field == 0 {
            (fraction, self.get_min_subnormal_exponent())
        } else {
            (
                fraction | self.get_min_normal_bits(),
                self.get_min_subnormal_exponent() + exponent_field - 1,
            )
        }
    }

    /// Formats `bits` like C's `%a`, with subnormal numbers normalized.
    pub fn format_hex(self, bits: u64) -> String {
        let sign = if self.is_negative(bits) { "-" } else { "" };
        let (significand, exponent) = self.split_bits(bits);
        if self.is_nan(bits) {
            return "nan".into();
        } else if self.get_magnitude(bits) == self.get_infinity_bits() {
            return format!("{sign}inf");
        } else if significand == 0 {
            return format!("{sign}0x0p+0");
        }
        let leading_bit = significand.ilog2();
        let digits = format!(".{:016x}", significand << (63 - leading_bit) << 1);
        let digits = digits.trim_end_matches('0').trim_end_matches('.');
        format!("{sign}0x1{digits}p{:+}", exponent + leading_bit as i32)
    }
}
