//! Building, compiling and linking programs. With a callback, a step may finish after its call
//! has returned.

use super::{
    Callback, Context, Error, Program, Result,
    callback::notify_object,
    error::check_status,
    list::{as_ptr_or_null, to_c_string},
};
use cl_sys::CL_SUCCESS;
use std::{
    ffi::{CStr, c_void},
    ptr::{self, NonNull},
};

type NotifyFn = Option<extern "C" fn(*mut c_void, *mut c_void)>;

/// Returns `pfn_notify` and `user_data`.
fn to_callback_arguments(callback: Option<Callback>) -> (NotifyFn, *mut c_void) {
    callback
        .map_or((None, ptr::null_mut()), |callback| (Some(notify_object), callback.to_user_data()))
}

/// A failure of `clLinkProgram`, which may still return a program that holds the log.
pub struct LinkError {
    pub error: Error,
    pub program: Option<Program>,
}

impl From<Error> for LinkError {
    fn from(error: Error) -> Self {
        Self { error, program: None }
    }
}

impl Program {
    /// Calls `clBuildProgram` for the context's selected device.
    pub fn build_executable(&self, options: &str) -> Result<()> {
        self.build_with_callback(options, None)
    }

    pub fn build_with_callback(&self, options: &str, callback: Option<Callback>) -> Result<()> {
        let options = to_c_string("clBuildProgram", options);
        let (api, raw) = (&self.handle.api, self.handle.as_raw());
        let device = self.context.get_device().as_raw();
        let (notify, user_data) = to_callback_arguments(callback);
        let _guard = self.binary_lock.read();
        // SAFETY: the list has one device, and the driver copies what it needs after returning.
        unsafe { api.clBuildProgram(raw, 1, &device, options.as_ptr(), notify, user_data) }
    }

    /// Calls `clCompileProgram`. `headers` pairs each include name with its program.
    pub fn compile_object(
        &self,
        options: &str,
        headers: &[(&CStr, &Self)],
        callback: Option<Callback>,
    ) -> Result<()> {
        let options = to_c_string("clCompileProgram", options);
        let (notify, user_data) = to_callback_arguments(callback);
        let (names, programs): (Vec<_>, Vec<_>) =
            headers.iter().map(|(name, header)| (name.as_ptr(), header.handle.as_raw())).unzip();
        let _guard = self.binary_lock.read();
        // SAFETY: as in `build_with_callback`, and both header lists have `headers.len()` entries.
        unsafe {
            self.handle.api.clCompileProgram(
                self.handle.as_raw(),
                1,
                &self.context.get_device().as_raw(),
                options.as_ptr(),
                headers.len() as u32,
                as_ptr_or_null(&programs),
                as_ptr_or_null(&names),
                notify,
                user_data,
            )
        }
    }

    /// Calls `clLinkProgram`.
    pub fn link_objects(
        context: &Context,
        options: &str,
        inputs: &[&Self],
        callback: Option<Callback>,
    ) -> std::result::Result<Self, LinkError> {
        let call = "clLinkProgram";
        let options = to_c_string(call, options);
        let (notify, user_data) = to_callback_arguments(callback);
        let inputs: Vec<_> = inputs.iter().map(|input| input.handle.as_raw()).collect();
        let mut code = CL_SUCCESS;
        // SAFETY: as in `build_with_callback`. A returned program is a new reference.
        let program = unsafe {
            let raw = context.handle.api.clLinkProgram(
                context.handle.as_raw(),
                1,
                &context.get_device().as_raw(),
                options.as_ptr(),
                inputs.len() as u32,
                as_ptr_or_null(&inputs),
                notify,
                user_data,
                &mut code,
            )?;
            NonNull::new(raw).map(|raw| Self::from_owned_raw(context, raw))
        };
        match check_status(call, code) {
            Ok(()) => Ok(program.ok_or_else(|| Error::from_null_result(call))?),
            Err(error) => Err(LinkError { error, program }),
        }
    }
}
