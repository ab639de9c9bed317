//! The errors of a malformed kernel test.

use super::template::SyntaxError;
use crate::outcome::EarlyExit;
use std::{fmt, path::PathBuf};

/// Displays as `path:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub path: PathBuf,
    /// Counted from 1. An error of the whole file is reported at line 1.
    pub line_number: usize,
    pub kind: ParseErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseErrorKind {
    UnknownFileExtension,
    UnknownKey {
        key: String,
        expected: String,
    },
    DuplicateKey {
        key: &'static str,
        first_line_number: usize,
    },
    InvalidValue {
        key: &'static str,
        actual: String,
        expected: String,
    },
    UnexpectedLine {
        expected: &'static str,
        actual: String,
    },
    /// A rule that relates several lines, as a whole message.
    Inconsistent(&'static str),
    /// The index of a kernel parameter.
    MissingArgument(usize),
    UnreadableProgram {
        path: String,
        cause: String,
    },
    LimitExceeded {
        quantity: &'static str,
        limit: usize,
    },
    NoOutputs,
    /// The text after a `${` that names no placeholder.
    UnknownPlaceholder(String),
    Syntax(SyntaxError),
    /// The `COUNT` of `COUNT => VALUES` is a list, or depends on `i` or the input.
    NonConstantCount,
    /// The remaining errors depend on the device or the seed, so evaluation finds them.
    UndefinedValue,
    CountOutOfRange {
        count: i128,
        max_count: usize,
    },
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The cause may quote a token of any length.
        write!(f, "{}:{}: {:.500}", self.path.display(), self.line_number, self.kind.to_string())
    }
}

impl fmt::Display for ParseErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownFileExtension => write!(f, "expected the file extension .cl or .spvasm"),
            Self::UnknownKey { key, expected } => {
                write!(f, "unknown key {key:?}: expected one of {expected}")
            }
            Self::DuplicateKey { key, first_line_number } => {
                write!(f, "the key \"{key}\" is already set at line {first_line_number}")
            }
            Self::InvalidValue { key, actual, expected } => {
                write!(f, "{key}: expected {expected}, actual {actual:?}")
            }
            Self::UnexpectedLine { expected, actual } => {
                write!(f, "expected {expected}, actual {actual:?}")
            }
            Self::Inconsistent(message) => f.write_str(message),
            Self::MissingArgument(index) => {
                write!(f, "the [test] has no arg_in or arg_out with the index {index}")
            }
            Self::UnreadableProgram { path, cause } => {
                write!(f, "the program {path:?} cannot be read: {cause}")
            }
            Self::LimitExceeded { quantity, limit } => write!(f, "more than {limit} {quantity}"),
            Self::NoOutputs => {
                write!(
                    f,
                    "the test verifies nothing: expected a comment \"COUNT => VALUES\" with a value other than ANY, or piglit's \"/*! [config]\""
                )
            }
            Self::UnknownPlaceholder(text) => write!(f, "unknown placeholder {text:?}"),
            Self::Syntax(error) => error.fmt(f),
            Self::NonConstantCount => {
                write!(f, "COUNT must be one expression that uses neither i nor the input")
            }
            Self::UndefinedValue => write!(
                f,
                "the value is undefined: a division by zero, a shift count outside 0 to 127, an \
                 index outside the input, or an inexact argument of whole()"
            ),
            Self::CountOutOfRange { count, max_count } => {
                write!(f, "COUNT: expected 0 to {max_count}, actual {count}")
            }
        }
    }
}

impl std::error::Error for ParseError {}

impl From<ParseError> for EarlyExit {
    fn from(error: ParseError) -> Self {
        Self::from_failure(format!("invalid kernel test: {error}"), "docs/kernel-tests.md")
    }
}
