//! What a device must support for a check to run. An unmet requirement skips the check.

use super::context::{CheckContext, CheckResult, api_clause, create_mode};
use crate::{
    cl::{Info, raw},
    device::{Capabilities, Feature, Scalar, Version},
    outcome::{Category, EarlyExit},
};
use std::fmt;

/// Displays as the capability that a skip names.
#[derive(Clone, Copy)]
pub enum Requirement {
    /// The minimum OpenCL version of the device.
    ApiVersion(Version),
    /// The minimum version of OpenCL C.
    LanguageVersion(Version),
    SpirvVersion(Version),
    Extension(&'static str),
    /// Functionality that is core from this version, and an extension before it.
    VersionOrExtension(Version, &'static str),
    Feature(&'static Feature),
    ScalarType(Scalar),
    /// A skip names the first of these that is unmet.
    AllOf(&'static [Requirement]),
    /// A description, and a predicate that needs no OpenCL call.
    Capability(&'static str, fn(&Capabilities) -> bool),
    /// A description, and a predicate that may query the driver or read the run's settings.
    Query(&'static str, fn(&CheckContext) -> CheckResult<bool>),
}

pub const OPENCL_1_0: Requirement = Requirement::ApiVersion(Version(1, 0));
pub const OPENCL_1_1: Requirement = Requirement::ApiVersion(Version(1, 1));
pub const OPENCL_1_2: Requirement = Requirement::ApiVersion(Version(1, 2));
pub const OPENCL_2_0: Requirement = Requirement::ApiVersion(Version(2, 0));
pub const OPENCL_2_1: Requirement = Requirement::ApiVersion(Version(2, 1));
pub const OPENCL_2_2: Requirement = Requirement::ApiVersion(Version(2, 2));
pub const OPENCL_3_0: Requirement = Requirement::ApiVersion(Version(3, 0));
pub const OPENCL_3_1: Requirement = Requirement::ApiVersion(Version(3, 1));

pub const IMAGES: Requirement = Requirement::Feature(&Feature::IMAGES);

/// `clCreateProgramWithILKHR`, on any OpenCL version.
pub const KHR_IL_PROGRAM: Requirement = Requirement::Extension("cl_khr_il_program");

pub const COMPILER: Requirement =
    Requirement::Capability("a compiler (CL_DEVICE_COMPILER_AVAILABLE)", |capabilities| {
        capabilities.has_compiler
    });

/// From OpenCL 1.2, a device with a compiler must have a linker.
pub const LINKER: Requirement = Requirement::AllOf(&[OPENCL_1_2, COMPILER]);

/// Device and host timer synchronization: mandatory in OpenCL 2.1 and 2.2, and optional from 3.0.
pub const TIMERS: Requirement = Requirement::AllOf(&[
    OPENCL_2_1,
    Requirement::Query("timer synchronization", |check| {
        let platform = check.device.get_platform()?;
        let resolution = platform.get_info_number(raw::CL_PLATFORM_HOST_TIMER_RESOLUTION)?;
        Ok(resolution != 0 || check.capabilities.version.0 == 2)
    }),
]);

/// A context that the caller of the library supplies may have several devices.
pub const SINGLE_DEVICE_CONTEXT: Requirement =
    Requirement::Query("a context with one device", |check| {
        Ok(check.context.get_info_number(raw::CL_CONTEXT_NUM_DEVICES)? == 1)
    });

impl Requirement {
    /// Returns a skip if `capabilities` show that the requirement is unmet. A `Query` counts as met.
    pub fn check_capabilities(self, capabilities: &Capabilities) -> CheckResult {
        let is_met = match self {
            Self::ApiVersion(version) | Self::LanguageVersion(version) => {
                capabilities.version >= version
            }
            Self::SpirvVersion(version) => capabilities.spirv_versions.contains(&version),
            Self::Extension(name) => capabilities.has_extension(name),
            Self::VersionOrExtension(version, name) => {
                capabilities.version >= version || capabilities.has_extension(name)
            }
            Self::Feature(feature) => capabilities.features.contains(&feature.name),
            Self::ScalarType(scalar) => match capabilities.get_missing_extension(scalar) {
                Some(name) => return Err(EarlyExit::from_missing_capability(name)),
                None => true,
            },
            Self::AllOf(items) => {
                return items.iter().try_for_each(|item| item.check_capabilities(capabilities));
            }
            Self::Capability(_, predicate) => predicate(capabilities),
            Self::Query(..) => true,
        };
        if is_met {
            return Ok(());
        }
        Err(self
            .find_query_failure(capabilities)
            .unwrap_or_else(|| EarlyExit::from_missing_capability(self)))
    }

    /// A failed query or an illegal value does not show that a capability is missing.
    fn find_query_failure(self, capabilities: &Capabilities) -> Option<EarlyExit> {
        let text = &capabilities.version_text;
        if Version::parse_after_prefix("OpenCL ", text).is_none() {
            let message =
                format!("the check needs {self}, but CL_DEVICE_VERSION is malformed: {text:?}");
            let failure = EarlyExit::from_failure(message, api_clause!("Querying Devices"));
            return Some(failure.with_mode(create_mode(Category::Wrong, "CL_DEVICE_VERSION")));
        }
        let Self::Feature(feature) = self else { return None };
        let (_, error) =
            capabilities.feature_errors.iter().find(|(name, _)| *name == feature.name)?;
        Some(EarlyExit::from(error.clone()).with_context(format_args!("the query for {self}")))
    }

    /// Returns a skip if the requirement is unmet, and a failure if a query fails.
    pub fn check_device(self, check: &CheckContext) -> CheckResult {
        match self {
            Self::Feature(feature) => check.skip_unless(check.supports_feature(feature)?, self),
            Self::Query(_, predicate) => check.skip_unless(predicate(check)?, self),
            Self::AllOf(items) => items.iter().try_for_each(|item| item.check_device(check)),
            _ => self.check_capabilities(check.capabilities),
        }
    }

    /// Returns the build options with which OpenCL C can use the capability, or a skip if it is
    /// missing. Without `-cl-std`, a compiler selects its newest version 1.x.
    pub fn get_build_options(self, capabilities: &Capabilities) -> CheckResult<String> {
        self.check_capabilities(capabilities)?;
        Ok(match self {
            Self::LanguageVersion(Version(2.., _)) | Self::Extension(_) | Self::Feature(_) => {
                capabilities.get_newest_language_option()
            }
            _ => String::new(),
        })
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::ApiVersion(version) => write!(f, "OpenCL {version}"),
            Self::LanguageVersion(version) => write!(f, "OpenCL C {version}"),
            Self::SpirvVersion(version) => write!(f, "SPIR-V {version}"),
            Self::VersionOrExtension(version, name) => write!(f, "OpenCL {version} or {name}"),
            Self::Feature(feature) => {
                write!(f, "{} ({})", feature.get_macro_name(), feature.detection_description)
            }
            Self::ScalarType(scalar) => write!(f, "the type {scalar}"),
            Self::AllOf(items) => {
                f.write_str(&Vec::from_iter(items.iter().map(Self::to_string)).join(" and "))
            }
            Self::Extension(text) | Self::Capability(text, _) | Self::Query(text, _) => {
                f.write_str(text)
            }
        }
    }
}

impl fmt::Debug for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
