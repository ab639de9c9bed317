//! The checks that a run can select from, in run order, with lookup by name.

use super::SUITES;
use crate::framework::{Check, kernel_test::TestFile};
use std::{collections::HashMap, sync::OnceLock};

pub struct Registry {
    checks: Vec<Check>,
    /// Built on the first lookup, as listing the checks needs none.
    indices_by_name: OnceLock<HashMap<String, usize>>,
}

impl Registry {
    /// The names of `checks` must be distinct.
    pub fn new(checks: Vec<Check>) -> Self {
        Self { checks, indices_by_name: OnceLock::new() }
    }

    pub fn with_builtin_checks() -> Self {
        Self::new(SUITES.iter().flat_map(|create_checks| create_checks()).collect())
    }

    /// The built-in checks, followed by those of `files`.
    pub fn with_test_files(files: Vec<TestFile>) -> Self {
        let mut checks = Self::with_builtin_checks().checks;
        checks.extend(files.into_iter().map(TestFile::into_check));
        Self::new(checks)
    }

    pub fn get_checks(&self) -> &[Check] {
        &self.checks
    }

    pub fn into_checks(self) -> Vec<Check> {
        self.checks
    }

    /// Returns the index in run order of the check with exactly this name.
    pub fn find_index(&self, name: &str) -> Option<usize> {
        let build_index = || self.checks.iter().map(|check| check.name.clone()).zip(0..).collect();
        self.indices_by_name.get_or_init(build_index).get(name).copied()
    }

    pub fn find_check(&self, name: &str) -> Option<&Check> {
        self.find_index(name).map(|index| &self.checks[index])
    }
}

#[cfg(test)]
#[test]
fn every_builtin_check_is_found_by_its_name() {
    let registry = Registry::with_builtin_checks();
    for (index, check) in registry.get_checks().iter().enumerate() {
        assert_eq!(registry.find_index(&check.name), Some(index), "{}", check.name);
    }
    assert!(registry.find_check("kernel").is_none(), "a prefix is not a name");
}
