//! Generates the inputs of an exhaustive 32-bit sweep on a device with discrete memory, which
//! avoids the upload. Results are still verified against host-generated inputs.

use super::buffer_set::BufferSet;
use crate::{
    cl::{self, Kernel, Program},
    inputs::{GOLDEN_STRIDE, InputSequence, RUN_LENGTH},
    outcome::{Category, Failure, FailureMode},
    program::{Source, template::fill_template},
};

const KERNEL_TEMPLATE: &str = include_str!("../../kernels/value/every_word.cl");
const KERNEL_NAME: &str = "every_word";
/// The subject of the generator's failure modes.
pub const GENERATOR_SUBJECT: &str = "input-generator";

pub struct DeviceInputGenerator {
    kernel: Kernel,
    is_verified: bool,
}

impl DeviceInputGenerator {
    pub fn create_source() -> Source {
        let values = [("RUN", &*RUN_LENGTH.to_string()), ("STRIDE", &GOLDEN_STRIDE.to_string())];
        Source::from_opencl_c(KERNEL_NAME, fill_template(KERNEL_TEMPLATE, &values), "")
    }

    pub fn new(program: &Program) -> cl::Result<Self> {
        Ok(Self { kernel: program.create_kernel(KERNEL_NAME)?, is_verified: false })
    }

    /// Enqueues a kernel that generates `count` inputs from index `start`.
    pub fn enqueue_generation(
        &mut self,
        buffers: &mut BufferSet,
        start: u64,
        count: usize,
    ) -> cl::Result<()> {
        self.kernel.set_value(1, start as u32)?;
        buffers.queue.launch_staged(&mut self.kernel, &mut [&mut buffers.input], count, None)
    }

    /// Returns a failure if the device's inputs for the last chunk differ from the host's. They are
    /// read back only for the first chunk and if `has_suspect_results`.
    pub fn verify_inputs(
        &mut self,
        buffers: &BufferSet,
        inputs: &InputSequence,
        (start, count): (u64, usize),
        has_suspect_results: bool,
    ) -> cl::Result<Option<Failure>> {
        if std::mem::replace(&mut self.is_verified, true) && !has_suspect_results {
            return Ok(None);
        }
        let (mut expected, mut actual) = (vec![0u32; count], vec![0u32; count]);
        inputs.fill_columns(start, count, 0..count, bytemuck::cast_slice_mut(&mut expected));
        buffers.input.read_device_buffer(&mut actual)?;
        let describe_difference = |offset: usize| {
            let description = format!(
                "kernel {KERNEL_NAME} computed input {} as {:#010x}, expected {:#010x}",
                start + offset as u64,
                actual[offset],
                expected[offset]
            );
            Failure::new(description, "OpenCL C, \"Arithmetic Operators\"")
                .with_mode(FailureMode::new(Category::Wrong, GENERATOR_SUBJECT))
        };
        Ok(actual.iter().zip(&expected).position(|(a, b)| a != b).map(describe_difference))
    }
}
