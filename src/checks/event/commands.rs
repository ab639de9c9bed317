//! One command of each type, for the checks that apply to all of them.

use super::{BUFFER_SIZE, check_blocked_until_complete};
use crate::{
    cl::{
        self,
        BlockingMode::{self, Blocking, NonBlocking},
        Buffer, Command, Event, Info, Kernel, Mapping, NdRange, Queue, RectLayout, Transfer,
        TransferRegion, UserEvent, raw,
    },
    framework::{
        Requirement,
        context::{CheckContext, CheckResult},
        launch::GuardedBuffer,
        requirement::{OPENCL_1_0, OPENCL_1_1, OPENCL_1_2},
    },
};
use std::cell::RefCell;

const LINEAR: TransferRegion = TransferRegion::from_size(BUFFER_SIZE);
const PACKED: RectLayout = RectLayout { origin: [0; 3], row_pitch: 0, slice_pitch: 0 };
const RECT: TransferRegion = TransferRegion::Rect { from: PACKED, to: PACKED, region: [4, 4, 1] };

const NATIVE_KERNELS: Requirement = Requirement::Query("native kernels", |check| {
    let capabilities = check.device.get_info_number(raw::CL_DEVICE_EXECUTION_CAPABILITIES)?;
    Ok(capabilities & raw::CL_EXEC_NATIVE_KERNEL != 0)
});

/// What the commands operate on.
struct Operands<'a> {
    source: Buffer,
    target: Buffer,
    kernel: Option<&'a Kernel>,
    /// Owns the host memory until the commands are complete.
    transfers: RefCell<Vec<Transfer>>,
    mappings: RefCell<Vec<Mapping>>,
}

type EnqueueFn = fn(&Operands, Command) -> cl::Result<Event>;

/// A command's name, requirement and `CL_EVENT_COMMAND_TYPE`.
struct CommandSpec(&'static str, Requirement, u32, EnqueueFn);

#[rustfmt::skip]
const RUNTIME_COMMANDS: &[CommandSpec] = &[
    CommandSpec("write", OPENCL_1_0, raw::CL_COMMAND_WRITE_BUFFER, |operands, command| operands.enqueue_write(command, LINEAR)),
    CommandSpec("read", OPENCL_1_0, raw::CL_COMMAND_READ_BUFFER, |operands, command| operands.enqueue_read(command, LINEAR)),
    CommandSpec("copy", OPENCL_1_0, raw::CL_COMMAND_COPY_BUFFER, |operands, command| command.enqueue_copy(&operands.source, &operands.target, LINEAR)),
    CommandSpec("write_rect", OPENCL_1_1, raw::CL_COMMAND_WRITE_BUFFER_RECT, |operands, command| operands.enqueue_write(command, RECT)),
    CommandSpec("read_rect", OPENCL_1_1, raw::CL_COMMAND_READ_BUFFER_RECT, |operands, command| operands.enqueue_read(command, RECT)),
    CommandSpec("copy_rect", OPENCL_1_1, raw::CL_COMMAND_COPY_BUFFER_RECT, |operands, command| command.enqueue_copy(&operands.source, &operands.target, RECT)),
    CommandSpec("fill", OPENCL_1_2, raw::CL_COMMAND_FILL_BUFFER, |operands, command| command.enqueue_fill(&operands.target, &[1], 0..BUFFER_SIZE)),
    CommandSpec("migrate", OPENCL_1_2, raw::CL_COMMAND_MIGRATE_MEM_OBJECTS, |operands, command| command.enqueue_migration(&operands.target, 0)),
    CommandSpec("map", OPENCL_1_0, raw::CL_COMMAND_MAP_BUFFER, |operands, command| operands.enqueue_map(command, NonBlocking)),
    CommandSpec("unmap", OPENCL_1_0, raw::CL_COMMAND_UNMAP_MEM_OBJECT, |operands, command| command.enqueue_unmap(&mut operands.mappings.borrow_mut()[0])),
    CommandSpec("marker", OPENCL_1_2, raw::CL_COMMAND_MARKER, |_, command| command.enqueue_marker()),
    CommandSpec("barrier", OPENCL_1_2, raw::CL_COMMAND_BARRIER, |_, command| command.enqueue_barrier()),
];

#[rustfmt::skip]
const KERNEL_COMMANDS: &[CommandSpec] = &[
    CommandSpec("range", OPENCL_1_0, raw::CL_COMMAND_NDRANGE_KERNEL, |operands, command| command.enqueue_kernel(operands.get_kernel(), &NdRange::new(&[1], &[]))),
    CommandSpec("task", OPENCL_1_0, raw::CL_COMMAND_TASK, |operands, command| command.enqueue_task(operands.get_kernel())),
    CommandSpec("native", NATIVE_KERNELS, raw::CL_COMMAND_NATIVE_KERNEL, |operands, command| command.enqueue_native_kernel(<[u8]>::reverse, &operands.target)),
];

impl Operands<'_> {
    fn get_kernel(&self) -> &Kernel {
        self.kernel.expect("KERNEL_COMMANDS run with a kernel")
    }

    fn store_transfer(&self, transfer: Transfer) -> Event {
        let event = transfer.get_event().clone();
        self.transfers.borrow_mut().push(transfer);
        event
    }

    fn enqueue_write(&self, command: Command, region: TransferRegion) -> cl::Result<Event> {
        Ok(self.store_transfer(command.enqueue_write(
            &self.target,
            vec![2; BUFFER_SIZE],
            region,
            NonBlocking,
        )?))
    }

    fn enqueue_read(&self, command: Command, region: TransferRegion) -> cl::Result<Event> {
        Ok(self.store_transfer(command.enqueue_read(
            &self.source,
            vec![0; BUFFER_SIZE],
            region,
            NonBlocking,
        )?))
    }

    fn enqueue_map(&self, command: Command, mode: BlockingMode) -> cl::Result<Event> {
        let mapping = command.enqueue_map(&self.source, raw::CL_MAP_READ, 0..BUFFER_SIZE, mode)?;
        let event = mapping.get_event().clone();
        self.mappings.borrow_mut().push(mapping);
        Ok(event)
    }
}

/// Enqueues a command with the given wait list.
pub type CommandFn<'a> = dyn Fn(&[&Event]) -> cl::Result<Event> + 'a;

/// Checks one command, of the given type, on an in-order queue.
pub type CommandCheckFn = fn(&CheckContext, &Queue, u32, &CommandFn) -> CheckResult;

/// Runs `body` as a subtest for each of `RUNTIME_COMMANDS` that the device supports.
pub fn check_runtime_commands(
    check: &CheckContext,
    queue: &Queue,
    body: CommandCheckFn,
) -> CheckResult {
    RUNTIME_COMMANDS.iter().for_each(|spec| check_command(check, queue, spec, None, body));
    Ok(())
}

/// As `check_runtime_commands`, for the ways to run a kernel. The check must declare `count`.
pub fn check_kernel_commands(
    check: &CheckContext,
    queue: &Queue,
    body: CommandCheckFn,
) -> CheckResult {
    let (mut kernel, output) = (check.create_kernel("count")?, GuardedBuffer::new(queue, 1)?);
    kernel.set_buffer(0, &output.buffer)?;
    kernel.set_value(1, 9u32)?;
    KERNEL_COMMANDS.iter().for_each(|spec| check_command(check, queue, spec, Some(&kernel), body));
    check.check_words("the output of the launches", &output.read_output(check, queue)?, &[9]);
    Ok(())
}

fn check_command(
    check: &CheckContext,
    queue: &Queue,
    spec: &CommandSpec,
    kernel: Option<&Kernel>,
    body: CommandCheckFn,
) {
    let CommandSpec(name, requirement, command_type, enqueue) = spec;
    check.run_subtest(name, || {
        requirement.check_device(check)?;
        let create_buffer = || Buffer::with_data(queue.get_context(), &[0u8; BUFFER_SIZE]);
        let (source, target) = (create_buffer()?, create_buffer()?);
        let (transfers, mappings) = Default::default();
        let operands = Operands { source, target, kernel, transfers, mappings };
        if *command_type == raw::CL_COMMAND_UNMAP_MEM_OBJECT {
            operands.enqueue_map(queue.begin_command(), Blocking)?;
        }
        let result = body(check, queue, *command_type, &|wait_list| {
            enqueue(&operands, queue.begin_command_after(wait_list))
        });
        result.unwrap_or_else(|early_exit| check.record_early_exit(early_exit));
        Ok(queue.finish_commands()?)
    });
}

/// The command must not complete before the event in its wait list.
pub fn check_wait_list(
    check: &CheckContext,
    queue: &Queue,
    _: u32,
    enqueue: &CommandFn,
) -> CheckResult {
    let user_event = UserEvent::new(queue.get_context())?;
    let event = enqueue(&[&user_event])?;
    check_blocked_until_complete(check, &user_event, &[queue], &[("the command", &event)])?;
    Ok(event.wait_for_completion()?)
}
