//! Checks the version and profile queries, and the features that each version makes mandatory.

use super::query_spec::ReturnType;
use crate::{
    cl::{Info, raw},
    device::{Feature, NAME_VERSION_SIZE, NameVersion, Profile, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, Query, api_clause, query},
        requirement::{COMPILER, OPENCL_1_1, TIMERS},
    },
};
use std::{collections::BTreeSet, thread, time::Duration};

const DEVICE_CLAUSE: &str = api_clause!("Querying Devices");
const PLATFORM_CLAUSE: &str = api_clause!("Querying Platform Info");
const NEWEST_VERSION: Version = Version(3, 1);

pub const VERSIONED_QUERIES: Requirement =
    Requirement::VersionOrExtension(Version(3, 0), "cl_khr_extended_versioning");
const IL_QUERY: Requirement = Requirement::VersionOrExtension(Version(2, 1), "cl_khr_il_program");
const HAS_MANDATORY_FEATURES: Requirement =
    Requirement::Capability("OpenCL 2.x or 3.1", |capabilities| {
        capabilities.version >= Version(2, 0) && capabilities.version != Version(3, 0)
    });

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("device.platform.queries", PLATFORM_CLAUSE, &[], check_platform_queries),
        ("device.platform.version", PLATFORM_CLAUSE, &[], check_platform_version),
        ("device.profile", PLATFORM_CLAUSE, &[], check_profile),
        ("device.version", DEVICE_CLAUSE, &[], check_device_version),
        (
            "device.language_versions",
            DEVICE_CLAUSE,
            &[OPENCL_1_1, COMPILER],
            check_language_versions,
        ),
        ("device.il_versions", DEVICE_CLAUSE, &[IL_QUERY], check_il_versions),
        ("device.built_in_kernels", DEVICE_CLAUSE, &[VERSIONED_QUERIES], check_built_in_kernels),
        (
            "device.mandatory_features",
            DEVICE_CLAUSE,
            &[HAS_MANDATORY_FEATURES],
            check_mandatory_features,
        ),
        ("device.timers", DEVICE_CLAUSE, &[TIMERS], check_timers),
    ])
}

fn check_platform_queries(check: &CheckContext) -> CheckResult {
    let queries = [
        (query!(CL_PLATFORM_PROFILE), ReturnType::Text, Version(1, 0)),
        (query!(CL_PLATFORM_VERSION), ReturnType::Text, Version(1, 0)),
        (query!(CL_PLATFORM_NAME), ReturnType::Text, Version(1, 0)),
        (query!(CL_PLATFORM_VENDOR), ReturnType::Text, Version(1, 0)),
        (query!(CL_PLATFORM_EXTENSIONS), ReturnType::Text, Version(1, 0)),
        (query!(CL_PLATFORM_HOST_TIMER_RESOLUTION), ReturnType::Ulong, Version(2, 1)),
        (query!(CL_PLATFORM_NUMERIC_VERSION), ReturnType::Uint, Version(3, 0)),
        (
            query!(CL_PLATFORM_EXTENSIONS_WITH_VERSION),
            ReturnType::List(NAME_VERSION_SIZE),
            Version(3, 0),
        ),
    ];
    let (platform, version) = (check.device.get_platform()?, check.get_platform_version()?);
    for (query, return_type, _) in
        queries.into_iter().filter(|&(.., min_version)| version >= min_version)
    {
        if let Err(early_exit) = return_type.check_format(check, &platform, query) {
            check.record_early_exit(early_exit);
        }
    }
    Ok(())
}

/// Parses a version string, and checks that it has the form `<prefix><major>.<minor> <text>`.
fn query_version(
    check: &CheckContext,
    object: &impl Info,
    query: Query,
    prefix: &str,
) -> CheckResult<Version> {
    let text = object.get_info_text(query.id)?;
    let malformed =
        format!("{query}: expected \"{prefix}<major>.<minor> <text>\", actual {text:?}");
    let version =
        Version::parse_after_prefix(prefix, &text).ok_or_else(|| check.abort_with(&malformed))?;
    let rest = text.strip_prefix(&format!("{prefix}{version}"));
    check.check_true(
        format_args!("{query} format"),
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')),
        &malformed,
    );
    // The space is required even if the text is empty, but certified drivers omit it.
    check.warn_unless(format_args!("{query} space"), rest != Some(""), &malformed);
    let exists = matches!(version, Version(1 | 2, 0..=2) | Version(3, 0..=1));
    check.check_true(
        format_args!("{query} unknown"),
        exists || version > NEWEST_VERSION,
        format_args!("{query} reports version {version}, which does not exist"),
    );
    check.warn_unless(
        format_args!("{query} newer"),
        version <= NEWEST_VERSION,
        format_args!("{query} reports version {version}, which is newer than clcheck supports"),
    );
    Ok(version)
}

fn check_numeric_version(
    check: &CheckContext,
    object: &impl Info,
    query: Query,
    version: Version,
) -> CheckResult {
    let numeric = Version::from_packed(object.get_info(query.id)?);
    check.check_true(
        query,
        numeric == version,
        format_args!("{query}: expected {version}, as in the version string, actual {numeric}"),
    );
    Ok(())
}

fn check_platform_version(check: &CheckContext) -> CheckResult {
    let platform = check.device.get_platform()?;
    let version = query_version(check, &platform, query!(CL_PLATFORM_VERSION), "OpenCL ")?;
    if version >= Version(3, 0) {
        check_numeric_version(check, &platform, query!(CL_PLATFORM_NUMERIC_VERSION), version)?;
    }
    Ok(())
}

fn check_device_version(check: &CheckContext) -> CheckResult {
    let version = query_version(check, check.device, query!(CL_DEVICE_VERSION), "OpenCL ")?;
    if check.capabilities.supports_versioned_queries() {
        check_numeric_version(check, check.device, query!(CL_DEVICE_NUMERIC_VERSION), version)?;
    }
    Ok(())
}

fn check_profile(check: &CheckContext) -> CheckResult {
    let device = check.device.get_info_text(raw::CL_DEVICE_PROFILE)?;
    let platform = check.device.get_platform()?.get_info_text(raw::CL_PLATFORM_PROFILE)?;
    for (query, text) in [("CL_DEVICE_PROFILE", &device), ("CL_PLATFORM_PROFILE", &platform)] {
        let is_known = ["FULL_PROFILE", "EMBEDDED_PROFILE"].contains(&text.as_str());
        check.check_true(
            query,
            is_known,
            format_args!("{query}: expected FULL_PROFILE or EMBEDDED_PROFILE, actual {text:?}"),
        );
    }
    if platform == "EMBEDDED_PROFILE" {
        check.check_true(
            "embedded platform",
            check.capabilities.profile == Profile::Embedded,
            "CL_DEVICE_PROFILE: expected EMBEDDED_PROFILE, as CL_PLATFORM_PROFILE is, actual \
                 FULL_PROFILE",
        );
    } else {
        check.check_true(
            "compiler",
            check.capabilities.has_compiler,
            "CL_DEVICE_COMPILER_AVAILABLE: expected CL_TRUE on a FULL_PROFILE platform, \
                 actual CL_FALSE",
        );
    }
    Ok(())
}

fn check_language_versions(check: &CheckContext) -> CheckResult {
    let reported =
        query_version(check, check.device, query!(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C ")?;
    let minimum = if check.capabilities.version.0 == 2 {
        Version(2, 0)
    } else {
        check.capabilities.version.min(Version(1, 2))
    };
    check.check_true(
        "minimum",
        reported >= minimum,
        format_args!("CL_DEVICE_OPENCL_C_VERSION: expected at least {minimum}, actual {reported}"),
    );
    if check.capabilities.has_extension("cl_khr_extended_versioning") {
        check_numeric_version(
            check,
            check.device,
            query!(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR),
            reported,
        )?;
    }
    if check.capabilities.version < Version(3, 0) {
        return Ok(());
    }
    let all_versions = NameVersion::query_list(check.device, raw::CL_DEVICE_OPENCL_C_ALL_VERSIONS)?;
    for NameVersion { name, .. } in &all_versions {
        check.check_equal("a name in CL_DEVICE_OPENCL_C_ALL_VERSIONS", name.as_str(), "OpenCL C");
    }
    let is_listed = |version| all_versions.iter().any(|entry| entry.version == version);
    for version in
        check.capabilities.list_language_versions().into_iter().chain([Version(1, 0), reported])
    {
        check.check_true(
            format_args!("missing {version}"),
            is_listed(version),
            format_args!("CL_DEVICE_OPENCL_C_ALL_VERSIONS is missing {version}"),
        );
    }
    if reported >= Version(2, 0) || is_listed(Version(2, 0)) {
        for feature in [
            Feature::GENERIC_ADDRESS_SPACE,
            Feature::GLOBAL_VARIABLES,
            Feature::PIPES,
            Feature::DEVICE_ENQUEUE,
            Feature::WORK_GROUP_COLLECTIVES,
        ] {
            check.check_true(
                feature.name,
                check.supports_feature(&feature)?,
                format_args!(
                    "the device reports OpenCL C 2.0, but does not support its feature {}",
                    feature.name
                ),
            );
        }
    }
    Ok(())
}

fn check_il_versions(check: &CheckContext) -> CheckResult {
    let text = check.device.get_info_text(raw::CL_DEVICE_IL_VERSION)?;
    let names: BTreeSet<_> = text.split_whitespace().map(String::from).collect();
    for name in &names {
        let is_version = |(_, text): (&str, &str)| {
            Version::parse_after_prefix("", text).is_some_and(|version| version.to_string() == text)
        };
        let is_well_formed = name.rsplit_once('_').is_some_and(is_version);
        check.check_true(
            "format",
            is_well_formed,
            format_args!(
                "CL_DEVICE_IL_VERSION: expected <prefix>_<major>.<minor>, actual {name:?}"
            ),
        );
    }
    if check.capabilities.supports_versioned_queries() {
        let entries = NameVersion::query_list(check.device, raw::CL_DEVICE_ILS_WITH_VERSION)?;
        let versioned =
            entries.iter().map(|NameVersion { name, version }| format!("{name}_{version}"));
        check.check_same_names("CL_DEVICE_IL_VERSION", &names, versioned.collect());
    }
    Ok(())
}

fn check_built_in_kernels(check: &CheckContext) -> CheckResult {
    let text = check.device.get_info_text(raw::CL_DEVICE_BUILT_IN_KERNELS)?;
    let names = text.split(';').map(str::trim).filter(|name| !name.is_empty()).map(String::from);
    let entries =
        NameVersion::query_list(check.device, raw::CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION)?;
    let versioned = entries.into_iter().map(|entry| entry.name);
    check.check_same_names("CL_DEVICE_BUILT_IN_KERNELS", &names.collect(), versioned.collect());
    Ok(())
}

/// `QUERY_SPECS` covers the other mandatory features of OpenCL 2.x, through their minimum values.
fn check_mandatory_features(check: &CheckContext) -> CheckResult {
    let version = check.capabilities.version;
    let check_mandatory = |is_supported, description: &str| {
        check.check_true(
            description,
            is_supported,
            format_args!(
                "OpenCL {version} requires {description}, which the device does not report"
            ),
        )
    };
    let spirv_version_count = match version {
        Version(2, 0) => 0,
        Version(2, 1) => 1,
        Version(2, _) => 3,
        _ => 5,
    };
    for spirv in (0..spirv_version_count).map(|minor| Version(1, minor)) {
        check_mandatory(
            check.capabilities.spirv_versions.contains(&spirv),
            &format!("SPIR-V {spirv}"),
        );
    }
    if version >= NEWEST_VERSION {
        check_mandatory(check.supports_feature(&Feature::SUB_GROUPS)?, "sub-groups");
    } else if check.supports_feature(&Feature::IMAGES)? {
        check_mandatory(check.supports_feature(&Feature::READ_WRITE_IMAGES)?, "read-write images");
    }
    Ok(())
}

fn check_timers(check: &CheckContext) -> CheckResult {
    let resolution =
        check.device.get_platform()?.get_info_number(raw::CL_PLATFORM_HOST_TIMER_RESOLUTION)?;
    let max_resolution =
        resolution.max(check.device.get_info_number(raw::CL_DEVICE_PROFILING_TIMER_RESOLUTION)?);
    let (device_before, host_before) = check.device.get_device_and_host_timer()?;
    thread::sleep(Duration::from_nanos(
        max_resolution.saturating_mul(2).clamp(1_000_000, 100_000_000),
    ));
    let host_between = check.device.get_host_timer()?;
    let (device_after, host_after) = check.device.get_device_and_host_timer()?;
    check.check_true(
        "device timer",
        device_before < device_after,
        format_args!(
            "clGetDeviceAndHostTimer: expected device_timestamp to increase, actual \
             {device_before} then {device_after}"
        ),
    );
    let host = [host_before, host_between, host_after];
    check.check_true(
        "host timer",
        host[0] < host[1] && host[1] <= host[2],
        format_args!(
            "clGetDeviceAndHostTimer and clGetHostTimer: expected host_timestamp to increase, \
             actual {host:?}"
        ),
    );
    Ok(())
}
