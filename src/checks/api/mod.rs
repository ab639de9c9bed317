//! The objects of the OpenCL API: their queries, their lifetimes, and the error codes of their calls.

mod argument_info;
mod arguments;
mod calling_convention;
mod contexts;
mod defaults;
mod errors;
mod kernels;
mod launch_errors;
mod launches;
mod lifetimes;
mod memory;
mod null_handles;
mod queues;
mod suggested_size;

use crate::{
    device::{Capabilities, Scalar},
    framework::Check,
    program::Source,
};

const OBJECTS_SOURCE: &str = concat!(
    include_str!("../../../kernels/count.cl"),
    include_str!("../../../kernels/api/objects.cl")
);

/// Creates the checks that build no program.
pub fn create_runtime_checks() -> Vec<Check> {
    let groups = [
        contexts::create_checks,
        queues::create_checks,
        memory::create_checks,
        defaults::create_checks,
        errors::create_checks,
    ];
    groups.iter().flat_map(|create_checks| create_checks()).collect()
}

/// Creates the checks of kernels, their arguments and their launches.
pub fn create_kernel_checks() -> Vec<Check> {
    let groups = [
        kernels::create_checks,
        argument_info::create_checks,
        launches::create_checks,
        suggested_size::create_checks,
        arguments::create_checks,
        calling_convention::create_checks,
        lifetimes::create_checks,
        launch_errors::create_checks,
        null_handles::create_checks,
    ];
    groups.iter().flat_map(|create_checks| create_checks()).collect()
}

fn create_objects_source(_: &Capabilities) -> Source {
    Source::from_opencl_c("api", OBJECTS_SOURCE.into(), "")
}

fn list_scalars(capabilities: &Capabilities) -> impl Iterator<Item = Scalar> {
    Scalar::iter_all().filter(|&scalar| capabilities.get_missing_extension(scalar).is_none())
}

fn format_type_name(scalar: Scalar, width: usize) -> String {
    if width == 1 { scalar.to_string() } else { format!("{scalar}{width}") }
}

/// Generates bytes that encode neither a NaN nor a subnormal in any type.
fn generate_value_bytes(first_index: usize, size: usize) -> Vec<u8> {
    (first_index..first_index + size).map(|index| 0x21 + (index % 0x4f) as u8).collect()
}
