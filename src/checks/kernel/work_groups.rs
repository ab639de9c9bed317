//! Barriers in work-groups of the largest size and of odd sizes, and conditions on local IDs.

use crate::{
    cl::{Buffer, Info, NdRange, raw},
    device::Capabilities,
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, PREFILL_WORD, language_clause},
        launch::{GuardedBuffer, KernelLaunch},
    },
    program::{Source, template::fill_template},
};

const KERNEL_TEMPLATE: &str = include_str!("../../../kernels/work_groups.cl");

/// A condition on the argument `n` and the local ID `id`, in OpenCL C and in Rust.
type Condition = (&'static str, fn(i32, i32) -> bool);

const CONDITIONS: [Condition; 6] = [
    ("n - id >= 0", |n, id| n - id >= 0),
    ("n - id > 0", |n, id| n - id > 0),
    ("id - n < 0", |n, id| id - n < 0),
    ("n + id <= 0", |n, id| n + id <= 0),
    ("(uint)(id - n) < 4", |n, id| (0..4).contains(&(id - n))),
    ("get_local_id(0) < (size_t)n", |n, id| n < 0 || id < n),
];

#[rustfmt::skip]
pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks_with_program(create_source, &[
        ("kernel.barrier.group_sizes", language_clause!("Synchronization Functions"), &[], check_reductions),
        ("kernel.control.local_id", language_clause!("Work-Item Functions"), &[], check_conditions),
    ])
}

fn get_required_size(capabilities: &Capabilities) -> usize {
    capabilities.max_work_item_size.clamp(1, 16)
}

fn create_source(capabilities: &Capabilities) -> Source {
    let size = get_required_size(capabilities);
    let stores = CONDITIONS.iter().enumerate().map(|(index, (condition, _))| {
        format!("    if ({condition}) out[{}] = 1;\n", index * size)
    });
    let values = [("SIZE", &*size.to_string()), ("STORES", &String::from_iter(stores))];
    Source::from_opencl_c("work-groups", fill_template(KERNEL_TEMPLATE, &values), "")
}

fn check_reductions(check: &CheckContext) -> CheckResult {
    const GROUP_COUNT: usize = 3;
    let mut kernel = check.create_kernel("sum_ids")?;
    // The cells take at most half of local memory.
    let max_cell_count = check.device.get_info_number(raw::CL_DEVICE_LOCAL_MEM_SIZE)? as usize / 8;
    let max_cell_count = max_cell_count.min(check.clamp_buffer_size(1 << 20, 4) / 8 / GROUP_COUNT);
    let max_size = check.clamp_work_group_size(&kernel, max_cell_count)?;
    for size in [max_size, (max_size - 1).max(1), max_size.min(7)] {
        let global_size = GROUP_COUNT * size;
        let global_cells = Buffer::new(check.context, 4 * global_size)?;
        kernel.set_buffer(1, &global_cells)?;
        kernel.set_local(2, 4 * size)?;
        let range = NdRange::new(&[global_size], &[size]);
        let actual = check.launch_and_read(&mut kernel, &range, 2 * global_size)?;
        let expected = (0..GROUP_COUNT).flat_map(|group_id| {
            let sum: usize = (group_id * size..(group_id + 1) * size).sum();
            vec![sum as u32; 2 * size]
        });
        check.check_words(
            &format!("sums through local and global memory [work-groups of {size}]"),
            &actual,
            &Vec::from_iter(expected),
        );
    }
    Ok(())
}

fn check_conditions(check: &CheckContext) -> CheckResult {
    let (mut kernel, size) =
        (check.create_kernel("store_guarded")?, get_required_size(check.capabilities));
    let is_supported = check.clamp_work_group_size(&kernel, size)? == size;
    check.skip_unless(is_supported, format_args!("a work-group size of {size}"))?;
    for n in [-20, -1, 0, 3, 15, 16] {
        let output = GuardedBuffer::new(check.queue, CONDITIONS.len() * size)?;
        KernelLaunch::new(&mut kernel, &NdRange::new(&[size], &[size]))
            .with_argument(&output)
            .with_value(n)
            .enqueue_on(check.queue)?;
        let (words, guard_result) = output.read_contents(check.queue)?;
        guard_result.map_err(|error| check.abort_on_guard(error))?;
        for (index, ((condition, is_true), actual)) in
            CONDITIONS.iter().zip(words.chunks(size)).enumerate()
        {
            let expected = (0..size as i32).map(|id| if is_true(n, id) { 1 } else { PREFILL_WORD });
            check.check_words(
                &format!("conditional store {index} [if ({condition}), n = {n}]"),
                actual,
                &Vec::from_iter(expected),
            );
        }
    }
    Ok(())
}
