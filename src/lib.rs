//! An OpenCL conformance runner.
//!
//! The API is what this page re-exports. The modules are public for the binary, the tests and the
//! benchmarks, and change freely; `docs/architecture.md` says how they fit together.
//!
//! ```no_run
//! let mut runner = clcheck::Runner::default();
//! runner.set("widths", "1,4")?;
//! for record in runner.run("math.pow.float", &())? {
//!     if record.outcome.status.is_failure() {
//!         println!("{}: {}", record.name, record.outcome.message);
//!     }
//! }
//! # Ok::<(), clcheck::Error>(())
//! ```

pub mod checks;
#[allow(unsafe_code)]
pub mod cl;
pub mod cli;
pub mod config;
pub mod device;
#[allow(unsafe_code)]
mod ffi;
pub mod framework;
pub mod inputs;
pub mod log;
pub mod oracle;
pub mod outcome;
pub mod program;
pub mod report;
pub mod runner;
pub mod softfloat;
pub mod sweep;
#[allow(unsafe_code)]
pub mod sys;

#[doc(inline)]
pub use {
    outcome::{Outcome, Status},
    runner::{Error, Header, Record, Runner, Watcher},
};
