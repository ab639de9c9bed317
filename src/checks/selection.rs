//! Selectors: a name, a prefix that ends at a dot boundary, a pattern with `*`, or the path of
//! kernel test files.

use super::{
    Registry,
    file::{self, FileError},
};
use crate::{
    config::Settings,
    framework::{Check, kernel_test::TestFile, value::ValueCheck},
    inputs::ParseInputError,
};
use std::{fmt, path::Path};

/// Bounds the cost of the edit distance to every name. No name is longer.
const MAX_COMPARED_BYTES: usize = 80;

#[derive(Debug)]
pub enum SelectionError {
    NoMatch {
        selector: String,
        nearest_name: Option<String>,
    },
    File(FileError),
    /// `--input` is given, and no selected check is a value check.
    UnusedInput(String),
    InvalidInput {
        input: String,
        cause: ParseInputError,
    },
    NotAFunction {
        name: String,
        example: String,
    },
}

impl fmt::Display for SelectionError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoMatch { selector, nearest_name } => {
                write!(f, "{selector:?} matches no check")?;
                if selector.starts_with(file::NAME_PREFIX) {
                    return f.write_str("; select a kernel test by the path of its file");
                } else if Path::new(selector).is_dir() {
                    return write!(f, "; select the directory as {selector}/");
                }
                nearest_name.iter().try_for_each(|name| write!(f, "; the nearest is {name}"))
            }
            Self::File(error) => error.fmt(f),
            Self::UnusedInput(input) => {
                write!(f, "--input {input:?}: no selected check takes an input")
            }
            Self::InvalidInput { input, cause } => write!(f, "--input {input:?}: {cause}"),
            Self::NotAFunction { name, example } => {
                write!(f, "{name:?} is not one function in one type, as {example} is")
            }
        }
    }
}

impl std::error::Error for SelectionError {}

/// Ignores letter case. A pattern, like a prefix, may end at any dot of `name`.
pub fn matches_selector(selector: &str, name: &str) -> bool {
    let selector = selector.strip_suffix('.').unwrap_or(selector);
    let boundaries = name.match_indices('.').map(|(index, _)| index).chain([name.len()]);
    boundaries.into_iter().any(|end| matches_glob(selector.as_bytes(), &name.as_bytes()[..end]))
}

fn matches_glob(pattern: &[u8], text: &[u8]) -> bool {
    let mut pieces = pattern.split(|&byte| byte == b'*');
    let first = pieces.next().unwrap_or_default();
    let Some(last) = pieces.next_back() else { return text.eq_ignore_ascii_case(first) };
    let Some(middle) = text.len().checked_sub(first.len() + last.len()) else { return false };
    let (start, rest) = text.split_at(first.len());
    let (rest, end) = rest.split_at(middle);
    let find_end = |rest: &[u8], piece: &[u8]| {
        let index = rest.windows(piece.len()).position(|window| window.eq_ignore_ascii_case(piece));
        index.map(|index| index + piece.len())
    };
    let mut pieces = pieces.filter(|piece| !piece.is_empty());
    start.eq_ignore_ascii_case(first)
        && end.eq_ignore_ascii_case(last)
        && pieces.try_fold(rest, |rest, piece| Some(&rest[find_end(rest, piece)?..])).is_some()
}

/// The selected checks in run order; all built-in ones if there is no selector.
pub fn select_checks(selectors: &[String]) -> Result<Vec<Check>, SelectionError> {
    let mut checks = Registry::with_builtin_checks().into_checks();
    let (paths, patterns): (Vec<_>, Vec<_>) =
        selectors.iter().map(String::as_str).partition(|selector| file::is_path_selector(selector));
    for &selector in &patterns {
        if !checks.iter().any(|check| matches_selector(selector, &check.name)) {
            let nearest_name = find_nearest_name(selector, &checks).map(String::from);
            return Err(SelectionError::NoMatch { selector: selector.into(), nearest_name });
        }
    }
    if !selectors.is_empty() {
        checks.retain(|check| {
            patterns.iter().any(|selector| matches_selector(selector, &check.name))
        });
    }
    let files = file::load_test_files(&paths).map_err(SelectionError::File)?;
    checks.extend(files.into_iter().map(TestFile::into_check));
    Ok(checks)
}

/// As `select_checks`, and at least one of the checks must accept any `--input`. The others skip.
pub fn select_checks_for_run(
    selectors: &[String],
    settings: &Settings,
) -> Result<Vec<Check>, SelectionError> {
    let checks = select_checks(selectors)?;
    let Some(input) = &settings.input else { return Ok(checks) };
    let values = checks.iter().filter_map(|check| check.body.as_value_check());
    let parsed = values
        .map(|value| value.parse_operands(input))
        .reduce(|first, next| first.or_else(|cause| next.or(Err(cause))));
    match parsed {
        Some(Ok(_)) => Ok(checks),
        Some(Err(cause)) => Err(SelectionError::InvalidInput { input: input.clone(), cause }),
        None => Err(SelectionError::UnusedInput(input.clone())),
    }
}

/// The value check that has all the accuracy rules of a function such as `math.pow.float`.
pub fn select_function(name: &str) -> Result<ValueCheck, SelectionError> {
    let checks = select_checks(&[name.into()])?;
    let stem = name.trim_end_matches('.');
    let is_named = |check: &&Check| {
        [stem, &format!("{stem}.edge")].iter().any(|name| check.name.eq_ignore_ascii_case(name))
    };
    let get_value_check = |check: &Check| check.body.as_value_check().cloned();
    checks.iter().find(is_named).and_then(get_value_check).ok_or_else(|| {
        let example = checks
            .iter()
            .find_map(get_value_check)
            .map_or("math.pow.float".into(), |check| check.get_operation().get_name());
        SelectionError::NotAFunction { name: name.into(), example }
    })
}

/// The name or prefix with the smallest edit distance to `selector`. An omitted suite costs nothing.
fn find_nearest_name<'a>(selector: &str, checks: &'a [Check]) -> Option<&'a str> {
    let typed = &selector.as_bytes()[..selector.len().min(MAX_COMPARED_BYTES)];
    let prefixes = checks.iter().flat_map(|Check { name, .. }| {
        name.match_indices('.').map(|(index, _)| &name[..index]).chain([name.as_str()])
    });
    prefixes.min_by_key(|prefix| {
        let without_suite = prefix.split_once('.').map_or(*prefix, |(_, rest)| rest);
        compute_edit_distance(typed, prefix.as_bytes())
            .min(compute_edit_distance(typed, without_suite.as_bytes()))
    })
}

/// The Levenshtein distance.
fn compute_edit_distance(from: &[u8], to: &[u8]) -> usize {
    let mut row = Vec::from_iter(0..=to.len());
    for (i, a) in from.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, b) in to.iter().enumerate() {
            let replace = diagonal + usize::from(a != b);
            diagonal = row[j + 1];
            row[j + 1] = replace.min(row[j] + 1).min(diagonal + 1);
        }
    }
    row[to.len()]
}
