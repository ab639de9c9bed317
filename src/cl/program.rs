//! Creating and querying programs.

use super::{
    Api, Callback, Context, Error, Info, Object, Result,
    callback::notify_object,
    handle::{Handle, impl_object},
    info::impl_info,
    list::as_ptr_or_null,
};
use cl_sys::{
    CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG, CL_PROGRAM_DEVICES,
    CL_SUCCESS, cl_int,
};
use std::{
    ffi::{CStr, c_char, c_void},
    ptr::{self, NonNull},
    sync::{Arc, RwLock},
};

/// Bounds the allocation for a size that the driver reports.
const MAX_BINARY_SIZE: usize = 1 << 30;

/// The entry point that creates a program from SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IlEntryPoint {
    /// `clCreateProgramWithIL`.
    Core,
    /// `clCreateProgramWithILKHR`.
    Khr,
}

/// One of the `strings` of `clCreateProgramWithSource`.
#[derive(Clone, Copy)]
pub enum SourceString<'a> {
    /// Passed with its length.
    Counted(&'a str),
    /// Passed with a length of 0.
    Terminated(&'a CStr),
}

#[derive(Clone)]
pub struct Program {
    pub(super) handle: Handle,
    pub(super) context: Context,
    /// Shared by builds and exclusive in `get_binary`, whose buffers a rebuild could outgrow.
    pub(super) binary_lock: Arc<RwLock<()>>,
}

impl_object!(Program, clRetainProgram, clGetProgramInfo);

struct BuildInfo<'a>(&'a Program);
impl_info!(
    BuildInfo<'_>,
    clGetProgramBuildInfo,
    |this| this.0.handle.api,
    this.0.handle.as_raw(),
    this.0.context.get_device().as_raw()
);

impl Program {
    pub fn from_source(context: &Context, source: &str) -> Result<Self> {
        Self::from_strings(context, &[SourceString::Counted(source)])
    }

    /// If every string is terminated, `lengths` is null.
    pub fn from_strings(context: &Context, strings: &[SourceString]) -> Result<Self> {
        let strings = strings.iter().map(|string| match string {
            SourceString::Counted(text) if !text.is_empty() => (text.as_ptr().cast(), text.len()),
            SourceString::Counted(_) => (c"".as_ptr(), 0),
            SourceString::Terminated(text) => (text.as_ptr(), 0),
        });
        let (strings, mut lengths): (Vec<*const c_char>, Vec<usize>) = strings.unzip();
        if lengths.iter().all(|&length| length == 0) {
            lengths.clear();
        }
        let (api, raw, count) =
            (&context.handle.api, context.handle.as_raw(), strings.len() as u32);
        // SAFETY: each string has a length or a terminator, and is copied during the call.
        unsafe {
            let raw = api.clCreateProgramWithSource(
                raw,
                count,
                strings.as_ptr(),
                as_ptr_or_null(&lengths),
            )?;
            Ok(Self::from_owned_raw(context, raw))
        }
    }

    pub fn from_il(context: &Context, words: &[u32], entry_point: IlEntryPoint) -> Result<Self> {
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        let (il, length) = (words.as_ptr().cast(), size_of_val(words));
        // SAFETY: the module is copied during the call, and the reference is new.
        unsafe {
            let raw = match entry_point {
                IlEntryPoint::Core => api.clCreateProgramWithIL(raw, il, length),
                IlEntryPoint::Khr => {
                    let platform = context.get_device().get_platform()?;
                    api.clCreateProgramWithILKHR(platform.as_raw(), raw, il, length)
                }
            };
            Ok(Self::from_owned_raw(context, raw?))
        }
    }

    pub fn from_binary(context: &Context, binary: &[u8]) -> Result<Self> {
        let mut binary_status = cl_int::MIN;
        // SAFETY: each list has one entry, and the binary is copied during the call.
        let program = unsafe {
            let raw = context.handle.api.clCreateProgramWithBinary(
                context.handle.as_raw(),
                1,
                &context.get_device().as_raw(),
                &binary.len(),
                &binary.as_ptr(),
                &mut binary_status,
            )?;
            Self::from_owned_raw(context, raw)
        };
        if binary_status != CL_SUCCESS {
            let description = format!("binary_status is {binary_status}, expected CL_SUCCESS");
            return Err(Error::InvalidOutput { call: "clCreateProgramWithBinary", description });
        }
        Ok(program)
    }

    /// # Safety
    /// The caller transfers a reference to the program `raw`.
    pub(super) unsafe fn from_owned_raw(context: &Context, raw: NonNull<c_void>) -> Self {
        let api = &context.handle.api;
        // SAFETY: guaranteed by the caller.
        let handle = unsafe { Handle::from_owned_raw(api, raw, Api::clReleaseProgram, None) };
        Self { handle, context: context.clone(), binary_lock: Arc::default() }
    }

    /// Returns the binary for the context's selected device.
    pub fn get_binary(&self) -> Result<Vec<u8>> {
        let _guard = self.binary_lock.write();
        let sizes: Vec<usize> = self.get_info_list(CL_PROGRAM_BINARY_SIZES)?;
        let devices: Vec<usize> = self.get_info_list(CL_PROGRAM_DEVICES)?;
        let selected = self.context.get_device().get_address();
        let index = devices.iter().position(|&device| device == selected).filter(|&index| {
            index < sizes.len() && sizes.iter().all(|&size| size <= MAX_BINARY_SIZE)
        });
        let index = index.ok_or_else(|| Error::InvalidOutput {
            call: Self::CALL_NAME,
            description: format!(
                "returned CL_PROGRAM_BINARY_SIZES {sizes:?} for the devices {devices:x?}"
            ),
        })?;
        let mut binaries: Vec<Vec<u8>> = sizes.iter().map(|&size| vec![0; size]).collect();
        // The driver skips a null entry, even if an asynchronous build has finished meanwhile.
        let mut pointers: Vec<*mut u8> = binaries
            .iter_mut()
            .map(|binary| if binary.is_empty() { ptr::null_mut() } else { binary.as_mut_ptr() })
            .collect();
        let (size, value) = (size_of_val(&*pointers), pointers.as_mut_ptr().cast());
        // SAFETY: each pointer is null or has the size that the driver reported.
        unsafe { self.query_raw(CL_PROGRAM_BINARIES, size, value, ptr::null_mut()) }?;
        Ok(binaries.swap_remove(index))
    }

    /// Gives access to `clGetProgramBuildInfo`.
    pub fn as_build_info(&self) -> impl Info {
        BuildInfo(self)
    }

    pub fn get_build_log(&self) -> Result<String> {
        self.as_build_info().get_info_text(CL_PROGRAM_BUILD_LOG)
    }

    pub fn set_specialization_constant(&self, spec_id: u32, value: &[u8]) -> Result<()> {
        let (api, raw) = (&self.handle.api, self.handle.as_raw());
        // SAFETY: the value is copied during the call.
        unsafe {
            api.clSetProgramSpecializationConstant(raw, spec_id, value.len(), value.as_ptr().cast())
        }
    }

    pub fn set_release_callback(&self, callback: Callback) -> Result<()> {
        let (api, raw) = (&self.handle.api, self.handle.as_raw());
        // SAFETY: `notify_object` may be called at any time, with any `user_data`.
        unsafe {
            api.clSetProgramReleaseCallback(raw, Some(notify_object), callback.to_user_data())
        }
    }
}
