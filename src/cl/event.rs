//! Events and user events.

use super::{
    Api, Callback, CallbackReceiver, Context, Info, Result,
    callback::notify_status,
    handle::{Handle, impl_object},
    info::impl_info,
};
use cl_sys::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_event, cl_int};
use std::{ffi::c_void, ops::Deref, ptr::NonNull, sync::Arc};

#[derive(Clone)]
pub struct Event {
    pub(super) handle: Handle,
}

impl_object!(Event, clRetainEvent, clGetEventInfo);

struct ProfilingInfo<'a>(&'a Handle);
impl_info!(ProfilingInfo<'_>, clGetEventProfilingInfo, |this| this.0.api, this.0.as_raw());

impl Event {
    /// # Safety
    /// The caller transfers a reference to the event `raw`.
    pub(super) unsafe fn from_owned_raw(api: &Arc<Api>, raw: NonNull<c_void>) -> Self {
        // SAFETY: guaranteed by the caller.
        Self { handle: unsafe { Handle::from_owned_raw(api, raw, Api::clReleaseEvent, None) } }
    }

    fn create_user_event(context: &Context) -> Result<Self> {
        let (api, raw) = (&context.handle.api, context.handle.as_raw());
        // SAFETY: the context is alive, and the reference is new.
        unsafe { Ok(Self::from_owned_raw(api, api.clCreateUserEvent(raw)?)) }
    }

    /// Queries `CL_EVENT_COMMAND_EXECUTION_STATUS`.
    pub fn get_status(&self) -> Result<cl_int> {
        self.get_info(CL_EVENT_COMMAND_EXECUTION_STATUS)
    }

    /// Gives access to `clGetEventProfilingInfo`.
    pub fn as_profiling_info(&self) -> impl Info {
        ProfilingInfo(&self.handle)
    }

    pub fn wait_for_completion(&self) -> Result<()> {
        self.wait_with_events(&[])
    }

    /// Waits for this event and `others` in one call of `clWaitForEvents`.
    pub fn wait_with_events(&self, others: &[&Self]) -> Result<()> {
        let events: Vec<cl_event> =
            [self].iter().chain(others).map(|event| event.handle.as_raw()).collect();
        // SAFETY: the list holds that many live events.
        unsafe { self.handle.api.clWaitForEvents(events.len() as u32, events.as_ptr()) }
    }

    /// Registers `callback` for the execution status `status`.
    pub fn set_callback(&self, status: cl_int, callback: Callback) -> Result<()> {
        let (api, raw) = (&self.handle.api, self.handle.as_raw());
        // SAFETY: `notify_status` may be called at any time, with any `user_data`.
        unsafe { api.clSetEventCallback(raw, status, Some(notify_status), callback.to_user_data()) }
    }

    /// Calls `clSetUserEventStatus`, which drivers accept only for a user event.
    pub fn set_status(&self, status: cl_int) -> Result<()> {
        // SAFETY: the event is alive.
        unsafe { self.handle.api.clSetUserEventStatus(self.handle.as_raw(), status) }
    }
}

/// A user event. It is set to `CL_COMPLETE` on drop, so that no command waits for it indefinitely.
pub struct UserEvent(Event);

impl UserEvent {
    pub fn new(context: &Context) -> Result<Self> {
        Event::create_user_event(context).map(Self)
    }

    /// Creates a user event and completes it. Its callback releases the only reference.
    pub fn complete_and_release_in_callback(
        context: &Context,
        receiver: &CallbackReceiver,
    ) -> Result<()> {
        let event = Event::create_user_event(context)?;
        let (api, raw) = (&context.handle.api, event.handle.as_raw());
        let user_data = receiver.create_action_callback(0, move || drop(event)).to_user_data();
        // SAFETY: `receiver` holds the event until its callback runs, which is not before the second
        // call has begun. `notify_status` may be called at any time, with any `user_data`.
        unsafe {
            api.clSetEventCallback(raw, CL_COMPLETE, Some(notify_status), user_data)?;
            api.clSetUserEventStatus(raw, CL_COMPLETE)
        }
    }

    pub fn set_complete(&self) -> Result<()> {
        self.set_status(CL_COMPLETE)
    }
}

impl Deref for UserEvent {
    type Target = Event;

    fn deref(&self) -> &Event {
        &self.0
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        let api = &self.handle.api;
        if api.record_cleanup_result(self.get_status()) > Some(CL_COMPLETE) {
            api.record_cleanup_result(self.set_complete());
        }
    }
}
