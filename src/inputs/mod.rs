//! Input generation for value checks: special values, exhaustive ranges, seeded samples and the
//! worst-case search.

pub mod critical_points;
mod domain;
mod literal;
mod random;
mod region;
mod search;
mod sequence;
pub mod special;

pub use domain::{InputDomain, OperandDomain, Relation};
pub use literal::{ParseInputError, parse_operands};
pub use random::Random;
pub use region::{BitRange, InputRegion};
pub use search::{ErrorSample, WorstCaseSearch};
pub use sequence::{GOLDEN_STRIDE, InputSequence, RUN_LENGTH, VECTOR_GROUP_SIZE};
