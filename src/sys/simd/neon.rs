//! The `Register` implementation for NEON, which every aarch64 processor supports.

use super::{
    register::{SimdTask, impl_register, read_le_integer},
    register_pair::RegisterPair,
};
use std::arch::aarch64::{
    self as arm, float64x2_t, uint64x2_t, vreinterpretq_f64_u32 as from_u32,
    vreinterpretq_f64_u64 as from_u64, vreinterpretq_u32_f64 as to_u32,
    vreinterpretq_u64_f64 as to_u64,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet;

pub fn list_available() -> impl Iterator<Item = InstructionSet> {
    std::iter::once(InstructionSet)
}

/// # Safety
/// There are no requirements. The function is `unsafe` to match the other architectures.
#[inline(always)]
pub unsafe fn run_task<T: SimdTask>(_: InstructionSet, task: T) -> T::Output {
    task.run_vectorized::<RegisterPair<Neon>>()
}

impl_register! {
    Neon(float64x2_t), 2, uint64x2_t;
    fn splat(value: f64) -> Self = Self(arm::vdupq_n_f64(value));
    fn load_f64(from: &[f64]) -> Self = Self(arm::vld1q_f64(from[..2].as_ptr()));
    fn store_f64(self, to: &mut [f64]) = arm::vst1q_f64(to[..2].as_mut_ptr(), self.0);
    fn load_f32(from: &[f32]) -> Self = Self(arm::vcvt_f64_f32(arm::vld1_f32(from[..2].as_ptr())));
    fn load_i32(from: &[i32]) -> Self = Self(arm::vcvtq_f64_s64(arm::vmovl_s32(arm::vld1_s32(from[..2].as_ptr()))));
    fn load_u16(from: &[u16]) -> Self = Self::load_i32(&[from[0].into(), from[1].into()]);
    fn load_bytes(from: &[u8]) -> Self = Self(arm::vreinterpretq_f64_u8(arm::vld1q_u8(from[..16].as_ptr())));
    fn store_bytes(self, to: &mut [u8]) = arm::vst1q_u8(to[..16].as_mut_ptr(), arm::vreinterpretq_u8_f64(self.0));
    fn add_u64(self, b: Self) -> Self = Self(from_u64(arm::vaddq_u64(to_u64(self.0), to_u64(b.0))));
    fn add_u32(self, b: Self) -> Self = Self(from_u32(arm::vaddq_u32(to_u32(self.0), to_u32(b.0))));
    fn mul_u32(self, b: Self) -> Self = Self(from_u32(arm::vmulq_u32(to_u32(self.0), to_u32(b.0))));
    fn shift_right_u32(self, count: i32) -> Self = Self(from_u32(arm::vshlq_u32(to_u32(self.0), arm::vdupq_n_s32(-count))));
    fn add(self, b: Self) -> Self = Self(arm::vaddq_f64(self.0, b.0));
    fn sub(self, b: Self) -> Self = Self(arm::vsubq_f64(self.0, b.0));
    fn mul(self, b: Self) -> Self = Self(arm::vmulq_f64(self.0, b.0));
    fn div(self, b: Self) -> Self = Self(arm::vdivq_f64(self.0, b.0));
    fn fma(self, b: Self, c: Self) -> Self = Self(arm::vfmaq_f64(c.0, self.0, b.0));
    fn clamp_min(self, b: Self) -> Self = Self(arm::vmaxq_f64(self.0, b.0));
    fn clamp_max(self, b: Self) -> Self = Self(arm::vminq_f64(self.0, b.0));
    fn sqrt(self) -> Self = Self(arm::vsqrtq_f64(self.0));
    fn round(self) -> Self = Self(arm::vrndnq_f64(self.0));
    fn floor(self) -> Self = Self(arm::vrndmq_f64(self.0));
    fn round_to_f32(self) -> Self = Self(arm::vcvt_f64_f32(arm::vcvt_f32_f64(self.0)));
    fn reduce_max(self) -> f64 = arm::vmaxvq_f64(self.0);
    fn and(self, b: Self) -> Self = Self(from_u64(arm::vandq_u64(to_u64(self.0), to_u64(b.0))));
    fn or(self, b: Self) -> Self = Self(from_u64(arm::vorrq_u64(to_u64(self.0), to_u64(b.0))));
    fn xor(self, b: Self) -> Self = Self(from_u64(arm::veorq_u64(to_u64(self.0), to_u64(b.0))));
    fn shift_into_exponent(self) -> Self = Self(from_u64(arm::vshlq_n_u64::<52>(to_u64(self.0))));
    fn shift_right_u64(self, count: i32) -> Self = Self(from_u64(arm::vshlq_u64(to_u64(self.0), arm::vdupq_n_s64((-count).into()))));
    fn load_zero_extended(from: &[u8], size: usize) -> Self =
        Self::load_f64(&[f64::from_bits(read_le_integer(&from[..size])), f64::from_bits(read_le_integer(&from[size..2 * size]))]);
    fn simd_lt(self, b: Self) -> uint64x2_t = arm::vcltq_f64(self.0, b.0);
    fn simd_eq(self, b: Self) -> uint64x2_t = arm::vceqq_f64(self.0, b.0);
    fn has_same_bits(self, b: Self) -> uint64x2_t = arm::vceqq_u64(to_u64(self.0), to_u64(b.0));
    fn select(mask: uint64x2_t, if_true: Self, if_false: Self) -> Self = Self(arm::vbslq_f64(mask, if_true.0, if_false.0));
    fn and_masks(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t = arm::vandq_u64(a, b);
    fn or_masks(a: uint64x2_t, b: uint64x2_t) -> uint64x2_t = arm::vorrq_u64(a, b);
    fn not(mask: uint64x2_t) -> uint64x2_t = arm::vceqzq_u64(mask);
    fn is_any_set(mask: uint64x2_t) -> bool = arm::vmaxvq_u32(arm::vreinterpretq_u32_u64(mask)) != 0;
    fn is_all_set(mask: uint64x2_t) -> bool = arm::vminvq_u32(arm::vreinterpretq_u32_u64(mask)) != 0;
}
