//! The options of a run, shared by the command line, the C ABI and the Rust API.

mod options;
mod settings;
mod value;

pub use options::{OptionError, Options};
pub use settings::{Settings, Tier};
pub use value::{ValueError, WIDTHS, parse_integer};
