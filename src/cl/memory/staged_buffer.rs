//! A device buffer paired with the host memory that exchanges data with it at the lowest cost.
//!
//! The host memory is borrowed without a copy. That is sound because the `Buffer` is private:
//! every command on it is enqueued through `&mut StagedBuffer`, and recorded in `PendingAccess`.

use super::{
    buffer::{Buffer, PAGE_SIZE},
    host_memory::DeferredFree,
    transfer::BlockingMode,
};
use crate::cl::{Error, Kernel, Queue, Result};
use bytemuck::Pod;
use cl_sys::{
    CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR,
    CL_TRUE,
};
use std::{
    mem,
    ptr::{self, NonNull},
    slice,
    sync::{Arc, Weak},
};

#[derive(Clone, Copy)]
#[repr(C, align(4096))]
struct Page([u8; PAGE_SIZE]);

/// How commands that may be incomplete access the host memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PendingAccess {
    None,
    Read,
    Write,
}

pub struct StagedBuffer {
    buffer: Buffer,
    /// A second buffer, mapped at `host`, which a discrete device accesses by DMA. If `None`,
    /// `host` is the `host_ptr` of `buffer`, and a transfer only synchronises.
    pinned: Option<Buffer>,
    host: NonNull<u8>,
    size: usize,
    queue: Queue,
    pending: PendingAccess,
}

// SAFETY: `host` points to memory that `buffer` or `pinned` owns, and that nothing else accesses.
unsafe impl Send for StagedBuffer {}

impl StagedBuffer {
    /// `queue` must come from `Queue::new`. Set `shares_memory` for a device that works in host
    /// memory.
    pub fn new(queue: &Queue, size: usize, shares_memory: bool) -> Result<Self> {
        assert!(queue.is_known_in_order, "a staged buffer needs an in-order queue");
        let context = queue.get_context();
        let (buffer, pinned, host) = if shares_memory {
            let mut pages = vec![Page([0; PAGE_SIZE]); size.div_ceil(PAGE_SIZE)];
            let host = NonNull::from(pages.as_mut_slice()).cast::<u8>();
            let flags = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
            let pages = Arc::new(DeferredFree::new(pages));
            // SAFETY: `pages` owns `size` bytes at `host`.
            let buffer = unsafe {
                Buffer::from_raw_host_ptr(context, flags, size, host.as_ptr(), Some(pages))
            }?;
            (buffer, None, host)
        } else {
            let buffer = Buffer::new(context, size)?;
            let (pinned, host) = map_pinned_memory(queue, size)?;
            (buffer, Some(pinned), host)
        };
        let (queue, pending) = (queue.clone(), PendingAccess::None);
        let staged = Self { buffer, pinned, host, size, queue, pending };
        if !host.cast::<u64>().is_aligned() {
            let description = format!("returned the misaligned address {host:p}");
            return Err(Error::InvalidOutput { call: "clEnqueueMapBuffer", description });
        }
        Ok(staged)
    }

    pub fn get_size(&self) -> usize {
        self.size
    }

    /// Returns the host memory, aligned for any scalar. Never waits: it panics if a command may
    /// still write there, so a launch or fill must be followed by `download_bytes`.
    pub fn get_host_bytes(&self) -> &[u8] {
        assert!(self.pending != PendingAccess::Write, "a command may be writing the host memory");
        // SAFETY: `host` has `size` initialised bytes. No command writes them, and enqueueing one
        // needs `&mut self`.
        unsafe { slice::from_raw_parts(self.host.as_ptr(), self.size) }
    }

    /// Finishes the queue first if a command may still access the host memory.
    pub fn get_host_bytes_mut(&mut self) -> Result<&mut [u8]> {
        if self.pending != PendingAccess::None {
            self.queue.finish_commands()?;
            self.pending = PendingAccess::None;
        }
        // SAFETY: as in `get_host_bytes`, and no command reads the bytes either.
        Ok(unsafe { slice::from_raw_parts_mut(self.host.as_ptr(), self.size) })
    }

    /// Enqueues a transfer of the first `size` bytes to the device.
    pub fn enqueue_upload(&mut self, size: usize) -> Result<()> {
        self.record_transfer(size, PendingAccess::Read);
        // SAFETY: the bytes are neither changed nor freed while the access is pending.
        unsafe { self.queue.enqueue_raw_write(&self.buffer, self.host.as_ptr(), size) }
    }

    /// Enqueues a fill of the first `size` bytes on the device.
    pub fn enqueue_fill(&mut self, pattern: &[u8], size: usize) -> Result<()> {
        self.record_device_write();
        self.queue.begin_command().enqueue_fill(&self.buffer, pattern, 0..size).map(drop)
    }

    /// Transfers the first `size` bytes to the host, and waits for them. That completes all
    /// earlier commands, so `other`, on the same queue, need not wait again.
    pub fn download_bytes(&mut self, size: usize, other: &mut Self) -> Result<()> {
        other.assert_queue(&self.queue);
        self.record_transfer(size, PendingAccess::Write);
        // Some drivers stall other threads' transfers during a blocking read, but not in `clFinish`.
        let mode =
            if self.pinned.is_some() { BlockingMode::NonBlocking } else { BlockingMode::Blocking };
        // SAFETY: the bytes are neither borrowed nor freed while the access is pending.
        unsafe { self.queue.enqueue_raw_read(&self.buffer, self.host.as_ptr(), size, mode) }?;
        if mode == BlockingMode::NonBlocking {
            self.queue.finish_commands()?;
        }
        (self.pending, other.pending) = (PendingAccess::None, PendingAccess::None);
        Ok(())
    }

    /// Reads the device buffer into `data`, instead of into the host memory.
    pub fn read_device_buffer<T: Pod>(&self, data: &mut [T]) -> Result<()> {
        self.queue.read_buffer(&self.buffer, data)
    }

    fn record_transfer(&mut self, size: usize, access: PendingAccess) {
        assert!(size <= self.size, "transfer size {size} exceeds the buffer size {}", self.size);
        self.pending = self.pending.max(access);
    }

    fn record_device_write(&mut self) {
        if self.pinned.is_none() {
            self.pending = PendingAccess::Write;
        }
    }

    fn assert_queue(&self, queue: &Queue) {
        let is_same = self.queue.handle.as_raw() == queue.handle.as_raw();
        assert!(is_same, "the staged buffer belongs to another queue");
    }
}

impl Queue {
    /// As `launch_kernel`, with `buffers` as the kernel's first arguments. Those are valid for
    /// this launch only.
    pub fn launch_staged(
        &self,
        kernel: &mut Kernel,
        buffers: &mut [&mut StagedBuffer],
        global_size: usize,
        local_size: Option<usize>,
    ) -> Result<()> {
        buffers.iter().for_each(|staged| staged.assert_queue(self));
        let mut result = (0..).zip(&mut *buffers).try_for_each(|(index, staged)| {
            staged.record_device_write();
            kernel.set_buffer(index, &staged.buffer)
        });
        result = result.and_then(|()| self.launch_kernel(kernel, global_size, local_size));
        (0..buffers.len() as u32)
            .for_each(|index| kernel.record_argument(index, Some(Weak::new())));
        result
    }
}

fn map_pinned_memory(queue: &Queue, size: usize) -> Result<(Buffer, NonNull<u8>)> {
    let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
    let pinned = Buffer::with_flags(queue.get_context(), flags, size)?;
    // SAFETY: after the blocking map, the host may access `size` bytes at the returned address.
    unsafe {
        let host = queue.handle.api.clEnqueueMapBuffer(
            queue.handle.as_raw(),
            pinned.handle.as_raw(),
            CL_TRUE,
            CL_MAP_READ | CL_MAP_WRITE,
            0,
            size,
            0,
            ptr::null(),
            ptr::null_mut(),
        )?;
        host.cast::<u8>().write_bytes(0, size);
        Ok((pinned, host.cast()))
    }
}

impl Drop for StagedBuffer {
    fn drop(&mut self) {
        // Without pinned memory, the `DeferredFree` of `buffer` finishes the queue.
        let Some(pinned) = self.pinned.take() else { return };
        // SAFETY: `host` is the mapping of `pinned`, and the in-order queue unmaps it last.
        let unmap_result = unsafe {
            self.queue.handle.api.clEnqueueUnmapMemObject(
                self.queue.handle.as_raw(),
                pinned.handle.as_raw(),
                self.host.as_ptr().cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        };
        let api = &self.queue.handle.api;
        api.record_cleanup_result(unmap_result);
        if api.record_cleanup_result(self.queue.finish_commands()).is_none() {
            // A transfer may still be accessing the memory.
            mem::forget(pinned);
        }
    }
}
