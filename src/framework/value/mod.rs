//! Checks of computed values. An `Operation` defines the OpenCL C code and its accuracy rule, an
//! `InputStrategy` selects the inputs, and `sweep` runs and verifies them.

mod batch;
mod builtin;
mod check;
mod execution;
mod kernel_body;
pub mod lanewise;
mod literal;
mod operation;
mod programs;

pub use batch::OperationBatch;
pub use builtin::{BuiltinOperation, LaneMode};
pub use check::{InputStrategy, ValueCheck};
pub use kernel_body::{Binding, KernelBody, format_vector_type};
pub use operation::{EdgeCaseMode, Operation};
