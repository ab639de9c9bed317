//! Delivers the driver's callbacks through channels. `user_data` is an integer, not a pointer, so
//! a callback that is repeated or arrives after its receiver is dropped is safe.

use crate::sys::lock_ignoring_poison;
use cl_sys::cl_int;
use std::{
    collections::BTreeMap,
    ffi::c_void,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
};

const TAG_COUNT: usize = 1 << u8::BITS;

/// One invocation of a callback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallbackEvent {
    /// The argument of `CallbackReceiver::create_callback`.
    pub tag: u8,
    /// The address of the object that the driver passed.
    pub object: usize,
    /// `event_command_status`, for event callbacks.
    pub status: Option<cl_int>,
}

/// Receives the invocations of the callbacks that it created.
pub struct CallbackReceiver {
    id: usize,
    events: Receiver<CallbackEvent>,
}

/// A callback to register with the driver. It encodes a receiver's id and a tag.
#[derive(Clone, Copy)]
pub struct Callback(usize);

/// What a callback does before it is reported.
type Action = Box<dyn FnOnce() + Send>;

struct Subscription {
    sender: Sender<CallbackEvent>,
    actions_by_tag: BTreeMap<u8, Action>,
}

/// No action may run or be dropped under this lock, because it may trigger another callback.
fn lock_subscriptions() -> MutexGuard<'static, BTreeMap<usize, Subscription>> {
    static SUBSCRIPTIONS: Mutex<BTreeMap<usize, Subscription>> = Mutex::new(BTreeMap::new());
    lock_ignoring_poison(&SUBSCRIPTIONS)
}

impl Default for CallbackReceiver {
    fn default() -> Self {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let (sender, events) = mpsc::channel();
        lock_subscriptions().insert(id, Subscription { sender, actions_by_tag: BTreeMap::new() });
        Self { id, events }
    }
}

impl CallbackReceiver {
    pub fn create_callback(&self, tag: u8) -> Callback {
        Callback(self.id * TAG_COUNT + usize::from(tag))
    }

    /// Creates a callback whose first invocation runs `action` before it is reported.
    pub fn create_action_callback(
        &self,
        tag: u8,
        action: impl FnOnce() + Send + 'static,
    ) -> Callback {
        let replaced = lock_subscriptions()
            .get_mut(&self.id)
            .map(|entry| entry.actions_by_tag.insert(tag, Box::new(action)));
        drop(replaced);
        self.create_callback(tag)
    }

    /// Returns `None` if no callback is invoked within `timeout`.
    pub fn receive_event(&self, timeout: Duration) -> Option<CallbackEvent> {
        self.events.recv_timeout(timeout).ok()
    }
}

impl Drop for CallbackReceiver {
    fn drop(&mut self) {
        let subscription = lock_subscriptions().remove(&self.id);
        drop(subscription);
    }
}

impl Callback {
    pub(super) fn to_user_data(self) -> *mut c_void {
        self.0 as _
    }
}

fn send_event(object: *mut c_void, status: Option<cl_int>, user_data: *mut c_void) {
    let (id, tag) = (user_data as usize / TAG_COUNT, user_data as u8);
    let entry = lock_subscriptions()
        .get_mut(&id)
        .map(|entry| (entry.sender.clone(), entry.actions_by_tag.remove(&tag)));
    if let Some((sender, action)) = entry {
        action.into_iter().for_each(|action| action());
        // This fails only if the check has ended.
        let _ = sender.send(CallbackEvent { tag, object: object as usize, status });
    }
}

pub(super) extern "C" fn notify_object(object: *mut c_void, user_data: *mut c_void) {
    send_event(object, None, user_data);
}

pub(super) extern "C" fn notify_status(event: *mut c_void, status: cl_int, user_data: *mut c_void) {
    send_event(event, Some(status), user_data);
}
