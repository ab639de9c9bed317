//! Creating and querying pipes.

use super::buffer::{Buffer, wrap_memory_object};
use crate::cl::{
    Context, Info, Result,
    handle::{Handle, impl_object},
    info::impl_info,
    kernel_argument::impl_object_argument,
};
use std::ptr;

#[derive(Clone)]
pub struct Pipe {
    handle: Handle,
    _context: Context,
}

impl_object!(Pipe, clRetainMemObject, clGetMemObjectInfo);
impl_object_argument!(Pipe);

struct PipeInfo<'a>(&'a Handle);
impl_info!(PipeInfo<'_>, clGetPipeInfo, |this| this.0.api, this.0.as_raw());

impl Pipe {
    pub fn new(context: &Context, packet_size: u32, max_packets: u32) -> Result<Self> {
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        // SAFETY: the context is alive, and the reference is new.
        let handle = unsafe {
            let raw = api.clCreatePipe(raw, 0, packet_size, max_packets, ptr::null())?;
            wrap_memory_object(context, raw, None)
        };
        Ok(Self { handle, _context: context.clone() })
    }

    /// Gives access to `clGetPipeInfo`.
    pub fn as_pipe_info(&self) -> impl Info {
        PipeInfo(&self.handle)
    }
}

impl Buffer {
    /// Passes the buffer to `clGetPipeInfo`, which must return `CL_INVALID_MEM_OBJECT`.
    pub fn as_pipe_info(&self) -> impl Info {
        PipeInfo(&self.handle)
    }
}
