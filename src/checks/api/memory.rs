//! The queries of buffers, images, samplers and pipes.

use crate::{
    cl::{
        BlockingMode, Buffer, Event, Image, ImageDescriptor, Info, Object, Pipe, Sampler,
        UserEvent, raw,
    },
    device::{Feature, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause, check_queries},
        requirement::{IMAGES, OPENCL_1_1, OPENCL_1_2, OPENCL_3_0},
    },
};

const CLAUSE: &str = api_clause!("Memory Object Queries");
const RELEASE_CLAUSE: &str = api_clause!("Retaining and Releasing Memory Objects");
const PIPES: Requirement = Requirement::Feature(&Feature::PIPES);

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("api.buffer.queries", CLAUSE, &[], check_buffer),
        ("api.buffer.map_count", CLAUSE, &[], check_map_count),
        ("api.buffer.sub_buffer_queries", CLAUSE, &[OPENCL_1_1], check_sub_buffer),
        (
            "api.buffer.properties",
            api_clause!("Creating Buffer Objects"),
            &[OPENCL_3_0],
            check_properties,
        ),
        ("api.buffer.destructor", RELEASE_CLAUSE, &[OPENCL_1_1], |check| {
            let buffer = Buffer::new(check.context, 64)?;
            check.check_destructor_callbacks("a buffer", buffer, Buffer::set_destructor_callback)
        }),
        ("api.buffer.destructor_calls", RELEASE_CLAUSE, &[OPENCL_1_1], check_destructor_calls),
        (
            "api.image.queries",
            api_clause!("Image Object Queries"),
            &[OPENCL_1_2, IMAGES],
            check_images,
        ),
        ("api.sampler.queries", api_clause!("Sampler Object Queries"), &[IMAGES], check_samplers),
        ("api.pipe.queries", api_clause!("Pipe Object Queries"), &[PIPES], check_pipe),
    ])
}

fn check_buffer(check: &CheckContext) -> CheckResult {
    let mut access_flags =
        vec![raw::CL_MEM_READ_WRITE, raw::CL_MEM_READ_ONLY, raw::CL_MEM_WRITE_ONLY];
    if check.capabilities.version >= Version(1, 2) {
        let host_flags =
            [raw::CL_MEM_HOST_READ_ONLY, raw::CL_MEM_HOST_WRITE_ONLY, raw::CL_MEM_HOST_NO_ACCESS];
        access_flags.extend(host_flags.map(|flag| flag | raw::CL_MEM_READ_WRITE));
    }
    for access_flag in access_flags {
        for (host_flags, size) in [
            (raw::CL_MEM_COPY_HOST_PTR, 1),
            (raw::CL_MEM_USE_HOST_PTR, 100),
            (raw::CL_MEM_COPY_HOST_PTR | raw::CL_MEM_ALLOC_HOST_PTR, 4097),
        ] {
            let flags = access_flag | host_flags;
            let buffer = Buffer::with_host_ptr(check.context, flags, &vec![0; size])?;
            check_queries!(check, buffer,
                CL_MEM_TYPE => raw::CL_MEM_OBJECT_BUFFER,
                CL_MEM_FLAGS => flags,
                CL_MEM_SIZE => size,
                CL_MEM_HOST_PTR => buffer.get_host_address().unwrap_or(0),
                CL_MEM_CONTEXT => check.context.get_address(),
            );
            if check.capabilities.version >= Version(1, 1) {
                check_queries!(check, buffer, CL_MEM_ASSOCIATED_MEMOBJECT => 0usize, CL_MEM_OFFSET => 0usize);
            }
        }
    }
    let buffer = Buffer::new(check.context, 4)?;
    check.check_reference_count("a buffer", &buffer, raw::CL_MEM_REFERENCE_COUNT)
}

/// A wrong count is only a warning: the specification calls it stale, and for debugging only.
fn check_map_count(check: &CheckContext) -> CheckResult {
    let buffer = Buffer::with_data(check.context, &[7u8; 64])?;
    check_queries!(check, buffer, CL_MEM_MAP_COUNT => 0u32);
    let map_range = |range| {
        check.queue.begin_command().enqueue_map(
            &buffer,
            raw::CL_MAP_READ,
            range,
            BlockingMode::Blocking,
        )
    };
    let mut mappings = [map_range(0..32)?, map_range(32..64)?];
    let mut counts = vec![buffer.get_info_number(raw::CL_MEM_MAP_COUNT)?];
    for mapping in &mut mappings {
        check.check_bytes("clEnqueueMapBuffer of half a buffer", &mapping.read_bytes()?, &[7; 32]);
        check.queue.begin_command().enqueue_unmap(mapping)?.wait_for_completion()?;
        counts.push(buffer.get_info_number(raw::CL_MEM_MAP_COUNT)?);
    }
    check.warn_unless(
        "CL_MEM_MAP_COUNT",
        counts == [2, 1, 0],
        format_args!(
            "clGetMemObjectInfo(CL_MEM_MAP_COUNT) after two maps and after each unmap: \
             expected [2, 1, 0], actual {counts:?}"
        ),
    );
    Ok(())
}

fn check_sub_buffer(check: &CheckContext) -> CheckResult {
    let offset = check.get_sub_buffer_alignment()?;
    let flags = raw::CL_MEM_READ_ONLY | raw::CL_MEM_USE_HOST_PTR;
    let parent = Buffer::with_host_ptr(check.context, flags, &vec![0; 2 * offset])?;
    let sub_buffer = parent.create_sub_buffer(0, offset..offset + 10)?;
    check_queries!(check, sub_buffer,
        CL_MEM_TYPE => raw::CL_MEM_OBJECT_BUFFER,
        CL_MEM_SIZE => 10usize,
        CL_MEM_OFFSET => offset,
        CL_MEM_ASSOCIATED_MEMOBJECT => parent.get_address(),
        CL_MEM_HOST_PTR => parent.get_host_address().unwrap_or(0) + offset,
    );
    if check.capabilities.version >= Version(1, 2) {
        check_queries!(check, sub_buffer, CL_MEM_FLAGS => flags);
    }
    Ok(())
}

fn check_properties(check: &CheckContext) -> CheckResult {
    check_queries!(check, Buffer::new(check.context, 4)?, CL_MEM_PROPERTIES => Vec::<u64>::new());
    check_queries!(check, Buffer::with_properties(check.context, &[], 4)?,
        CL_MEM_PROPERTIES => vec![0u64],
        CL_MEM_SIZE => 4usize,
    );
    check.check_error_code(
        "clCreateBufferWithProperties with an unknown property",
        Buffer::with_properties(check.context, &[1, 1], 4),
        raw::CL_INVALID_PROPERTY,
    );
    Ok(())
}

/// A destructor callback may make non-blocking calls on other objects.
fn check_destructor_calls(check: &CheckContext) -> CheckResult {
    let (buffer, other_buffer) = (Buffer::new(check.context, 4)?, Buffer::new(check.context, 4)?);
    let user_event = UserEvent::new(check.context)?;
    let target = Event::clone(&user_event);
    let action = move || {
        drop(other_buffer);
        target.set_status(raw::CL_COMPLETE)
    };
    let trigger = move |callback| buffer.set_destructor_callback(callback);
    check.run_in_callback(action, trigger, check.get_completion_timeout())?;
    check.poll_until_complete("a user event that the callback completed", &user_event)
}

fn check_images(check: &CheckContext) -> CheckResult {
    // The queries return 0 for a dimension that the image type does not have.
    let mut shapes = vec![
        (raw::CL_MEM_OBJECT_IMAGE1D, [9, 0, 0], 0),
        (raw::CL_MEM_OBJECT_IMAGE1D_ARRAY, [9, 0, 0], 4),
        (raw::CL_MEM_OBJECT_IMAGE2D, [9, 5, 0], 0),
        (raw::CL_MEM_OBJECT_IMAGE2D_ARRAY, [9, 5, 0], 4),
    ];
    if check.device.get_info_number(raw::CL_DEVICE_IMAGE3D_MAX_DEPTH)? > 0 {
        shapes.push((raw::CL_MEM_OBJECT_IMAGE3D, [9, 5, 3], 0));
    }
    let format = [raw::CL_RGBA, raw::CL_UNSIGNED_INT16];
    for (image_type, size, array_size) in shapes {
        check.run_subtest(format_args!("image type {image_type:#x}"), || {
            let descriptor = ImageDescriptor { image_type, size, array_size, buffer: None };
            let image = Image::new(check.context, format, descriptor)?;
            check_queries!(check, image,
                CL_MEM_TYPE => image_type,
                CL_MEM_FLAGS => raw::CL_MEM_READ_ONLY,
                CL_MEM_CONTEXT => check.context.get_address(),
            );
            check_queries!(check, image.as_image_info(),
                CL_IMAGE_FORMAT => format.to_vec(),
                CL_IMAGE_ELEMENT_SIZE => 8usize,
                CL_IMAGE_WIDTH => size[0],
                CL_IMAGE_HEIGHT => size[1],
                CL_IMAGE_DEPTH => size[2],
                CL_IMAGE_ARRAY_SIZE => array_size,
                CL_IMAGE_NUM_MIP_LEVELS => 0u32,
                CL_IMAGE_NUM_SAMPLES => 0u32,
            );
            if check.capabilities.version >= Version(3, 0) {
                check_queries!(check, image, CL_MEM_PROPERTIES => Vec::<u64>::new());
            }
            Ok(())
        });
    }
    Ok(())
}

fn check_samplers(check: &CheckContext) -> CheckResult {
    // The repeating modes need normalized coordinates. OpenCL 1.1 added the mirrored one.
    let mut modes = vec![(true, raw::CL_ADDRESS_REPEAT)];
    modes.extend(
        (check.capabilities.version >= Version(1, 1))
            .then_some((true, raw::CL_ADDRESS_MIRRORED_REPEAT)),
    );
    for mode in [raw::CL_ADDRESS_NONE, raw::CL_ADDRESS_CLAMP, raw::CL_ADDRESS_CLAMP_TO_EDGE] {
        modes.extend([(false, mode), (true, mode)]);
    }
    let filters = [raw::CL_FILTER_NEAREST, raw::CL_FILTER_LINEAR];
    let cases = modes.into_iter().flat_map(|mode| filters.map(|filter| (mode, filter)));
    for ((normalized_coords, addressing_mode), filter_mode) in cases {
        let sampler = Sampler::new(check.context, normalized_coords, addressing_mode, filter_mode)?;
        let mut samplers = vec![(sampler, Vec::new())];
        if check.capabilities.version >= Version(2, 0) {
            let properties = [
                [raw::CL_SAMPLER_NORMALIZED_COORDS, normalized_coords.into()],
                [raw::CL_SAMPLER_ADDRESSING_MODE, addressing_mode],
                [raw::CL_SAMPLER_FILTER_MODE, filter_mode],
            ];
            let properties = Vec::from_iter(properties.into_iter().flatten().map(u64::from));
            let sampler = Sampler::with_properties(check.context, &properties)?;
            samplers.push((sampler, [properties, vec![0]].concat()));
        }
        for (sampler, properties) in samplers {
            check_queries!(check, sampler,
                CL_SAMPLER_REFERENCE_COUNT => 1u32,
                CL_SAMPLER_CONTEXT => check.context.get_address(),
                CL_SAMPLER_NORMALIZED_COORDS => u32::from(normalized_coords),
                CL_SAMPLER_ADDRESSING_MODE => addressing_mode,
                CL_SAMPLER_FILTER_MODE => filter_mode,
            );
            if check.capabilities.version >= Version(3, 0) {
                check_queries!(check, sampler, CL_SAMPLER_PROPERTIES => properties);
            }
        }
    }
    Ok(())
}

fn check_pipe(check: &CheckContext) -> CheckResult {
    let pipe = Pipe::new(check.context, 12, 34)?;
    check_queries!(check, pipe, CL_MEM_TYPE => raw::CL_MEM_OBJECT_PIPE);
    check_queries!(check, pipe.as_pipe_info(), CL_PIPE_PACKET_SIZE => 12u32, CL_PIPE_MAX_PACKETS => 34u32);
    if check.capabilities.version >= Version(3, 0) {
        check_queries!(check, pipe.as_pipe_info(), CL_PIPE_PROPERTIES => Vec::<isize>::new());
    }
    Ok(())
}
