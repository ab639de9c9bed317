//! The empty list of instruction sets, for architectures without a SIMD implementation.

use super::register::SimdTask;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {}

pub fn list_available() -> impl Iterator<Item = InstructionSet> {
    std::iter::empty()
}

/// # Safety
/// There are no requirements. The function is `unsafe` to match the other architectures.
pub unsafe fn run_task<T: SimdTask>(set: InstructionSet, _: T) -> T::Output {
    match set {}
}
