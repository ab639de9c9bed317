//! Floating-point arithmetic and elementary functions that use only integer instructions. This
//! module does not depend on OpenCL.
//!
//! `WideFloat` is a multi-limb binary float, and `Ball` adds a rigorous error radius. The functions
//! take `Number`s and return a `ReferenceResult`: a value that a standard prescribes, or an
//! `Enclosure` of the exact result. Each is generic over the limb count, so that a caller can
//! repeat it with `HIGH_PRECISION_LIMBS` if the enclosure from `LOW_PRECISION_LIMBS` is too wide.

pub mod arithmetic;
mod ball;
pub mod constants;
mod enclosure;
pub mod erf;
pub mod exponential;
mod format;
pub mod gamma;
pub mod inverse_trig;
mod limbs;
pub mod logarithm;
mod number;
pub mod power;
mod radius;
pub mod trig;
mod wide_float;

pub use ball::Ball;
pub use enclosure::Enclosure;
pub use format::{Format, Rounding};
pub use number::{Number, ReferenceResult};
pub use wide_float::{Dyadic, WideFloat};

/// The precision of a first evaluation: 128 bits.
pub const LOW_PRECISION_LIMBS: usize = 2;
/// The precision of a repeated evaluation: 320 bits.
pub const HIGH_PRECISION_LIMBS: usize = 5;
