//! Runs a sequence of operations on two buffers and on a host model of them, and compares the two.

use crate::{
    cl::{self, BlockingMode, Buffer, Kernel, Queue, Transfer, TransferRegion, raw},
    framework::context::describe_first_difference,
    outcome::{Category, FailureMode},
};
use std::{fmt, hint::black_box, ops::Range};

/// The number of guard bytes in host memory after the last byte of a transfer.
const HOST_GUARD_SIZE: usize = 16;

/// The number of buffers that are not sub-buffers.
pub const ROOT_COUNT: usize = 2;

/// A root buffer, or a sub-buffer at `range` of one.
pub struct BufferView {
    pub root_index: usize,
    pub range: Range<usize>,
}

/// The buffers of a sequence, which operations identify by index. The roots come first.
pub struct BufferLayout {
    pub views: Vec<BufferView>,
}

impl BufferLayout {
    /// Creates roots of `size` bytes, without sub-buffers.
    pub fn new(size: usize) -> Self {
        Self {
            views: (0..ROOT_COUNT)
                .map(|root_index| BufferView { root_index, range: 0..size })
                .collect(),
        }
    }

    /// Adds three sub-buffers, of which two overlap. Their origins are multiples of `alignment`.
    pub fn with_sub_buffers(alignment: usize) -> Self {
        let size = 4 * alignment + 3;
        let mut layout = Self::new(size);
        let sub_buffers =
            [(0, 0..2 * alignment + 1), (0, alignment..3 * alignment), (1, 2 * alignment..size)];
        layout
            .views
            .extend(sub_buffers.map(|(root_index, range)| BufferView { root_index, range }));
        layout
    }
}

impl fmt::Display for BufferLayout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "buffers 0 and 1 of {} bytes", self.views[0].range.len())?;
        for (index, BufferView { root_index, range }) in
            self.views.iter().enumerate().skip(ROOT_COUNT)
        {
            write!(f, ", buffer {index} at {range:?} of buffer {root_index}")?;
        }
        Ok(())
    }
}

/// One command. `buffer`, `source` and `target` index the layout; `seed` selects the data written.
#[derive(Clone, Debug)]
pub enum Operation {
    Read { buffer: usize, region: TransferRegion, mode: BlockingMode },
    Write { buffer: usize, region: TransferRegion, mode: BlockingMode, seed: u8 },
    Copy { source: usize, target: usize, region: TransferRegion },
    Fill { buffer: usize, range: Range<usize>, pattern_size: usize, seed: u8 },
    Map { buffer: usize, range: Range<usize>, flags: u64, mode: BlockingMode, seed: u8 },
    Migrate { buffer: usize, flags: u64 },
    Launch { buffer: usize, range: Range<usize> },
}

/// The flags and `host_ptr` with which a buffer is created.
#[derive(Clone, Copy)]
pub struct AllocationMode {
    pub description: &'static str,
    pub flags: u64,
    /// The offset of `host_ptr` from a page boundary.
    pub page_offset: usize,
}

impl AllocationMode {
    pub const fn new(description: &'static str, flags: u64) -> Self {
        Self { description, flags, page_offset: 0 }
    }

    /// Creates a buffer that holds `data`, with a write if the flags take no `host_ptr`.
    pub fn create_buffer(self, queue: &Queue, data: Vec<u8>) -> cl::Result<Buffer> {
        let context = queue.get_context();
        if self.flags & (raw::CL_MEM_COPY_HOST_PTR | raw::CL_MEM_USE_HOST_PTR) != 0 {
            return Buffer::with_host_offset(context, self.flags, &data, self.page_offset);
        }
        let buffer = Buffer::with_flags(context, self.flags, data.len())?;
        let region = TransferRegion::from_size(data.len());
        queue.begin_command().enqueue_write(&buffer, data, region, BlockingMode::Blocking)?;
        Ok(buffer)
    }
}

/// Generates bytes with no short period, so that data at a wrong offset is detected.
pub fn generate_bytes(seed: u8, size: usize) -> Vec<u8> {
    (0..size as u32).map(|i| (i.wrapping_mul(0x9e37_79b1) >> 24) as u8 ^ seed).collect()
}

fn copy_region(source: &[u8], target: &mut [u8], region: TransferRegion) {
    for (source_range, target_range) in region.list_ranges() {
        target[target_range].copy_from_slice(&source[source_range]);
    }
}

/// The first failure in a sequence.
pub enum SequenceError {
    Driver(cl::Error),
    /// The memory that `description` names differs from the model.
    Contents {
        description: String,
        difference: String,
    },
    /// A mapping of a `CL_MEM_USE_HOST_PTR` buffer is not derived from `host_ptr`.
    MappedAddress {
        expected: usize,
        actual: usize,
    },
}

impl SequenceError {
    /// The mode names no command, because the first to be affected depends on the seed.
    pub fn get_mode(&self) -> FailureMode {
        match self {
            Self::Driver(error) => {
                FailureMode::new(Category::Call, error.get_code().map_or("", cl::get_error_name))
            }
            Self::Contents { .. } | Self::MappedAddress { .. } => Category::Wrong.into(),
        }
    }
}

impl From<cl::Error> for SequenceError {
    fn from(error: cl::Error) -> Self {
        Self::Driver(error)
    }
}

impl fmt::Display for SequenceError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Driver(error) => error.fmt(f),
            Self::Contents { description, difference } => write!(f, "{description}: {difference}"),
            Self::MappedAddress { expected, actual } => write!(
                f,
                "clEnqueueMapBuffer: expected host_ptr + offset ({expected:#x}), actual {actual:#x}"
            ),
        }
    }
}

type SequenceResult = Result<(), SequenceError>;

fn compare_bytes(description: &str, actual: &[u8], expected: &[u8]) -> SequenceResult {
    match describe_first_difference(actual, expected) {
        Some(difference) => {
            Err(SequenceError::Contents { description: description.into(), difference })
        }
        None => Ok(()),
    }
}

struct ModelExecutor<'a> {
    queue: &'a Queue,
    layout: &'a BufferLayout,
    kernel: Option<&'a mut Kernel>,
    buffers: Vec<Buffer>,
    /// The expected contents of each root.
    model: [Vec<u8>; ROOT_COUNT],
    /// Non-blocking transfers, each with the expected final contents of its host memory.
    pending_transfers: Vec<(Transfer, Vec<u8>)>,
}

/// Runs `operations` on new buffers. `kernel` is `transform_bytes`, if they include a launch.
pub fn run_sequence(
    queue: &Queue,
    layout: &BufferLayout,
    mode: AllocationMode,
    kernel: Option<&mut Kernel>,
    operations: &[Operation],
) -> SequenceResult {
    let model = [1, 2].map(|seed| generate_bytes(seed, layout.views[0].range.len()));
    let (buffers, pending_transfers) = Default::default();
    let mut executor = ModelExecutor { queue, layout, kernel, buffers, model, pending_transfers };
    let result = executor.run_operations(mode, operations);
    let finish_result = queue.finish_commands();
    // Releases sub-buffers before their parents. `api.lifetime.sub_buffer` tests the other order.
    executor.buffers.reverse();
    result.and(finish_result.map_err(SequenceError::from))
}

impl ModelExecutor<'_> {
    fn run_operations(&mut self, mode: AllocationMode, operations: &[Operation]) -> SequenceResult {
        for data in &self.model {
            self.buffers.push(mode.create_buffer(self.queue, data.clone())?);
        }
        for BufferView { root_index, range } in &self.layout.views[ROOT_COUNT..] {
            self.buffers.push(self.buffers[*root_index].create_sub_buffer(0, range.clone())?);
        }
        operations.iter().try_for_each(|operation| self.apply_operation(operation.clone()))?;
        for (transfer, expected) in self.pending_transfers.drain(..) {
            let actual = transfer.into_host_memory()?;
            compare_bytes("the host memory of a non-blocking transfer", &actual, &expected)?;
        }
        for (index, expected) in self.model.iter().enumerate() {
            let mut actual = generate_bytes(3, expected.len());
            self.queue.read_buffer(&self.buffers[index], &mut actual)?;
            compare_bytes(
                &format!("the final clEnqueueReadBuffer of buffer {index}"),
                &actual,
                expected,
            )?;
        }
        Ok(())
    }

    fn get_model_mut(&mut self, buffer: usize) -> &mut [u8] {
        let BufferView { root_index, range } = &self.layout.views[buffer];
        &mut self.model[*root_index][range.clone()]
    }

    /// Verifies the host memory of a blocking transfer now, and that of a non-blocking one last.
    fn verify_transfer(
        &mut self,
        transfer: Transfer,
        mode: BlockingMode,
        expected: Vec<u8>,
    ) -> SequenceResult {
        if mode == BlockingMode::NonBlocking {
            self.pending_transfers.push((transfer, expected));
            return Ok(());
        }
        let mut host = transfer.into_host_memory()?;
        compare_bytes("the host memory of a blocking transfer", &host, &expected)?;
        // Exposes a driver that reads the memory after the call has returned.
        black_box(&mut host).fill(0);
        Ok(())
    }

    fn apply_operation(&mut self, operation: Operation) -> SequenceResult {
        let command = self.queue.begin_command();
        match operation {
            Operation::Read { buffer, region, mode } => {
                let end = region.list_ranges().last().map_or(0, |(_, target)| target.end);
                let host = generate_bytes(4, end + HOST_GUARD_SIZE);
                let mut expected = host.clone();
                copy_region(self.get_model_mut(buffer), &mut expected, region);
                let transfer = command.enqueue_read(&self.buffers[buffer], host, region, mode)?;
                self.verify_transfer(transfer, mode, expected)?;
            }
            Operation::Write { buffer, region, mode, seed } => {
                let end = region.list_ranges().last().map_or(0, |(source, _)| source.end);
                let host = generate_bytes(seed, end + HOST_GUARD_SIZE);
                copy_region(&host, self.get_model_mut(buffer), region);
                let transfer =
                    command.enqueue_write(&self.buffers[buffer], host.clone(), region, mode)?;
                self.verify_transfer(transfer, mode, host)?;
            }
            Operation::Copy { source, target, region } => {
                let source_bytes = self.get_model_mut(source).to_vec();
                copy_region(&source_bytes, self.get_model_mut(target), region);
                command.enqueue_copy(&self.buffers[source], &self.buffers[target], region)?;
            }
            Operation::Fill { buffer, range, pattern_size, seed } => {
                let mut pattern = generate_bytes(seed, pattern_size);
                for chunk in self.get_model_mut(buffer)[range.clone()].chunks_mut(pattern_size) {
                    chunk.copy_from_slice(&pattern);
                }
                command.enqueue_fill(&self.buffers[buffer], &pattern, range)?;
                // Exposes a driver that reads the pattern after the call has returned.
                black_box(&mut pattern).fill(0);
            }
            Operation::Map { buffer, range, flags, mode, seed } => {
                self.apply_map(buffer, range, flags, mode, seed)?
            }
            Operation::Migrate { buffer, flags } => {
                command.enqueue_migration(&self.buffers[buffer], flags)?;
                if flags & raw::CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED != 0 {
                    let region = TransferRegion::from_size(self.get_model_mut(buffer).len());
                    let mode = BlockingMode::Blocking;
                    self.apply_operation(Operation::Write { buffer, region, mode, seed: 5 })?;
                }
            }
            Operation::Launch { buffer, range } => {
                for (i, byte) in self.get_model_mut(buffer)[range.clone()].iter_mut().enumerate() {
                    *byte = byte.wrapping_mul(3).wrapping_add(i as u8 | 1);
                }
                if let Some(kernel) = &mut self.kernel {
                    kernel.set_buffer(0, &self.buffers[buffer])?;
                    kernel.set_value(1, range.start as u32)?;
                    // One local size, because some drivers recompile the kernel for each.
                    self.queue.launch_kernel(kernel, range.len(), Some(1))?;
                }
            }
        }
        Ok(())
    }

    fn apply_map(
        &mut self,
        index: usize,
        range: Range<usize>,
        flags: u64,
        mode: BlockingMode,
        seed: u8,
    ) -> SequenceResult {
        let (queue, buffer) = (self.queue, self.buffers[index].clone());
        let mut mapping = queue.begin_command().enqueue_map(&buffer, flags, range.clone(), mode)?;
        if let (Some(host_ptr), Some(actual)) =
            (buffer.get_host_address(), mapping.get_host_address())
        {
            let expected = host_ptr + self.layout.views[index].range.start + range.start;
            if actual != expected {
                return Err(SequenceError::MappedAddress { expected, actual });
            }
        }
        let model = &mut self.get_model_mut(index)[range];
        if flags != raw::CL_MAP_WRITE_INVALIDATE_REGION {
            compare_bytes("the region from clEnqueueMapBuffer", &mapping.read_bytes()?, model)?;
        }
        if flags != raw::CL_MAP_READ {
            model.copy_from_slice(&generate_bytes(seed, model.len()));
            mapping.write_bytes(model)?;
        }
        queue.begin_command().enqueue_unmap(&mut mapping)?;
        Ok(())
    }
}
