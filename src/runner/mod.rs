//! Schedules checks on workers, and stores their results. The command line (`run`) and the
//! embedding APIs (`library`) share one scheduler.

mod error;
mod event;
mod library;
mod progress;
mod recorder;
mod retry;
mod run;
mod scheduler;
mod sequencer;
mod shard;
pub mod store;
pub mod worker;

pub use error::RunError;
pub use event::{DoctorEvent, LogRecord, RunEvent, RunObserver};
pub use library::{Error, Runner, Watcher, list_check_names};
pub use run::{Run, RunRequest, RunResults};
pub use store::{DeviceLabel, Expectations, ExpectedStatus, Header, Record, Shard, Verdict};
