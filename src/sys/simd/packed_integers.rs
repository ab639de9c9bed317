//! SIMD loops over packed little-endian integers of 1, 2, 4 or 8 bytes.
//!
//! Each function processes whole vectors only, and returns the number of bytes processed.

use super::{
    isa::Isa,
    lanes::Lanes,
    register::{Register, SimdTask},
};

/// The multipliers and shifts of a 32-bit integer hash. SIMD units multiply 32-bit lanes fastest.
const MULTIPLIERS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];
const SHIFTS: [i32; 2] = [16, 15];

/// The size of the widest vector.
pub const MAX_VECTOR_BYTES: usize = 128;

pub fn hash_u32(x: u32) -> u32 {
    let x = (x ^ x >> SHIFTS[0]).wrapping_mul(MULTIPLIERS[0]);
    let x = (x ^ x >> SHIFTS[1]).wrapping_mul(MULTIPLIERS[1]);
    x ^ x >> SHIFTS[0]
}

/// Returns a 64-bit word with `value` in each element of `element_size` bytes.
pub fn broadcast_element(value: u64, element_size: usize) -> u64 {
    let mask = u64::MAX >> (64 - 8 * element_size);
    (value & mask) * (u64::MAX / mask)
}

#[inline(always)]
fn splat<R: Register>(value: u64, element_size: usize) -> Lanes<R> {
    f64::from_bits(broadcast_element(value, element_size)).into()
}

/// Adds packed elements without carries between them. `sign_bits` has the top bit of each element
/// set.
#[inline(always)]
fn add<R: Register>(a: Lanes<R>, b: Lanes<R>, sign_bits: u64) -> Lanes<R> {
    let (sign_mask, magnitude_mask) = (f64::from_bits(sign_bits), f64::from_bits(!sign_bits));
    a.and(magnitude_mask).add_u64(b.and(magnitude_mask)).xor(a.xor(b).and(sign_mask))
}

fn get_sign_bits(element_size: usize) -> u64 {
    broadcast_element(1 << (8 * element_size - 1), element_size)
}

/// Sets each element to `base + (random & mask)`, where the random stream consists of the 32-bit
/// words `hash_u32(first)`, `hash_u32(first + 1)` and so on.
pub fn fill_hashed(
    bytes: &mut [u8],
    element_size: usize,
    first: u32,
    base: u64,
    mask: u64,
) -> usize {
    struct FillTask<'a>(&'a mut [u8], usize, u32, u64, u64);

    impl SimdTask for FillTask<'_> {
        type Output = usize;

        #[inline(always)]
        fn run_vectorized<R: Register>(self) -> usize {
            let Self(bytes, element_size, first, base, mask) = self;
            let mut counters = [0; MAX_VECTOR_BYTES];
            for (word, count) in counters.chunks_exact_mut(4).zip(0..) {
                word.copy_from_slice(&first.wrapping_add(count).to_le_bytes());
            }
            let (mut counters, step) =
                (Lanes::<R>::load_bytes(&counters), splat(Lanes::<R>::BYTES as u64 / 4, 4));
            let (base, mask, sign_bits) = (
                splat::<R>(base, element_size),
                splat::<R>(mask, element_size),
                get_sign_bits(element_size),
            );
            let (multiplier, second_multiplier) =
                (splat::<R>(MULTIPLIERS[0].into(), 4), splat::<R>(MULTIPLIERS[1].into(), 4));
            for vector in bytes.chunks_exact_mut(Lanes::<R>::BYTES) {
                let x = counters.xor(counters.shift_right_u32(SHIFTS[0])).mul_u32(multiplier);
                let x = x.xor(x.shift_right_u32(SHIFTS[1])).mul_u32(second_multiplier);
                let random_bits = x.xor(x.shift_right_u32(SHIFTS[0])).and(mask);
                if element_size == 4 {
                    random_bits.add_u32(base)
                } else {
                    add(random_bits, base, sign_bits)
                }
                .store_bytes(vector);
                counters = counters.add_u32(step);
            }
            bytes.len() - bytes.len() % Lanes::<R>::BYTES
        }
    }

    Isa::detect_best()
        .filter(|_| bytes.len() >= MAX_VECTOR_BYTES)
        .map_or(0, |isa| isa.run_task(FillTask(bytes, element_size, first, base, mask)))
}

/// Extends the arithmetic progression in the first `MAX_VECTOR_BYTES` bytes, whose difference is
/// `step`, to the rest of `bytes`.
pub fn extend_progression(bytes: &mut [u8], element_size: usize, step: u64) -> usize {
    struct ProgressionTask<'a>(&'a mut [u8], usize, u64);

    impl SimdTask for ProgressionTask<'_> {
        type Output = usize;

        #[inline(always)]
        fn run_vectorized<R: Register>(self) -> usize {
            let Self(bytes, element_size, step) = self;
            let (step, sign_bits) = (
                splat::<R>(step * (Lanes::<R>::BYTES / element_size) as u64, element_size),
                get_sign_bits(element_size),
            );
            let mut elements = Lanes::<R>::load_bytes(bytes);
            for vector in bytes.chunks_exact_mut(Lanes::<R>::BYTES) {
                elements.store_bytes(vector);
                elements = add(elements, step, sign_bits);
            }
            bytes.len() - bytes.len() % Lanes::<R>::BYTES
        }
    }

    Isa::detect_best()
        .filter(|_| bytes.len() >= MAX_VECTOR_BYTES)
        .map_or(0, |isa| isa.run_task(ProgressionTask(bytes, element_size, step)))
}

/// Skips the leading vectors in which no element equals `value`.
pub fn skip_unequal(bytes: &[u8], element_size: usize, value: u64) -> usize {
    struct SkipTask<'a>(&'a [u8], usize, u64);

    impl SimdTask for SkipTask<'_> {
        type Output = usize;

        #[inline(always)]
        fn run_vectorized<R: Register>(self) -> usize {
            let Self(bytes, element_size, value) = self;
            let (complement, sign_bits) =
                (splat::<R>(!value, element_size), f64::from_bits(get_sign_bits(element_size)));
            let (ones, mut skipped) = (splat::<R>(1, element_size), 0);
            for vector in bytes.chunks_exact(Lanes::<R>::BYTES) {
                // An element that equals `value` becomes all ones, so adding one clears its top
                // bit.
                let flipped = Lanes::<R>::load_bytes(vector).xor(complement);
                if !flipped
                    .xor(flipped.add_u64(ones))
                    .and(flipped)
                    .and(sign_bits)
                    .has_same_bits(0.0)
                    .is_all_set()
                {
                    break;
                }
                skipped += Lanes::<R>::BYTES;
            }
            skipped
        }
    }

    Isa::detect_best().map_or(0, |isa| isa.run_task(SkipTask(bytes, element_size, value)))
}
