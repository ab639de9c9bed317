//! The `extensions` suite: the listed extensions must be consistent with the device's version, its
//! other queries and its compiler's macros.

mod icd;
mod lists;
mod table;

use crate::{
    device::Capabilities,
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, MacroProbe, api_clause, language_clause},
        requirement::OPENCL_1_1,
    },
};
use table::{ApiCondition, EXTENSIONS, ExtensionSpec};

const REQUIRED_CLAUSE: &str = api_clause!("Required OpenCL Extensions");

pub fn create_checks() -> Vec<Check> {
    let mut checks = lists::create_checks();
    checks.extend(CheckSpec::create_checks(&[
        ("extensions.required", REQUIRED_CLAUSE, &[OPENCL_1_1], check_required_extensions),
        (
            "extensions.dependencies",
            "OpenCL API, each extension's \"Extension and Version Dependencies\"",
            &[],
            check_dependencies,
        ),
    ]));
    checks.extend(icd::create_checks());
    checks.extend(EXTENSIONS.iter().filter_map(create_query_check));
    checks
}

/// The checks that build a kernel.
pub fn create_macro_checks() -> Vec<Check> {
    let clause = language_clause!("Preprocessor Directives for Optional Extensions");
    let create_check = |&ExtensionSpec { name, .. }: &'static ExtensionSpec| {
        CheckSpec::new(format!("extensions.macro.{name}"), clause, move |check| {
            check_macro(check, name)
        })
        .with_program(|capabilities| create_macro_probe(capabilities).source)
        .into_check()
    };
    EXTENSIONS.iter().filter(|entry| entry.has_macro).map(create_check).collect()
}

fn check_required_extensions(check: &CheckContext) -> CheckResult {
    let version = check.capabilities.version;
    let is_required = |entry: &&ExtensionSpec| {
        entry.required_versions.is_some_and(|(first, last)| (first..=last).contains(&version))
    };
    for ExtensionSpec { name, .. } in EXTENSIONS.iter().filter(is_required) {
        check.check_true(
            name,
            check.capabilities.has_extension(name),
            format_args!("an OpenCL {version} device must list {name} in CL_DEVICE_EXTENSIONS"),
        );
    }
    Ok(())
}

fn check_dependencies(check: &CheckContext) -> CheckResult {
    for ExtensionSpec { name, dependencies, min_version, .. } in
        EXTENSIONS.iter().filter(|entry| check.capabilities.has_extension(entry.name))
    {
        check.check_true(
            format_args!("{name} version"),
            check.capabilities.version >= *min_version,
            format_args!("{name} is listed, but requires OpenCL {min_version}"),
        );
        for dependency in *dependencies {
            check.check_true(
                format_args!("{name} {dependency}"),
                check.capabilities.has_extension(dependency),
                format_args!("{name} is listed without {dependency}"),
            );
        }
    }
    Ok(())
}

/// Returns a check if listing the extension is tied to other queries.
fn create_query_check(extension: &'static ExtensionSpec) -> Option<Check> {
    let name = extension.name;
    let requirement = match (extension.postcondition, extension.required_when) {
        (None, None) => return None,
        (Some(_), None) => Requirement::Extension(name),
        (None, Some((min_version, _))) => Requirement::ApiVersion(min_version),
        (Some(_), Some((min_version, _))) => Requirement::VersionOrExtension(min_version, name),
    };
    let body = |check: &CheckContext| check_queries(check, extension);
    let spec = CheckSpec::new(format!("extensions.queries.{name}"), REQUIRED_CLAUSE, body);
    Some(spec.with_requirements([requirement]).into_check())
}

fn check_queries(check: &CheckContext, extension: &ExtensionSpec) -> CheckResult {
    let (name, is_listed) = (extension.name, check.capabilities.has_extension(extension.name));
    match (is_listed, extension.postcondition, extension.required_when) {
        (true, Some(ApiCondition(description, evaluate)), _) => check.check_true(
            "listed",
            evaluate(check)?,
            format_args!("{name} is listed, but its requirement is not met: {description}"),
        ),
        (false, _, Some((_, ApiCondition(description, evaluate)))) => check.check_true(
            "not listed",
            !evaluate(check)?,
            format_args!("{name} is not listed, although {description}"),
        ),
        _ => {}
    }
    Ok(())
}

/// Builds as the newest OpenCL C version, because some extensions need OpenCL C 2.0 or later.
fn create_macro_probe(capabilities: &Capabilities) -> MacroProbe {
    let names =
        EXTENSIONS.iter().filter(|entry| entry.has_macro).map(|entry| entry.name.into()).collect();
    MacroProbe::new("extension-macros", names, &capabilities.get_newest_language_option())
}

fn check_macro(check: &CheckContext, name: &str) -> CheckResult {
    let macros = create_macro_probe(check.capabilities).query_macros(check)?;
    match (check.capabilities.has_extension(name), macros.get_value(name)) {
        (true, None) => check.record_failure(
            "undefined",
            format_args!(
                "{name} is listed in CL_DEVICE_EXTENSIONS, but the compiler does not define it"
            ),
        ),
        (false, Some(_)) => check.record_failure(
            "defined",
            format_args!(
                "the compiler defines {name}, but it is not listed in CL_DEVICE_EXTENSIONS"
            ),
        ),
        _ => {}
    }
    Ok(())
}
