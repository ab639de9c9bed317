//! Detects the processor's instruction sets, and dispatches tasks to them.

use super::{arch, portable::Portable, register::SimdTask};

/// An instruction set that this processor supports. `None` is the portable scalar code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa(Option<arch::InstructionSet>);

/// Whether the scalar code is compiled in. Architectures with a SIMD implementation have it only in
/// debug builds, for tests, to keep the binary small. 32-bit x86 lacks it because x87 rounds twice.
const HAS_PORTABLE: bool = match cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
    true => cfg!(debug_assertions),
    false => cfg!(all(target_os = "linux", target_endian = "little", not(target_arch = "x86"))),
};

impl Isa {
    /// Lists the supported instruction sets, fastest first.
    pub fn list_available() -> impl Iterator<Item = Self> {
        arch::list_available().map(Some).chain(HAS_PORTABLE.then_some(None)).map(Self)
    }

    pub fn detect_best() -> Option<Self> {
        Self::list_available().next()
    }

    #[inline(always)]
    pub fn run_task<T: SimdTask>(self, task: T) -> T::Output {
        match self.0 {
            // SAFETY: an `Isa` exists only for a set that was detected.
            Some(set) => unsafe { arch::run_task(set, task) },
            None if HAS_PORTABLE => task.run_vectorized::<Portable>(),
            None => unreachable!("`Isa(None)` exists only if `HAS_PORTABLE` is set"),
        }
    }
}
