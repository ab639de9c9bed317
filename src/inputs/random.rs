//! A seeded pseudorandom generator whose output is identical on every host.

use std::ops::RangeInclusive;

/// A SplitMix64 generator.
#[derive(Clone, Copy, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64, name: &str) -> Self {
        name.bytes().fold(Self(seed), |random, byte| random.derive_stream(byte.into()))
    }

    /// Returns an independent generator for each `key`.
    pub fn derive_stream(mut self, key: u64) -> Self {
        Self(Self(self.next_u64() ^ key).next_u64())
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// Returns a uniform value in `0..count`.
    pub fn next_below(&mut self, count: usize) -> usize {
        ((u128::from(self.next_u64()) * count as u128) >> 64) as usize
    }

    /// Returns true with probability `1 / count`.
    pub fn is_one_in(&mut self, count: usize) -> bool {
        self.next_below(count) == 0
    }

    /// Returns a uniform value in `range`, or its start if it is empty.
    pub fn next_in_range(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + self.next_below(range.size_hint().0) as i32
    }

    pub fn choose_from<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.next_below(choices.len())]
    }
}
