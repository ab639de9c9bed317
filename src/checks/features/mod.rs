//! The `features` suite: for each optional OpenCL C feature, the device queries,
//! `CL_DEVICE_OPENCL_C_FEATURES` and the compiler must agree.

mod predefined;

use crate::{
    cl::raw::{CL_DEVICE_OPENCL_C_FEATURES, CL_INVALID_KERNEL_NAME},
    device::{Capabilities, FEATURES, Feature, NameVersion, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{
            CheckContext, CheckResult, MacroProbe, api_clause, create_mode, language_clause,
        },
        requirement::OPENCL_3_0,
    },
    outcome::{Category, EarlyExit},
    program::Source,
};

const USAGE_PROGRAM_NAME: &str = "feature-uses";
const USAGE_SOURCE: &str = include_str!("../../../kernels/features/uses.cl");

/// In earlier versions of OpenCL C, whether the feature macros are defined is unspecified.
const FEATURE_MACRO_VERSION: Version = Version(3, 0);

/// Their capability bits describe the device, and do not oblige the compiler to define a macro.
const OPTIONAL_MACRO_EXTENSIONS: [&str; 2] = ["cl_ext_float_atomics", "cl_khr_kernel_clock"];

pub fn create_checks() -> Vec<Check> {
    let clause = language_clause!("Features");
    let mut checks = predefined::create_checks();
    checks.extend(FEATURES.iter().map(|feature| {
        let name = format!("features.{}", feature.name);
        CheckSpec::new(name, clause, |check| check_feature_consistency(check, feature))
            .with_requirements([OPENCL_3_0])
            .with_programs(|capabilities| {
                create_macro_probes(capabilities).map(|(_, probe)| probe.source).collect()
            })
            .into_check()
    }));
    checks.push(
        CheckSpec::new(
            "features.listed_versions",
            api_clause!("Querying Devices"),
            check_feature_versions,
        )
        .with_requirements([OPENCL_3_0])
        .into_check(),
    );
    checks.extend(FEATURES.iter().map(|feature| {
        let name = format!("features.use.{}", feature.name);
        CheckSpec::new(name, clause, |check| check_feature_builds(check, feature))
            .with_requirements([OPENCL_3_0, Requirement::Feature(feature)])
            .with_program(|_| create_usage_source(USAGE_PROGRAM_NAME, ""))
            .into_check()
    }));
    checks
}

/// One probe for each supported version of OpenCL C that has feature macros.
fn create_macro_probes(capabilities: &Capabilities) -> impl Iterator<Item = (Version, MacroProbe)> {
    let languages = capabilities.list_language_versions().into_iter();
    languages.filter(|&language| language >= FEATURE_MACRO_VERSION).map(|language| {
        let names = FEATURES.iter().map(Feature::get_macro_name).collect();
        let options = language.to_language_option();
        (language, MacroProbe::new(&format!("features-{language}"), names, &options))
    })
}

fn check_feature_consistency(check: &CheckContext, feature: &Feature) -> CheckResult {
    let (name, is_supported) = (feature.get_macro_name(), check.supports_feature(feature)?);
    let support = if is_supported { "supported" } else { "unsupported" };
    let api_description =
        format!("although it is {support} according to {}", feature.detection_description);
    if is_supported {
        let describe_missing = |dependency: &Feature| {
            format!("{name} is supported without {}", dependency.get_macro_name())
        };
        for dependency in feature.dependencies {
            check.check_true(
                dependency.name,
                check.supports_feature(dependency)?,
                describe_missing(dependency),
            );
        }
        for dependency in feature.implied_dependencies {
            check.warn_unless(
                dependency.name,
                check.supports_feature(dependency)?,
                describe_missing(dependency),
            );
        }
    } else if feature.name == Feature::INT64.name {
        check.check_true(
            "address bits",
            check.capabilities.address_bits != 64,
            "CL_DEVICE_ADDRESS_BITS is 64, but __opencl_c_int64 is unsupported",
        );
    }

    let entries = NameVersion::query_list(check.device, CL_DEVICE_OPENCL_C_FEATURES)?;
    let is_listed = entries.iter().any(|entry| entry.name == name);
    let is_omission_open = is_supported
        && !is_listed
        && feature.get_extension().is_some_and(|name| OPTIONAL_MACRO_EXTENSIONS.contains(&name));
    let category = if is_omission_open { Category::Warn } else { Category::Wrong };
    if is_listed != is_supported && (check.capabilities.has_compiler || !entries.is_empty()) {
        let (subject, verb) =
            if is_listed { ("listed", "lists") } else { ("not listed", "does not list") };
        check.record_in_mode(
            create_mode(category, subject),
            format_args!("CL_DEVICE_OPENCL_C_FEATURES {verb} {name}, {api_description}"),
        );
    }

    for (language, probe) in create_macro_probes(check.capabilities) {
        match probe.query_macros(check)?.get_value(&name) {
            None if !is_supported => {}
            None => check.record_in_mode(
                create_mode(category, "undefined"),
                format_args!("OpenCL C {language} does not define {name}, {api_description}"),
            ),
            Some(_) if !is_supported => check.record_failure(
                "defined",
                format_args!("OpenCL C {language} defines {name}, {api_description}"),
            ),
            Some(value) => {
                let message = format!("{name} in OpenCL C {language}: expected 1, actual {value}");
                check.check_true("value", value >= 1, &message);
                // A later version of the feature may have a larger value.
                check.warn_unless("value", value <= 1, &message);
            }
        }
    }
    Ok(())
}

fn check_feature_versions(check: &CheckContext) -> CheckResult {
    let is_core = |name: &str| {
        FEATURES
            .iter()
            .any(|known| known.get_extension().is_none() && known.get_macro_name() == name)
    };
    for NameVersion { name, version } in
        NameVersion::query_list(check.device, CL_DEVICE_OPENCL_C_FEATURES)?
    {
        let message = format!(
            "the version of {name} in CL_DEVICE_OPENCL_C_FEATURES: expected 3.0, actual {version}"
        );
        check.check_true(&name, version == FEATURE_MACRO_VERSION || !is_core(&name), message);
    }
    Ok(())
}

fn create_usage_source(name: &str, extra_options: &str) -> Source {
    let options = FEATURE_MACRO_VERSION.to_language_option() + extra_options;
    Source::from_opencl_c(name, USAGE_SOURCE.into(), options)
}

/// A kernel that uses the feature must build.
fn check_feature_builds(check: &CheckContext, feature: &Feature) -> CheckResult {
    let kernel_name = format!("uses_{}", feature.name);
    match check.build_declared_program().map(|program| program.create_kernel(&kernel_name)) {
        Ok(Ok(_)) => return Ok(()),
        // The shared program omits a kernel whose macro is undefined, which another check reports.
        Ok(Err(error)) if error.get_code() == Some(CL_INVALID_KERNEL_NAME) => {}
        Ok(Err(error)) => return Err(error.into()),
        Err(skip @ EarlyExit::Skip(_)) => return Err(skip),
        // Another feature's kernel may have broken the shared program.
        Err(failure) => check.report_program_failure(USAGE_PROGRAM_NAME, failure),
    }
    let source = create_usage_source(&kernel_name, &format!(" -DONLY -DUSE_{}", feature.name));
    check.build_source(&source)?.create_kernel(&kernel_name)?;
    Ok(())
}
