//! Checks that a released sub-device stays alive while its command-queues and their events do.
//!
//! The released handle is inaccessible to the host, and using a queue of a deleted device crashes
//! only if the memory has been overwritten. So the deletion is detected from handle reuse: the
//! specification's glossary requires each object to have a unique handle during its lifetime.

use super::CopyChain;
use crate::{
    cl::{Context, Device, Object, Queue, raw},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult},
    },
};
use std::mem;

const CLAUSE: &str = "OpenCL API, \"Partitioning a Device\" (clReleaseDevice)";
const BY_COUNTS: isize = raw::CL_DEVICE_PARTITION_BY_COUNTS as isize;
const PARTITIONING: Requirement =
    Requirement::Query("partitioning by counts", |check| check.supports_partition_type(BY_COUNTS));

/// An allocator may cache or coalesce a freed block, so one sub-device would not show reuse reliably.
const SUB_DEVICE_COUNT: usize = 16;

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[(
        "event.released_sub_device",
        CLAUSE,
        &[PARTITIONING],
        check_released_sub_device,
    )])
}

/// Creates up to `SUB_DEVICE_COUNT` sub-devices of one compute unit. They overlap, so a driver may
/// refuse some of them.
fn create_sub_devices(check: &CheckContext) -> CheckResult<Vec<Device>> {
    let mut sub_devices = Vec::new();
    for _ in 0..SUB_DEVICE_COUNT {
        match check.device.create_sub_devices(&[BY_COUNTS, 1, 0]) {
            Err(error) if error.get_code() == Some(raw::CL_DEVICE_PARTITION_FAILED) => break,
            result => sub_devices.extend(result?),
        }
    }
    Ok(sub_devices)
}

fn check_released_sub_device(check: &CheckContext) -> CheckResult {
    let (mut released_handles, mut queues) = (Vec::new(), Vec::new());
    for sub_device in create_sub_devices(check)? {
        released_handles.push(sub_device.get_address());
        queues.push(Queue::new(&Context::new(&sub_device)?)?);
    }
    let queues =
        Vec::from_iter(queues.into_iter().map(|queue| queue.release_sub_device(check.device)));
    check.skip_unless(!queues.is_empty(), "a free compute unit for a sub-device")?;

    let new_sub_devices = create_sub_devices(check)?;
    let mut new_handles = new_sub_devices.iter().map(Device::get_address);
    if let Some(handle) = new_handles.find(|handle| released_handles.contains(handle)) {
        // Releasing the queues would make the driver read freed memory.
        mem::forget(queues);
        return Err(check.abort_with(format_args!(
            "clCreateSubDevices returned {handle:#x}, the handle of a released sub-device that \
             still has a command-queue: clReleaseDevice deleted it too early"
        )));
    }

    for queue in queues {
        let chain = CopyChain::new(check, queue.get_context())?;
        chain.enqueue_first_copy(queue.begin_command())?;
        let event = chain.enqueue_second_copy(queue.begin_command())?;
        chain.check_result(check, &queue)?;
        // The event is now the last object that refers to the sub-device.
        drop((chain, queue));
        event.wait_for_completion()?;
    }
    Ok(())
}
