//! The error codes of the calls on buffers. Each invalid call differs from a valid one in one respect.

use super::{CREATE_CLAUSE, FILL_CLAUSE, MAP_CLAUSE, MIGRATE_CLAUSE, TRANSFER_CLAUSE};
use crate::{
    cl::{
        self, ArgumentOverride,
        BlockingMode::Blocking,
        Buffer, Context, Overridable, ParameterNames, Queue, RectLayout, TransferRegion,
        raw::{self, CL_INVALID_CONTEXT, CL_INVALID_VALUE},
    },
    device::Version,
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult},
        requirement::{OPENCL_1_1, OPENCL_1_2, SINGLE_DEVICE_CONTEXT},
    },
};

const SIZE: usize = 64;

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("buffer.error.create", CREATE_CLAUSE, &[], check_create),
        ("buffer.error.sub_buffer", CREATE_CLAUSE, &[OPENCL_1_1], check_sub_buffer),
        (
            "buffer.error.misaligned_sub_buffer",
            CREATE_CLAUSE,
            &[OPENCL_1_1, SINGLE_DEVICE_CONTEXT],
            check_misaligned_sub_buffer,
        ),
        ("buffer.error.read_write", TRANSFER_CLAUSE, &[], check_read_write),
        ("buffer.error.copy", TRANSFER_CLAUSE, &[], check_copy),
        ("buffer.error.rect", TRANSFER_CLAUSE, &[OPENCL_1_1], check_rect),
        ("buffer.error.fill", FILL_CLAUSE, &[OPENCL_1_2], check_fill),
        ("buffer.error.map", MAP_CLAUSE, &[], check_map),
        ("buffer.error.migrate", MIGRATE_CLAUSE, &[OPENCL_1_2], check_migrate),
    ])
}

fn create_zeroed_buffer(context: &Context) -> cl::Result<Buffer> {
    Buffer::with_data(context, &[0u8; SIZE])
}

/// Returns a context that writes and reads `buffers` after each rejected call.
fn add_buffer_probe<'a, const N: usize>(
    check: &'a CheckContext,
    buffers: [&'a Buffer; N],
) -> CheckResult<CheckContext<'a>> {
    check.with_usability_probe(move |check| {
        buffers.iter().try_for_each(|buffer| check.check_buffer_usable(buffer))
    })
}

fn check_create(check: &CheckContext) -> CheckResult {
    let cases: &[(ParameterNames, i32)] = &[
        (&["size"], raw::CL_INVALID_BUFFER_SIZE),
        (&["host_ptr"], raw::CL_INVALID_HOST_PTR),
        (&["flags"], raw::CL_INVALID_HOST_PTR),
    ];
    for flags in [raw::CL_MEM_COPY_HOST_PTR, raw::CL_MEM_USE_HOST_PTR] {
        check.check_null_arguments("clCreateBuffer", cases, &|nulls| {
            Buffer::with_host_ptr(&check.context.with_override(nulls), flags, &[0; SIZE]).map(drop)
        })?;
    }
    // Each is combined with CL_MEM_USE_HOST_PTR.
    let mut conflicting_flags = vec![
        raw::CL_MEM_READ_ONLY | raw::CL_MEM_WRITE_ONLY,
        raw::CL_MEM_READ_WRITE | raw::CL_MEM_READ_ONLY,
        raw::CL_MEM_ALLOC_HOST_PTR,
        raw::CL_MEM_COPY_HOST_PTR,
    ];
    if check.capabilities.version >= Version(1, 2) {
        let host_flags = [raw::CL_MEM_HOST_WRITE_ONLY, raw::CL_MEM_HOST_NO_ACCESS];
        conflicting_flags.extend(host_flags.map(|flag| flag | raw::CL_MEM_HOST_READ_ONLY));
    }
    for flags in conflicting_flags.into_iter().map(|flags| flags | raw::CL_MEM_USE_HOST_PTR) {
        check.check_error_code(
            format_args!("clCreateBuffer with the mutually exclusive flags {flags:#x}"),
            Buffer::with_host_ptr(check.context, flags, &[0; SIZE]),
            CL_INVALID_VALUE,
        );
    }
    Ok(())
}

fn check_sub_buffer(check: &CheckContext) -> CheckResult {
    let call = "clCreateSubBuffer";
    let parent = Buffer::with_flags(check.context, raw::CL_MEM_READ_ONLY, SIZE)?;
    let check = &check.with_usability_probe(|check| {
        check.check_buffer_usable(&parent.create_sub_buffer(0, 0..SIZE)?)
    })?;
    check.check_null_arguments(
        call,
        &[(&["buffer_create_type"], CL_INVALID_VALUE), (&["buffer_create_info"], CL_INVALID_VALUE)],
        &|nulls| parent.with_override(nulls).create_sub_buffer(0, 0..SIZE).map(drop),
    )?;
    for (description, flags, range, code) in [
        ("a region that is out of bounds", 0, 0..SIZE + 1, CL_INVALID_VALUE),
        ("a region of size 0", 0, 0..0, raw::CL_INVALID_BUFFER_SIZE),
        (
            "CL_MEM_READ_WRITE on a CL_MEM_READ_ONLY buffer",
            raw::CL_MEM_READ_WRITE,
            0..8,
            CL_INVALID_VALUE,
        ),
        ("CL_MEM_ALLOC_HOST_PTR", raw::CL_MEM_ALLOC_HOST_PTR, 0..8, CL_INVALID_VALUE),
    ] {
        let result = parent.create_sub_buffer(flags, range);
        check.check_error_code(format_args!("{call} with {description}"), result, code);
    }
    check.check_error_code(
        format_args!("{call} on a sub-buffer"),
        parent.create_sub_buffer(0, 0..8)?.create_sub_buffer(0, 0..4),
        raw::CL_INVALID_MEM_OBJECT,
    );
    if check.capabilities.version >= Version(1, 2) {
        let parent = Buffer::with_flags(check.context, raw::CL_MEM_HOST_NO_ACCESS, SIZE)?;
        check.check_error_code(
            format_args!("{call} with CL_MEM_HOST_READ_ONLY on a CL_MEM_HOST_NO_ACCESS buffer"),
            parent.create_sub_buffer(raw::CL_MEM_HOST_READ_ONLY, 0..8),
            CL_INVALID_VALUE,
        );
    }
    Ok(())
}

fn check_misaligned_sub_buffer(check: &CheckContext) -> CheckResult {
    let alignment = check.get_sub_buffer_alignment()?;
    let parent = Buffer::new(check.context, 2 * alignment)?;
    let check = &check.with_usability_probe(|check| {
        check.check_buffer_usable(&parent.create_sub_buffer(0, alignment..alignment + 4)?)
    })?;
    check.check_error_code(
        "clCreateSubBuffer(origin = 1)",
        parent.create_sub_buffer(0, 1..2),
        raw::CL_MISALIGNED_SUB_BUFFER_OFFSET,
    );
    Ok(())
}

fn check_read_write(check: &CheckContext) -> CheckResult {
    let buffer = create_zeroed_buffer(check.context)?;
    let foreign_buffer = create_zeroed_buffer(&Context::new(check.device)?)?;
    let read = |queue: &Queue, buffer, offset| {
        let region = TransferRegion::Linear { from: offset, to: 0, size: SIZE };
        queue
            .begin_command()
            .enqueue_read(buffer, vec![1; SIZE], region, Blocking)?
            .into_host_memory()
    };
    let write = |queue: &Queue, buffer, offset| {
        let region = TransferRegion::Linear { from: 0, to: offset, size: SIZE };
        queue.begin_command().enqueue_write(buffer, vec![2; SIZE], region, Blocking).map(drop)
    };
    let (queue, cases): (_, &[(ParameterNames, i32)]) =
        (check.queue, &[(&["ptr"], CL_INVALID_VALUE)]);
    check.check_null_arguments("clEnqueueWriteBuffer", cases, &|nulls| {
        write(&queue.with_override(nulls), &buffer, 0)
    })?;
    check.check_bytes("a valid clEnqueueReadBuffer", &read(queue, &buffer, 0)?, &[2; SIZE]);
    check.check_null_arguments("clEnqueueReadBuffer", cases, &|nulls| {
        read(&queue.with_override(nulls), &buffer, 0).map(drop)
    })?;
    let check = &add_buffer_probe(check, [&buffer])?;
    for (description, buffer, offset, code) in [
        ("offset + size out of bounds", &buffer, 1, CL_INVALID_VALUE),
        ("a buffer of another context", &foreign_buffer, 0, CL_INVALID_CONTEXT),
    ] {
        let result = read(queue, buffer, offset);
        check.check_error_code(
            format_args!("clEnqueueReadBuffer with {description}"),
            result,
            code,
        );
        let result = write(queue, buffer, offset);
        check.check_error_code(
            format_args!("clEnqueueWriteBuffer with {description}"),
            result,
            code,
        );
    }
    Ok(())
}

fn check_copy(check: &CheckContext) -> CheckResult {
    let (source, target) =
        (create_zeroed_buffer(check.context)?, create_zeroed_buffer(check.context)?);
    let foreign_buffer = create_zeroed_buffer(&Context::new(check.device)?)?;
    let size = SIZE / 2;
    let copy = |target, from, to| {
        let region = TransferRegion::Linear { from, to, size };
        check.queue.begin_command().enqueue_copy(&source, target, region)?.wait_for_completion()
    };
    copy(&source, 0, size)?;
    let check = &add_buffer_probe(check, [&source, &target])?;
    for (description, target, from, to, code) in [
        ("overlapping regions of one buffer", &source, 1, size, raw::CL_MEM_COPY_OVERLAP),
        ("src_offset + size out of bounds", &target, size + 1, 0, CL_INVALID_VALUE),
        ("dst_offset + size out of bounds", &target, 0, size + 1, CL_INVALID_VALUE),
        ("a dst_buffer of another context", &foreign_buffer, 0, 0, CL_INVALID_CONTEXT),
    ] {
        check.check_error_code(
            format_args!("clEnqueueCopyBuffer with {description}"),
            copy(target, from, to),
            code,
        );
    }
    Ok(())
}

fn check_rect(check: &CheckContext) -> CheckResult {
    let source = create_zeroed_buffer(check.context)?;
    // If the driver accepts an out-of-bounds region, the access stays within the parent.
    let target = Buffer::new(check.context, 2 * SIZE)?.create_sub_buffer(0, 0..SIZE)?;
    let (valid, region) = (RectLayout { origin: [0; 3], row_pitch: 8, slice_pitch: 32 }, [4, 2, 2]);
    let copy = |target, to, region| {
        let region = TransferRegion::Rect { from: valid, to, region };
        check.queue.begin_command().enqueue_copy(&source, target, region)?.wait_for_completion()
    };
    let write = |to, region| {
        let region = TransferRegion::Rect { from: valid, to, region };
        check
            .queue
            .begin_command()
            .enqueue_write(&target, vec![0; SIZE], region, Blocking)
            .map(drop)
    };
    copy(&source, RectLayout { origin: [4, 0, 0], ..valid }, region)?;
    write(valid, region)?;
    let check = &add_buffer_probe(check, [&source, &target])?;
    check.check_error_code(
        "clEnqueueCopyBufferRect with overlapping regions of one buffer",
        copy(&source, RectLayout { origin: [3, 0, 0], ..valid }, region),
        raw::CL_MEM_COPY_OVERLAP,
    );
    for (description, to, region) in [
        ("a destination region out of bounds", RectLayout { origin: [0, 0, 1], ..valid }, region),
        ("region[1] = 0", valid, [4, 0, 2]),
        ("a destination row pitch below region[0]", RectLayout { row_pitch: 2, ..valid }, region),
        (
            "a destination slice pitch below region[1] rows",
            RectLayout { slice_pitch: 12, ..valid },
            region,
        ),
    ] {
        let check_call = |call, result| {
            check.check_any_error_code(
                format_args!("{call} with {description}"),
                result,
                &[CL_INVALID_VALUE],
            )
        };
        check_call("clEnqueueCopyBufferRect", copy(&target, to, region));
        check_call("clEnqueueWriteBufferRect", write(to, region));
    }
    Ok(())
}

fn check_fill(check: &CheckContext) -> CheckResult {
    let call = "clEnqueueFillBuffer";
    let buffer = Buffer::new(check.context, 512)?;
    let check = &add_buffer_probe(check, [&buffer])?;
    let fill = |queue: &Queue, pattern_size, range| {
        queue
            .begin_command()
            .enqueue_fill(&buffer, &vec![1; pattern_size], range)?
            .wait_for_completion()
    };
    check.check_null_arguments(
        call,
        &[(&["pattern"], CL_INVALID_VALUE), (&["pattern_size"], CL_INVALID_VALUE)],
        &|nulls| fill(&check.queue.with_override(nulls), 4, 0..512),
    )?;
    for (description, pattern_size, range) in [
        ("pattern_size = 3", 3, 0..12),
        ("pattern_size = 256", 256, 0..512),
        ("an offset that is not a multiple of pattern_size", 4, 2..10),
        ("a size that is not a multiple of pattern_size", 4, 0..10),
        ("offset + size out of bounds", 4, 4..516),
    ] {
        let result = fill(check.queue, pattern_size, range);
        check.check_error_code(format_args!("{call} with {description}"), result, CL_INVALID_VALUE);
    }
    Ok(())
}

fn check_map(check: &CheckContext) -> CheckResult {
    let buffer = create_zeroed_buffer(check.context)?;
    let map = |map_flags, range| {
        check.queue.begin_command().enqueue_map(&buffer, map_flags, range, Blocking)
    };
    let mut mapping = map(raw::CL_MAP_READ, 0..SIZE)?;
    check.check_bytes("a valid clEnqueueMapBuffer", &mapping.read_bytes()?, &[0; SIZE]);
    let null_pointer = ArgumentOverride::new("clEnqueueUnmapMemObject", &["mapped_ptr"]);
    check.check_error_code(
        "clEnqueueUnmapMemObject(mapped_ptr = NULL)",
        check.queue.with_override(null_pointer).begin_command().enqueue_unmap(&mut mapping),
        CL_INVALID_VALUE,
    );
    drop(mapping);
    let check = &add_buffer_probe(check, [&buffer])?;
    let mut cases = vec![("offset + size out of bounds", raw::CL_MAP_READ, 1..SIZE + 1)];
    if check.capabilities.version >= Version(1, 2) {
        let map_flags = raw::CL_MAP_READ | raw::CL_MAP_WRITE_INVALIDATE_REGION;
        cases.push(("size = 0", raw::CL_MAP_READ, 0..0));
        cases.push(("CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION", map_flags, 0..SIZE));
    }
    for (description, map_flags, range) in cases {
        let description = format!("clEnqueueMapBuffer with {description}");
        check.check_error_code(description, map(map_flags, range), CL_INVALID_VALUE);
    }
    Ok(check.queue.finish_commands()?)
}

fn check_migrate(check: &CheckContext) -> CheckResult {
    let call = "clEnqueueMigrateMemObjects";
    let buffer = create_zeroed_buffer(check.context)?;
    let check = &add_buffer_probe(check, [&buffer])?;
    let migrate = |queue: &Queue, flags| {
        queue.begin_command().enqueue_migration(&buffer, flags)?.wait_for_completion()
    };
    check.check_null_arguments(
        call,
        &[(&["num_mem_objects"], CL_INVALID_VALUE), (&["mem_objects"], CL_INVALID_VALUE)],
        &|nulls| migrate(&check.queue.with_override(nulls), 0),
    )?;
    let description = format!("{call} with every bit of flags set");
    check.check_error_code(description, migrate(check.queue, u64::MAX), CL_INVALID_VALUE);
    Ok(())
}
