//! Assertions that apply to several kinds of OpenCL object.

use super::{CheckContext, CheckResult, OBSERVATION_DELAY, create_mode};
use crate::{
    cl::{
        self, Buffer, Callback, CallbackEvent, CallbackReceiver, Context, ContextDevices, Device,
        Event, Info, Object, Queue, raw,
    },
    device::Version,
    outcome::Category,
};
use std::{thread, time::Instant};

impl CheckContext<'_> {
    /// Checks that `event` completes without any further call that flushes its queue.
    pub fn poll_until_complete(&self, description: &str, event: &Event) -> CheckResult {
        let (start_time, timeout) = (Instant::now(), self.get_completion_timeout());
        while event.get_status()? > raw::CL_COMPLETE && start_time.elapsed() < timeout {
            thread::sleep(OBSERVATION_DELAY / 16);
        }
        self.check_equal(
            format_args!("the execution status of {description}"),
            event.get_status()?,
            raw::CL_COMPLETE,
        );
        Ok(())
    }

    /// Checks that `buffer` begins with the bytes `expected`.
    pub fn check_contents(
        &self,
        description: &str,
        queue: &Queue,
        buffer: &Buffer,
        expected: &[u8],
    ) -> CheckResult {
        let mut actual: Vec<u8> = expected.iter().map(|byte| !byte).collect();
        queue.read_buffer(buffer, &mut actual)?;
        self.check_bytes(description, &actual, expected);
        Ok(())
    }

    /// Checks that `buffer`, of at least 4 bytes, can be written and read through the session's queue.
    pub fn check_buffer_usable(&self, buffer: &Buffer) -> CheckResult {
        let mut data = vec![0; 4];
        self.queue.read_buffer(buffer, &mut data)?;
        data.iter_mut().for_each(|byte: &mut u8| *byte = byte.wrapping_add(1));
        self.queue.copy_buffer(&Buffer::with_data(self.context, &data)?, buffer, data.len())?;
        self.check_contents("a valid clEnqueueCopyBuffer", self.queue, buffer, &data)
    }

    /// Checks that `queue` can copy a buffer and read the copy back.
    pub fn check_queue_usable(&self, description: &str, queue: &Queue) -> CheckResult {
        let data = self.generate_random_bytes(64);
        let source = Buffer::with_data(queue.get_context(), &data)?;
        let destination = Buffer::with_data(queue.get_context(), &[0u8; 64])?;
        queue.copy_buffer(&source, &destination, data.len())?;
        // The queue may be out of order.
        queue.finish_commands()?;
        self.check_contents(description, queue, &destination, &data)
    }

    /// Checks that the reference count, which `param_name` queries, follows retains and releases.
    /// `object` must be idle, so that nothing else changes the count.
    pub fn check_reference_count(
        &self,
        description: &str,
        object: &impl Object,
        param_name: u32,
    ) -> CheckResult {
        let initial_count = object.get_info_number(param_name)?;
        let mut references = [object.retain_reference()?, object.retain_reference()?];
        let retained_count = object.get_info_number(param_name)?;
        references.iter_mut().try_for_each(|reference| reference.release_reference())?;
        self.check_equal(
            format_args!(
                "the reference count of {description} [before, between and after two retains and \
                 two releases]"
            ),
            [initial_count, retained_count, object.get_info_number(param_name)?],
            [0, 2, 0].map(|increment| initial_count.max(1) + increment),
        );
        Ok(())
    }

    /// Checks that destructor callbacks run after the last release, in reverse order of registration.
    pub fn check_destructor_callbacks<T: Object>(
        &self,
        description: &str,
        object: T,
        register_callback: fn(&T, Callback) -> cl::Result<()>,
    ) -> CheckResult {
        let (receiver, address) = (CallbackReceiver::default(), object.get_address());
        (0..3).try_for_each(|tag| register_callback(&object, receiver.create_callback(tag)))?;
        let mut last_reference = object.retain_reference()?;
        drop(object);
        if receiver.receive_event(OBSERVATION_DELAY).is_some() {
            return Err(self
                .abort_with(format_args!(
                    "a destructor callback of {description} ran before its last reference was \
                     released"
                ))
                .with_mode(create_mode(Category::Wrong, "early callback")));
        }
        last_reference.release_reference()?;
        for tag in (0..3).rev() {
            self.check_equal(
                format_args!("the next destructor callback of {description}"),
                self.wait_for_callback(&receiver, description)?,
                CallbackEvent { tag, object: address, status: None },
            );
        }
        Ok(())
    }

    /// Returns whether the device can be split in two by `partition_type`, a
    /// `CL_DEVICE_PARTITION_*` value.
    pub fn supports_partition_type(&self, partition_type: isize) -> CheckResult<bool> {
        let device = self.device;
        Ok(self.capabilities.version >= Version(1, 2)
            && device.get_info_number(raw::CL_DEVICE_PARTITION_MAX_SUB_DEVICES)? >= 2
            && device.get_info_list(raw::CL_DEVICE_PARTITION_PROPERTIES)?.contains(&partition_type))
    }

    /// Creates a context with two devices, and returns it once for each of them. They are the device
    /// under test and another of the same name, or else two of its sub-devices.
    pub fn create_two_device_contexts(&self) -> CheckResult<[Context; 2]> {
        let is_under_test = |device: &Device| device.get_address() == self.device.get_address();
        let root_devices = self.device.get_platform()?.list_devices()?;
        let is_root_device = root_devices.iter().any(is_under_test);
        let mut devices = Vec::new();
        for device in root_devices {
            if device.get_info_text(raw::CL_DEVICE_NAME)? == self.capabilities.name {
                devices.push(device);
            }
        }
        devices.sort_by_key(|device| !is_under_test(device));
        if !is_root_device || devices.len() < 2 {
            devices = self.get_sub_devices()?;
        }
        let [first, second, ..] = &devices[..] else {
            return Err(self.abort_with(format_args!(
                "clCreateSubDevices(num_devices_ret): expected 2, actual {}",
                devices.len()
            )));
        };
        let context =
            Context::with_devices(first, ContextDevices::Additional(&devices[1..2]), &[])?;
        Ok([context.with_device(first), context.with_device(second)])
    }

    /// Returns the session's two sub-devices, which the first call creates.
    fn get_sub_devices(&self) -> CheckResult<Vec<Device>> {
        if let Some(sub_devices) = self.session.sub_devices.get() {
            return Ok(sub_devices.clone());
        }
        let by_counts = raw::CL_DEVICE_PARTITION_BY_COUNTS as isize;
        let is_supported = self.supports_partition_type(by_counts)?;
        self.skip_unless(is_supported, "a second device, or partitioning by counts")?;
        let sub_devices = self.device.create_sub_devices(&[by_counts, 1, 1, 0])?;
        Ok(self.session.sub_devices.get_or_init(|| sub_devices).clone())
    }
}
