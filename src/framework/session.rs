//! `Session`: one open device, and the state that its checks share.

use crate::{
    cl::{self, Context, Device, Queue},
    config::Settings,
    device::Capabilities,
    program::ProgramBuilder,
    sweep::BufferSetPool,
};
use std::sync::OnceLock;

pub struct Session {
    pub capabilities: Capabilities,
    pub settings: Settings,
    pub builder: ProgramBuilder,
    pub buffer_pool: BufferSetPool,
    /// An in-order queue that only the checks use.
    pub queue: Queue,
    /// Created by the first check that needs them. The Intel CPU runtime can deadlock one of its
    /// threads if such a queue is released just after a kernel completes, which would hang an
    /// unrelated check.
    pub out_of_order_queues: OnceLock<[Queue; 2]>,
    /// Created by the first two-device check, and released last, with the session. PoCL 3.1 frees a
    /// released sub-device while one of its own threads may still hold an event of its queue, which
    /// would crash an unrelated check. `event.released_sub_device` reports that fault.
    pub(super) sub_devices: OnceLock<Vec<Device>>,
}

impl Session {
    pub fn new(context: &Context, settings: Settings) -> cl::Result<Self> {
        let capabilities = Capabilities::from_device(context.get_device())?;
        Ok(Self {
            builder: ProgramBuilder::new(
                context,
                &capabilities,
                &settings.build_options,
                &settings.compilation,
            ),
            buffer_pool: BufferSetPool::new(context, &capabilities, &settings),
            capabilities,
            queue: Queue::new(context)?,
            settings,
            out_of_order_queues: OnceLock::new(),
            sub_devices: OnceLock::new(),
        })
    }

    pub fn get_context(&self) -> &Context {
        self.queue.get_context()
    }
}
