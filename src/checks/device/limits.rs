//! Checks that the memory, work-group and argument limits that a device reports can be reached.

use super::query_spec::MB;
use crate::{
    cl::{self, BlockingMode, Buffer, Info, Kernel, NdRange, TransferRegion, raw},
    config::Tier,
    device::Capabilities,
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause, create_count_source},
        launch::{KernelArgument, KernelLaunch},
        requirement::SINGLE_DEVICE_CONTEXT,
    },
    program::{Source, template::fill_template},
};

const CLAUSE: &str = api_clause!("Querying Devices");
const LIMITS_SOURCE: &str = include_str!("../../../kernels/device/limits.cl");
const ARGUMENTS_TEMPLATE: &str = include_str!("../../../kernels/device/arguments.cl");

/// The maximum size of local or constant memory to test.
const MAX_TESTED_BYTES: u64 = 4 * MB;

/// The number of words that one work-item can access without triggering a GPU's watchdog.
const MAX_SAMPLED_WORDS: u32 = 4096;

const EXCESS_ALLOCATION: &[Requirement] = &[
    SINGLE_DEVICE_CONTEXT,
    Requirement::Capability(
        "a CL_DEVICE_MAX_MEM_ALLOC_SIZE that size_t can exceed",
        |capabilities| usize::try_from(capabilities.max_mem_alloc_size.saturating_add(1)).is_ok(),
    ),
    // A driver that wrongly accepts the size may also commit the memory.
    Requirement::Query("a run without --max-memory", |check| {
        Ok(check.session.settings.max_memory.is_none())
    }),
];

pub fn create_checks() -> Vec<Check> {
    let clause = api_clause!("Creating Buffer Objects");
    let mut checks = CheckSpec::create_checks(&[(
        "device.limit.excess_allocation",
        clause,
        EXCESS_ALLOCATION,
        check_excess_allocation,
    )]);
    checks.push(
        CheckSpec::new("device.limit.group_size", CLAUSE, check_work_group_size)
            .with_program(create_count_source)
            .into_check(),
    );
    checks.extend(CheckSpec::create_checks_with_program(
        |_| Source::from_opencl_c("limits", LIMITS_SOURCE.into(), ""),
        &[
            ("device.limit.allocation", CLAUSE, &[], check_max_allocation),
            ("device.limit.local_memory", CLAUSE, &[], check_local_memory),
            ("device.limit.constant_buffer", CLAUSE, &[], check_constant_buffer),
            ("device.limit.base_alignment", CLAUSE, &[], check_base_alignment),
        ],
    ));
    checks.extend([
        CheckSpec::new("device.limit.parameter_size", CLAUSE, check_parameter_size)
            .with_program(|capabilities| {
                generate_arguments_kernel(
                    "parameter-size",
                    get_max_argument_count(capabilities),
                    "uint2",
                    ".y",
                )
            })
            .into_check(),
        CheckSpec::new("device.limit.constant_arguments", CLAUSE, check_constant_arguments)
            .with_program(|capabilities| {
                let count = get_max_constant_count(capabilities);
                generate_arguments_kernel("constant-arguments", count, "constant uint *", "[0]")
            })
            .into_check(),
    ]);
    checks
}

/// Limits `requested_bytes` to the memory budget, and to 64 MiB at the smoke tier: some drivers
/// commit every allocated page, which could exhaust a board's memory.
pub fn clamp_allocation_size(check: &CheckContext, requested_bytes: usize) -> usize {
    let tier_limit =
        if check.session.settings.tier == Tier::Smoke { 64 * MB as usize } else { usize::MAX };
    check.clamp_buffer_size(requested_bytes.min(tier_limit), 1)
}

/// Runs a kernel that hashes a sample of `words` words, each of which must hold the complement of
/// its index.
fn check_sampled_hash(
    check: &CheckContext,
    address_space: &str,
    kernel: &mut Kernel,
    words: u32,
) -> CheckResult {
    let step = words.div_ceil(MAX_SAMPLED_WORDS).max(1);
    kernel.set_value(2, words)?;
    kernel.set_value(3, step)?;
    let hash = (0..words)
        .rev()
        .step_by(step as usize)
        .fold(0u32, |hash, i| hash.wrapping_mul(31).wrapping_add(!i));
    check.check_kernel_output(
        &format!("the hash of {address_space} memory [{words} words]"),
        kernel,
        &[hash],
    )
}

fn check_max_allocation(check: &CheckContext) -> CheckResult {
    const BLOCK_WORDS: usize = 256;
    let mut kernel = check.create_kernel("ends")?;
    let block_count = clamp_allocation_size(check, usize::MAX) / (4 * BLOCK_WORDS);
    let Capabilities { max_mem_alloc_size, global_mem_size, .. } = *check.capabilities;
    check.check_true(
        "minimum",
        max_mem_alloc_size.min(global_mem_size / 2) >= 4 * BLOCK_WORDS as u64,
        format_args!(
            "CL_DEVICE_MAX_MEM_ALLOC_SIZE ({max_mem_alloc_size}) or CL_DEVICE_GLOBAL_MEM_SIZE \
             ({global_mem_size}) is below the minimum"
        ),
    );
    check.skip_unless(block_count > 0, "a --max-memory of at least 1024 bytes")?;
    let size = block_count * 4 * BLOCK_WORDS;
    // The buffer has the maximum size, so it can have no guard bytes.
    let mut run_kernel = || -> cl::Result<Vec<u8>> {
        let (buffer, mut ends) = (Buffer::new(check.context, size)?, vec![0xff; 8]);
        let offsets = [(0, 0), (4, size - 4)];
        for (from, to) in offsets {
            check.queue.begin_command().enqueue_write(
                &buffer,
                ends.clone(),
                TransferRegion::Linear { from, to, size: 4 },
                BlockingMode::Blocking,
            )?;
        }
        KernelLaunch::new(&mut kernel, &NdRange::new(&[1], &[]))
            .with_argument(KernelArgument::Buffer(buffer.clone()))
            .with_value(block_count as u32 - 1)
            .with_value(BLOCK_WORDS as u32)
            .enqueue_on(check.queue)?;
        for (to, from) in offsets {
            ends = check
                .queue
                .begin_command()
                .enqueue_read(
                    &buffer,
                    ends,
                    TransferRegion::Linear { from, to, size: 4 },
                    BlockingMode::Blocking,
                )?
                .into_host_memory()?;
        }
        Ok(ends)
    };
    let out_of_memory_codes = [
        raw::CL_MEM_OBJECT_ALLOCATION_FAILURE,
        raw::CL_OUT_OF_RESOURCES,
        raw::CL_OUT_OF_HOST_MEMORY,
    ];
    match run_kernel() {
        // Other processes may be using the memory.
        Err(error) if error.get_code().is_some_and(|code| out_of_memory_codes.contains(&code)) => {
            check.warn_unless(
                "out of memory",
                false,
                format_args!("a buffer of {size} bytes could not be allocated: {error}"),
            );
        }
        ends => check.check_words(
            &format!("the first and last word of a buffer [{size} bytes]"),
            &Vec::from_iter(ends?.chunks(4).map(bytemuck::pod_read_unaligned::<u32>)),
            &[1, 2],
        ),
    }
    Ok(())
}

fn check_excess_allocation(check: &CheckContext) -> CheckResult {
    let size = check.capabilities.max_mem_alloc_size.saturating_add(1) as usize;
    Buffer::new(check.context, 1)?;
    check.check_error_code(
        format_args!("clCreateBuffer above CL_DEVICE_MAX_MEM_ALLOC_SIZE [size {size}]"),
        Buffer::new(check.context, size),
        raw::CL_INVALID_BUFFER_SIZE,
    );
    Ok(())
}

fn check_work_group_size(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("count")?;
    let (kernel_limit, device_limit) = (
        kernel.get_max_work_group_size()?,
        check.device.get_info::<usize>(raw::CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
    );
    check.check_true(
        "CL_KERNEL_WORK_GROUP_SIZE",
        (1..=device_limit).contains(&kernel_limit),
        format_args!(
            "clGetKernelWorkGroupInfo(CL_KERNEL_WORK_GROUP_SIZE): expected 1 to {device_limit}, \
             actual {kernel_limit}"
        ),
    );
    let group =
        check.clamp_work_group_size(&kernel, check.clamp_buffer_size(MB as usize, 4) / 8)?;
    check.check_count_kernel(
        &format!("clEnqueueNDRangeKernel with the maximum local_work_size [{group}]"),
        &mut kernel,
        &NdRange::new(&[2 * group], &[group]),
    )
}

fn check_local_memory(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("fill_local")?;
    let reserved = kernel.as_work_group_info().get_info_number(raw::CL_KERNEL_LOCAL_MEM_SIZE)?;
    // Local memory that the driver reserves may push the argument to the next aligned offset.
    let available_bytes = check
        .device
        .get_info_number(raw::CL_DEVICE_LOCAL_MEM_SIZE)?
        .saturating_sub(reserved.next_multiple_of(128));
    let words = (available_bytes.min(MAX_TESTED_BYTES) / 4) as u32;
    check.check_true(
        "minimum",
        words > 0 || check.capabilities.device_type & raw::CL_DEVICE_TYPE_CUSTOM != 0,
        format_args!(
            "CL_DEVICE_LOCAL_MEM_SIZE: expected more than the {reserved} bytes of \
             CL_KERNEL_LOCAL_MEM_SIZE"
        ),
    );
    check.skip_unless(words > 0, "local memory")?;
    kernel.set_local(1, 4 * words as usize)?;
    check_sampled_hash(check, "local", &mut kernel, words)
}

fn check_constant_buffer(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("read_constant")?;
    let limit = check
        .device
        .get_info_number(raw::CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)?
        .min(MAX_TESTED_BYTES);
    let words: Vec<u32> =
        (0..check.clamp_buffer_size(limit as usize, 3) as u32 / 4).map(|i| !i).collect();
    let buffer = Buffer::with_data(check.context, &words)?;
    kernel.set_buffer(1, &buffer)?;
    check_sampled_hash(check, "constant", &mut kernel, words.len() as u32)
}

/// Checks the alignment of the largest built-in type, which is all that a kernel is guaranteed.
fn check_base_alignment(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("low_address_bits")?;
    let max_vector_size = check.capabilities.get_max_vector_size() as u32;
    let buffers = (1..=16).map(|k| Buffer::new(check.context, 33 * k));
    for buffer in &buffers.collect::<Result<Vec<_>, _>>()? {
        kernel.set_buffer(1, buffer)?;
        kernel.set_buffer(2, buffer)?;
        let low_address_bits = check.launch_and_read(&mut kernel, &NdRange::new(&[1], &[]), 1)?[0];
        check.check_true(
            "alignment",
            low_address_bits % max_vector_size == 0,
            format_args!(
                "the low bits of a buffer's address in a kernel: expected a multiple of \
                 {max_vector_size}, actual {low_address_bits:#06x}"
            ),
        );
    }
    Ok(())
}

/// Generates a kernel that copies `count` arguments to its output. `access` is the suffix that
/// reads a `uint` from an argument.
fn generate_arguments_kernel(name: &str, count: u32, declaration: &str, access: &str) -> Source {
    let parameters: String = (0..count).map(|k| format!(", {declaration} a{k}")).collect();
    let copies: String = (0..count).map(|k| format!("    out[{k}] = a{k}{access};\n")).collect();
    let text =
        fill_template(ARGUMENTS_TEMPLATE, &[("PARAMETERS", &parameters), ("COPIES", &copies)]);
    Source::from_opencl_c(name, text, "")
}

/// The number of 8-byte arguments that fit after the output pointer. The specification allows a
/// kernel 255 arguments in all.
fn get_max_argument_count(capabilities: &Capabilities) -> u32 {
    (capabilities.max_parameter_size / 8).clamp(1, 255) as u32 - 1
}

fn get_max_constant_count(capabilities: &Capabilities) -> u32 {
    capabilities.max_constant_args.min(get_max_argument_count(capabilities).into()) as u32
}

fn check_parameter_size(check: &CheckContext) -> CheckResult {
    let count = get_max_argument_count(check.capabilities);
    let mut kernel = check.create_kernel("arguments")?;
    for k in 0..count {
        kernel.set_bytes(k + 1, bytemuck::bytes_of(&[0, 7 * k]))?;
    }
    check.check_kernel_output(
        &format!("the maximum parameter size [{count} arguments of 8 bytes]"),
        &mut kernel,
        &Vec::from_iter((0..count).map(|k| 7 * k)),
    )
}

fn check_constant_arguments(check: &CheckContext) -> CheckResult {
    let count = get_max_constant_count(check.capabilities);
    let mut kernel = check.create_kernel("arguments")?;
    let buffers: Vec<_> =
        (0..count).map(|k| Buffer::with_data(check.context, &[7 * k])).collect::<Result<_, _>>()?;
    for (index, buffer) in (1..).zip(&buffers) {
        kernel.set_buffer(index, buffer)?;
    }
    check.check_kernel_output(
        &format!("the maximum of constant arguments [{count}]"),
        &mut kernel,
        &Vec::from_iter((0..count).map(|k| 7 * k)),
    )
}
