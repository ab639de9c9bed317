//! Kernel tests: files that hold a kernel and the outputs that it must write. There are two
//! syntaxes, `template` and `piglit`. Each describes its test in the terms of `model`, which
//! `executor` runs. docs/kernel-tests.md is the reference.

mod builtin;
mod error;
mod executor;
mod file;
mod model;
mod piglit;
mod template;
mod verifier;

pub use builtin::{create_checks, list_builtin_tests, parse_builtin_test};
pub use error::{ParseError, ParseErrorKind};
pub use file::{LoadError, TestFile, has_test_extension, list_test_files};
pub use template::TemplateTest;

/// Removes a byte order mark, and converts line endings to LF.
fn normalize_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// `Requirement` is `Copy`, for constant tables. Each distinct name is allocated once per process.
fn intern_name(name: &str) -> &'static str {
    use std::{collections::BTreeSet, sync::Mutex};
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = crate::sys::lock_ignoring_poison(&NAMES);
    let interned = names.get(name).copied().unwrap_or_else(|| String::from(name).leak());
    names.insert(interned);
    interned
}
