//! `cl_khr_suggested_local_work_size` must return the local size that a launch then uses.

use super::create_objects_source;
use crate::{
    cl::{Info, Kernel, NdRange, raw},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult},
        launch::{GuardedBuffer, KernelLaunch},
        requirement::OPENCL_1_1,
    },
    program::Source,
};

const EXTENSION: &str = "cl_khr_suggested_local_work_size";
const LOCAL_MEMORY_SOURCE: &str = include_str!("../../../kernels/api/suggested_size.cl");

/// Odd, even and prime sizes, below and above a typical maximum work-group size.
const GLOBAL_SIZES: [&[usize]; 12] = [
    &[1],
    &[97],
    &[210],
    &[1155],
    &[4096],
    &[8209],
    &[48, 30],
    &[31, 9],
    &[1031, 4],
    &[7, 64, 6],
    &[10, 1, 101],
    &[257, 3, 12],
];

pub fn create_checks() -> Vec<Check> {
    let specs = [
        CheckSpec::new("api.launch.suggested_group", EXTENSION, |check| {
            check_ranges(check, &mut check.create_kernel("group_shape")?, &[]);
            Ok(())
        })
        .with_program(create_objects_source),
        CheckSpec::new("api.launch.suggested_group_local", EXTENSION, check_local_memory)
            .with_requirements([OPENCL_1_1])
            .with_program(|_| {
                Source::from_opencl_c("suggested-size", LOCAL_MEMORY_SOURCE.into(), "")
            }),
    ];
    specs
        .map(|spec| spec.with_requirements([Requirement::Extension(EXTENSION)]).into_check())
        .into()
}

fn check_local_memory(check: &CheckContext) -> CheckResult {
    let local_mem_size = check.device.get_info_number(raw::CL_DEVICE_LOCAL_MEM_SIZE)?;
    let large_size = (local_mem_size / 2).clamp(16, 1 << 20) as usize;
    for (name, size) in
        [("local_array", None), ("local_argument", Some(16)), ("local_argument", Some(large_size))]
    {
        check.run_subtest(name, || {
            let mut kernel = check.create_kernel(name)?;
            size.map_or(Ok(()), |size| kernel.set_local(1, size))?;
            check_ranges(check, &mut kernel, &[]);
            check_ranges(check, &mut kernel, &[13, 1000, 2]);
            Ok(())
        });
    }
    Ok(())
}

/// `kernel` writes its local size. `offset` is empty or has three dimensions.
fn check_ranges(check: &CheckContext, kernel: &mut Kernel, offset: &[usize]) {
    for global_size in GLOBAL_SIZES {
        let offset = offset.iter().copied().take(global_size.len()).collect();
        let range = NdRange { offset, ..NdRange::new(global_size, &[]) };
        check.run_case(format_args!("{range:?}"), || {
            let output = GuardedBuffer::new(check.queue, 3)?;
            // The query requires the arguments to be set.
            kernel.set_buffer(0, &output.buffer)?;
            let suggested_size = kernel.get_suggested_local_size(check.queue, &range)?;
            KernelLaunch::new(kernel, &range).enqueue_on(check.queue)?;
            let used_size =
                output.read_output(check, check.queue)?.into_iter().take(global_size.len());
            check.check_equal(
                "clGetKernelSuggestedLocalWorkSizeKHR",
                suggested_size,
                used_size.map(|size| size as usize).collect(),
            );
            Ok(())
        });
    }
}
