//! The suites, one directory each, and the `Registry` of their checks.

mod api;
mod atomic;
mod buffer;
mod common;
mod compiler;
mod convert;
mod device;
mod event;
mod extensions;
mod features;
pub mod file;
mod geometric;
mod half;
mod integer;
mod kernel;
pub mod math;
mod registry;
mod relational;
mod relaxed;
pub mod selection;
pub mod selftest;
mod spirv;

pub use registry::Registry;

use crate::framework::{Check, add_binary_reload};

/// In run order, from the simplest upward, so that the first failure points at the cause.
const SUITES: &[fn() -> Vec<Check>] = &[
    device::create_query_checks,
    extensions::create_checks,
    api::create_runtime_checks,
    buffer::create_checks,
    event::create_checks,
    compiler::create_checks,
    api::create_kernel_checks,
    buffer::create_kernel_checks,
    event::create_kernel_checks,
    features::create_checks,
    extensions::create_macro_checks,
    || add_binary_reload(kernel::create_checks()),
    device::create_usage_checks,
    atomic::create_checks,
    spirv::create_checks,
    integer::create_checks,
    relational::create_checks,
    convert::create_checks,
    half::create_checks,
    math::create_checks,
    common::create_checks,
    geometric::create_checks,
    relaxed::create_checks,
];
