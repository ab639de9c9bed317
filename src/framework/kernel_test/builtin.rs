//! The kernel test files that are compiled into the binary.

use super::template::{TemplateTest, parse_template_test};
use crate::framework::Check;

/// The check name, path and text of each file, listed by `build.rs`.
pub const BUILTIN_FILES: &[(&str, &str, &str)] =
    &include!(concat!(env!("OUT_DIR"), "/kernel_tests.rs"));

/// Parses the text of a built-in test. An error in it is a bug in clcheck, and panics.
pub fn parse_builtin_test(path: &str, text: &str) -> TemplateTest {
    parse_template_test(path.as_ref(), text).unwrap_or_else(|error| panic!("{error}"))
}

/// Lists the names and tests of the built-in files whose names start with `prefix`.
pub fn list_builtin_tests(prefix: &str) -> impl Iterator<Item = (&'static str, TemplateTest)> {
    let files = BUILTIN_FILES.iter().filter(move |(name, ..)| name.starts_with(prefix));
    files.map(|&(name, path, text)| (name, parse_builtin_test(path, text)))
}

/// Creates the checks of the built-in files whose names start with `prefix`.
pub fn create_checks(prefix: &str) -> Vec<Check> {
    list_builtin_tests(prefix).flat_map(|(name, test)| test.into_checks(name)).collect()
}
