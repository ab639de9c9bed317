//! What the suites are written with: declarations of checks, their execution context, and the shared
//! ways to launch a kernel and verify its output. It imports no suite.

mod binary_reload;
mod check;
pub mod context;
pub mod kernel_test;
pub mod launch;
pub mod requirement;
mod session;
pub mod shrink;
mod spec;
pub mod value;

pub use binary_reload::add_binary_reload;
pub use check::{Check, CheckBody, CheckInvocation};
pub use requirement::Requirement;
pub use session::Session;
pub use spec::{CheckFn, CheckRow, CheckSpec};
