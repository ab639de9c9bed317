//! Checks the predefined macros that describe the device and the build options.

use crate::{
    cl::{Info, raw},
    device::{Capabilities, Feature, Profile, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, MacroProbe, MacroValues, language_clause},
        requirement::{OPENCL_1_1, OPENCL_1_2},
    },
    outcome::EarlyExit,
};

const RELAXED_MATH_OPTION: &str = "-cl-fast-relaxed-math";

/// Each macro `CL_VERSION_x_y`, and the version of OpenCL C that first has it.
const VERSION_MACROS: [(Version, Version); 6] = [
    (Version(1, 0), Version(1, 1)),
    (Version(1, 1), Version(1, 1)),
    (Version(1, 2), Version(1, 2)),
    (Version(2, 0), Version(2, 0)),
    (Version(3, 0), Version(3, 0)),
    (Version(3, 1), Version(3, 1)),
];

/// Build options, and the version of OpenCL C that they select.
struct BuildConfig {
    language: Version,
    options: String,
}

type MacroVerifier = fn(&CheckContext, &BuildConfig, &MacroValues) -> CheckResult;

#[rustfmt::skip]
const MACRO_CHECKS: [(&str, &[Requirement], MacroVerifier); 7] = [
    ("opencl_version", &[], check_opencl_version),
    ("language_version", &[OPENCL_1_2], check_language_version),
    ("version_names", &[OPENCL_1_1], check_version_macros),
    ("image_support", &[], |check, build, macros| check_flag_macro(check, build, macros, "__IMAGE_SUPPORT__", check.supports_feature(&Feature::IMAGES)?)),
    ("endian_little", &[], |check, build, macros| check_flag_macro(check, build, macros, "__ENDIAN_LITTLE__", check.device.get_info_number(raw::CL_DEVICE_ENDIAN_LITTLE)? != 0)),
    ("embedded_profile", &[], |check, build, macros| check_flag_macro(check, build, macros, "__EMBEDDED_PROFILE__", check.capabilities.profile == Profile::Embedded)),
    ("fast_relaxed_math", &[], |check, build, macros| check_flag_macro(check, build, macros, "__FAST_RELAXED_MATH__", build.options.contains(RELAXED_MATH_OPTION) || check.session.settings.build_options.contains(RELAXED_MATH_OPTION))),
];

pub fn create_checks() -> Vec<Check> {
    let create_check = |(name, requirements, verify): (&str, &[Requirement], MacroVerifier)| {
        let body = move |check: &CheckContext| {
            for build in &list_build_configs(check.capabilities) {
                match create_macro_probe(build).query_macros(check) {
                    Ok(macros) => verify(check, build, &macros)?,
                    Err(skip @ EarlyExit::Skip(_)) => return Err(skip),
                    Err(failure) => check.run_subtest(&build.options, || Err(failure)),
                }
            }
            Ok(())
        };
        let clause = language_clause!("Preprocessor Directives and Macros");
        CheckSpec::new(format!("features.predefined.{name}"), clause, body)
            .with_requirements(requirements.iter().copied())
            .with_programs(|capabilities| {
                list_build_configs(capabilities)
                    .iter()
                    .map(|build| create_macro_probe(build).source)
                    .collect()
            })
            .into_check()
    };
    MACRO_CHECKS.map(create_check).into()
}

fn list_build_configs(capabilities: &Capabilities) -> Vec<BuildConfig> {
    let default = BuildConfig {
        language: capabilities.version.min(Version(1, 2)),
        options: RELAXED_MATH_OPTION.into(),
    };
    let explicit =
        |language: Version| BuildConfig { language, options: language.to_language_option() };
    capabilities.list_language_versions().into_iter().map(explicit).chain([default]).collect()
}

fn get_version_macro_name(version: Version) -> String {
    format!("CL_VERSION_{}_{}", version.0, version.1)
}

fn create_macro_probe(build: &BuildConfig) -> MacroProbe {
    let names = [
        "OPENCL_VERSION",
        "OPENCL_C_VERSION",
        "IMAGE_SUPPORT",
        "ENDIAN_LITTLE",
        "EMBEDDED_PROFILE",
        "FAST_RELAXED_MATH",
    ];
    let versions = VERSION_MACROS.map(|(version, _)| get_version_macro_name(version));
    let names = names.iter().map(|name| format!("__{name}__")).chain(versions).collect();
    MacroProbe::new(
        &format!("predefined{}", build.options.replace('=', "-")),
        names,
        &build.options,
    )
}

fn check_macro_value(
    check: &CheckContext,
    build: &BuildConfig,
    macros: &MacroValues,
    name: &str,
    expected: Option<u32>,
) {
    let format_value =
        |value: Option<u32>| value.map_or("undefined".into(), |value| value.to_string());
    let actual = macros.get_value(name).map(|value| value as u32);
    check.check_true(
        format_args!("{name} {}", build.options),
        actual == expected,
        format_args!(
            "{name} with {}: expected {}, actual {}",
            build.options,
            format_value(expected),
            format_value(actual)
        ),
    );
}

fn check_flag_macro(
    check: &CheckContext,
    build: &BuildConfig,
    macros: &MacroValues,
    name: &str,
    is_defined: bool,
) -> CheckResult {
    check_macro_value(check, build, macros, name, is_defined.then_some(1));
    Ok(())
}

fn check_opencl_version(
    check: &CheckContext,
    build: &BuildConfig,
    macros: &MacroValues,
) -> CheckResult {
    let name = "__OPENCL_VERSION__";
    if check.capabilities.version <= Version(2, 0) {
        check_macro_value(
            check,
            build,
            macros,
            name,
            Some(check.capabilities.version.to_macro_value()),
        );
        return Ok(());
    }
    let value = macros.get_value(name);
    check.check_true(
        "undefined",
        value.is_some(),
        format_args!("{name} with {}: expected a value, actual undefined", build.options),
    );
    // Only warn, because the CTS accepts any version up to the device's.
    let low_value = value.filter(|&value| value <= 200);
    check.warn_unless(
        "value",
        low_value.is_none(),
        format_args!(
            "{name} with {}: expected more than 200, actual {}",
            build.options,
            low_value.unwrap_or_default()
        ),
    );
    Ok(())
}

fn check_language_version(
    check: &CheckContext,
    build: &BuildConfig,
    macros: &MacroValues,
) -> CheckResult {
    if build.language >= Version(1, 2) && !check.session.settings.build_options.contains("-cl-std")
    {
        check_macro_value(
            check,
            build,
            macros,
            "__OPENCL_C_VERSION__",
            Some(build.language.to_macro_value()),
        );
    }
    Ok(())
}

fn check_version_macros(
    check: &CheckContext,
    build: &BuildConfig,
    macros: &MacroValues,
) -> CheckResult {
    for (version, _) in
        VERSION_MACROS.into_iter().filter(|&(_, min_version)| build.language >= min_version)
    {
        check_macro_value(
            check,
            build,
            macros,
            &get_version_macro_name(version),
            Some(version.to_macro_value()),
        );
    }
    Ok(())
}
