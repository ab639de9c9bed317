//! The command-queue and buffers of one sweep thread, pooled for reuse across checks.

use super::GUARD_BYTES;
use crate::{
    cl::{self, Context, Kernel, Queue, StagedBuffer},
    config::Settings,
    device::{Capabilities, Version},
    sys::lock_ignoring_poison,
};
use std::sync::Mutex;

/// Outputs are prefilled with the first byte before a launch. If a result equals it, a relaunch
/// with the second distinguishes a correct result from an unwritten one. 0x7d7d is a signaling NaN
/// in half, which few functions return.
pub const PREFILL_BYTES: [u8; 2] = [0x7d, 0x82];

/// The bytes of inputs and results per chunk, and a `BufferSet`'s peak memory use in chunks. A
/// chunk is large enough to amortize a launch and small enough to stay in the host's cache.
const UNIFIED_MEMORY_BUDGET: (u64, u64) = (4 << 20, 3);
const DISCRETE_MEMORY_BUDGET: (u64, u64) = (8 << 20, 6);
/// The thread count is reduced before chunks shrink below this size.
const MIN_CHUNK_BYTES: u64 = 512 << 10;
/// No version or profile allows a lower `CL_DEVICE_MAX_MEM_ALLOC_SIZE`.
const MIN_LEGAL_MEMORY: u64 = 1 << 20;
/// Replaces an illegal memory limit: the minimum of the current specification.
const FALLBACK_MEMORY: u64 = 32 << 20;

/// The buffer sizes in bytes that a sweep requires.
#[derive(Clone, Copy)]
pub struct BufferSizes {
    pub input: usize,
    pub output: usize,
    /// Number of output buffers. A rule's first variant writes to the first; its other variants
    /// write to the second and are compared with the first.
    pub output_count: usize,
}

/// One thread's command-queue, input buffer and output buffers.
pub struct BufferSet {
    pub queue: Queue,
    pub input: StagedBuffer,
    pub outputs: Vec<StagedBuffer>,
    prefills_on_device: bool,
}

/// The idle buffer sets of a session, and the thread and chunk limits that its memory allows.
pub struct BufferSetPool {
    context: Context,
    has_unified_memory: bool,
    idle: Mutex<Vec<BufferSet>>,
    /// Whether outputs are prefilled with `clEnqueueFillBuffer`, which avoids a bus transfer.
    prefills_on_device: bool,
    pub(super) max_threads: usize,
    pub(super) max_chunk_bytes: usize,
}

impl BufferSetPool {
    pub fn new(context: &Context, capabilities: &Capabilities, settings: &Settings) -> Self {
        let (chunk_bytes, chunks_per_set) = if capabilities.has_unified_memory {
            UNIFIED_MEMORY_BUDGET
        } else {
            DISCRETE_MEMORY_BUDGET
        };
        // The `device.query` checks report an illegal limit. It must not make other checks skip.
        let [global_mem_size, max_mem_alloc_size] =
            [capabilities.global_mem_size, capabilities.max_mem_alloc_size]
                .map(|limit| if limit < MIN_LEGAL_MEMORY { FALLBACK_MEMORY } else { limit });
        let budget =
            settings.max_memory.unwrap_or(u64::MAX).min(global_mem_size / 2) / chunks_per_set;
        let thread_count = (settings.jobs as u64).min(budget / MIN_CHUNK_BYTES).max(1);
        Self {
            context: context.clone(),
            has_unified_memory: capabilities.has_unified_memory,
            idle: Mutex::default(),
            prefills_on_device: !capabilities.has_unified_memory
                && capabilities.version >= Version(1, 2),
            max_threads: thread_count as usize,
            max_chunk_bytes: chunk_bytes.min(budget / thread_count).min(max_mem_alloc_size)
                as usize,
        }
    }

    /// Takes a set from the pool, or creates one. After an OpenCL error the caller drops the set
    /// instead of releasing it.
    pub(super) fn acquire_buffers(&self, sizes: BufferSizes) -> cl::Result<BufferSet> {
        let idle = lock_ignoring_poison(&self.idle).pop();
        let (queue, input, outputs) = match idle {
            Some(BufferSet { queue, input, outputs, .. }) => (queue, Some(input), outputs),
            None => (Queue::new(&self.context)?, None, Vec::new()),
        };
        // Pinning memory can take as long as a whole sweep, so buffers never shrink.
        let ensure_capacity = |existing: Option<StagedBuffer>, size| match existing
            .filter(|existing| existing.get_size() >= size)
        {
            Some(existing) => Ok(existing),
            None => StagedBuffer::new(&queue, size, self.has_unified_memory),
        };
        let (input, mut existing) = (ensure_capacity(input, sizes.input)?, outputs.into_iter());
        let outputs =
            (0..sizes.output_count).map(|_| ensure_capacity(existing.next(), sizes.output));
        let mut outputs = outputs.collect::<cl::Result<Vec<_>>>()?;
        outputs.extend(existing);
        Ok(BufferSet { queue, input, outputs, prefills_on_device: self.prefills_on_device })
    }

    pub(super) fn release_buffers(&self, buffers: BufferSet) {
        lock_ignoring_poison(&self.idle).push(buffers);
    }
}

/// The parameters of one kernel launch on the inputs in a `BufferSet`.
#[derive(Clone, Copy)]
pub struct LaunchParameters {
    /// Number of inputs, including padding.
    pub input_count: usize,
    pub work_item_count: usize,
    pub work_group_size: usize,
    pub output_index: usize,
    pub result_bytes: usize,
    pub prefill: u8,
}

impl BufferSet {
    /// Prefills the output, runs `kernel` and reads the output back. Returns whether the guard
    /// bytes are intact.
    pub fn run_kernel(
        &mut self,
        kernel: &mut Kernel,
        launch: LaunchParameters,
    ) -> cl::Result<bool> {
        let output = &mut self.outputs[launch.output_index];
        let size = launch.result_bytes + 2 * GUARD_BYTES;
        if self.prefills_on_device {
            // Invalidates the host's guard bytes, so that a read that copies nothing is detected.
            output.get_host_bytes_mut()?[..GUARD_BYTES].fill(!launch.prefill);
            output.enqueue_fill(&[launch.prefill; 4], size)?;
        } else {
            output.get_host_bytes_mut()?[..size].fill(launch.prefill);
            output.enqueue_upload(size)?;
        }
        kernel.set_value(2, launch.input_count as u32)?;
        self.queue.launch_staged(
            kernel,
            &mut [output, &mut self.input],
            launch.work_item_count,
            Some(launch.work_group_size),
        )?;
        output.download_bytes(size, &mut self.input)?;
        let guards = [
            &output.get_host_bytes()[..GUARD_BYTES],
            &output.get_host_bytes()[size - GUARD_BYTES..size],
        ];
        Ok(guards == [&[launch.prefill; GUARD_BYTES]; 2])
    }

    pub fn get_result_bytes(&self, output_index: usize) -> &[u8] {
        &self.outputs[output_index].get_host_bytes()[GUARD_BYTES..]
    }
}
