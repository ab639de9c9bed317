//! Workers run checks for the scheduler. `WorkerClient` controls a `server` in another process,
//! or on another thread for `--in-process`; `LocalWorker` runs checks on the calling thread.

mod build_probe;
mod client;
pub mod device_selection;
mod doctor;
mod executor;
mod export;
mod interface;
mod local;
mod precompile;
mod process;
mod protocol;
mod reproducer;
mod server;

pub use client::{DriverInfo, WorkerClient};
pub use interface::{ActiveBuild, AttemptRequest, ProbeRequest, Worker, WorkerError};
pub use local::LocalWorker;
pub use process::WORKER_COMMAND;
pub use server::serve_requests;
