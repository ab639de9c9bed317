//! The execution loop of value checks: generate a chunk of inputs, launch each kernel variant, read
//! the results back and verify them.

mod accumulator;
mod buffer_set;
mod chunk;
mod dispatch;
mod external;
mod generator;
mod mismatch;
mod plan;
mod progress;
mod relaunch;
mod sizes;
mod verifier;

pub use accumulator::PROFILE_BIN_COUNT;
pub use buffer_set::BufferSetPool;
pub use dispatch::{Sweep, SweepError};
pub use external::{Verification, verify_buffers};
pub use plan::{
    GUARD_BYTES, KernelEntry, KernelVariant, LaneLayout, LanePosition, SweepPlan,
    get_column_offsets,
};
pub use progress::{ProgressObserver, SweepPartition};
