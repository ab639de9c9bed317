//! The `event` suite. It enqueues buffer copies where possible, so that it needs no compiler.

mod callback_calls;
mod callbacks;
mod commands;
mod launches;
mod order;
mod profiling;
mod status;
mod sub_device;

use crate::{
    checks::buffer,
    cl::{
        self, Buffer, Command, Context, Event, Kernel, NdRange, Queue, TransferRegion, UserEvent,
        raw,
    },
    framework::{
        Check,
        context::{CheckContext, CheckResult, OBSERVATION_DELAY},
    },
};
use std::{panic, thread};

const BUFFER_SIZE: usize = 1024;

pub fn create_checks() -> Vec<Check> {
    [
        status::create_checks(),
        sub_device::create_checks(),
        order::create_checks(),
        callbacks::create_checks(),
        callback_calls::create_checks(),
        profiling::create_checks(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub fn create_kernel_checks() -> Vec<Check> {
    [profiling::create_kernel_checks(), status::create_kernel_checks(), launches::create_checks()]
        .into_iter()
        .flatten()
        .collect()
}

/// Three buffers and two copies. `data` reaches the last buffer only if the copies run in order.
struct CopyChain {
    data: Vec<u8>,
    buffers: [Buffer; 3],
    /// One for each copy if the check declares `buffer::create_source`, and otherwise none.
    kernels: Vec<Kernel>,
}

impl CopyChain {
    fn new(check: &CheckContext, context: &Context) -> CheckResult<Self> {
        let data = check.generate_random_bytes(BUFFER_SIZE);
        let create_zeroed = || Buffer::with_data(context, &[0u8; BUFFER_SIZE]);
        let buffers = [Buffer::with_data(context, &data)?, create_zeroed()?, create_zeroed()?];
        let mut chain = Self { buffers, data, kernels: Vec::new() };
        if check.list_programs().iter().any(|source| source.name == buffer::PROGRAM_NAME) {
            for pair in chain.buffers.windows(2) {
                let mut kernel = check.create_kernel("copy_bytes")?;
                kernel.set_buffer(0, &pair[1])?;
                kernel.set_buffer(1, &pair[0])?;
                chain.kernels.push(kernel);
            }
            // Some drivers compile at the first launch, which no timeout may include. It copies zeros.
            chain.enqueue_second_copy(check.queue.begin_command())?.wait_for_completion()?;
        }
        Ok(chain)
    }

    fn enqueue_copy(&self, index: usize, command: Command) -> cl::Result<Event> {
        let region = TransferRegion::from_size(BUFFER_SIZE);
        match self.kernels.get(index) {
            Some(kernel) => command.enqueue_kernel(kernel, &NdRange::new(&[BUFFER_SIZE], &[])),
            None => command.enqueue_copy(&self.buffers[index], &self.buffers[index + 1], region),
        }
    }

    fn enqueue_first_copy(&self, command: Command) -> cl::Result<Event> {
        self.enqueue_copy(0, command)
    }

    fn enqueue_second_copy(&self, command: Command) -> cl::Result<Event> {
        self.enqueue_copy(1, command)
    }

    fn check_result(&self, check: &CheckContext, queue: &Queue) -> CheckResult {
        check.check_contents(
            "the destination of two dependent copies",
            queue,
            &self.buffers[2],
            &self.data,
        )
    }
}

/// Runs `body`, which terminates a command, on a queue in a new context. Every later call on that
/// context is implementation-defined, so errors from releasing its objects are discarded.
fn run_with_termination(
    check: &CheckContext,
    body: fn(&CheckContext, &Queue) -> CheckResult,
) -> CheckResult {
    let result = body(check, &Queue::new(&Context::new(check.device)?)?);
    check.context.take_cleanup_errors();
    result
}

/// Flushes `queues`, calls `observe` after `OBSERVATION_DELAY`, and then completes `user_event`.
/// The flush is on another thread, because some drivers block in `clFlush` until the commands have
/// run.
fn observe_while_blocked<T>(
    user_event: &UserEvent,
    queues: &[&Queue],
    observe: impl FnOnce() -> T,
) -> CheckResult<T> {
    thread::scope(|scope| {
        let flush_thread =
            scope.spawn(|| queues.iter().try_for_each(|queue| queue.flush_commands()));
        thread::sleep(OBSERVATION_DELAY);
        let observation = observe();
        user_event.set_complete()?;
        flush_thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?;
        Ok(observation)
    })
}

/// Checks that none of `events` completes before `user_event`, and then completes `user_event`.
fn check_blocked_until_complete(
    check: &CheckContext,
    user_event: &UserEvent,
    queues: &[&Queue],
    events: &[(&str, &Event)],
) -> CheckResult {
    let statuses = observe_while_blocked(user_event, queues, || {
        Vec::from_iter(events.iter().map(|(_, event)| event.get_status()))
    })?;
    for ((description, _), status) in events.iter().zip(statuses) {
        let status = status?;
        check.check_true(
            format_args!("{description} early"),
            status > raw::CL_COMPLETE,
            format_args!(
                "{description} finished with status {status} before the event that it waits for"
            ),
        );
    }
    Ok(())
}
