//! Native kernels: host functions that the device runs on a buffer.

use super::{buffer::Buffer, host_memory::AliasedBytes};
use crate::cl::{Command, Event, Info, Result, command::enqueue};
use cl_sys::CL_MEM_SIZE;
use std::{ffi::c_void, ptr::NonNull};

#[repr(C)]
struct NativeArguments {
    /// The buffer's handle, which the driver replaces with a pointer to its contents.
    memory: *mut c_void,
    size: usize,
    function: fn(&mut [u8]),
}

extern "C" fn run_native_kernel(arguments: *mut c_void) {
    // SAFETY: the driver passes a copy of `NativeArguments` whose `memory` has `size` bytes.
    unsafe {
        let NativeArguments { memory, size, function } =
            arguments.cast::<NativeArguments>().read_unaligned();
        let Some(pointer) = NonNull::new(memory.cast()) else { return };
        let contents = AliasedBytes { pointer, size };
        let mut bytes = contents.read_bytes();
        function(&mut bytes);
        contents.write_bytes(&bytes);
    }
}

impl Command<'_> {
    /// Enqueues a native kernel that applies `function` to the entire buffer.
    pub fn enqueue_native_kernel(self, function: fn(&mut [u8]), buffer: &Buffer) -> Result<Event> {
        let memory = buffer.handle.get_raw_for(&self.queue.handle);
        let mut arguments =
            NativeArguments { memory, size: buffer.get_info(CL_MEM_SIZE)?, function };
        let (args, size) = ((&raw mut arguments).cast::<c_void>(), size_of::<NativeArguments>());
        let (user_func, location) = (Some(run_native_kernel as _), args.cast_const());
        // SAFETY: the arguments are copied during the call, and begin with the buffer's handle.
        unsafe {
            enqueue!(self, clEnqueueNativeKernel(user_func, args, size, 1, &memory, &location))
        }
    }
}
