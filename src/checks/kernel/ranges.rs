//! The work-item functions, and ND-ranges of every shape.

use crate::{
    cl::{Info, Kernel, NdRange, raw},
    config::Tier,
    device::{Capabilities, Version},
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, PREFILL_WORD, api_clause, language_clause},
        requirement::{OPENCL_1_1, OPENCL_2_0},
    },
    inputs::Random,
    program::{Source, template::fill_template},
};
use std::{array, collections::HashSet};

const KERNEL_TEMPLATE: &str = include_str!("../../../kernels/work_items.cl");
const FUNCTIONS_CLAUSE: &str = language_clause!("Work-Item Functions");
pub const EXECUTION_CLAUSE: &str = api_clause!("Executing Kernels");

/// The functions that a work-item calls for each dimension. OpenCL C 2.0 added the last.
const PER_DIMENSION_FUNCTIONS: [&str; 7] = [
    "get_local_size",
    "get_local_id",
    "get_global_size",
    "get_global_offset",
    "get_num_groups",
    "get_group_id",
    "get_enqueued_local_size",
];

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Default,
    /// OpenCL C 2.0 or later: it has linear IDs, and may have non-uniform work-groups.
    Newest,
}

#[rustfmt::skip]
pub fn create_checks() -> Vec<Check> {
    use Language::{Default, Newest};
    let mut checks = CheckSpec::create_checks_with_program(|capabilities| create_source(capabilities, Default), &[
        ("kernel.work_item.functions", FUNCTIONS_CLAUSE, &[OPENCL_1_1], |check| check_functions(check, Default, false)),
        ("kernel.work_item.offsets", FUNCTIONS_CLAUSE, &[OPENCL_1_1], |check| check_functions(check, Default, true)),
        ("kernel.range.1d", EXECUTION_CLAUSE, &[OPENCL_1_1], |check| check_execution_counts(check, 1)),
        ("kernel.range.2d", EXECUTION_CLAUSE, &[OPENCL_1_1], |check| check_execution_counts(check, 2)),
        ("kernel.range.3d", EXECUTION_CLAUSE, &[OPENCL_1_1], |check| check_execution_counts(check, 3)),
    ]);
    checks.extend(CheckSpec::create_checks_with_program(|capabilities| create_source(capabilities, Newest), &[
        ("kernel.work_item.linear_ids", FUNCTIONS_CLAUSE, &[OPENCL_2_0], |check| check_functions(check, Newest, true)),
    ]));
    checks
}

/// Lists the calls whose results form a work-item's output record.
fn list_calls(language: Language) -> Vec<String> {
    let is_newest = language == Language::Newest;
    let functions = &PER_DIMENSION_FUNCTIONS[..6 + usize::from(is_newest)];
    let mut calls = vec!["get_work_dim()".into()];
    calls.extend((0..3).flat_map(|d| functions.iter().map(move |name| format!("{name}({d})"))));
    if is_newest {
        calls.extend(["get_global_linear_id()".into(), "get_local_linear_id()".into()]);
    }
    calls
}

fn create_source(capabilities: &Capabilities, language: Language) -> Source {
    let word_count = list_calls(language).len().to_string();
    let text = fill_template(KERNEL_TEMPLATE, &[("WORDS", &word_count)]);
    match language {
        Language::Default => Source::from_opencl_c("work-items", text, ""),
        Language::Newest => {
            let options = capabilities.get_newest_language_option() + " -DLINEAR";
            Source::from_opencl_c("work-items-linear", text, options)
        }
    }
}

pub fn pad_to_3d(sizes: &[usize], padding: usize) -> [usize; 3] {
    array::from_fn(|d| sizes.get(d).copied().unwrap_or(padding))
}

/// Limits `requested_size` to a local size that the kernel and the device support.
pub fn clamp_local_size(
    check: &CheckContext,
    kernel: &Kernel,
    requested_size: &[usize],
) -> CheckResult<Vec<usize>> {
    let mut max_product = kernel.get_max_work_group_size()?;
    let max_sizes = check.device.get_info_list::<usize>(raw::CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
    let clamp_dimension = |(&requested, max_size): (&usize, usize)| {
        let size = requested.min(max_size).min(max_product).max(1);
        max_product /= size;
        size
    };
    Ok(requested_size.iter().zip(pad_to_3d(&max_sizes, 1)).map(clamp_dimension).collect())
}

/// Launches a kernel that takes the range's offset and size, and returns its output.
fn launch_range(
    check: &CheckContext,
    kernel: &mut Kernel,
    range: &NdRange,
    words_per_work_item: usize,
) -> CheckResult<Vec<u32>> {
    // `size.w` is the bound of the kernel's loop over dimensions.
    for (index, [x, y, z], w) in
        [(1, pad_to_3d(&range.offset, 0), 0), (2, pad_to_3d(&range.global, 1), 3)]
    {
        kernel.set_bytes(index, bytemuck::bytes_of(&[x, y, z, w].map(|size| size as u32)))?;
    }
    check.send_heartbeat();
    let word_count = range.global.iter().product::<usize>() * words_per_work_item;
    check.launch_and_read(kernel, range, word_count)
}

fn check_functions(check: &CheckContext, language: Language, has_offsets: bool) -> CheckResult {
    let mut kernel = check.create_kernel("write_record")?;
    let is_non_uniform = language == Language::Newest
        && (check.capabilities.version < Version(3, 0)
            || check.device.get_info_number(raw::CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)? != 0);
    for requested_size in [&[5][..], &[4, 3], &[2, 3, 2]] {
        let local = clamp_local_size(check, &kernel, requested_size)?;
        let global = (local.iter().zip([3, 2, 4]))
            .map(|(size, group_count)| size * group_count + usize::from(is_non_uniform))
            .collect();
        let offset = if has_offsets { [7, 1000, 65537][..local.len()].into() } else { Vec::new() };
        let range = NdRange { offset, global, local };
        let implicit_range =
            (language == Language::Default).then(|| NdRange { local: Vec::new(), ..range.clone() });
        for range in [range].into_iter().chain(implicit_range) {
            check.run_case(format_args!("{range:?}"), || {
                verify_records(check, &mut kernel, &range, language)
            });
        }
    }
    Ok(())
}

/// Launches `write_record` over `range`, and verifies every work-item's record.
fn verify_records(
    check: &CheckContext,
    kernel: &mut Kernel,
    range: &NdRange,
    language: Language,
) -> CheckResult {
    let calls = list_calls(language);
    let words = launch_range(check, kernel, range, calls.len())?;
    let mut local_size = pad_to_3d(&range.local, 1);
    if range.local.is_empty() {
        // The first record shows the size that the driver chose.
        local_size = array::from_fn(|d| words[1 + 6 * d] as usize);
        let global_size = pad_to_3d(&range.global, 1);
        if (0..3).any(|d| !global_size[d].is_multiple_of(local_size[d])) {
            let message = format!(
                "clEnqueueNDRangeKernel(local_work_size = NULL) chose {local_size:?}, \
                 which does not divide the global size"
            );
            check.record_failure("local_work_size", message);
            return Ok(());
        }
    }
    let mut failed_calls = HashSet::new();
    for (linear_id, actual_record) in words.chunks(calls.len()).enumerate() {
        let expected_record = compute_record(range, local_size, linear_id, language);
        for ((call, &actual), expected) in calls.iter().zip(actual_record).zip(expected_record) {
            if actual as usize != expected && failed_calls.insert(call) {
                check.record_failure(
                    call,
                    format_args!(
                        "{call}: expected {expected}, actual {actual}, in work-item {linear_id}"
                    ),
                );
            }
        }
    }
    Ok(())
}

/// Computes the results of `list_calls` in the work-item with the global linear ID `linear_id`.
fn compute_record(
    range: &NdRange,
    enqueued_size: [usize; 3],
    linear_id: usize,
    language: Language,
) -> Vec<usize> {
    let (global, offset) = (pad_to_3d(&range.global, 1), pad_to_3d(&range.offset, 0));
    let row_index = linear_id / global[0];
    let id = [linear_id % global[0], row_index % global[1], row_index / global[1]];
    let local_id: [usize; 3] = array::from_fn(|d| id[d] % enqueued_size[d]);
    // The last work-group of a dimension may be smaller.
    let local_size: [usize; 3] =
        array::from_fn(|d| enqueued_size[d].min(global[d] - (id[d] - local_id[d])));
    let mut record = vec![range.global.len()];
    for d in 0..3 {
        let (group_count, group_id) =
            (global[d].div_ceil(enqueued_size[d]), id[d] / enqueued_size[d]);
        record.extend([local_size[d], local_id[d], global[d], offset[d], group_count, group_id]);
        record.extend((language == Language::Newest).then_some(enqueued_size[d]));
    }
    let local_linear_id = local_id[0] + local_size[0] * (local_id[1] + local_size[1] * local_id[2]);
    record.extend([linear_id, local_linear_id]);
    record
}

/// Generates sizes whose product is at most `max_product`. Most are a power of two or adjacent to one.
fn generate_sizes(random: &mut Random, work_dim: usize, mut max_product: usize) -> Vec<usize> {
    let mut sizes = vec![1; work_dim];
    let first_dimension = random.next_below(work_dim);
    for step in 0..work_dim {
        let max_exponent = max_product.ilog2() as usize;
        let is_last = step + 1 == work_dim;
        let power = 1 << if is_last { max_exponent } else { random.next_below(max_exponent + 1) };
        let arbitrary_size = power - random.next_below(power / 2 + 1);
        let candidates = [power - 1, power, power + 1, arbitrary_size];
        let size = random.choose_from(&candidates).clamp(1, max_product);
        sizes[(first_dimension + step) % work_dim] = size;
        max_product /= size;
    }
    sizes
}

/// Checks that every work-item of random ranges executes exactly once.
fn check_execution_counts(check: &CheckContext, work_dim: usize) -> CheckResult {
    let mut kernel = check.create_kernel("count_executions")?;
    let (range_count, requested_size) = match check.session.settings.tier {
        Tier::Smoke => (8, 1 << 17),
        Tier::Standard => (64, 1 << 22),
        Tier::Full => (512, 1 << 24),
    };
    // Each work-item has one word, and 1024 bytes are reserved for the guard.
    let output_size = check.clamp_buffer_size(4 * requested_size + 1024, 3).saturating_sub(1024);
    let mut random = check.create_random();
    for range_index in 0..range_count {
        let max_size = ((output_size / 4) >> (range_index / 2 % 4 * 4)).max(1);
        let mut range = NdRange::new(&generate_sizes(&mut random, work_dim, max_size), &[]);
        if range_index % 2 == 1 {
            let requested_local_size = generate_sizes(&mut random, work_dim, max_size.min(1024));
            range.local = clamp_local_size(check, &kernel, &requested_local_size)?;
            let max_group_count = max_size / range.local.iter().product::<usize>();
            let group_counts = generate_sizes(&mut random, work_dim, max_group_count);
            range.global =
                range.local.iter().zip(group_counts).map(|(size, count)| size * count).collect();
        }
        check.run_case(format_args!("{range:?}"), || {
            let counters = launch_range(check, &mut kernel, &range, 1)?;
            let Some(index) = counters.iter().position(|&counter| counter != PREFILL_WORD + 1)
            else {
                return Ok(());
            };
            Err(check.abort_with(format_args!(
                "executions of work-item {index}: expected 1, actual {}",
                counters[index].wrapping_sub(PREFILL_WORD)
            )))
        });
    }
    Ok(())
}
