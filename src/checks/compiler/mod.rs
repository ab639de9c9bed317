//! The `compiler` suite: program objects, build options, compilation and linking. Only its kernel
//! tests follow `--compilation-mode`; the other checks always use the driver's compiler.

mod invalid_programs;
mod linking;
mod options;
mod programs;

use crate::{
    cl::Program,
    framework::{
        Check,
        context::{COUNT_KERNEL_SOURCE, CheckContext, CheckResult},
        kernel_test,
    },
};

pub fn create_checks() -> Vec<Check> {
    let parts = [
        programs::create_checks(),
        options::create_checks(),
        kernel_test::create_checks("compiler."),
        invalid_programs::create_checks(),
        linking::create_checks(),
    ];
    parts.into_iter().flatten().collect()
}

/// Builds the count kernel's source with `options`, bypassing the program cache.
fn build_count_program(check: &CheckContext, options: &str) -> CheckResult<Program> {
    check.build_program(check.create_program(COUNT_KERNEL_SOURCE)?, options)
}
