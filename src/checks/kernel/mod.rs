//! OpenCL C and its execution model. Checks that need no particular ND-range are kernel tests.

mod large_ranges;
mod ranges;
mod sub_groups;
mod swizzles;
mod work_groups;

use crate::framework::{Check, kernel_test};

pub fn create_checks() -> Vec<Check> {
    [
        ranges::create_checks(),
        large_ranges::create_checks(),
        work_groups::create_checks(),
        sub_groups::create_checks(),
        kernel_test::create_checks("kernel."),
        swizzles::create_checks(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
