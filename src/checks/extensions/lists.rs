//! Checks the syntax of the extension lists, and that the device's, the platform's and the
//! versioned lists agree.

use super::table::EXTENSIONS;
use crate::{
    checks::device::VERSIONED_QUERIES,
    cl::{Info, raw},
    device::{NameVersion, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause},
    },
};
use std::collections::BTreeSet;

const VERSIONED_PLATFORM_QUERIES: Requirement =
    Requirement::Query("an OpenCL 3.0 platform or cl_khr_extended_versioning", |check| {
        let names = query_names(&check.device.get_platform()?, raw::CL_PLATFORM_EXTENSIONS)?;
        Ok(check.get_platform_version()? >= Version(3, 0)
            || names.contains("cl_khr_extended_versioning"))
    });

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        (
            "extensions.names",
            api_clause!("Naming Convention for Optional Extensions"),
            &[],
            check_names,
        ),
        (
            "extensions.with_version.device",
            api_clause!("Querying Devices"),
            &[VERSIONED_QUERIES],
            check_device_versions,
        ),
        (
            "extensions.with_version.platform",
            api_clause!("Querying Platform Info"),
            &[VERSIONED_PLATFORM_QUERIES],
            check_platform_versions,
        ),
        (
            "extensions.platform",
            api_clause!("Querying Platform Info"),
            &[],
            check_platform_extensions,
        ),
        (
            "extensions.platform_subset",
            api_clause!("Querying Platform Info"),
            &[],
            check_platform_subset,
        ),
    ])
}

fn query_names(object: &impl Info, query: u32) -> CheckResult<BTreeSet<String>> {
    Ok(object.get_info_text(query)?.split_whitespace().map(String::from).collect())
}

fn check_names(check: &CheckContext) -> CheckResult {
    let device = check.device.get_info_text(raw::CL_DEVICE_EXTENSIONS)?;
    let platform = check.device.get_platform()?.get_info_text(raw::CL_PLATFORM_EXTENSIONS)?;
    for (query, text) in [("CL_DEVICE_EXTENSIONS", device), ("CL_PLATFORM_EXTENSIONS", platform)] {
        let mut seen = BTreeSet::new();
        for name in text.split(' ').filter(|name| !name.is_empty()) {
            let prefix = format!("{query} lists {name:?}");
            let is_identifier =
                name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            check.check_true(
                "separator",
                is_identifier,
                format_args!("{prefix}, but only spaces may separate names"),
            );
            let parts: Vec<_> = name.splitn(3, '_').collect();
            let follows_convention = matches!(parts[..], ["cl" | "cles", vendor, rest] if !vendor.is_empty() && !rest.is_empty());
            check.warn_unless(
                format_args!("{name} format"),
                follows_convention,
                format_args!("{prefix}, which is not of the form cl_<vendor>_<name>"),
            );
            let is_known =
                parts.get(1) != Some(&"khr") || EXTENSIONS.iter().any(|known| known.name == name);
            check.warn_unless(
                format_args!("{name} unknown"),
                is_known,
                format_args!("{prefix}, a Khronos extension that is unknown to clcheck"),
            );
            check.warn_unless(
                format_args!("{name} twice"),
                seen.insert(name),
                format_args!("{prefix} twice"),
            );
        }
    }
    Ok(())
}

fn check_device_versions(check: &CheckContext) -> CheckResult {
    let entries = NameVersion::query_list(check.device, raw::CL_DEVICE_EXTENSIONS_WITH_VERSION)?;
    let names = entries.into_iter().map(|entry| entry.name).collect();
    check.check_same_names(
        "CL_DEVICE_EXTENSIONS",
        &query_names(check.device, raw::CL_DEVICE_EXTENSIONS)?,
        names,
    );
    Ok(())
}

fn check_platform_versions(check: &CheckContext) -> CheckResult {
    let platform = check.device.get_platform()?;
    let text = query_names(&platform, raw::CL_PLATFORM_EXTENSIONS)?;
    let entries = NameVersion::query_list(&platform, raw::CL_PLATFORM_EXTENSIONS_WITH_VERSION)?;
    check.check_same_names(
        "CL_PLATFORM_EXTENSIONS",
        &text,
        entries.into_iter().map(|entry| entry.name).collect(),
    );
    Ok(())
}

fn check_platform_extensions(check: &CheckContext) -> CheckResult {
    let platform = check.device.get_platform()?;
    let mut missing = &query_names(check.device, raw::CL_DEVICE_EXTENSIONS)?
        - &query_names(&platform, raw::CL_PLATFORM_EXTENSIONS)?;
    for device in platform.list_devices()? {
        missing = &missing & &query_names(&device, raw::CL_DEVICE_EXTENSIONS)?;
    }
    check.check_true(
        "missing",
        missing.is_empty(),
        format_args!("CL_PLATFORM_EXTENSIONS is missing {missing:?}, which every device lists"),
    );
    Ok(())
}

/// Only warns: the specification implies this of the platform's list, and the CTS requires it of the
/// common language extensions.
fn check_platform_subset(check: &CheckContext) -> CheckResult {
    let platform_names = query_names(&check.device.get_platform()?, raw::CL_PLATFORM_EXTENSIONS)?;
    for name in EXTENSIONS.iter().filter(|entry| entry.has_macro).map(|entry| entry.name) {
        check.warn_unless(
            name,
            check.capabilities.has_extension(name) || !platform_names.contains(name),
            format_args!("CL_PLATFORM_EXTENSIONS lists {name}, but CL_DEVICE_EXTENSIONS does not"),
        );
    }
    Ok(())
}
