//! Mapping a region of a buffer into host memory.

use super::{buffer::Buffer, host_memory::AliasedBytes, transfer::BlockingMode};
use crate::cl::{Command, Event, Queue, Result, command::enqueue};
use cl_sys::{CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
use std::{ops::Range, ptr};

/// A mapped region, unmapped on drop. Its bytes are copied, not borrowed, because another mapping
/// or a command may alias them.
pub struct Mapping {
    event: Event,
    queue: Queue,
    buffer: Buffer,
    /// `None` after the unmap.
    bytes: Option<AliasedBytes>,
    is_writable: bool,
    /// Whether the map command may be incomplete.
    is_pending: bool,
}

impl Command<'_> {
    pub fn enqueue_map(
        self,
        buffer: &Buffer,
        map_flags: u64,
        range: Range<usize>,
        mode: BlockingMode,
    ) -> Result<Mapping> {
        let raw = buffer.handle.get_raw_for(&self.queue.handle);
        let (blocking, offset, size, mut bytes) =
            (mode.to_cl_bool(), range.start, range.len(), None);
        // SAFETY: the buffer is alive, and the driver validates the range.
        let event = unsafe {
            self.submit_call(
                "clEnqueueMapBuffer",
                &mut |api, queue, wait_count, wait_list, event| {
                    let pointer = api.clEnqueueMapBuffer(
                        queue, raw, blocking, map_flags, offset, size, wait_count, wait_list, event,
                    )?;
                    bytes = Some(AliasedBytes { pointer: pointer.cast(), size });
                    Ok(())
                },
            )
        }?;
        let is_writable = map_flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) != 0;
        let is_pending = mode == BlockingMode::NonBlocking;
        Ok(Mapping {
            event,
            queue: self.queue.clone(),
            buffer: buffer.clone(),
            bytes,
            is_writable,
            is_pending,
        })
    }

    pub fn enqueue_unmap(self, mapping: &mut Mapping) -> Result<Event> {
        let buffer = mapping.buffer.handle.get_raw_for(&self.queue.handle);
        let pointer = mapping.bytes.map_or(ptr::null_mut(), |bytes| bytes.pointer.as_ptr().cast());
        // SAFETY: the pointer is null or mapped from this buffer, and is not used afterwards.
        let event = unsafe { enqueue!(self, clEnqueueUnmapMemObject(buffer, pointer)) }?;
        mapping.bytes = None;
        Ok(event)
    }
}

impl Mapping {
    /// Returns the event of the map command.
    pub fn get_event(&self) -> &Event {
        &self.event
    }

    /// Returns the address that `clEnqueueMapBuffer` returned, unless the region is unmapped.
    pub fn get_host_address(&self) -> Option<usize> {
        self.bytes.map(|bytes| bytes.pointer.as_ptr() as usize)
    }

    /// Waits for a non-blocking map, and returns a copy of the region.
    pub fn read_bytes(&mut self) -> Result<Vec<u8>> {
        // SAFETY: the map is complete, and `&mut self` excludes an unmap.
        Ok(unsafe { self.wait_until_mapped()?.read_bytes() })
    }

    /// Waits for a non-blocking map, and overwrites the entire region.
    pub fn write_bytes(&mut self, data: &[u8]) -> Result<()> {
        assert!(self.is_writable, "the region is not mapped for writing");
        // SAFETY: as in `read_bytes`, and the region is writable.
        unsafe { self.wait_until_mapped()?.write_bytes(data) };
        Ok(())
    }

    fn wait_until_mapped(&mut self) -> Result<AliasedBytes> {
        if self.is_pending {
            self.event.wait_for_completion()?;
            self.is_pending = false;
        }
        Ok(self.bytes.expect("the region is already unmapped"))
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if self.bytes.is_some() {
            let queue = self.queue.clone();
            queue.handle.api.record_cleanup_result(queue.begin_command().enqueue_unmap(self));
        }
    }
}
