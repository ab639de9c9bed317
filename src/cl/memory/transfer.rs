//! Commands that read, write, copy, fill and migrate buffers.

use super::{buffer::Buffer, region::TransferRegion};
use crate::cl::{Command, Error, Event, Queue, Result, command::enqueue};
use bytemuck::Pod;
use cl_sys::{CL_COMPLETE, CL_FALSE, cl_bool};
use std::{mem, ops::Range, ptr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockingMode {
    Blocking,
    NonBlocking,
}

impl BlockingMode {
    pub(super) fn to_cl_bool(self) -> cl_bool {
        (self == Self::Blocking).into()
    }
}

/// An enqueued read or write, which owns its host memory.
pub struct Transfer {
    event: Event,
    host: Vec<u8>,
    mode: BlockingMode,
}

impl Transfer {
    fn new(event: Result<Event>, host: Vec<u8>, mode: BlockingMode) -> Result<Self> {
        match event {
            Ok(event) => Ok(Self { event, host, mode }),
            Err(error @ Error::InvalidOutput { .. }) => {
                // The command was enqueued, and without an event its completion is unknown.
                host.leak();
                Err(error)
            }
            Err(error) => Err(error),
        }
    }

    pub fn get_event(&self) -> &Event {
        &self.event
    }

    /// Waits for a non-blocking transfer, and returns the host memory.
    pub fn into_host_memory(mut self) -> Result<Vec<u8>> {
        if self.mode == BlockingMode::NonBlocking {
            self.event.wait_for_completion()?;
        }
        Ok(mem::take(&mut self.host))
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        // The driver may still use the memory, and waiting could block indefinitely.
        if self.mode == BlockingMode::NonBlocking
            && self.event.handle.api.record_cleanup_result(self.event.get_status())
                != Some(CL_COMPLETE)
        {
            mem::take(&mut self.host).leak();
        }
    }
}

fn assert_in_bounds(ranges: impl Iterator<Item = Range<usize>>, host: &[u8]) {
    let (end, length) = (ranges.map(|range| range.end).max().unwrap_or(0), host.len());
    assert!(end <= length, "the transfer ends at offset {end} in host memory of {length} bytes");
}

impl Command<'_> {
    /// Enqueues a read from `buffer` into `host`. Panics if `region` exceeds `host`.
    pub fn enqueue_read(
        self,
        buffer: &Buffer,
        mut host: Vec<u8>,
        region: TransferRegion,
        mode: BlockingMode,
    ) -> Result<Transfer> {
        assert_in_bounds(region.list_ranges().into_iter().map(|(_, to)| to), &host);
        let buffer = buffer.handle.get_raw_for(&self.queue.handle);
        let (blocking, base) = (mode.to_cl_bool(), host.as_mut_ptr());
        // SAFETY: the region is within `host`, which the `Transfer` holds until the command ends.
        let event = unsafe {
            match region {
                TransferRegion::Linear { from, to, size } => {
                    enqueue!(
                        self,
                        clEnqueueReadBuffer(buffer, blocking, from, size, base.add(to).cast())
                    )
                }
                TransferRegion::Rect { from, to, region } => enqueue!(
                    self,
                    clEnqueueReadBufferRect(
                        buffer,
                        blocking,
                        from.origin.as_ptr(),
                        to.origin.as_ptr(),
                        region.as_ptr(),
                        from.row_pitch,
                        from.slice_pitch,
                        to.row_pitch,
                        to.slice_pitch,
                        base.cast()
                    )
                ),
            }
        };
        Transfer::new(event, host, mode)
    }

    /// Enqueues a write from `host` to `buffer`. Panics if `region` exceeds `host`.
    pub fn enqueue_write(
        self,
        buffer: &Buffer,
        host: Vec<u8>,
        region: TransferRegion,
        mode: BlockingMode,
    ) -> Result<Transfer> {
        assert_in_bounds(region.list_ranges().into_iter().map(|(from, _)| from), &host);
        let buffer = buffer.handle.get_raw_for(&self.queue.handle);
        let (blocking, base) = (mode.to_cl_bool(), host.as_ptr());
        // SAFETY: as in `enqueue_read`.
        let event = unsafe {
            match region {
                TransferRegion::Linear { from, to, size } => {
                    enqueue!(
                        self,
                        clEnqueueWriteBuffer(buffer, blocking, to, size, base.add(from).cast())
                    )
                }
                TransferRegion::Rect { from, to, region } => enqueue!(
                    self,
                    clEnqueueWriteBufferRect(
                        buffer,
                        blocking,
                        to.origin.as_ptr(),
                        from.origin.as_ptr(),
                        region.as_ptr(),
                        to.row_pitch,
                        to.slice_pitch,
                        from.row_pitch,
                        from.slice_pitch,
                        base.cast()
                    )
                ),
            }
        };
        Transfer::new(event, host, mode)
    }

    pub fn enqueue_copy(
        self,
        source: &Buffer,
        target: &Buffer,
        region: TransferRegion,
    ) -> Result<Event> {
        let [source, target] =
            [source, target].map(|buffer| buffer.handle.get_raw_for(&self.queue.handle));
        // SAFETY: both buffers are alive, and the driver validates the region.
        unsafe {
            match region {
                TransferRegion::Linear { from, to, size } => {
                    enqueue!(self, clEnqueueCopyBuffer(source, target, from, to, size))
                }
                TransferRegion::Rect { from, to, region } => enqueue!(
                    self,
                    clEnqueueCopyBufferRect(
                        source,
                        target,
                        from.origin.as_ptr(),
                        to.origin.as_ptr(),
                        region.as_ptr(),
                        from.row_pitch,
                        from.slice_pitch,
                        to.row_pitch,
                        to.slice_pitch
                    )
                ),
            }
        }
    }

    pub fn enqueue_fill(
        self,
        buffer: &Buffer,
        pattern: &[u8],
        range: Range<usize>,
    ) -> Result<Event> {
        let buffer = buffer.handle.get_raw_for(&self.queue.handle);
        let (pattern, pattern_size) = (pattern.as_ptr().cast(), pattern.len());
        // SAFETY: the pattern is copied during the call, and the driver validates the range.
        unsafe {
            enqueue!(
                self,
                clEnqueueFillBuffer(buffer, pattern, pattern_size, range.start, range.len())
            )
        }
    }

    /// Calls `clEnqueueMigrateMemObjects`.
    pub fn enqueue_migration(self, buffer: &Buffer, flags: u64) -> Result<Event> {
        let buffer = buffer.handle.get_raw_for(&self.queue.handle);
        // SAFETY: the list holds one live buffer.
        unsafe { enqueue!(self, clEnqueueMigrateMemObjects(1, &buffer, flags)) }
    }
}

/// Transfers from offset 0 that return no event.
impl Queue {
    /// Fills `data` with a blocking read.
    pub fn read_buffer<T: Pod>(&self, buffer: &Buffer, data: &mut [T]) -> Result<()> {
        let (pointer, size) = (data.as_mut_ptr().cast(), size_of_val(data));
        // SAFETY: the read blocks, and any bit pattern is valid in `data`.
        unsafe { self.enqueue_raw_read(buffer, pointer, size, BlockingMode::Blocking) }
    }

    /// # Safety
    /// `pointer` has `size` writable bytes, which nothing else accesses until the read is complete.
    pub(super) unsafe fn enqueue_raw_read(
        &self,
        buffer: &Buffer,
        pointer: *mut u8,
        size: usize,
        mode: BlockingMode,
    ) -> Result<()> {
        // SAFETY: guaranteed by the caller.
        unsafe {
            self.handle.api.clEnqueueReadBuffer(
                self.handle.as_raw(),
                buffer.handle.get_raw_for(&self.handle),
                mode.to_cl_bool(),
                0,
                size,
                pointer.cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        }
    }

    /// # Safety
    /// `pointer` has `size` bytes, which stay valid and unchanged until the write is complete.
    pub(super) unsafe fn enqueue_raw_write(
        &self,
        buffer: &Buffer,
        pointer: *const u8,
        size: usize,
    ) -> Result<()> {
        // SAFETY: guaranteed by the caller.
        unsafe {
            self.handle.api.clEnqueueWriteBuffer(
                self.handle.as_raw(),
                buffer.handle.get_raw_for(&self.handle),
                CL_FALSE,
                0,
                size,
                pointer.cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        }
    }

    /// Enqueues a copy of `size` bytes.
    pub fn copy_buffer(&self, source: &Buffer, target: &Buffer, size: usize) -> Result<()> {
        // SAFETY: all three objects are alive, and the driver validates the size.
        unsafe {
            self.handle.api.clEnqueueCopyBuffer(
                self.handle.as_raw(),
                source.handle.get_raw_for(&self.handle),
                target.handle.get_raw_for(&self.handle),
                0,
                0,
                size,
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        }
    }
}
