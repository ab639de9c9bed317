//! The work-item functions of sub-groups, in work-groups whose last sub-group is partial.

use crate::{
    cl::{Info, NdRange, Program},
    device::{Feature, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, language_clause},
        requirement::COMPILER,
    },
    program::Source,
};
use std::collections::BTreeSet;

const KERNEL_SOURCE: &str = include_str!("../../../kernels/sub_groups.cl");
const CLAUSE: &str = language_clause!("Work-Item Functions");
const CL_DEVICE_SUB_GROUP_SIZES_INTEL: u32 = 0x4108;
const RECORD_WORDS: usize = 6;

const SUB_GROUPS: Requirement = Requirement::AllOf(&[
    Requirement::Feature(&Feature::SUB_GROUPS),
    Requirement::VersionOrExtension(Version(3, 0), "cl_khr_subgroups"),
]);

#[rustfmt::skip]
pub fn create_checks() -> Vec<Check> {
    const REQUIRED_SIZE: Requirement = Requirement::Extension("cl_intel_required_subgroup_size");
    let mut checks = CheckSpec::create_checks_with_program(
        |capabilities| Source::from_opencl_c("sub-groups", KERNEL_SOURCE.into(), capabilities.get_newest_language_option()),
        &[("kernel.sub_group.default_size", CLAUSE, &[SUB_GROUPS], |check| check_records(check, &check.build_declared_program()?))],
    );
    checks.extend(CheckSpec::create_checks(&[
        ("kernel.sub_group.required_size", CLAUSE, &[SUB_GROUPS, REQUIRED_SIZE, COMPILER], check_required_size),
    ]));
    checks
}

/// Some devices choose one sub-group for each work-group, unless the kernel requires a size.
fn check_required_size(check: &CheckContext) -> CheckResult {
    let sizes = check.device.get_info_list::<usize>(CL_DEVICE_SUB_GROUP_SIZES_INTEL)?;
    let size = sizes.into_iter().min_by_key(|size| size.abs_diff(8));
    let size = size.ok_or_else(|| check.abort_with("CL_DEVICE_SUB_GROUP_SIZES_INTEL is empty"))?;
    let options =
        format!("{} -DREQUIRED_SIZE={size}", check.capabilities.get_newest_language_option());
    check_records(check, &check.build_program(check.create_program(KERNEL_SOURCE)?, &options)?)
}

/// The mapping of work-items to sub-groups is implementation-defined, so the other functions are
/// compared with the partition that `get_sub_group_id` reports.
fn check_records(check: &CheckContext, program: &Program) -> CheckResult {
    let mut kernel = program.create_kernel("write_record")?;
    for requested_size in [3, 32, 67] {
        let size = check.clamp_work_group_size(&kernel, requested_size)?;
        let range = NdRange::new(&[2 * size], &[size]);
        let words = check.launch_and_read(&mut kernel, &range, 2 * size * RECORD_WORDS)?;
        for records in words.as_chunks::<RECORD_WORDS>().0.chunks(size) {
            let count = BTreeSet::from_iter(records.iter().map(|record| record[0])).len() as u32;
            for &[id, local_id, sub_group_size, max_size, reported_count, enqueued_count] in records
            {
                let members = Vec::from_iter(records.iter().filter(|record| record[0] == id));
                let member_count = members.len() as u32;
                let is_unique = members.iter().filter(|record| record[1] == local_id).count() == 1;
                #[rustfmt::skip]
                let results = [
                    ("get_sub_group_id", id, id < count),
                    ("get_sub_group_local_id", local_id, is_unique),
                    ("get_sub_group_size", sub_group_size, sub_group_size == member_count),
                    ("get_max_sub_group_size", max_size, max_size >= member_count),
                    ("get_num_sub_groups", reported_count, reported_count == count),
                    ("get_enqueued_num_sub_groups", enqueued_count, enqueued_count == count),
                ];
                for (function, actual, is_valid) in results {
                    check.check_true(
                        function,
                        is_valid,
                        format_args!(
                            "{function}: actual {actual}, in a sub-group of {member_count} \
                             work-items, in a work-group of {size} with {count} sub-group IDs"
                        ),
                    );
                }
            }
        }
    }
    Ok(())
}
