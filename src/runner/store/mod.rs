//! Stored runs and baselines: the records, their journal, and what a result means against a
//! baseline. `docs/stored-runs.md` defines the format.

mod baseline;
mod error;
pub mod expectation_files;
mod expectations;
mod header;
mod journal;
mod json;
mod merge;
mod reader;
mod record;
mod repeat;
mod shard;

pub use baseline::{BaselineEntry, derive_baseline};
pub use error::{ReadError, StoreError};
pub use expectations::{Expectations, ExpectedStatus, Verdict};
pub use header::{DeviceLabel, Header};
pub use journal::Journal;
pub use json::create_result_line;
pub use merge::{MergedRun, merge_runs};
pub use reader::{Checkpoint, RunState, StoredRun};
pub use record::{
    CLOSE_INCIDENT, OPEN_INCIDENT, PLATFORM_INCIDENT_PREFIX, Record, RecordKey, count_checks,
};
pub use shard::Shard;
