//! Finds an OpenCL library and resolves its entry points.

mod api;
mod call;
mod error;
mod icd;
mod library;
#[cfg(feature = "static-opencl")]
mod linked;
mod vendors;

pub use api::Api;
pub use call::get_completed_call_count;
pub use error::{IcdError, LoadError};
pub use library::{
    LoadedLibrary, find_library, find_loaded_api, find_unresolved_symbol, open_library,
};
pub use vendors::list_registered_vendors;
