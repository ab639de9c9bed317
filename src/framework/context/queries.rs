//! Verifies `clGet*Info` queries: the protocol that all of them share, and their values.

use super::{CheckContext, CheckResult, create_mode};
use crate::{
    cl::{
        self, Info,
        raw::{self, CL_INVALID_VALUE},
    },
    device::Version,
    outcome::Category,
};
use bytemuck::Pod;
use std::{
    collections::BTreeSet,
    fmt::{self, Debug, Display},
};

/// Follows `param_value`, to detect a write past `param_value_size`.
const GUARD: [u8; 16] = [0xa5; 16];

/// A `param_name`, with its name for messages.
#[derive(Clone, Copy)]
pub struct Query {
    pub id: u32,
    pub name: &'static str,
}

impl Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Creates the `Query` for a constant of `cl::raw`.
macro_rules! query {
    ($name:ident) => {
        $crate::framework::context::Query { id: $crate::cl::raw::$name, name: stringify!($name) }
    };
}

/// `check_queries!(check, object, CL_NAME => expected, ...)`. The Rust type of `expected` must be the
/// query's return type.
macro_rules! check_queries {
    ($check:expr, $object:expr, $($name:ident => $expected:expr),+ $(,)?) => {{
        let object = &$object;
        $($check.check_query(object, $crate::framework::context::query!($name), &$expected);)+
    }};
}
pub(crate) use {check_queries, query};

/// A value that a query can return.
pub trait QueryValue {
    /// Returns the bytes of `param_value`.
    fn to_bytes(&self) -> Vec<u8>;

    /// Formats `bytes` as a value of this type.
    fn format_bytes(&self, bytes: &[u8]) -> String;
}

impl<T: Pod + Debug> QueryValue for Vec<T> {
    fn to_bytes(&self) -> Vec<u8> {
        bytemuck::cast_slice(self).into()
    }

    fn format_bytes(&self, bytes: &[u8]) -> String {
        let items = bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>);
        format!("{:?}", Vec::from_iter(items))
    }
}

impl QueryValue for &str {
    fn to_bytes(&self) -> Vec<u8> {
        [self.as_bytes(), &[0]].concat()
    }

    fn format_bytes(&self, bytes: &[u8]) -> String {
        format!("\"{}\"", bytes.escape_ascii())
    }
}

macro_rules! impl_query_value {
    ($($type:ty)*) => {$(
        impl QueryValue for $type {
            fn to_bytes(&self) -> Vec<u8> {
                self.to_ne_bytes().into()
            }

            fn format_bytes(&self, bytes: &[u8]) -> String {
                match bytes.try_into() {
                    Ok(bytes) => Self::from_ne_bytes(bytes).to_string(),
                    Err(_) => format!("{} bytes instead of {}", bytes.len(), size_of::<Self>()),
                }
            }
        }
    )*};
}
impl_query_value!(i32 u32 u64 usize);

/// Queries with a buffer and a `param_value_size`, and returns `param_value_size_ret`.
type QueryFn<'a> = dyn Fn(&mut [u8], usize) -> cl::Result<usize> + 'a;

impl CheckContext<'_> {
    /// Returns the bytes of `param_value`. Checks that both forms of the call report the same size,
    /// that nothing is written past it, and that a smaller `param_value_size` is rejected.
    pub fn query_bytes<T: Info>(&self, object: &T, query: Query) -> CheckResult<Vec<u8>> {
        let size = object.get_info_bytes(query.id).map(|bytes| bytes.len());
        self.check_query_protocol(T::CALL_NAME, query, size, &|buffer, size| {
            object.get_info_into(query.id, buffer, size)
        })
    }

    /// Not generic, so that the binary holds one copy.
    fn check_query_protocol(
        &self,
        call: &str,
        query: Query,
        size: cl::Result<usize>,
        query_into: &QueryFn,
    ) -> CheckResult<Vec<u8>> {
        let abort = |error| {
            self.abort_with(format_args!("{query}: {error}"))
                .with_mode(create_mode(Category::Call, query))
        };
        let size = size.map_err(abort)?;
        if size == 0 {
            return Ok(Vec::new());
        }
        // Some drivers treat a `param_value_size` of 0 like a null `param_value`. The valid call
        // follows, to show that the object is still usable.
        if size > 1 {
            self.check_error_code(
                format_args!(
                    "{query} too small [{call} with a param_value_size of {} for {size}]",
                    size - 1
                ),
                query_into(&mut vec![0; size + GUARD.len()], size - 1),
                CL_INVALID_VALUE,
            );
        }
        let mut buffer = vec![GUARD[0]; size + GUARD.len()];
        let size_ret = query_into(&mut buffer, size).map_err(abort)?;
        let description = format!("{call}({query}, param_value_size = {size})");
        self.check_true(
            format_args!("{query} size"),
            size_ret == size,
            format_args!("{description}: param_value_size_ret: expected {size}, actual {size_ret}"),
        );
        if !buffer.ends_with(&GUARD) {
            self.record_in_mode(
                create_mode(Category::Overrun, query),
                format_args!("{description} wrote past the end of param_value"),
            );
        }
        buffer.truncate(size);
        Ok(buffer)
    }

    /// Checks the protocol as `query_bytes` does, and that the value is `expected`.
    pub fn check_query<T: Info>(&self, object: &T, query: Query, expected: &dyn QueryValue) {
        self.compare_query_value(T::CALL_NAME, query, self.query_bytes(object, query), expected);
    }

    fn compare_query_value(
        &self,
        call: &str,
        query: Query,
        actual: CheckResult<Vec<u8>>,
        expected: &dyn QueryValue,
    ) {
        let expected_bytes = expected.to_bytes();
        match actual {
            Ok(actual_bytes) if actual_bytes == expected_bytes => {}
            Ok(actual_bytes) => self.record_failure(
                query,
                format_args!(
                    "{call}({query}): expected {}, actual {}",
                    expected.format_bytes(&expected_bytes),
                    expected.format_bytes(&actual_bytes)
                ),
            ),
            Err(early_exit) => self.record_early_exit(early_exit),
        }
    }

    /// Checks that `object` rejects an unknown `param_name`.
    pub fn check_invalid_query<T: Info>(&self, description: &str, object: &T) {
        self.check_error_code(
            format_args!("{}(param_name = 0) of {description}", T::CALL_NAME),
            object.get_info_bytes(0),
            CL_INVALID_VALUE,
        );
    }

    /// Returns the device's version if `CL_PLATFORM_VERSION` is malformed.
    pub fn get_platform_version(&self) -> CheckResult<Version> {
        let text = self.device.get_platform()?.get_info_text(raw::CL_PLATFORM_VERSION)?;
        Ok(Version::parse_after_prefix("OpenCL ", &text).unwrap_or(self.capabilities.version))
    }

    /// Checks that the `_WITH_VERSION` form of the string query `query` has each of its names once.
    pub fn check_same_names(
        &self,
        query: &str,
        string_names: &BTreeSet<String>,
        versioned_names: Vec<String>,
    ) {
        let mut seen_names = BTreeSet::new();
        for name in versioned_names {
            self.check_true(
                format_args!("{name} only versioned"),
                string_names.contains(&name),
                format_args!("{query} omits {name:?}, which its versioned list contains"),
            );
            self.check_true(
                format_args!("{name} twice"),
                !seen_names.contains(&name),
                format_args!("the versioned list of {query} contains {name:?} twice"),
            );
            seen_names.insert(name);
        }
        for name in string_names.difference(&seen_names) {
            self.record_failure(
                format_args!("{name} not versioned"),
                format_args!("{query} contains {name:?}, which its versioned list omits"),
            );
        }
    }
}
