//! Commands that take a wait list and return an event: launches, markers and barriers.

use super::{Api, Error, Event, Kernel, Queue, Result, list::as_ptr_or_null};
use cl_sys::{cl_command_queue, cl_event};
use std::ptr::{self, NonNull};

/// A queue and a wait list, for one command.
pub struct Command<'a> {
    pub(super) queue: &'a Queue,
    wait_list: Vec<cl_event>,
}

/// The index space of a launch. An empty `offset` or `local` is passed as null.
#[derive(Clone, Debug, Default)]
pub struct NdRange {
    pub offset: Vec<usize>,
    pub global: Vec<usize>,
    pub local: Vec<usize>,
}

impl NdRange {
    pub fn new(global: &[usize], local: &[usize]) -> Self {
        Self { offset: Vec::new(), global: global.into(), local: local.into() }
    }

    /// Returns the offset, global size and local size. Each is null or has `work_dim` entries.
    pub(super) fn as_pointers(&self) -> [*const usize; 3] {
        [&self.offset, &self.global, &self.local].map(|sizes| {
            let (length, work_dim) = (sizes.len(), self.global.len());
            assert!(length == 0 || length == work_dim, "{length} sizes for work_dim {work_dim}");
            as_ptr_or_null(sizes)
        })
    }
}

/// Calls `$call(command_queue, arguments..., num_events_in_wait_list, event_wait_list, event)`.
macro_rules! enqueue {
    ($command:expr, $call:ident($($argument:expr),*)) => {
        $command.submit_call(stringify!($call), &mut |api, queue, wait_count, wait_list, event| {
            api.$call(queue, $($argument,)* wait_count, wait_list, event)
        })
    };
}
pub(super) use enqueue;

type EnqueueFn<'a> =
    dyn FnMut(&Api, cl_command_queue, u32, *const cl_event, *mut cl_event) -> Result<()> + 'a;

impl Queue {
    /// Begins a command with an empty wait list.
    pub fn begin_command(&self) -> Command<'_> {
        self.begin_command_after(&[])
    }

    /// Begins a command whose wait list is `events`.
    pub fn begin_command_after<'a>(&'a self, events: &[&'a Event]) -> Command<'a> {
        Command {
            queue: self,
            wait_list: events.iter().map(|event| event.handle.as_raw()).collect(),
        }
    }

    /// Calls `clEnqueueBarrier`, of OpenCL 1.1.
    pub fn enqueue_legacy_barrier(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        unsafe { self.handle.api.clEnqueueBarrier(self.handle.as_raw()) }
    }

    /// Enqueues a one-dimensional range without an event. If `local_size` is `None`, the driver
    /// chooses it.
    pub fn launch_kernel(
        &self,
        kernel: &Kernel,
        global_size: usize,
        local_size: Option<usize>,
    ) -> Result<()> {
        let _arguments = kernel.retain_arguments("clEnqueueNDRangeKernel", self);
        // SAFETY: both sizes have one dimension, and the kernel's arguments are alive.
        unsafe {
            self.handle.api.clEnqueueNDRangeKernel(
                self.handle.as_raw(),
                kernel.handle.as_raw(),
                1,
                ptr::null(),
                &global_size,
                as_ptr_or_null(local_size.as_slice()),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        }
    }
}

impl Command<'_> {
    /// # Safety
    /// `enqueue` stores null or a new event reference through its last argument.
    pub(super) unsafe fn submit_call(
        &self,
        call: &'static str,
        enqueue: &mut EnqueueFn,
    ) -> Result<Event> {
        let (queue, mut event) = (&self.queue.handle, ptr::null_mut());
        let (wait_count, wait_list) =
            (self.wait_list.len() as u32, as_ptr_or_null(&self.wait_list));
        enqueue(&queue.api, queue.as_raw(), wait_count, wait_list, &mut event)?;
        let event = NonNull::new(event).ok_or_else(|| Error::InvalidOutput {
            call,
            description: "returned no event".into(),
        })?;
        // SAFETY: the caller guarantees that the reference is new.
        Ok(unsafe { Event::from_owned_raw(&queue.api, event) })
    }

    pub fn enqueue_kernel(self, kernel: &Kernel, range: &NdRange) -> Result<Event> {
        let ([offset, global, local], work_dim) = (range.as_pointers(), range.global.len() as u32);
        let _arguments = kernel.retain_arguments("clEnqueueNDRangeKernel", self.queue);
        let kernel = kernel.handle.as_raw();
        // SAFETY: each list is null or has `work_dim` entries, and the kernel's arguments are alive.
        unsafe { enqueue!(self, clEnqueueNDRangeKernel(kernel, work_dim, offset, global, local)) }
    }

    pub fn enqueue_task(self, kernel: &Kernel) -> Result<Event> {
        let _arguments = kernel.retain_arguments("clEnqueueTask", self.queue);
        // SAFETY: the kernel and its arguments are alive.
        unsafe { enqueue!(self, clEnqueueTask(kernel.handle.as_raw())) }
    }

    pub fn enqueue_marker(self) -> Result<Event> {
        // SAFETY: the queue and the events are alive.
        unsafe { enqueue!(self, clEnqueueMarkerWithWaitList()) }
    }

    pub fn enqueue_barrier(self) -> Result<Event> {
        // SAFETY: the queue and the events are alive.
        unsafe { enqueue!(self, clEnqueueBarrierWithWaitList()) }
    }

    /// Calls `clEnqueueMarker`, of OpenCL 1.1, which ignores the wait list.
    pub fn enqueue_legacy_marker(self) -> Result<Event> {
        // SAFETY: the queue is alive.
        unsafe {
            self.submit_call("clEnqueueMarker", &mut |api, queue, _, _, event| {
                api.clEnqueueMarker(queue, event)
            })
        }
    }

    /// Calls `clEnqueueWaitForEvents`, of OpenCL 1.1: later commands wait for the wait list.
    pub fn enqueue_wait_for_events(mut self) -> Result<()> {
        let (queue, count) = (&self.queue.handle, self.wait_list.len() as u32);
        // SAFETY: the list holds `count` live events.
        unsafe {
            queue.api.clEnqueueWaitForEvents(queue.as_raw(), count, self.wait_list.as_mut_ptr())
        }
    }
}
