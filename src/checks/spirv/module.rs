//! Loads and launches the modules of the SPIR-V checks.

use crate::{
    cl::{self, Buffer, NdRange, Program},
    device::Version,
    framework::{
        Requirement,
        context::{CheckContext, CheckResult},
        launch::{GuardedBuffer, KernelLaunch},
    },
    program::spirv,
};

/// The version of every module that needs no later one.
pub const BASE_VERSION: Version = Version(1, 0);
/// The frame for kernels that read their global ID from `%invocation`.
pub const INVOCATION_FRAME: &str = include_str!("../../../spirv/invocation.spvasm");
pub const SPIRV: Requirement = Requirement::SpirvVersion(BASE_VERSION);

/// Creates a program through the entry point of the device's OpenCL version.
pub fn create_il_program(check: &CheckContext, words: &[u32]) -> cl::Result<Program> {
    Program::from_il(check.context, words, spirv::get_default_il_entry(check.capabilities))
}

/// Launches one work-item of the kernel of `spirv::FRAME`, which uses only its first argument.
pub fn launch_frame_kernel<T>(
    check: &CheckContext,
    program: &Program,
    output: &GuardedBuffer<T>,
) -> CheckResult {
    let unused_buffer = Buffer::new(check.context, 4)?;
    KernelLaunch::new(&mut program.create_kernel("run")?, &NdRange::new(&[1], &[]))
        .with_argument(output)
        .with_argument(Buffer::new(check.context, 4)?)
        .with_argument(unused_buffer)
        .enqueue_on(check.queue)?;
    Ok(())
}

/// Checks that the kernel of `program` writes the single word 21.
pub fn check_writes_21(check: &CheckContext, description: &str, program: &Program) -> CheckResult {
    let output = GuardedBuffer::new(check.queue, 1)?;
    launch_frame_kernel(check, program, &output)?;
    check.check_words(description, &output.read_output(check, check.queue)?, &[21]);
    Ok(())
}
