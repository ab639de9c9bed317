//! Launches a kernel whose first argument is an output of 32-bit words, and verifies that output.

use super::{CheckContext, CheckResult};
use crate::{
    cl::{self, Kernel, NdRange, Program, Queue, raw},
    device::Capabilities,
    framework::launch::{GuardedBuffer, KernelLaunch, Readback},
    outcome::Category,
    program::Source,
};

/// The value of an output word that the kernel has not written.
pub const PREFILL_WORD: u32 = 0xdead_beef;

/// The simplest kernel: `count(out, first)` writes `first + i` to `out[i]`.
pub const COUNT_KERNEL_SOURCE: &str = include_str!("../../../kernels/count.cl");

pub fn create_count_source(_: &Capabilities) -> Source {
    Source::from_opencl_c("count", COUNT_KERNEL_SOURCE.into(), "")
}

impl GuardedBuffer<u32> {
    /// Creates an output of `word_count` words, prefilled with `PREFILL_WORD`.
    pub fn new(queue: &Queue, word_count: usize) -> cl::Result<Self> {
        Self::with_contents(queue.get_context(), word_count, |words| words.fill(PREFILL_WORD))
    }

    /// Reads an output that `new` created. A modified guard or an unwritten word ends the check.
    pub fn read_output(&self, check: &CheckContext, queue: &Queue) -> CheckResult<Vec<u32>> {
        verify_output(check, self.read_contents(queue)?)
    }
}

fn verify_output(
    check: &CheckContext,
    (words, guard_result): Readback<u32>,
) -> CheckResult<Vec<u32>> {
    guard_result.map_err(|error| check.abort_on_guard(error))?;
    let Some(index) = words.iter().position(|&word| word == PREFILL_WORD) else { return Ok(words) };
    let message = format!("the kernel did not write output {index} of {}", words.len());
    Err(check.abort_with(message).with_mode(Category::Unwritten))
}

impl CheckContext<'_> {
    /// Launches `kernel` with a new output of `word_count` words as argument 0, and returns them.
    pub fn launch_and_read(
        &self,
        kernel: &mut Kernel,
        range: &NdRange,
        word_count: usize,
    ) -> CheckResult<Vec<u32>> {
        let output = GuardedBuffer::new(self.queue, word_count)?;
        KernelLaunch::new(kernel, range).with_argument(&output).enqueue_on(self.queue)?;
        output.read_output(self, self.queue)
    }

    /// Checks that a launch of one work-item writes `expected`.
    pub fn check_kernel_output(
        &self,
        description: &str,
        kernel: &mut Kernel,
        expected: &[u32],
    ) -> CheckResult {
        self.check_launch(description, kernel, &NdRange::new(&[1], &[]), expected)
    }

    /// Launches `kernel` with a new output as argument 0. Only a failed call ends the check.
    fn check_launch(
        &self,
        description: &str,
        kernel: &mut Kernel,
        range: &NdRange,
        expected: &[u32],
    ) -> CheckResult {
        let output = GuardedBuffer::new(self.queue, expected.len())?;
        KernelLaunch::new(kernel, range).with_argument(&output).enqueue_on(self.queue)?;
        match verify_output(self, output.read_contents(self.queue)?) {
            Ok(actual) => self.check_words(description, &actual, expected),
            Err(early_exit) => self.run_subtest(description, || Err(early_exit)),
        }
        Ok(())
    }

    /// Records the first word that differs as a failure.
    pub fn check_words(&self, description: &str, actual: &[u32], expected: &[u32]) {
        let mut pairs = actual.iter().zip(expected).enumerate();
        if let Some((index, (actual, expected))) = pairs.find(|(_, (a, b))| a != b) {
            self.record_failure(
                description,
                format_args!(
                    "{description}: output {index}: expected {expected} ({expected:#x}), \
                 actual {actual} ({actual:#x})"
                ),
            );
        }
    }

    /// Checks that `kernel` behaves like that of `COUNT_KERNEL_SOURCE` over `range`.
    pub fn check_count_kernel(
        &self,
        description: &str,
        kernel: &mut Kernel,
        range: &NdRange,
    ) -> CheckResult {
        let (first, global_size) = (1000, range.global[0]);
        kernel.set_value(1, first)?;
        self.check_launch(
            description,
            kernel,
            range,
            &Vec::from_iter(first..first + global_size as u32),
        )
    }

    /// Checks that `program` has a working kernel `count`.
    pub fn check_count_program(&self, description: &str, program: &Program) -> CheckResult {
        let mut kernel = program.create_kernel("count")?;
        self.check_count_kernel(description, &mut kernel, &NdRange::new(&[4], &[]))
    }

    /// Limits `requested_size` to a valid size of a one-dimensional work-group of `kernel`.
    pub fn clamp_work_group_size(
        &self,
        kernel: &Kernel,
        requested_size: usize,
    ) -> CheckResult<usize> {
        let max_size = kernel.get_max_work_group_size()?.min(self.capabilities.max_work_item_size);
        Ok(requested_size.min(max_size).max(1))
    }

    /// Checks that a `count` kernel runs in work-groups of 2, but not with an odd global size.
    pub fn check_non_uniform_rejected(&self, kernel: &mut Kernel) -> CheckResult {
        self.skip_unless(self.clamp_work_group_size(kernel, 2)? == 2, "a work-group size of 2")?;
        self.check_count_kernel("uniform work-groups", kernel, &NdRange::new(&[4], &[2]))?;
        let (output, range) = (GuardedBuffer::new(self.queue, 4)?, NdRange::new(&[3], &[2]));
        self.check_error_code(
            "clEnqueueNDRangeKernel(global_work_size = 3, local_work_size = 2)",
            KernelLaunch::new(kernel, &range).with_argument(&output).enqueue_on(self.queue),
            raw::CL_INVALID_WORK_GROUP_SIZE,
        );
        self.check_count_kernel(
            "uniform work-groups after a rejected launch",
            kernel,
            &NdRange::new(&[4], &[2]),
        )
    }
}
