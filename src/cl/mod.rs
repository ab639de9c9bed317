//! Loads an OpenCL library and wraps its handles in owning types. Independent of the checks.
//!
//! Every call passes through the table in `loader`, which traces it and counts it for the watchdog.
//!
//! # Soundness
//! The safe functions of this module cannot cause undefined behaviour, on two assumptions:
//! - The library follows the specification wherever it touches host memory. That includes
//!   returning the specified error for an invalid handle, size or property.
//! - A kernel accesses only memory within its arguments.
//!
//! A driver that violates the first may crash the process, which is why the CLI runs it in a worker.

#[allow(non_upper_case_globals)]
#[rustfmt::skip]
mod bindings;
mod argument_override;
mod build;
mod callback;
mod cleanup_errors;
mod command;
mod context;
mod error;
mod event;
mod handle;
mod info;
mod kernel;
mod kernel_argument;
mod list;
mod loader;
mod memory;
mod platform;
mod program;
mod queue;
pub mod raw;
mod sampler;
#[cfg(test)]
mod tests;

pub use argument_override::{ArgumentOverride, Overridable, ParameterNames};
pub use build::LinkError;
pub use callback::{Callback, CallbackEvent, CallbackReceiver};
pub use command::{Command, NdRange};
pub use context::{Context, ContextDevices, InvalidContextProperty};
pub use error::{Error, Result, get_error_name};
pub use event::{Event, UserEvent};
pub use handle::{Object, Reference};
pub use info::Info;
pub use kernel::Kernel;
pub use kernel_argument::{KernelValue, ObjectArgument};
pub use loader::{
    Api, IcdError, LoadError, LoadedLibrary, find_library, find_loaded_api, find_unresolved_symbol,
    get_completed_call_count, list_registered_vendors, open_library,
};
pub use memory::{
    BlockingMode, Buffer, Image, Image2d, ImageDescriptor, ImageFormat, ImageLayout, Mapping, Pipe,
    RectLayout, StagedBuffer, SvmAllocation, Transfer, TransferRegion,
};
pub use platform::{Device, Platform, SpirvNameQuery};
pub use program::{IlEntryPoint, Program, SourceString};
pub use queue::Queue;
pub use sampler::Sampler;
