//! Enumerating and partitioning devices, and creating contexts.

use crate::{
    cl::{Context, ContextDevices, Device, Info, Object, Queue, raw},
    device::Version,
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause, check_queries},
        requirement::{OPENCL_1_1, OPENCL_3_0},
    },
};

const CLAUSE: &str = api_clause!("Contexts");
const PARTITION_CLAUSE: &str = api_clause!("Partitioning a Device");
const DEVICE_TYPES: [u64; 3] =
    [raw::CL_DEVICE_TYPE_CPU, raw::CL_DEVICE_TYPE_GPU, raw::CL_DEVICE_TYPE_ACCELERATOR];

const EQUALLY: isize = raw::CL_DEVICE_PARTITION_EQUALLY as isize;
const PARTITION_EQUALLY: Requirement =
    Requirement::Query("partitioning into equal parts", |check| {
        check.supports_partition_type(EQUALLY)
    });

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("api.device.by_type", api_clause!("Querying Devices"), &[], check_devices_by_type),
        ("api.device.partition", PARTITION_CLAUSE, &[PARTITION_EQUALLY], check_partition),
        ("api.context.queries", CLAUSE, &[], check_context_queries),
        ("api.context.from_type", CLAUSE, &[], check_context_from_type),
        ("api.context.two_devices", CLAUSE, &[OPENCL_1_1], check_two_devices),
        ("api.context.destructor", CLAUSE, &[OPENCL_3_0], |check| {
            let context = Context::new(check.device)?;
            check.check_destructor_callbacks("a context", context, Context::set_destructor_callback)
        }),
    ])
}

fn sort_addresses(mut addresses: Vec<usize>) -> Vec<usize> {
    addresses.sort_unstable();
    addresses
}

/// Lists the handles of `devices` in ascending order.
fn list_addresses(devices: &[Device]) -> Vec<usize> {
    sort_addresses(devices.iter().map(Device::get_address).collect())
}

fn check_devices_by_type(check: &CheckContext) -> CheckResult {
    let platform = check.device.get_platform()?;
    let all_devices = platform.list_devices()?;
    let all_addresses = list_addresses(&all_devices);
    check.check_equal(
        "a second clGetDeviceIDs(CL_DEVICE_TYPE_ALL)",
        &list_addresses(&platform.list_devices()?),
        &all_addresses,
    );
    for device_type in DEVICE_TYPES {
        let mut expected = Vec::new();
        for device in &all_devices {
            if device.get_info_number(raw::CL_DEVICE_TYPE)? & device_type != 0 {
                expected.push(device.clone());
            }
        }
        check.check_equal(
            format_args!("clGetDeviceIDs(device_type = {device_type:#x})"),
            list_addresses(&platform.list_devices_of_type(device_type)?),
            list_addresses(&expected),
        );
    }
    let defaults = list_addresses(&platform.list_devices_of_type(raw::CL_DEVICE_TYPE_DEFAULT)?);
    let has_one_default = matches!(defaults[..], [default] if all_addresses.contains(&default));
    check.check_true(
        "default device",
        has_one_default || check.capabilities.device_type & raw::CL_DEVICE_TYPE_CUSTOM != 0,
        format_args!(
            "clGetDeviceIDs(CL_DEVICE_TYPE_DEFAULT): expected one of {all_addresses:x?}, \
                 actual {defaults:x?}"
        ),
    );
    Ok(())
}

fn check_partition(check: &CheckContext) -> CheckResult {
    let sub_devices = check.device.create_sub_devices(&[EQUALLY, 1])?;
    check.check_equal(
        "clCreateSubDevices with one compute unit per sub-device: num_devices_ret",
        sub_devices.len() as u64,
        check.device.get_info_number(raw::CL_DEVICE_MAX_COMPUTE_UNITS)?,
    );
    for sub_device in sub_devices.iter().take(2) {
        check_queries!(check, *sub_device,
            CL_DEVICE_PARENT_DEVICE => check.device.get_address(),
            CL_DEVICE_MAX_COMPUTE_UNITS => 1u32,
            CL_DEVICE_PARTITION_TYPE => vec![EQUALLY, 1, 0],
        );
        check.check_reference_count("a sub-device", sub_device, raw::CL_DEVICE_REFERENCE_COUNT)?;
    }
    Ok(())
}

fn check_context_queries(check: &CheckContext) -> CheckResult {
    let context = Context::new(check.device)?;
    let platform = check.device.get_platform()?.get_address();
    check_queries!(check, context,
        CL_CONTEXT_DEVICES => vec![check.device.get_address()],
        CL_CONTEXT_PROPERTIES => vec![raw::CL_CONTEXT_PLATFORM as usize, platform, 0],
    );
    if check.capabilities.version >= Version(1, 1) {
        check_queries!(check, context, CL_CONTEXT_NUM_DEVICES => 1u32);
    }
    check.check_reference_count("a context", &context, raw::CL_CONTEXT_REFERENCE_COUNT)
}

fn check_context_from_type(check: &CheckContext) -> CheckResult {
    let platform = check.device.get_platform()?;
    for device_type in
        DEVICE_TYPES.into_iter().chain([raw::CL_DEVICE_TYPE_DEFAULT, raw::CL_DEVICE_TYPE_ALL])
    {
        check.run_subtest(format_args!("type {device_type:#x}"), || {
            let call = format!("clCreateContextFromType(device_type = {device_type:#x})");
            let devices = platform.list_devices_of_type(device_type)?;
            let result =
                Context::with_devices(check.device, ContextDevices::OfType(device_type), &[]);
            let Some(first_device) = devices.first() else {
                let description = format!("{call} with no device of that type");
                check.check_error_code(description, result, raw::CL_DEVICE_NOT_FOUND);
                return Ok(());
            };
            let (context, candidates) = (result?, list_addresses(&devices));
            let members = context.get_info_list::<usize>(raw::CL_CONTEXT_DEVICES)?;
            // A platform may omit devices that cannot share a context.
            check.check_true(
            "CL_CONTEXT_DEVICES",
            !members.is_empty() && members.iter().all(|member| candidates.contains(member)),
            format_args!(
                "CL_CONTEXT_DEVICES after {call}: expected a non-empty subset of {candidates:x?}, \
                 actual {members:x?}"
            ),
        );
            let member = devices.iter().find(|device| members.contains(&device.get_address()));
            let queue = Queue::new(&context.with_device(member.unwrap_or(first_device)))?;
            check.check_queue_usable("a queue in the context", &queue)?;
            Ok(())
        });
    }
    Ok(())
}

fn check_two_devices(check: &CheckContext) -> CheckResult {
    let contexts = check.create_two_device_contexts()?;
    let devices = contexts.each_ref().map(|context| context.get_device().clone());
    check_queries!(check, contexts[0], CL_CONTEXT_NUM_DEVICES => 2u32);
    check.check_equal(
        "clGetContextInfo(CL_CONTEXT_DEVICES)",
        sort_addresses(contexts[0].get_info_list(raw::CL_CONTEXT_DEVICES)?),
        list_addresses(&devices),
    );
    contexts.iter().try_for_each(|context| {
        check.check_queue_usable("a queue in a context with two devices", &Queue::new(context)?)
    })
}
