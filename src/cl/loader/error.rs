//! The errors of loading an OpenCL library.

use crate::cl::error::Error;
use std::{fmt, path::PathBuf};

/// Why no usable OpenCL library was loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    /// `dlopen` failed, and `dlerror` returned `message`.
    Dlopen {
        path: PathBuf,
        message: String,
    },
    /// The library exports neither the OpenCL API nor an ICD's entry points.
    NotOpenCl {
        path: PathBuf,
    },
    Icd {
        path: PathBuf,
        error: IcdError,
    },
    /// `clGetPlatformIDs` returned an empty list, or `error`.
    NoPlatform {
        path: PathBuf,
        error: Option<Error>,
    },
    /// No default library is usable. Holds the error of each.
    NotFound(Vec<LoadError>),
}

/// Why a vendor's ICD cannot be used without a loader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IcdError {
    MissingPlatformQuery,
    MissingAddressQuery,
    NoPlatform,
    Driver(Error),
}

impl LoadError {
    pub(super) fn is_undefined_symbol(&self) -> bool {
        matches!(self, Self::Dlopen { message, .. } if message.contains("undefined symbol"))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dlopen { path, message } => {
                if !message.contains(&*path.to_string_lossy()) {
                    write!(f, "{}: ", path.display())?;
                }
                f.write_str(message)?;
                if self.is_undefined_symbol() {
                    f.write_str("; if it has an undeclared dependency, add that to LD_PRELOAD")?;
                }
                Ok(())
            }
            Self::NotOpenCl { path } => write!(f, "{} is not an OpenCL library", path.display()),
            Self::Icd { path, error } => write!(f, "{}: {error}", path.display()),
            Self::NoPlatform { path, error } => {
                write!(f, "{} has no platform", path.display())?;
                error.iter().try_for_each(|error| write!(f, ": {error}"))
            }
            Self::NotFound(errors) => {
                f.write_str("found no OpenCL platform; ")?;
                f.write_str("install an OpenCL driver, or name its library with --library")?;
                errors.iter().try_for_each(|error| write!(f, "\n  {error}"))
            }
        }
    }
}

impl fmt::Display for IcdError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::MissingPlatformQuery => {
                "it has neither clGetPlatformIDs nor clIcdGetPlatformIDsKHR"
            }
            Self::MissingAddressQuery => "it has no clIcdGetFunctionAddressForPlatformKHR",
            Self::NoPlatform => "it has no platform",
            Self::Driver(error) => return error.fmt(f),
        })
    }
}

impl std::error::Error for LoadError {}

impl std::error::Error for IcdError {}
