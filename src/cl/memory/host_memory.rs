//! Memory that both the host and the driver access: when it may be freed, and how it is copied.

use crate::{
    cl::handle::{Dependency, Handle},
    sys::lock_ignoring_poison,
};
use std::{
    mem::ManuallyDrop,
    ptr::NonNull,
    sync::{Mutex, MutexGuard},
};

/// Owns memory that enqueued commands may access. On drop it finishes every queue that has used
/// the memory, and leaks `T` if that fails, because a command may still be running.
pub(super) struct DeferredFree<T> {
    storage: ManuallyDrop<T>,
    queues: Mutex<Vec<Handle>>,
}

impl<T> DeferredFree<T> {
    pub fn new(storage: T) -> Self {
        Self { storage: ManuallyDrop::new(storage), queues: Mutex::default() }
    }

    fn lock_queues(&self) -> MutexGuard<'_, Vec<Handle>> {
        lock_ignoring_poison(&self.queues)
    }
}

impl<T: Send + Sync> Dependency for DeferredFree<T> {
    fn record_use(&self, queue: &Handle) {
        let mut queues = self.lock_queues();
        if queues.iter().all(|recorded| recorded.as_raw() != queue.as_raw()) {
            queues.push(queue.clone());
        }
    }
}

impl<T> Drop for DeferredFree<T> {
    fn drop(&mut self) {
        let finish = |queue: &Handle| {
            // SAFETY: each handle is a live queue.
            queue.api.record_cleanup_result(unsafe { queue.api.clFinish(queue.as_raw()) }).is_some()
        };
        if self.lock_queues().iter().all(finish) {
            // SAFETY: `storage` is not used again.
            unsafe { ManuallyDrop::drop(&mut self.storage) }
        }
    }
}

/// Bytes of a memory object that other mappings, native kernels and commands may alias. They are
/// only ever copied, so no Rust reference to them exists.
#[derive(Clone, Copy)]
pub(super) struct AliasedBytes {
    pub pointer: NonNull<u8>,
    pub size: usize,
}

/// Prevents a data race between threads that copy overlapping `AliasedBytes`.
static COPY_LOCK: Mutex<()> = Mutex::new(());

impl AliasedBytes {
    /// # Safety
    /// The bytes are readable.
    pub unsafe fn read_bytes(self) -> Vec<u8> {
        let (mut bytes, _guard) = (vec![0; self.size], COPY_LOCK.lock());
        // SAFETY: guaranteed by the caller, and `bytes` is a new allocation of that size.
        unsafe { self.pointer.as_ptr().copy_to_nonoverlapping(bytes.as_mut_ptr(), self.size) };
        bytes
    }

    /// # Safety
    /// The bytes are writable.
    pub unsafe fn write_bytes(self, bytes: &[u8]) {
        assert_eq!(bytes.len(), self.size, "the data and the mapped region differ in size");
        let _guard = COPY_LOCK.lock();
        // SAFETY: guaranteed by the caller. No reference points into the destination.
        unsafe { self.pointer.as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), self.size) };
    }
}
