//! SIMD code that is written once over `Register` and dispatched at run time.
//!
//! The register types are private, so they can be instantiated only by `Isa::run_task`, after
//! their instruction set was detected.

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), path = "unsupported.rs")]
mod arch;
mod isa;
mod lanes;
pub mod packed_integers;
mod portable;
mod register;
mod register_pair;

pub use isa::Isa;
pub use lanes::{Lanes, MAX_LANES, Mask};
pub use register::{Register, SimdTask, get_power_of_two};
pub use register_pair::RegisterPair;

/// Prefetches the cache line at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch_cache_line(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and SSE is part of x86-64.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
    }
    let _ = address;
}
