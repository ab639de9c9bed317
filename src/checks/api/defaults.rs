//! Parameters that have a default, in every combination of given and omitted.

use crate::{
    cl::{
        ArgumentOverride, Buffer, Context, ContextDevices, Info, Object, Overridable,
        ParameterNames, Queue, Sampler, raw,
    },
    device::Feature,
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, api_clause, check_queries},
        requirement::{IMAGES, OPENCL_1_2, OPENCL_2_0},
    },
};

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("api.defaults.query", "OpenCL API, each clGet*Info", &[], check_query),
        ("api.defaults.context", api_clause!("Contexts"), &[], check_context),
        ("api.defaults.queue", api_clause!("Command-Queues"), &[OPENCL_2_0], check_queue),
        (
            "api.defaults.sub_buffer",
            api_clause!("Creating Buffer Objects"),
            &[OPENCL_1_2],
            check_sub_buffer,
        ),
        (
            "api.defaults.sampler",
            api_clause!("Creating Sampler Objects"),
            &[OPENCL_2_0, IMAGES],
            check_sampler,
        ),
    ])
}

/// With a null `param_value`, `param_value_size` is ignored and `param_value_size_ret` is optional.
fn check_null_value<T: Info>(check: &CheckContext, object: &T, param_name: u32) {
    check.run_subtest(T::CALL_NAME, || {
        let expected = object.get_info_bytes(param_name)?.len();
        for size in [0, 1, expected] {
            let mut size_ret = 0;
            object.query_without_value(param_name, size, Some(&mut size_ret))?;
            check.check_equal(
                format_args!("param_value_size_ret [param_value_size = {size}]"),
                size_ret,
                expected,
            );
            object.query_without_value(param_name, size, None)?;
        }
        Ok(())
    });
}

fn check_query(check: &CheckContext) -> CheckResult {
    check_null_value(check, &check.device.get_platform()?, raw::CL_PLATFORM_VERSION);
    check_null_value(check, check.device, raw::CL_DEVICE_TYPE);
    check_null_value(check, check.context, raw::CL_CONTEXT_DEVICES);
    check_null_value(check, check.queue, raw::CL_QUEUE_CONTEXT);
    check_null_value(check, &Buffer::new(check.context, 4)?, raw::CL_MEM_SIZE);
    Ok(())
}

/// `user_data` may be given only with `pfn_notify`. Without `properties`, the platform that
/// `clCreateContextFromType` selects is implementation-defined.
fn check_context(check: &CheckContext) -> CheckResult {
    const NULLS: [ParameterNames; 5] = [
        &["user_data"],
        &["pfn_notify", "user_data"],
        &["properties"],
        &["properties", "user_data"],
        &["properties", "pfn_notify", "user_data"],
    ];
    let calls = [
        ("clCreateContext", ContextDevices::Additional(&[]), &NULLS[..]),
        ("clCreateContextFromType", ContextDevices::OfType(raw::CL_DEVICE_TYPE_ALL), &NULLS[..2]),
    ];
    for (call, devices, cases) in calls {
        for &nulls in cases {
            check.run_subtest(format_args!("{call}({} = 0)", nulls.join(" = ")), || {
                let device = check.device.with_override(ArgumentOverride::new(call, nulls));
                let context = Context::with_devices(&device, devices, &[])?;
                check_context_properties(check, &context, !nulls.contains(&"properties"))?;
if let ContextDevices::Additional(_) = devices {
                    check_queries!(check, context, CL_CONTEXT_DEVICES => vec![device.get_address()]);
                    check.check_queue_usable("a copy", &Queue::new(&context)?)?;
                }
                Ok(())
            });
        }
    }
    Ok(())
}

fn check_context_properties(
    check: &CheckContext,
    context: &Context,
    has_list: bool,
) -> CheckResult {
    if has_list {
        let platform = check.device.get_platform()?.get_address();
        check_queries!(check, *context, CL_CONTEXT_PROPERTIES => vec![raw::CL_CONTEXT_PLATFORM as usize, platform, 0]);
        return Ok(());
    }
    let actual: Vec<usize> = context.get_info_list(raw::CL_CONTEXT_PROPERTIES)?;
    let message =
        format!("clGetContextInfo(CL_CONTEXT_PROPERTIES): expected [], actual {actual:x?}");
    // The CTS also accepts a lone terminator.
    check.warn_unless("terminator", actual != [0], &message);
    check.check_true("CL_CONTEXT_PROPERTIES", matches!(actual[..], [] | [0]), &message);
    Ok(())
}

fn check_queue(check: &CheckContext) -> CheckResult {
    let queue = Queue::with_properties(check.context, &[])?;
    check_queries!(check, queue, CL_QUEUE_PROPERTIES => 0u64);
    check.check_queue_usable("a queue with an empty property list", &queue)?;
    if check.supports_feature(&Feature::DEVICE_ENQUEUE)? {
        let flags = raw::CL_QUEUE_ON_DEVICE | raw::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let queue = Queue::with_properties(
            &Context::new(check.device)?,
            &[raw::CL_QUEUE_PROPERTIES.into(), flags],
        )?;
        let size: u32 = check.device.get_info(raw::CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE)?;
        check_queries!(check, queue, CL_QUEUE_SIZE => size);
    }
    Ok(())
}

/// The flags for kernel access and those for host access are inherited independently.
fn check_sub_buffer(check: &CheckContext) -> CheckResult {
    let (parent_access, parent_host_access) = (raw::CL_MEM_READ_WRITE, raw::CL_MEM_HOST_READ_ONLY);
    let flags = parent_access | parent_host_access | raw::CL_MEM_ALLOC_HOST_PTR;
    let parent = Buffer::with_flags(check.context, flags, 64)?;
    for access in [None, Some(raw::CL_MEM_READ_ONLY)] {
        for host_access in [None, Some(raw::CL_MEM_HOST_NO_ACCESS)] {
            let flags = access.unwrap_or(0) | host_access.unwrap_or(0);
            let expected = access.unwrap_or(parent_access)
                | host_access.unwrap_or(parent_host_access)
                | raw::CL_MEM_ALLOC_HOST_PTR;
            check.run_subtest(format_args!("flags {flags:#x}"), || {
                check_queries!(check, parent.create_sub_buffer(flags, 0..8)?, CL_MEM_FLAGS => expected);
                Ok(())
            });
        }
    }
    Ok(())
}

fn check_sampler(check: &CheckContext) -> CheckResult {
    // Each property's name, its default and another value.
    const PROPERTIES: [[u32; 3]; 3] = [
        [raw::CL_SAMPLER_NORMALIZED_COORDS, raw::CL_TRUE, raw::CL_FALSE],
        [raw::CL_SAMPLER_ADDRESSING_MODE, raw::CL_ADDRESS_CLAMP, raw::CL_ADDRESS_CLAMP_TO_EDGE],
        [raw::CL_SAMPLER_FILTER_MODE, raw::CL_FILTER_NEAREST, raw::CL_FILTER_LINEAR],
    ];
    let null_list = ArgumentOverride::new("clCreateSamplerWithProperties", &["sampler_properties"]);
    let cases = (0..8).map(|mask| (mask, ArgumentOverride::NONE)).chain([(0, null_list)]);
    for (given_mask, nulls) in cases {
        let is_given = |index: usize| given_mask >> index & 1 == 1;
        let given = (0..3).filter(|&index| is_given(index)).map(|index| PROPERTIES[index]);
        let list = Vec::from_iter(given.flat_map(|[name, _, value]| [name, value].map(u64::from)));
        let expected = [0, 1, 2].map(|index| PROPERTIES[index][1 + usize::from(is_given(index))]);
        check.run_case(format_args!("the properties {list:x?}"), || {
            check_queries!(check, Sampler::with_properties(&check.context.with_override(nulls), &list)?,
                CL_SAMPLER_NORMALIZED_COORDS => expected[0],
                CL_SAMPLER_ADDRESSING_MODE => expected[1],
                CL_SAMPLER_FILTER_MODE => expected[2],
            );
            Ok(())
        });
    }
    Ok(())
}
