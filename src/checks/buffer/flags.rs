//! The `cl_mem_flags` that restrict access by the host and by kernels, and buffers shared by devices.

use super::{
    ALLOCATION_MODES, MAP_CLAUSE, TRANSFER_CLAUSE,
    model_executor::{AllocationMode, generate_bytes},
};
use crate::{
    cl::{
        BlockingMode::Blocking,
        Buffer, Queue, RectLayout, Transfer, TransferRegion,
        raw::{self, CL_INVALID_OPERATION, CL_MEM_COPY_HOST_PTR},
    },
    device::Version,
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, Leniency, api_clause},
        requirement::{OPENCL_1_1, OPENCL_1_2},
    },
};

const IMMUTABLE_EXTENSION: &str = "cl_ext_immutable_memory_objects";

const SIZE: usize = 64;
const PACKED: RectLayout = RectLayout { origin: [0; 3], row_pitch: 0, slice_pitch: 0 };
const LINEAR: TransferRegion = TransferRegion::from_size(SIZE);
const RECT: TransferRegion = TransferRegion::Rect { from: PACKED, to: PACKED, region: [8, 4, 2] };

/// How the host accesses an entire buffer.
#[derive(Clone, Copy)]
struct AccessMethod {
    /// The last component of the check's name.
    name: &'static str,
    /// The calls that read and write, for messages.
    calls: [&'static str; 2],
    /// `None` for a mapping.
    region: Option<TransferRegion>,
}

const ACCESS_METHODS: [AccessMethod; 3] = [
    AccessMethod {
        name: "transfer",
        calls: ["clEnqueueReadBuffer", "clEnqueueWriteBuffer"],
        region: Some(LINEAR),
    },
    AccessMethod {
        name: "rect",
        calls: ["clEnqueueReadBufferRect", "clEnqueueWriteBufferRect"],
        region: Some(RECT),
    },
    AccessMethod {
        name: "map",
        calls: ["clEnqueueMapBuffer(CL_MAP_READ)", "clEnqueueMapBuffer(CL_MAP_WRITE)"],
        region: None,
    },
];

const HOST_FLAGS: [(&str, u64); 3] = [
    ("host_read_only", raw::CL_MEM_HOST_READ_ONLY),
    ("host_write_only", raw::CL_MEM_HOST_WRITE_ONLY),
    ("host_no_access", raw::CL_MEM_HOST_NO_ACCESS),
];

pub fn create_checks() -> Vec<Check> {
    let host_checks = HOST_FLAGS.into_iter().flat_map(|(flag_name, flag)| {
        ACCESS_METHODS.map(|method| {
            let name = format!("buffer.flags.{flag_name}.{}", method.name);
            let clause = if method.region.is_some() { TRANSFER_CLAUSE } else { MAP_CLAUSE };
            CheckSpec::new(name, clause, move |check| check_host_flag(check, flag, method))
                .with_requirements([OPENCL_1_2])
                .into_check()
        })
    });
    let other_checks = CheckSpec::create_checks(&[
        (
            "buffer.flags.immutable",
            IMMUTABLE_EXTENSION,
            &[Requirement::Extension(IMMUTABLE_EXTENSION)],
            check_immutable,
        ),
        (
            "buffer.two_devices",
            api_clause!("Shared OpenCL Objects"),
            &[OPENCL_1_1],
            check_two_devices,
        ),
    ]);
    host_checks.chain(other_checks).collect()
}

fn check_host_flag(check: &CheckContext, flag: u64, method: AccessMethod) -> CheckResult {
    let data = generate_bytes(1, SIZE);
    let create_buffer =
        |flags| Buffer::with_host_ptr(check.context, raw::CL_MEM_READ_WRITE | flags, &data);
    let buffers = [
        ("a buffer", create_buffer(flag | CL_MEM_COPY_HOST_PTR)?),
        ("a CL_MEM_USE_HOST_PTR buffer", create_buffer(flag | raw::CL_MEM_USE_HOST_PTR)?),
        (
            "a sub-buffer that inherits the flag",
            create_buffer(flag | CL_MEM_COPY_HOST_PTR)?.create_sub_buffer(0, 0..SIZE)?,
        ),
        (
            "a sub-buffer that adds the flag",
            create_buffer(CL_MEM_COPY_HOST_PTR)?.create_sub_buffer(flag, 0..SIZE)?,
        ),
    ];
    for (description, buffer) in &buffers {
        check_host_access(check, description, buffer, method, flag)?;
        // The flag does not restrict commands that run on the device.
        check.queue.begin_command().enqueue_fill(buffer, &[9], 0..SIZE)?;
        let actual = read_through_copy(check, buffer)?;
        check.check_bytes(
            format_args!("after clEnqueueFillBuffer [on {description}]"),
            &actual,
            &[9; SIZE],
        );
    }
    Ok(())
}

/// Reads a buffer that the host may not read directly.
fn read_through_copy(check: &CheckContext, buffer: &Buffer) -> CheckResult<Vec<u8>> {
    let copy = Buffer::with_data(check.context, &generate_bytes(2, SIZE))?;
    let mut bytes = generate_bytes(3, SIZE);
    check.queue.copy_buffer(buffer, &copy, SIZE)?;
    check.queue.read_buffer(&copy, &mut bytes)?;
    Ok(bytes)
}

/// Checks that a read and a write of `buffer` each succeed or are rejected, as `flag` requires.
fn check_host_access(
    check: &CheckContext,
    description: &str,
    buffer: &Buffer,
    method: AccessMethod,
    flag: u64,
) -> CheckResult {
    let begin_command = || check.queue.begin_command();
    let map_buffer = |map_flags| begin_command().enqueue_map(buffer, map_flags, 0..SIZE, Blocking);
    let (old_bytes, new_bytes) = (generate_bytes(1, SIZE), generate_bytes(5, SIZE));
    let [read_call, write_call] = method.calls.map(|call| format!("{call} [on {description}]"));
    // Forbidden `map_flags` can also be read as invalid ones, and the CTS accepts any error.
    let leniency = if method.region.is_some() { Leniency::None } else { Leniency::OtherCode };
    let check_rejected =
        |call: &str, result| check.check_rejected(&call, result, &[CL_INVALID_OPERATION], leniency);
    let read_result = match method.region {
        Some(region) => begin_command()
            .enqueue_read(buffer, generate_bytes(4, SIZE), region, Blocking)
            .and_then(Transfer::into_host_memory),
        None => map_buffer(raw::CL_MAP_READ).and_then(|mut mapping| mapping.read_bytes()),
    };
    match flag {
        raw::CL_MEM_HOST_READ_ONLY => check.check_bytes(read_call, &read_result?, &old_bytes),
        _ => check_rejected(&read_call, read_result.map(drop)),
    }
    let write_result = match method.region {
        Some(region) => {
            begin_command().enqueue_write(buffer, new_bytes.clone(), region, Blocking).map(drop)
        }
        None => {
            map_buffer(raw::CL_MAP_WRITE).and_then(|mut mapping| mapping.write_bytes(&new_bytes))
        }
    };
    let expected = if flag == raw::CL_MEM_HOST_WRITE_ONLY {
        write_result.map(|()| new_bytes)?
    } else {
        check_rejected(&write_call, write_result);
        old_bytes
    };
    check.check_bytes(
        format_args!("after {write_call}"),
        &read_through_copy(check, buffer)?,
        &expected,
    );
    Ok(())
}

fn check_immutable(check: &CheckContext) -> CheckResult {
    let (description, data) = ("a CL_MEM_IMMUTABLE_EXT buffer", generate_bytes(1, SIZE));
    let buffer = Buffer::with_host_ptr(
        check.context,
        raw::CL_MEM_IMMUTABLE_EXT | CL_MEM_COPY_HOST_PTR,
        &data,
    )?;
    for method in ACCESS_METHODS {
        check_host_access(check, description, &buffer, method, raw::CL_MEM_HOST_READ_ONLY)?;
    }
    check.check_error_code(
        format_args!("clEnqueueFillBuffer on {description}"),
        check.queue.begin_command().enqueue_fill(&buffer, &[9], 0..SIZE),
        CL_INVALID_OPERATION,
    );
    let source = Buffer::with_data(check.context, &generate_bytes(2, SIZE))?;
    for (call, region) in [("clEnqueueCopyBuffer", LINEAR), ("clEnqueueCopyBufferRect", RECT)] {
        check.check_error_code(
            format_args!("{call} with {description} as dst_buffer"),
            check.queue.begin_command().enqueue_copy(&source, &buffer, region),
            CL_INVALID_OPERATION,
        );
    }
    check.check_contents(
        &format!("the final contents of {description}"),
        check.queue,
        &buffer,
        &data,
    )
}

/// A kernel copies the first half of one buffer to another, with each allocation mode and access flag.
pub fn check_kernel_access(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("copy_bytes")?;
    for mode in ALLOCATION_MODES {
        let create_buffer = |access_flag, seed| {
            let mode = AllocationMode { flags: mode.flags | access_flag, ..mode };
            mode.create_buffer(check.queue, generate_bytes(seed, 2 * SIZE))
        };
        for (source_flag, target_flag) in
            [(raw::CL_MEM_READ_ONLY, raw::CL_MEM_WRITE_ONLY), (raw::CL_MEM_READ_WRITE, 0)]
        {
            let (source, target) = (create_buffer(source_flag, 1)?, create_buffer(target_flag, 2)?);
            kernel.set_buffer(0, &target)?;
            kernel.set_buffer(1, &source)?;
            check.queue.launch_kernel(&kernel, SIZE, Some(1))?;
            let expected =
                [&generate_bytes(1, SIZE), &generate_bytes(2, 2 * SIZE)[SIZE..]].concat();
            let description = format!(
                "a copy from the access flag {source_flag:#x} to {target_flag:#x} [by a \
                     kernel, with {}]",
                mode.description
            );
            check.check_contents(&description, check.queue, &target, &expected)?;
        }
    }
    Ok(())
}

/// Each device writes a separate sub-buffer, and then reads the parent.
fn check_two_devices(check: &CheckContext) -> CheckResult {
    let (size, contexts) = (check.get_sub_buffer_alignment()?, check.create_two_device_contexts()?);
    let queues = [Queue::new(&contexts[0])?, Queue::new(&contexts[1])?];
    let parent = Buffer::with_data(&contexts[0], &generate_bytes(1, 2 * size))?;
    let data = generate_bytes(2, 2 * size);
    let source = Buffer::with_data(&contexts[0], &data)?;
    for (queue, offset) in queues.iter().zip([0, size]) {
        let sub_buffer = parent.create_sub_buffer(0, offset..offset + size)?;
        if check.capabilities.version >= Version(1, 2) {
            queue.begin_command().enqueue_migration(&sub_buffer, 0)?;
        }
        let region = TransferRegion::Linear { from: offset, to: 0, size };
        queue.begin_command().enqueue_copy(&source, &sub_buffer, region)?.wait_for_completion()?;
    }
    let description = "a buffer whose sub-buffers two devices wrote";
    queues.iter().try_for_each(|queue| check.check_contents(description, queue, &parent, &data))
}
