//! The errors of building a program.

use crate::cl;
use std::{error::Error, fmt, io, path::PathBuf, process::ExitStatus, sync::Arc};

/// `Clone`, because a failed build is cached and returned to every check that shares the program.
#[derive(Clone, Debug)]
pub enum BuildError {
    /// The device does not have the named capability.
    Unsupported(&'static str),
    /// An OpenCL call failed. `program` is the program's name, or the path of its binary.
    Driver {
        program: String,
        error: cl::Error,
        log: String,
    },
    Offline(OfflineError),
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Self::Unsupported(capability) => format!("building needs {capability}"),
            Self::Driver { program, error, log } => {
                format!("{program} did not build: {error}\n{log}")
            }
            Self::Offline(error) => error.to_string(),
        };
        f.write_str(text.trim_end())
    }
}

impl Error for BuildError {}

/// A failure of the offline cache or of the external compiler, whose command each variant names.
#[derive(Clone, Debug)]
pub enum OfflineError {
    Read(PathBuf, Arc<io::Error>),
    Write(PathBuf, Arc<io::Error>),
    CompilerSpawn(String, Arc<io::Error>),
    CompilerExit {
        command: String,
        status: ExitStatus,
        diagnostics: String,
    },
    NoCompilerOutput(String, Arc<io::Error>),
    /// `path` is not in the cache, and compiling it failed with `cause`.
    CacheMiss {
        path: PathBuf,
        stale_file: Option<String>,
        cause: Box<Self>,
    },
}

impl fmt::Display for OfflineError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Read(path, error) => write!(f, "{} cannot be read: {error}", path.display()),
            Self::Write(path, error) => write!(f, "{} cannot be written: {error}", path.display()),
            Self::CompilerSpawn(command, error) => write!(f, "{command} did not start: {error}"),
            Self::CompilerExit { command, status, diagnostics } => {
                write!(f, "{command} failed ({status})\n{diagnostics}")
            }
            Self::NoCompilerOutput(command, error) => {
                write!(f, "{command} wrote no output file: {error}")
            }
            Self::CacheMiss { path, stale_file, cause } => {
                write!(f, "{} is missing", path.display())?;
                if let Some(file) = stale_file {
                    write!(f, " ({file} is stale: its source, options or driver differ)")?;
                }
                write!(f, ", and {cause}")
            }
        }
    }
}

impl Error for OfflineError {}
