//! The specification of one device query, and the check that verifies a device against it.

use crate::{
    cl::{Info, raw::CL_DEVICE_TYPE_CUSTOM},
    device::{Feature, Profile, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, Query, api_clause, create_mode},
        requirement::OPENCL_1_0,
    },
    outcome::Category,
};
use std::fmt::Display;

pub const KB: u64 = 1 << 10;
pub const MB: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub enum ReturnType {
    Bool,
    Uint,
    Ulong,
    Size,
    /// A bit field in which these bits must be set.
    Bits(u64),
    OneOf(&'static [u32]),
    Text,
    Bytes(usize),
    /// An array whose elements have this size in bytes.
    List(usize),
}

/// The minimum for the full profile, and that for the embedded profile.
#[derive(Clone, Copy)]
struct ProfileMinimum(u64, u64);

#[derive(Clone, Copy)]
pub struct QuerySpec {
    query: Query,
    return_type: ReturnType,
    requirement: Requirement,
    feature: Option<&'static Feature>,
    minimum: ProfileMinimum,
    cts_minimum: ProfileMinimum,
    minimum_in_1_0: u64,
    validator: fn(&QueryResult) -> CheckResult,
}

impl QuerySpec {
    pub const fn new(query: Query, return_type: ReturnType) -> Self {
        Self {
            query,
            return_type,
            requirement: OPENCL_1_0,
            feature: None,
            minimum: ProfileMinimum(0, 0),
            cts_minimum: ProfileMinimum(0, 0),
            minimum_in_1_0: u64::MAX,
            validator: |_| Ok(()),
        }
    }

    /// The version or extension that defines the query.
    pub const fn with_requirement(self, requirement: Requirement) -> Self {
        Self { requirement, ..self }
    }

    /// The minimum and the validator apply only with `feature`. Without it, OpenCL 3.0 requires 0.
    pub const fn with_feature(self, feature: &'static Feature) -> Self {
        Self { feature: Some(feature), ..self }
    }

    pub const fn with_minimum(self, full: u64, embedded: u64) -> Self {
        Self { minimum: ProfileMinimum(full, embedded), ..self.with_cts_minimum(full, embedded) }
    }

    /// A lower minimum that the CTS accepts. A value between the two is a warning from OpenCL 2.0.
    pub const fn with_cts_minimum(self, full: u64, embedded: u64) -> Self {
        Self { cts_minimum: ProfileMinimum(full, embedded), ..self }
    }

    pub const fn with_minimum_in_1_0(self, minimum_in_1_0: u64) -> Self {
        Self { minimum_in_1_0, ..self }
    }

    /// A further check of the value.
    pub const fn with_validator(self, validator: fn(&QueryResult) -> CheckResult) -> Self {
        Self { validator, ..self }
    }

    pub fn create_check(&'static self) -> Check {
        let name = self.query.name.trim_start_matches("CL_").trim_start_matches("DEVICE_");
        let name = format!("device.query.{}", name.to_lowercase());
        CheckSpec::new(name, api_clause!("Querying Devices"), |check| self.check_device(check))
            .with_requirements([self.requirement])
            .into_check()
    }

    fn check_device(&self, check: &CheckContext) -> CheckResult {
        let (query, capabilities) = (self.query, check.capabilities);
        let Some(value) = self.return_type.check_format(check, check.device, query)? else {
            return (self.validator)(&QueryResult { check, query, value: 0 });
        };
        let result = QueryResult { check, query, value };
        if let Some(feature) = self.feature
            && !check.supports_feature(feature)?
        {
            let is_valid = value == 0 || capabilities.version < Version(3, 0);
            result.check_true(is_valid, format_args!("0 without {}", feature.get_macro_name()));
            return Ok(());
        }
        if capabilities.device_type & CL_DEVICE_TYPE_CUSTOM != 0 {
            return Ok(());
        }
        match self.return_type {
            ReturnType::Bool => result.check_true(value <= 1, "CL_TRUE or CL_FALSE"),
            ReturnType::Bits(bits) => result.check_bits(bits),
            ReturnType::OneOf(values) => {
                result.check_true(
                    values.contains(&(value as u32)),
                    format_args!("one of {values:?}"),
                );
            }
            _ => {}
        }
        let select_minimum = |ProfileMinimum(full, embedded)| {
            if capabilities.profile == Profile::Full { full } else { embedded }
        };
        let version_cap =
            if capabilities.version == Version(1, 0) { self.minimum_in_1_0 } else { u64::MAX };
        result.check_minimum(
            select_minimum(self.minimum),
            select_minimum(self.cts_minimum).min(version_cap),
        );
        (self.validator)(&result)
    }
}

/// What `clGetDeviceInfo` returned for `query`. `value` is 0 unless the return type is numeric.
pub struct QueryResult<'a> {
    pub check: &'a CheckContext<'a>,
    query: Query,
    pub value: u64,
}

impl QueryResult<'_> {
    pub fn format_mismatch(&self, expected: impl Display) -> String {
        let Self { query, value, .. } = self;
        format!("clGetDeviceInfo({query}): expected {expected}, actual {value} ({value:#x})")
    }

    pub fn check_true(&self, condition: bool, expected: impl Display) {
        self.check.check_true("value", condition, self.format_mismatch(expected));
    }

    pub fn check_bits(&self, bits: u64) {
        self.check_true(self.value & bits == bits, format_args!("the bits {bits:#x} to be set"));
    }

    /// Fails below `cts_minimum`. From OpenCL 2.0, warns below the specification's `minimum`.
    pub fn check_minimum(&self, minimum: u64, cts_minimum: u64) {
        let message = self.format_mismatch(format_args!("at least {cts_minimum}"));
        self.check.check_true("minimum", self.value >= cts_minimum, message);
        self.check.warn_unless(
            "minimum",
            self.value >= minimum || self.check.capabilities.version < Version(2, 0),
            self.format_mismatch(format_args!("at least {minimum}")),
        );
    }
}

impl ReturnType {
    /// Checks the size of the value and the terminator of a string. Returns the value if it is
    /// numeric.
    pub fn check_format<T: Info>(
        self,
        check: &CheckContext,
        object: &T,
        query: Query,
    ) -> CheckResult<Option<u64>> {
        let bytes = check.query_bytes(object, query)?;
        let (call, length) = (T::CALL_NAME, bytes.len());
        let size = match self {
            Self::Bool | Self::Uint | Self::OneOf(_) => 4,
            Self::Ulong | Self::Bits(_) => 8,
            Self::Size => size_of::<usize>(),
            Self::Bytes(size) => size,
            Self::List(entry) => length.next_multiple_of(entry),
            Self::Text => {
                let end = bytes.iter().position(|&byte| byte == 0);
                check.check_true(
                    format_args!("{query} terminator"),
                    end.is_some(),
                    format_args!("{call}({query}): no NUL terminator in {length} bytes"),
                );
                check.warn_unless(
                    format_args!("{query} size"),
                    end.is_none_or(|end| end + 1 == length),
                    format_args!(
                        "{call}({query}): param_value_size_ret {length} includes bytes after the \
                         NUL terminator"
                    ),
                );
                length
            }
        };
        if length != size {
            return Err(check
                .abort_with(format_args!(
                    "{call}({query}): param_value_size_ret: expected {size}, actual {length}"
                ))
                .with_mode(create_mode(Category::Wrong, format_args!("{query} size"))));
        }
        let is_number = !matches!(self, Self::Text | Self::Bytes(_) | Self::List(_));
        Ok(is_number.then(|| object.get_info_number(query.id)).transpose()?)
    }
}
