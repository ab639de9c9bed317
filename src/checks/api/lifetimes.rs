//! Implicit references: a released object stays alive exactly as long as others depend on it.

use super::create_objects_source;
use crate::{
    cl::{Buffer, CallbackReceiver, Context, NdRange, Program, Queue, UserEvent},
    framework::{
        Check, CheckSpec,
        context::{COUNT_KERNEL_SOURCE, CheckContext, CheckResult, api_clause},
        launch::{GuardedBuffer, KernelLaunch},
        requirement::{COMPILER, OPENCL_1_1},
    },
};

const MEMORY_CLAUSE: &str = api_clause!("Retaining and Releasing Memory Objects");
const PROGRAMS_CLAUSE: &str = api_clause!("Retaining and Releasing Program Objects");
const ARGUMENTS_CLAUSE: &str = api_clause!("Setting Kernel Arguments");

pub fn create_checks() -> Vec<Check> {
    let mut checks = CheckSpec::create_checks_with_program(
        create_objects_source,
        &[
            ("api.lifetime.pending_launch", MEMORY_CLAUSE, &[OPENCL_1_1], check_pending_launch),
            ("api.lifetime.argument", ARGUMENTS_CLAUSE, &[OPENCL_1_1], check_argument),
        ],
    );
    checks.extend(CheckSpec::create_checks(&[
        ("api.lifetime.sub_buffer", MEMORY_CLAUSE, &[OPENCL_1_1], check_sub_buffer),
        ("api.lifetime.program", PROGRAMS_CLAUSE, &[COMPILER], check_program),
        ("api.lifetime.repeated_setup", api_clause!("Contexts"), &[COMPILER], check_repeated_setup),
    ]));
    checks
}

/// The kernel, its inputs and its event are all released before the launch can start.
fn check_pending_launch(check: &CheckContext) -> CheckResult {
    let (mut kernel, output) = (check.create_kernel("sum")?, GuardedBuffer::new(check.queue, 1)?);
    let user_event = UserEvent::new(check.context)?;
    let create_word = |value: u32| Buffer::with_data(check.context, &[value]);
    let inputs = [create_word(1)?, create_word(20)?];
    KernelLaunch::new(&mut kernel, &NdRange::new(&[1], &[]))
        .with_argument(&output)
        .with_argument(inputs[0].clone())
        .with_argument(inputs[1].clone())
        .enqueue_after(check.queue, &[&user_event])?;
    drop((kernel, inputs));
    // These would reuse the inputs' memory if the driver had freed it.
    let _replacements = [create_word(0)?, create_word(0)?];
    user_event.set_complete()?;
    let description = "a launch whose kernel and input buffers were released before it started";
    check.check_words(description, &output.read_output(check, check.queue)?, &[21]);
    Ok(())
}

/// `clSetKernelArg` does not retain a buffer.
fn check_argument(check: &CheckContext) -> CheckResult {
    let (mut kernel, buffer) = (check.create_kernel("count")?, Buffer::new(check.context, 4)?);
    let receiver = CallbackReceiver::default();
    buffer.set_destructor_callback(receiver.create_callback(0))?;
    kernel.set_buffer(0, &buffer)?;
    drop(buffer);
    let description = "the destruction of a released buffer that is set as a kernel argument";
    check.wait_for_callback(&receiver, description).map(drop)
}

fn check_sub_buffer(check: &CheckContext) -> CheckResult {
    let offset = check.get_sub_buffer_alignment()?;
    let data = check.generate_random_bytes(2 * offset);
    let sub_buffer =
        Buffer::with_data(check.context, &data)?.create_sub_buffer(0, offset..2 * offset)?;
    // This would reuse the parent's memory if the driver had freed it.
    let _replacement = Buffer::with_data(check.context, &vec![0u8; 2 * offset])?;
    let description = "a sub-buffer whose parent was released";
    check.check_contents(description, check.queue, &sub_buffer, &data[offset..])
}

fn check_program(check: &CheckContext) -> CheckResult {
    let program = check.build_program(check.create_program(COUNT_KERNEL_SOURCE)?, "")?;
    let mut kernel = program.create_kernel("count")?;
    drop(program);
    check.check_count_kernel(
        "a kernel whose program was released",
        &mut kernel,
        &NdRange::new(&[4], &[]),
    )
}

fn check_repeated_setup(check: &CheckContext) -> CheckResult {
    for iteration in 0..4u32 {
        let queue = Queue::new(&Context::new(check.device)?)?;
        let program = Program::from_source(queue.get_context(), COUNT_KERNEL_SOURCE)?;
        let mut kernel = check.build_program(program, "")?.create_kernel("count")?;
        let output = GuardedBuffer::new(&queue, 1)?;
        KernelLaunch::new(&mut kernel, &NdRange::new(&[1], &[]))
            .with_argument(&output)
            .with_value(iteration)
            .enqueue_on(&queue)?;
        check.check_words(
            "a kernel in a new context",
            &output.read_output(check, &queue)?,
            &[iteration],
        );
    }
    Ok(())
}
