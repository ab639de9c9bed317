//! The `device` suite: each query's format and minimum value, and whether the reported limits can
//! be used.

mod images;
mod limits;
mod queries;
mod query_spec;
mod spirv;
mod unsupported_features;
mod validators;
mod versions;

pub(super) use versions::VERSIONED_QUERIES;

use crate::framework::Check;

/// The checks that only call `clGet*Info` and the timer functions.
pub fn create_query_checks() -> Vec<Check> {
    let checks = queries::QUERY_SPECS.iter().map(query_spec::QuerySpec::create_check);
    checks.chain(versions::create_checks()).chain(spirv::create_checks()).collect()
}

/// The checks that create objects or run kernels to confirm the reported values.
pub fn create_usage_checks() -> Vec<Check> {
    [images::create_checks(), unsupported_features::create_checks(), limits::create_checks()]
        .into_iter()
        .flatten()
        .collect()
}
