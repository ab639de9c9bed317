//! Creating and querying kernels.

use super::{
    Api, Context, Info, NdRange, Program, Queue, Result,
    handle::{Handle, impl_object},
    info::impl_info,
    kernel_argument::ArgumentState,
    list::{as_ptr_or_null, query_handles, to_c_string},
};
use cl_sys::CL_KERNEL_WORK_GROUP_SIZE;
use std::{
    ffi::c_void,
    ptr::{self, NonNull},
};

/// A kernel. It is not `Clone`, because `clSetKernelArg` needs exclusive access.
pub struct Kernel {
    pub(super) handle: Handle,
    pub(super) arguments: ArgumentState,
    /// The program is not held, so that checks can test whether the driver retains it.
    pub(super) context: Context,
}

impl_object!(Kernel, clRetainKernel, clGetKernelInfo);

struct WorkGroupInfo<'a>(&'a Kernel);
impl_info!(
    WorkGroupInfo<'_>,
    clGetKernelWorkGroupInfo,
    |this| this.0.handle.api,
    this.0.handle.as_raw(),
    this.0.context.get_device().as_raw()
);

struct ArgumentInfo<'a>(&'a Handle, u32);
impl_info!(ArgumentInfo<'_>, clGetKernelArgInfo, |this| this.0.api, this.0.as_raw(), this.1);

impl Program {
    pub fn create_kernel(&self, name: &str) -> Result<Kernel> {
        let name = to_c_string("clCreateKernel", name);
        // SAFETY: the name is terminated, and the reference is new.
        unsafe {
            let raw = self.handle.api.clCreateKernel(self.handle.as_raw(), name.as_ptr())?;
            Ok(Kernel::from_owned_raw(&self.context, raw))
        }
    }

    /// Calls `clCreateKernelsInProgram`.
    pub fn create_all_kernels(&self) -> Result<Vec<Kernel>> {
        let (api, program) = (&self.handle.api, self.handle.as_raw());
        // SAFETY: `query_handles` passes a list of `capacity` entries, and each reference is new.
        unsafe {
            let kernels = query_handles("clCreateKernelsInProgram", |capacity, kernels, count| {
                api.clCreateKernelsInProgram(program, capacity, kernels, count)
            })?;
            Ok(kernels.into_iter().map(|raw| Kernel::from_owned_raw(&self.context, raw)).collect())
        }
    }
}

impl Kernel {
    /// # Safety
    /// The caller transfers a reference to the kernel `raw`.
    unsafe fn from_owned_raw(context: &Context, raw: NonNull<c_void>) -> Self {
        let api = &context.handle.api;
        // SAFETY: guaranteed by the caller.
        let handle = unsafe { Handle::from_owned_raw(api, raw, Api::clReleaseKernel, None) };
        Self { handle, arguments: ArgumentState::default(), context: context.clone() }
    }

    /// Calls `clCloneKernel`, which copies the arguments.
    pub fn clone_kernel(&mut self) -> Result<Self> {
        // SAFETY: `&mut self` excludes other threads, and the reference is new.
        let clone = unsafe {
            Self::from_owned_raw(
                &self.context,
                self.handle.api.clCloneKernel(self.handle.as_raw())?,
            )
        };
        Ok(Self { arguments: self.arguments.clone(), ..clone })
    }

    /// Gives access to `clGetKernelWorkGroupInfo`.
    pub fn as_work_group_info(&self) -> impl Info {
        WorkGroupInfo(self)
    }

    /// Gives access to `clGetKernelArgInfo`.
    pub fn as_argument_info(&self, index: u32) -> impl Info {
        ArgumentInfo(&self.handle, index)
    }

    /// Queries `CL_KERNEL_WORK_GROUP_SIZE`.
    pub fn get_max_work_group_size(&self) -> Result<usize> {
        self.as_work_group_info().get_info(CL_KERNEL_WORK_GROUP_SIZE)
    }

    /// Calls `clGetKernelSubGroupInfo` for a query that returns one `size_t`.
    pub fn get_sub_group_info(&self, param_name: u32, input: &[usize]) -> Result<usize> {
        let mut value = 0usize;
        // SAFETY: `input` and `value` have the sizes that are passed.
        unsafe {
            self.handle.api.clGetKernelSubGroupInfo(
                self.handle.as_raw(),
                self.context.get_device().as_raw(),
                param_name,
                size_of_val(input),
                as_ptr_or_null(input).cast(),
                size_of::<usize>(),
                (&raw mut value).cast(),
                ptr::null_mut(),
            )
        }?;
        Ok(value)
    }

    /// Returns the local size that the driver would choose, from `cl_khr_suggested_local_work_size`.
    pub fn get_suggested_local_size(&self, queue: &Queue, range: &NdRange) -> Result<Vec<usize>> {
        let platform = self.context.get_device().get_platform()?;
        let ([offset, global, _], mut local) = (range.as_pointers(), vec![0; range.global.len()]);
        let _arguments = self.retain_arguments("clGetKernelSuggestedLocalWorkSizeKHR", queue);
        // SAFETY: each list is null or has `work_dim` entries, and the kernel's arguments are alive.
        unsafe {
            self.handle.api.clGetKernelSuggestedLocalWorkSizeKHR(
                platform.as_raw(),
                queue.handle.as_raw(),
                self.handle.as_raw(),
                local.len() as u32,
                offset,
                global,
                local.as_mut_ptr(),
            )
        }?;
        Ok(local)
    }
}
