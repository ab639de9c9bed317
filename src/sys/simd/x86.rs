//! The `Register` implementations for AVX-512 and AVX2.

use super::{
    register::{SimdTask, impl_register},
    register_pair::RegisterPair,
};
use std::{arch::x86_64 as x86, sync::LazyLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Avx512,
    Avx2,
}

pub fn list_available() -> impl Iterator<Item = InstructionSet> {
    static DETECTED: LazyLock<&[InstructionSet]> = LazyLock::new(|| {
        macro_rules! has_features {
            ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        match (
            has_features!("avx2" "fma"),
            has_features!("avx512f" "avx512dq" "avx512bw" "avx512vl"),
        ) {
            (true, true) => &[InstructionSet::Avx512, InstructionSet::Avx2],
            (true, false) => &[InstructionSet::Avx2],
            _ => &[],
        }
    });
    DETECTED.iter().copied()
}

/// # Safety
/// `set` must have been returned by `list_available`.
#[inline(always)]
pub unsafe fn run_task<T: SimdTask>(set: InstructionSet, task: T) -> T::Output {
    #[target_feature(enable = "avx2,fma,avx512f,avx512dq,avx512bw,avx512vl")]
    fn run_avx512<T: SimdTask>(task: T) -> T::Output {
        task.run_vectorized::<RegisterPair<Avx512>>()
    }

    #[target_feature(enable = "avx2,fma")]
    fn run_avx2<T: SimdTask>(task: T) -> T::Output {
        task.run_vectorized::<RegisterPair<Avx2>>()
    }

    // SAFETY: the caller guarantees that the processor supports `set`.
    unsafe { if set == InstructionSet::Avx512 { run_avx512(task) } else { run_avx2(task) } }
}

const ROUND_NEAREST: i32 = x86::_MM_FROUND_TO_NEAREST_INT | x86::_MM_FROUND_NO_EXC;
const NAN_ZERO_OR_INFINITE: i32 = 0b1001_1111;
const ROUND_DOWN: i32 = x86::_MM_FROUND_TO_NEG_INF | x86::_MM_FROUND_NO_EXC;

impl_register! {
    Avx512(x86::__m512d), 8, x86::__mmask8;
    fn splat(value: f64) -> Self = Self(x86::_mm512_set1_pd(value));
    fn load_f64(from: &[f64]) -> Self = Self(x86::_mm512_loadu_pd(from[..8].as_ptr()));
    fn store_f64(self, to: &mut [f64]) = x86::_mm512_storeu_pd(to[..8].as_mut_ptr(), self.0);
    fn load_f32(from: &[f32]) -> Self = Self(x86::_mm512_cvtps_pd(x86::_mm256_loadu_ps(from[..8].as_ptr())));
    fn load_i32(from: &[i32]) -> Self = Self(x86::_mm512_cvtepi32_pd(x86::_mm256_loadu_si256(from[..8].as_ptr().cast())));
    fn load_u16(from: &[u16]) -> Self =
        Self(x86::_mm512_cvtepi32_pd(x86::_mm256_cvtepu16_epi32(x86::_mm_loadu_si128(from[..8].as_ptr().cast()))));
    fn load_bytes(from: &[u8]) -> Self = Self(x86::_mm512_loadu_pd(from[..64].as_ptr().cast()));
    fn store_bytes(self, to: &mut [u8]) = x86::_mm512_storeu_pd(to[..64].as_mut_ptr().cast(), self.0);
    fn add_u64(self, b: Self) -> Self =
        Self(x86::_mm512_castsi512_pd(x86::_mm512_add_epi64(x86::_mm512_castpd_si512(self.0), x86::_mm512_castpd_si512(b.0))));
    fn add_u32(self, b: Self) -> Self =
        Self(x86::_mm512_castsi512_pd(x86::_mm512_add_epi32(x86::_mm512_castpd_si512(self.0), x86::_mm512_castpd_si512(b.0))));
    fn mul_u32(self, b: Self) -> Self =
        Self(x86::_mm512_castsi512_pd(x86::_mm512_mullo_epi32(x86::_mm512_castpd_si512(self.0), x86::_mm512_castpd_si512(b.0))));
    fn shift_right_u32(self, count: i32) -> Self =
        Self(x86::_mm512_castsi512_pd(x86::_mm512_srl_epi32(x86::_mm512_castpd_si512(self.0), x86::_mm_cvtsi32_si128(count))));
    fn add(self, b: Self) -> Self = Self(x86::_mm512_add_pd(self.0, b.0));
    fn sub(self, b: Self) -> Self = Self(x86::_mm512_sub_pd(self.0, b.0));
    fn mul(self, b: Self) -> Self = Self(x86::_mm512_mul_pd(self.0, b.0));
    fn div(self, b: Self) -> Self = Self(x86::_mm512_div_pd(self.0, b.0));
    fn fma(self, b: Self, c: Self) -> Self = Self(x86::_mm512_fmadd_pd(self.0, b.0, c.0));
    fn clamp_min(self, b: Self) -> Self = Self(x86::_mm512_max_pd(b.0, self.0));
    fn clamp_max(self, b: Self) -> Self = Self(x86::_mm512_min_pd(b.0, self.0));
    fn sqrt(self) -> Self = Self(x86::_mm512_sqrt_pd(self.0));
    fn round(self) -> Self = Self(x86::_mm512_roundscale_pd::<ROUND_NEAREST>(self.0));
    fn floor(self) -> Self = Self(x86::_mm512_roundscale_pd::<ROUND_DOWN>(self.0));
    fn round_to_f32(self) -> Self = Self(x86::_mm512_cvtps_pd(x86::_mm512_cvtpd_ps(self.0)));
    fn reduce_max(self) -> f64 = x86::_mm512_reduce_max_pd(self.0);
    fn and(self, b: Self) -> Self = Self(x86::_mm512_and_pd(self.0, b.0));
    fn or(self, b: Self) -> Self = Self(x86::_mm512_or_pd(self.0, b.0));
    fn xor(self, b: Self) -> Self = Self(x86::_mm512_xor_pd(self.0, b.0));
    fn shift_into_exponent(self) -> Self =
        Self(x86::_mm512_castsi512_pd(x86::_mm512_slli_epi64::<52>(x86::_mm512_castpd_si512(self.0))));
    fn shift_right_u64(self, count: i32) -> Self =
        Self(x86::_mm512_castsi512_pd(x86::_mm512_srl_epi64(x86::_mm512_castpd_si512(self.0), x86::_mm_cvtsi32_si128(count))));
    fn load_zero_extended(from: &[u8], size: usize) -> Self = Self(x86::_mm512_castsi512_pd(match size {
        1 => x86::_mm512_cvtepu8_epi64(x86::_mm_loadu_si64(from[..8].as_ptr())),
        2 => x86::_mm512_cvtepu16_epi64(x86::_mm_loadu_si128(from[..16].as_ptr().cast())),
        _ => x86::_mm512_cvtepu32_epi64(x86::_mm256_loadu_si256(from[..32].as_ptr().cast())),
    }));
    fn simd_lt(self, b: Self) -> u8 = x86::_mm512_cmp_pd_mask::<{ x86::_CMP_LT_OQ }>(self.0, b.0);
    fn simd_eq(self, b: Self) -> u8 = x86::_mm512_cmp_pd_mask::<{ x86::_CMP_EQ_OQ }>(self.0, b.0);
    fn has_same_bits(self, b: Self) -> u8 =
        x86::_mm512_cmpeq_epi64_mask(x86::_mm512_castpd_si512(self.0), x86::_mm512_castpd_si512(b.0));
    fn select(mask: u8, if_true: Self, if_false: Self) -> Self = Self(x86::_mm512_mask_blend_pd(mask, if_false.0, if_true.0));
    fn and_masks(a: u8, b: u8) -> u8 = a & b;
    fn or_masks(a: u8, b: u8) -> u8 = a | b;
    fn not(mask: u8) -> u8 = !mask;
    fn is_any_set(mask: u8) -> bool = mask != 0;
    fn is_all_set(mask: u8) -> bool = mask == u8::MAX;
    fn get_normal_exponent(self) -> Self = Self(x86::_mm512_getexp_pd(self.0));
    fn mul_power_of_two(self, power: Self) -> Self = Self(x86::_mm512_scalef_pd(self.0, power.0));
    fn is_finite_nonzero(self) -> u8 = !x86::_mm512_fpclass_pd_mask::<NAN_ZERO_OR_INFINITE>(self.0);
}

impl_register! {
    Avx2(x86::__m256d), 4, Avx2;
    fn splat(value: f64) -> Self = Self(x86::_mm256_set1_pd(value));
    fn load_f64(from: &[f64]) -> Self = Self(x86::_mm256_loadu_pd(from[..4].as_ptr()));
    fn store_f64(self, to: &mut [f64]) = x86::_mm256_storeu_pd(to[..4].as_mut_ptr(), self.0);
    fn load_f32(from: &[f32]) -> Self = Self(x86::_mm256_cvtps_pd(x86::_mm_loadu_ps(from[..4].as_ptr())));
    fn load_i32(from: &[i32]) -> Self = Self(x86::_mm256_cvtepi32_pd(x86::_mm_loadu_si128(from[..4].as_ptr().cast())));
    fn load_u16(from: &[u16]) -> Self =
        Self(x86::_mm256_cvtepi32_pd(x86::_mm_cvtepu16_epi32(x86::_mm_loadu_si64(from[..4].as_ptr().cast()))));
    fn load_bytes(from: &[u8]) -> Self = Self(x86::_mm256_loadu_pd(from[..32].as_ptr().cast()));
    fn store_bytes(self, to: &mut [u8]) = x86::_mm256_storeu_pd(to[..32].as_mut_ptr().cast(), self.0);
    fn add_u64(self, b: Self) -> Self =
        Self(x86::_mm256_castsi256_pd(x86::_mm256_add_epi64(x86::_mm256_castpd_si256(self.0), x86::_mm256_castpd_si256(b.0))));
    fn add_u32(self, b: Self) -> Self =
        Self(x86::_mm256_castsi256_pd(x86::_mm256_add_epi32(x86::_mm256_castpd_si256(self.0), x86::_mm256_castpd_si256(b.0))));
    fn mul_u32(self, b: Self) -> Self =
        Self(x86::_mm256_castsi256_pd(x86::_mm256_mullo_epi32(x86::_mm256_castpd_si256(self.0), x86::_mm256_castpd_si256(b.0))));
    fn shift_right_u32(self, count: i32) -> Self =
        Self(x86::_mm256_castsi256_pd(x86::_mm256_srl_epi32(x86::_mm256_castpd_si256(self.0), x86::_mm_cvtsi32_si128(count))));
    fn add(self, b: Self) -> Self = Self(x86::_mm256_add_pd(self.0, b.0));
    fn sub(self, b: Self) -> Self = Self(x86::_mm256_sub_pd(self.0, b.0));
    fn mul(self, b: Self) -> Self = Self(x86::_mm256_mul_pd(self.0, b.0));
    fn div(self, b: Self) -> Self = Self(x86::_mm256_div_pd(self.0, b.0));
    fn fma(self, b: Self, c: Self) -> Self = Self(x86::_mm256_fmadd_pd(self.0, b.0, c.0));
    fn clamp_min(self, b: Self) -> Self = Self(x86::_mm256_max_pd(b.0, self.0));
    fn clamp_max(self, b: Self) -> Self = Self(x86::_mm256_min_pd(b.0, self.0));
    fn sqrt(self) -> Self = Self(x86::_mm256_sqrt_pd(self.0));
    fn round(self) -> Self = Self(x86::_mm256_round_pd::<ROUND_NEAREST>(self.0));
    fn floor(self) -> Self = Self(x86::_mm256_round_pd::<ROUND_DOWN>(self.0));
    fn round_to_f32(self) -> Self = Self(x86::_mm256_cvtps_pd(x86::_mm256_cvtpd_ps(self.0)));
    fn reduce_max(self) -> f64 = {
        let pair = x86::_mm_max_pd(x86::_mm256_castpd256_pd128(self.0), x86::_mm256_extractf128_pd::<1>(self.0));
        x86::_mm_cvtsd_f64(x86::_mm_max_sd(pair, x86::_mm_unpackhi_pd(pair, pair)))
    };
    fn and(self, b: Self) -> Self = Self(x86::_mm256_and_pd(self.0, b.0));
    fn or(self, b: Self) -> Self = Self(x86::_mm256_or_pd(self.0, b.0));
    fn xor(self, b: Self) -> Self = Self(x86::_mm256_xor_pd(self.0, b.0));
    fn shift_into_exponent(self) -> Self =
        Self(x86::_mm256_castsi256_pd(x86::_mm256_slli_epi64::<52>(x86::_mm256_castpd_si256(self.0))));
    fn shift_right_u64(self, count: i32) -> Self =
        Self(x86::_mm256_castsi256_pd(x86::_mm256_srl_epi64(x86::_mm256_castpd_si256(self.0), x86::_mm_cvtsi32_si128(count))));
    fn load_zero_extended(from: &[u8], size: usize) -> Self = Self(x86::_mm256_castsi256_pd(match size {
        1 => x86::_mm256_cvtepu8_epi64(x86::_mm_loadu_si32(from[..4].as_ptr())),
        2 => x86::_mm256_cvtepu16_epi64(x86::_mm_loadu_si64(from[..8].as_ptr())),
        _ => x86::_mm256_cvtepu32_epi64(x86::_mm_loadu_si128(from[..16].as_ptr().cast())),
    }));
    fn simd_lt(self, b: Self) -> Self = Self(x86::_mm256_cmp_pd::<{ x86::_CMP_LT_OQ }>(self.0, b.0));
    fn simd_eq(self, b: Self) -> Self = Self(x86::_mm256_cmp_pd::<{ x86::_CMP_EQ_OQ }>(self.0, b.0));
    fn has_same_bits(self, b: Self) -> Self = Self(x86::_mm256_castsi256_pd(
        x86::_mm256_cmpeq_epi64(x86::_mm256_castpd_si256(self.0), x86::_mm256_castpd_si256(b.0)),
    ));
    fn select(mask: Self, if_true: Self, if_false: Self) -> Self = Self(x86::_mm256_blendv_pd(if_false.0, if_true.0, mask.0));
    fn and_masks(a: Self, b: Self) -> Self = a.and(b);
    fn or_masks(a: Self, b: Self) -> Self = a.or(b);
    fn not(mask: Self) -> Self = mask.xor(Self::splat(f64::from_bits(u64::MAX)));
    fn is_any_set(mask: Self) -> bool = x86::_mm256_movemask_pd(mask.0) != 0;
    fn is_all_set(mask: Self) -> bool = x86::_mm256_movemask_pd(mask.0) == 0xf;
}
