//! Generates programs from OpenCL C and SPIR-V templates, and builds them online or from an offline
//! cache.

mod builder;
mod error;
mod offline;
mod source;
pub mod spirv;
pub mod template;

pub use builder::ProgramBuilder;
pub use error::{BuildError, OfflineError};
pub use offline::{CompileConfig, CompileMode, OfflineCache, ParseCompileModeError};
pub use source::{Code, Source};
