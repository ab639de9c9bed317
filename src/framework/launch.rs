//! The launch path of every check but the sweeps: output buffers with guard bytes, and a builder that
//! sets a kernel's arguments and enqueues it.

use crate::cl::{
    self, Buffer, Context, Event, Image, Kernel, KernelValue, NdRange, Queue, Sampler,
    SvmAllocation,
};
use bytemuck::Pod;
use std::{fmt, marker::PhantomData, ops::Range};

/// The minimum size of a guard in bytes. It is a multiple of the alignment of every type.
pub const GUARD_SIZE: usize = 128;
pub const GUARD_BYTE: u8 = 0xa5;

/// A buffer of `T` in which every byte outside the output regions is `GUARD_BYTE`.
pub struct GuardedBuffer<T = u32> {
    pub buffer: Buffer,
    element_count: usize,
    /// Ranges of elements, ascending and disjoint.
    regions: Vec<Range<usize>>,
    element_type: PhantomData<T>,
}

/// The first guard byte that was modified.
#[derive(Debug, PartialEq, Eq)]
pub struct GuardError {
    offset: usize,
    actual: u8,
}

impl fmt::Display for GuardError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { offset, actual } = self;
        write!(
            f,
            "guard byte at offset {offset}, outside all outputs: \
             expected {GUARD_BYTE:#04x}, actual {actual:#04x}"
        )
    }
}

/// The elements that were read, and whether the guards are intact.
pub type Readback<T> = (Vec<T>, Result<(), GuardError>);

impl<T: Pod> GuardedBuffer<T> {
    /// Creates one region of `length` elements at offset 0, followed by a guard. `prefill`
    /// initialises the region.
    pub fn with_contents(
        context: &Context,
        length: usize,
        prefill: impl Fn(&mut [T]),
    ) -> cl::Result<Self> {
        let element_count = length + GUARD_SIZE.div_ceil(size_of::<T>());
        let regions = Vec::from_iter(Some(0..length));
        Self::with_regions(context, element_count, regions, |_, region| prefill(region))
    }

    /// Creates `element_count` elements. `prefill` initialises each region, given its index.
    pub fn with_regions(
        context: &Context,
        element_count: usize,
        regions: Vec<Range<usize>>,
        prefill: impl Fn(usize, &mut [T]),
    ) -> cl::Result<Self> {
        let mut elements = vec![T::zeroed(); element_count];
        for guard in list_guards::<T>(element_count, &regions) {
            bytemuck::cast_slice_mut(&mut elements)[guard].fill(GUARD_BYTE);
        }
        for (index, region) in regions.iter().enumerate() {
            prefill(index, &mut elements[region.clone()]);
        }
        let buffer = Buffer::with_data(context, bytemuck::cast_slice::<T, u8>(&elements))?;
        Ok(Self { buffer, element_count, regions, element_type: PhantomData })
    }

    /// Reads the elements from offset 0 to the end of the last region, and verifies all guards.
    pub fn read_contents(&self, queue: &Queue) -> cl::Result<Readback<T>> {
        let mut elements = vec![T::zeroed(); self.element_count];
        queue.read_buffer(&self.buffer, bytemuck::cast_slice_mut::<T, u8>(&mut elements))?;
        let guard_result = verify_guards(&elements, &self.regions);
        elements.truncate(self.regions.last().map_or(0, |region| region.end));
        Ok((elements, guard_result))
    }
}

/// Lists the ranges of bytes before, between and after `regions`.
fn list_guards<T>(
    element_count: usize,
    regions: &[Range<usize>],
) -> impl Iterator<Item = Range<usize>> {
    let starts = [0].into_iter().chain(regions.iter().map(|region| region.end));
    let ends = regions.iter().map(|region| region.start).chain([element_count]);
    starts.zip(ends).map(|(start, end)| start * size_of::<T>()..end * size_of::<T>())
}

fn verify_guards<T: Pod>(elements: &[T], regions: &[Range<usize>]) -> Result<(), GuardError> {
    let bytes: &[u8] = bytemuck::cast_slice(elements);
    let mut offsets = list_guards::<T>(elements.len(), regions).flatten();
    match offsets.find(|&offset| bytes[offset] != GUARD_BYTE) {
        Some(offset) => Err(GuardError { offset, actual: bytes[offset] }),
        None => Ok(()),
    }
}

/// The value of a kernel argument. It holds a reference to its object, if it has one.
pub enum KernelArgument {
    Buffer(Buffer),
    Image(Image),
    Sampler(Sampler),
    Svm(SvmAllocation),
    /// The size in bytes of a `local` argument.
    Local(usize),
    /// The bytes of an argument that is passed by value.
    Value(Vec<u8>),
}

impl From<Buffer> for KernelArgument {
    fn from(buffer: Buffer) -> Self {
        Self::Buffer(buffer)
    }
}

impl<T> From<&GuardedBuffer<T>> for KernelArgument {
    fn from(output: &GuardedBuffer<T>) -> Self {
        Self::Buffer(output.buffer.clone())
    }
}

/// A kernel, an ND-range and the leading arguments. Later arguments keep their current values.
pub struct KernelLaunch<'a> {
    kernel: &'a mut Kernel,
    range: &'a NdRange,
    arguments: Vec<KernelArgument>,
}

impl<'a> KernelLaunch<'a> {
    pub fn new(kernel: &'a mut Kernel, range: &'a NdRange) -> Self {
        Self { kernel, range, arguments: Vec::new() }
    }

    /// Appends the next argument, starting at index 0.
    pub fn with_argument(mut self, argument: impl Into<KernelArgument>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Appends an argument that is passed by value.
    pub fn with_value(self, value: impl KernelValue) -> Self {
        self.with_argument(KernelArgument::Value(bytemuck::bytes_of(&value).into()))
    }

    /// Sets the arguments and enqueues the kernel. It can be called repeatedly.
    pub fn enqueue_on(&mut self, queue: &Queue) -> cl::Result<Event> {
        self.enqueue_after(queue, &[])
    }

    /// As `enqueue_on`, with an event wait list.
    pub fn enqueue_after(&mut self, queue: &Queue, wait_list: &[&Event]) -> cl::Result<Event> {
        for (index, argument) in (0..).zip(&self.arguments) {
            match argument {
                KernelArgument::Buffer(buffer) => self.kernel.set_buffer(index, buffer),
                KernelArgument::Image(image) => self.kernel.set_object(index, image),
                KernelArgument::Sampler(sampler) => self.kernel.set_object(index, sampler),
                KernelArgument::Svm(allocation) => self.kernel.set_svm(index, allocation),
                KernelArgument::Local(size) => self.kernel.set_local(index, *size),
                KernelArgument::Value(bytes) => self.kernel.set_bytes(index, bytes),
            }?;
        }
        queue.begin_command_after(wait_list).enqueue_kernel(self.kernel, self.range)
    }
}

#[cfg(test)]
#[test]
fn only_bytes_outside_the_regions_are_guards() {
    for offset in 0..16 {
        let mut elements = [u16::from_ne_bytes([GUARD_BYTE; 2]); 8];
        bytemuck::cast_slice_mut(&mut elements)[offset] = 7u8;
        let is_output = (2..6).contains(&offset) || (10..12).contains(&offset);
        let expected = if is_output { Ok(()) } else { Err(GuardError { offset, actual: 7 }) };
        assert_eq!(verify_guards(&elements, &[1..3, 5..6]), expected);
    }
}
