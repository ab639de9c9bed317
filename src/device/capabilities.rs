//! The device queries whose values determine how every other check runs.

use super::{FEATURES, Scalar, Version};
use crate::{
    cl::{self, Info},
    softfloat::Rounding,
};
use cl_sys as raw;

/// The value of `CL_DEVICE_PROFILE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Full,
    Embedded,
}

/// The deviations from IEEE 754 that the specification permits a device for one floating-point
/// type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatCapabilities {
    pub profile: Profile,
    /// Whether subnormal values may be flushed to zero.
    pub may_flush: bool,
    /// The default rounding mode.
    pub rounding: Rounding,
    pub has_inf_nan: bool,
}

impl FloatCapabilities {
    pub const IEEE: Self = Self {
        profile: Profile::Full,
        may_flush: false,
        rounding: Rounding::NearestEven,
        has_inf_nan: true,
    };
}

/// Most fields hold the `CL_DEVICE_*` query of the same name.
#[derive(Clone, Debug)]
pub struct Capabilities {
    pub name: String,
    pub vendor: String,
    pub driver_version: String,
    pub version_text: String,
    pub version: Version,
    /// `CL_DEVICE_OPENCL_C_VERSION`: the newest version that includes all earlier ones.
    pub language_version: Version,
    pub profile: Profile,
    pub device_type: u64,
    pub address_bits: u32,
    pub has_compiler: bool,
    /// `CL_DEVICE_HOST_UNIFIED_MEMORY`.
    pub has_unified_memory: bool,
    pub max_mem_alloc_size: u64,
    pub global_mem_size: u64,
    /// The first element of `CL_DEVICE_MAX_WORK_ITEM_SIZES`.
    pub max_work_item_size: usize,
    /// The limit on the total size of a kernel's arguments, in bytes.
    pub max_parameter_size: u64,
    pub max_constant_args: u64,
    pub extensions: Vec<String>,
    /// The `Feature::name` of each optional OpenCL C feature that the device queries report.
    pub features: Vec<&'static str>,
    /// The `Feature::name` of each feature whose query failed, and the error.
    pub feature_errors: Vec<(&'static str, cl::Error)>,
    pub spirv_versions: Vec<Version>,
    pub half_fp_config: u64,
    pub single_fp_config: u64,
    pub double_fp_config: u64,
}

impl Capabilities {
    pub fn from_device(device: &cl::Device) -> cl::Result<Self> {
        let version_text = device.get_info_text(raw::CL_DEVICE_VERSION)?;
        // For a malformed string, assume 1.0. A check that needs a later version then fails.
        let version =
            Version::parse_after_prefix("OpenCL ", &version_text).unwrap_or(Version(1, 0));
        let extensions = device.get_info_text(raw::CL_DEVICE_EXTENSIONS)?;
        let extensions: Vec<String> = extensions.split_whitespace().map(String::from).collect();
        let has_extension = |name: &str| extensions.iter().any(|listed| listed == name);
        let has_il = version >= Version(2, 1) || has_extension("cl_khr_il_program");
        let il_versions =
            if has_il { device.get_info_text(raw::CL_DEVICE_IL_VERSION)? } else { String::new() };
        let is_embedded = device.get_info_text(raw::CL_DEVICE_PROFILE)? == "EMBEDDED_PROFILE";
        let item_sizes: Vec<usize> = device.get_info_list(raw::CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        let has_double_query = version >= Version(1, 2) || has_extension("cl_khr_fp64");
        // OpenCL 1.0 lacks the query, and `device.version` reports any other failure.
        let language_text = (version >= Version(1, 1))
            .then(|| device.get_info_text(raw::CL_DEVICE_OPENCL_C_VERSION).ok());
        let language_version = language_text
            .flatten()
            .and_then(|text| Version::parse_after_prefix("OpenCL C ", &text))
            .unwrap_or(version.min(Version(1, 2)));
        let mut capabilities = Self {
            name: device.get_info_text(raw::CL_DEVICE_NAME)?,
            vendor: device.get_info_text(raw::CL_DEVICE_VENDOR)?,
            driver_version: device.get_info_text(raw::CL_DRIVER_VERSION)?,
            profile: if is_embedded { Profile::Embedded } else { Profile::Full },
            device_type: device.get_info(raw::CL_DEVICE_TYPE)?,
            address_bits: device.get_info(raw::CL_DEVICE_ADDRESS_BITS)?,
            has_compiler: device.get_info::<u32>(raw::CL_DEVICE_COMPILER_AVAILABLE)? != 0,
            // The query is deprecated and only selects a faster transfer path, so errors are
            // ignored.
            has_unified_memory: device
                .get_info(raw::CL_DEVICE_HOST_UNIFIED_MEMORY)
                .is_ok_and(|value: u32| value != 0),
            max_mem_alloc_size: device.get_info(raw::CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            global_mem_size: device.get_info(raw::CL_DEVICE_GLOBAL_MEM_SIZE)?,
            max_work_item_size: item_sizes.first().copied().unwrap_or(1),
            max_parameter_size: device.get_info_number(raw::CL_DEVICE_MAX_PARAMETER_SIZE)?,
            max_constant_args: device.get_info_number(raw::CL_DEVICE_MAX_CONSTANT_ARGS)?,
            spirv_versions: il_versions
                .split_whitespace()
                .filter_map(|il| Version::parse_after_prefix("SPIR-V_", il))
                .collect(),
            half_fp_config: get_info_if(
                has_extension("cl_khr_fp16"),
                device,
                raw::CL_DEVICE_HALF_FP_CONFIG,
            )?,
            single_fp_config: device.get_info(raw::CL_DEVICE_SINGLE_FP_CONFIG)?,
            double_fp_config: get_info_if(
                has_double_query,
                device,
                raw::CL_DEVICE_DOUBLE_FP_CONFIG,
            )?,
            version_text,
            version,
            language_version,
            extensions,
            features: Vec::new(),
            feature_errors: Vec::new(),
        };
        for feature in FEATURES {
            match feature.is_reported_by_queries(device, &capabilities) {
                Ok(is_supported) => {
                    capabilities.features.extend(is_supported.then_some(feature.name))
                }
                Err(error) => capabilities.feature_errors.push((feature.name, error)),
            }
        }
        Ok(capabilities)
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|listed| listed == extension)
    }

    /// The versions of OpenCL C that `-cl-std` must accept, in ascending order.
    pub fn list_language_versions(&self) -> Vec<Version> {
        let versions = [Version(1, 1), Version(1, 2), Version(2, 0), Version(3, 0), Version(3, 1)];
        let is_optional = |language| language == Version(2, 0) && self.version >= Version(3, 0);
        versions
            .into_iter()
            .filter(|&language| language <= self.version && !is_optional(language))
            .collect()
    }

    /// The `-cl-std` option for the newest of `list_language_versions`. Empty for OpenCL 1.0, which
    /// has no such option.
    pub fn get_newest_language_option(&self) -> String {
        self.list_language_versions().pop().map(Version::to_language_option).unwrap_or_default()
    }

    /// The pragmas that enable `half` and `double`, for those of the extensions that the device
    /// lists.
    pub fn get_type_pragmas(&self) -> String {
        let listed =
            ["cl_khr_fp16", "cl_khr_fp64"].into_iter().filter(|name| self.has_extension(name));
        listed.map(|name| format!("#pragma OPENCL EXTENSION {name} : enable\n")).collect()
    }

    /// The size in bytes of the largest built-in type: `long16`, or `int16` without 64-bit
    /// integers.
    pub fn get_max_vector_size(&self) -> usize {
        if self.get_missing_extension(Scalar::Long).is_some() { 64 } else { 128 }
    }

    /// Whether the device has the `*_WITH_VERSION` and numeric version queries.
    pub fn supports_versioned_queries(&self) -> bool {
        self.version >= Version(3, 0) || self.has_extension("cl_khr_extended_versioning")
    }

    /// Returns the extension that `scalar` requires, if the device does not support the type.
    pub fn get_missing_extension(&self, scalar: Scalar) -> Option<&'static str> {
        let extension = match scalar {
            Scalar::Long | Scalar::Ulong if self.profile == Profile::Embedded => "cles_khr_int64",
            Scalar::Half => "cl_khr_fp16",
            Scalar::Double if self.double_fp_config == 0 => "cl_khr_fp64",
            _ => return None,
        };
        (!self.has_extension(extension)).then_some(extension)
    }

    /// Honours only the deviations that the specification permits for the type and profile:
    /// clearing a mandatory `CL_FP_*` bit does not relax any check.
    pub fn get_float_capabilities(&self, scalar: Scalar) -> FloatCapabilities {
        let ieee = FloatCapabilities { profile: self.profile, ..FloatCapabilities::IEEE };
        let (config, allows_reduced_support) = match scalar {
            Scalar::Half => (self.half_fp_config, true),
            Scalar::Float => (self.single_fp_config, self.profile == Profile::Embedded),
            _ => return ieee,
        };
        let is_missing = |bit| config & bit == 0;
        let rounds_toward_zero = allows_reduced_support && is_missing(raw::CL_FP_ROUND_TO_NEAREST);
        FloatCapabilities {
            may_flush: is_missing(raw::CL_FP_DENORM),
            rounding: if rounds_toward_zero { Rounding::TowardZero } else { Rounding::NearestEven },
            has_inf_nan: !(allows_reduced_support && is_missing(raw::CL_FP_INF_NAN)),
            ..ieee
        }
    }
}

/// Queries `name` if `is_defined`, and otherwise returns zero.
fn get_info_if(is_defined: bool, device: &cl::Device, name: u32) -> cl::Result<u64> {
    if is_defined { device.get_info(name) } else { Ok(0) }
}
