//! Checks of single query values that a `QuerySpec` cannot express as data.

use super::query_spec::{MB, QueryResult};
use crate::{
    cl::{Info, Object, raw},
    device::{Profile, Version},
    framework::context::{CheckContext, CheckResult},
};

const NEAREST_WITH_INF: u64 = raw::CL_FP_ROUND_TO_NEAREST | raw::CL_FP_INF_NAN;

pub fn check_device_type(result: &QueryResult) -> CheckResult {
    let QueryResult { check, value, .. } = *result;
    let types = [
        raw::CL_DEVICE_TYPE_CPU,
        raw::CL_DEVICE_TYPE_GPU,
        raw::CL_DEVICE_TYPE_ACCELERATOR,
        raw::CL_DEVICE_TYPE_CUSTOM,
    ];
    let message = result.format_mismatch("a single device type");
    check.check_true("value", types.iter().any(|bit| value & bit != 0), &message);
    // Earlier revisions of the specification allow a combination of types.
    check.warn_unless(
        "combination",
        types.contains(&value) || check.capabilities.version < Version(3, 0),
        &message,
    );
    Ok(())
}

fn is_root_device(check: &CheckContext) -> CheckResult<bool> {
    let root_devices = check.device.get_platform()?.list_devices()?;
    Ok(root_devices.iter().any(|root| root.get_address() == check.device.get_address()))
}

pub fn check_platform(result: &QueryResult) -> CheckResult {
    let check = result.check;
    let has_parent = check.capabilities.version >= Version(1, 2)
        && check.device.get_info_number(raw::CL_DEVICE_PARENT_DEVICE)? != 0;
    result.check_true(
        has_parent || is_root_device(check)?,
        "a platform for which clGetDeviceIDs returns the device",
    );
    Ok(())
}

pub fn check_parent_device(result: &QueryResult) -> CheckResult {
    result
        .check_true(result.value == 0 || !is_root_device(result.check)?, "NULL for a root device");
    Ok(())
}

pub fn check_reference_count(result: &QueryResult) -> CheckResult {
    result.check_true(result.value == 1 || !is_root_device(result.check)?, "1 for a root device");
    Ok(())
}

pub fn check_linker_available(result: &QueryResult) -> CheckResult {
    let has_compiler = result.check.capabilities.has_compiler;
    result.check_true(result.value != 0 || !has_compiler, "CL_TRUE on a device with a compiler");
    Ok(())
}

pub fn check_work_item_sizes(QueryResult { check, .. }: &QueryResult) -> CheckResult {
    let call = "clGetDeviceInfo(CL_DEVICE_MAX_WORK_ITEM_SIZES)";
    let sizes: Vec<usize> = check.device.get_info_list(raw::CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
    let dimensions = check.device.get_info_number(raw::CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)?;
    check.check_equal(format_args!("{call}: element count"), sizes.len() as u64, dimensions);
    check.check_true(
        "size 0",
        !sizes.contains(&0),
        format_args!("{call}: expected nonzero sizes, actual {sizes:?}"),
    );
    Ok(())
}

pub fn check_single_fp_config(result: &QueryResult) -> CheckResult {
    match result.check.capabilities.profile {
        Profile::Full => result.check_bits(NEAREST_WITH_INF),
        Profile::Embedded => result.check_true(
            result.value & (raw::CL_FP_ROUND_TO_NEAREST | raw::CL_FP_ROUND_TO_ZERO) != 0,
            "CL_FP_ROUND_TO_NEAREST or CL_FP_ROUND_TO_ZERO",
        ),
    }
    Ok(())
}

pub fn check_double_fp_config(result: &QueryResult) -> CheckResult {
    let mut required_bits = NEAREST_WITH_INF | raw::CL_FP_FMA | raw::CL_FP_DENORM;
    if result.check.capabilities.version.0 == 1 {
        required_bits |= raw::CL_FP_ROUND_TO_ZERO | raw::CL_FP_ROUND_TO_INF;
    }
    if result.value != 0 {
        result.check_bits(required_bits);
    }
    Ok(())
}

pub fn check_half_fp_config(result: &QueryResult) -> CheckResult {
    let config = result.value;
    result.check_true(
        config & raw::CL_FP_ROUND_TO_ZERO != 0 || config & NEAREST_WITH_INF == NEAREST_WITH_INF,
        "CL_FP_ROUND_TO_ZERO, or CL_FP_ROUND_TO_NEAREST and CL_FP_INF_NAN",
    );
    Ok(())
}

pub fn check_max_mem_alloc_size(result: &QueryResult) -> CheckResult {
    let capabilities = result.check.capabilities;
    let minimum = (capabilities.global_mem_size / 4).clamp(32 * MB, 1024 * MB);
    let cts_minimum =
        if capabilities.profile == Profile::Full { minimum.min(128 * MB) } else { MB };
    result.check_minimum(minimum, cts_minimum);
    Ok(())
}

/// The query's unit is bits.
pub fn check_base_address_alignment(result: &QueryResult) -> CheckResult {
    let minimum = 8 * result.check.capabilities.get_max_vector_size() as u64;
    result.check_minimum(minimum, minimum);
    Ok(())
}

/// OpenCL 1.2 deprecated the query and removed its minimum.
pub fn check_min_data_type_align_size(result: &QueryResult) -> CheckResult {
    let capabilities = result.check.capabilities;
    if capabilities.version < Version(1, 2) {
        let minimum = capabilities.get_max_vector_size() as u64;
        result.check_minimum(minimum, minimum);
    }
    Ok(())
}

pub fn check_svm_capabilities(result: &QueryResult) -> CheckResult {
    if result.check.capabilities.version.0 == 2 {
        result.check_bits(raw::CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    }
    Ok(())
}

/// A memory order implies the weaker orders, and a memory scope the narrower scopes.
pub fn check_atomic_capabilities(result: &QueryResult) -> CheckResult {
    for (stronger, implied) in [
        (raw::CL_DEVICE_ATOMIC_ORDER_SEQ_CST, raw::CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        (raw::CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, raw::CL_DEVICE_ATOMIC_SCOPE_DEVICE),
    ] {
        if result.value & u64::from(stronger) != 0 {
            result.check_bits((stronger | implied).into());
        }
    }
    Ok(())
}

pub fn check_image_alignment(result: &QueryResult) -> CheckResult {
    result.check_true(result.value.count_ones() <= 1, "0 or a power of two");
    Ok(())
}

pub fn check_max_sub_devices(result: &QueryResult) -> CheckResult {
    let compute_units = result.check.device.get_info_number(raw::CL_DEVICE_MAX_COMPUTE_UNITS)?;
    result.check_true(
        result.value <= compute_units,
        format_args!("at most CL_DEVICE_MAX_COMPUTE_UNITS ({compute_units})"),
    );
    Ok(())
}

pub fn check_node_mask(result: &QueryResult) -> CheckResult {
    let is_luid_valid = result.check.device.get_info_number(raw::CL_DEVICE_LUID_VALID_KHR)? != 0;
    result.check_true(
        !is_luid_valid || result.value.is_power_of_two(),
        "exactly one bit set, as the LUID is valid",
    );
    Ok(())
}

/// Only warns: the specification defines no format, but the CTS requires this one.
pub fn check_conformance_version(QueryResult { check, .. }: &QueryResult) -> CheckResult {
    let text = check.device.get_info_text(raw::CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED)?;
    let pattern = text.replace(|c: char| c.is_ascii_digit(), "0");
    let is_in_range = |offset: usize, max: &str| ("01"..=max).contains(&&text[offset..offset + 2]);
    let is_date = pattern == "v0000-00-00-00" && is_in_range(6, "12") && is_in_range(9, "31");
    let call = "clGetDeviceInfo(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED)";
    check.warn_unless(
        "format",
        is_date,
        format_args!("{call}: expected vYYYY-MM-DD-NN, actual {text:?}"),
    );
    Ok(())
}
