//! The errors of OpenCL calls.

use super::raw;
use cl_sys::cl_int;
use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Why an OpenCL call failed. `call` is the name of the entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The call returned an error code.
    Code { call: &'static str, code: cl_int },
    /// The library does not provide the entry point.
    MissingEntryPoint { call: &'static str },
    /// The call returned `CL_SUCCESS` with an unusable result.
    InvalidOutput { call: &'static str, description: String },
}

impl Error {
    pub(super) fn from_null_result(call: &'static str) -> Self {
        Self::InvalidOutput { call, description: "returned null".into() }
    }

    pub fn get_call_name(&self) -> &'static str {
        let (Self::Code { call, .. }
        | Self::MissingEntryPoint { call }
        | Self::InvalidOutput { call, .. }) = self;
        call
    }

    pub fn get_code(&self) -> Option<cl_int> {
        match self {
            Self::Code { code, .. } => Some(*code),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Code { call, code } => {
                write!(f, "{call} returned {} ({code})", get_error_name(*code))
            }
            Self::MissingEntryPoint { call } => write!(f, "the library has no {call}"),
            Self::InvalidOutput { call, description } => {
                write!(f, "{call} succeeded but {description}")
            }
        }
    }
}

impl std::error::Error for Error {}

/// Returns the name of the constant whose value is `code`, such as `CL_INVALID_VALUE`.
pub fn get_error_name(code: cl_int) -> &'static str {
    macro_rules! names {
        ($($name:ident)*) => {
            match code {
                $(raw::$name => stringify!($name),)*
                _ => "an unknown code",
            }
        };
    }
    names! {
        CL_SUCCESS CL_DEVICE_NOT_FOUND CL_DEVICE_NOT_AVAILABLE CL_COMPILER_NOT_AVAILABLE
        CL_MEM_OBJECT_ALLOCATION_FAILURE CL_OUT_OF_RESOURCES CL_OUT_OF_HOST_MEMORY
        CL_PROFILING_INFO_NOT_AVAILABLE CL_MEM_COPY_OVERLAP CL_IMAGE_FORMAT_MISMATCH
        CL_IMAGE_FORMAT_NOT_SUPPORTED CL_BUILD_PROGRAM_FAILURE CL_MAP_FAILURE
        CL_MISALIGNED_SUB_BUFFER_OFFSET CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
        CL_COMPILE_PROGRAM_FAILURE CL_LINKER_NOT_AVAILABLE CL_LINK_PROGRAM_FAILURE
        CL_DEVICE_PARTITION_FAILED CL_KERNEL_ARG_INFO_NOT_AVAILABLE CL_INVALID_VALUE
        CL_INVALID_DEVICE_TYPE CL_INVALID_PLATFORM CL_INVALID_DEVICE CL_INVALID_CONTEXT
        CL_INVALID_QUEUE_PROPERTIES CL_INVALID_COMMAND_QUEUE CL_INVALID_HOST_PTR
        CL_INVALID_MEM_OBJECT CL_INVALID_IMAGE_FORMAT_DESCRIPTOR CL_INVALID_IMAGE_SIZE
        CL_INVALID_SAMPLER CL_INVALID_BINARY CL_INVALID_BUILD_OPTIONS CL_INVALID_PROGRAM
        CL_INVALID_PROGRAM_EXECUTABLE CL_INVALID_KERNEL_NAME CL_INVALID_KERNEL_DEFINITION
        CL_INVALID_KERNEL CL_INVALID_ARG_INDEX CL_INVALID_ARG_VALUE CL_INVALID_ARG_SIZE
        CL_INVALID_KERNEL_ARGS CL_INVALID_WORK_DIMENSION CL_INVALID_WORK_GROUP_SIZE
        CL_INVALID_WORK_ITEM_SIZE CL_INVALID_GLOBAL_OFFSET CL_INVALID_EVENT_WAIT_LIST
        CL_INVALID_EVENT CL_INVALID_OPERATION CL_INVALID_BUFFER_SIZE CL_INVALID_GLOBAL_WORK_SIZE
        CL_INVALID_PROPERTY CL_INVALID_IMAGE_DESCRIPTOR CL_INVALID_COMPILER_OPTIONS
        CL_INVALID_LINKER_OPTIONS CL_INVALID_DEVICE_PARTITION_COUNT CL_INVALID_PIPE_SIZE
        CL_INVALID_DEVICE_QUEUE CL_INVALID_SPEC_ID CL_PLATFORM_NOT_FOUND_KHR
    }
}

pub(super) fn check_status(call: &'static str, code: cl_int) -> Result<()> {
    if code == cl_sys::CL_SUCCESS { Ok(()) } else { Err(Error::Code { call, code }) }
}
