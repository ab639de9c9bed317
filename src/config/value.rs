//! Parses the values of options.

use std::{fmt, ops::RangeInclusive, time::Duration};

/// The vector widths of OpenCL C, with 1 for a scalar.
pub const WIDTHS: [usize; 6] = [1, 2, 3, 4, 8, 16];
const MIN_MEMORY_BYTES: u64 = 1 << 20;

/// Why a value is invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueError {
    /// Describes the valid values.
    Expected(&'static str),
    NotInRange(RangeInclusive<u64>),
    UnknownOption,
    /// The message of a lower layer's error.
    Other(String),
}

impl ValueError {
    pub(super) fn from_cause(cause: impl fmt::Display) -> Self {
        Self::Other(cause.to_string())
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Expected(description) => write!(f, "expected {description}"),
            Self::NotInRange(range) => {
                write!(f, "expected an integer from {} to {}", range.start(), range.end())
            }
            Self::UnknownOption => f.write_str("no such option"),
            Self::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for ValueError {}

/// Decimal, or hexadecimal after `0x`.
pub fn parse_integer(text: &str, range: RangeInclusive<u64>) -> Result<u64, ValueError> {
    let text = text.trim().to_ascii_lowercase();
    let (digits, radix) = text.strip_prefix("0x").map_or((text.as_str(), 10), |hex| (hex, 16));
    let number = u64::from_str_radix(digits, radix).ok().filter(|number| range.contains(number));
    number.ok_or(ValueError::NotInRange(range))
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, ValueError> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.1..=1e9).contains(seconds));
    let duration = seconds.map(Duration::from_secs_f64);
    duration.ok_or(ValueError::Expected("a number of seconds, at least 0.1"))
}

/// Returns the widths in ascending order.
pub(super) fn parse_widths(text: &str) -> Result<Vec<usize>, ValueError> {
    let parse_width = |word: &str| word.trim().parse().ok().filter(|width| WIDTHS.contains(width));
    let requested: Option<Vec<usize>> = text.split(',').map(parse_width).collect();
    let requested =
        requested.ok_or(ValueError::Expected("a comma-separated list of 1, 2, 3, 4, 8 or 16"))?;
    Ok(WIDTHS.into_iter().filter(|width| requested.contains(width)).collect())
}

/// Bytes, or binary multiples such as `8M`, `8MB` or `8 MiB`.
pub(super) fn parse_size(text: &str) -> Result<u64, ValueError> {
    let text = text.trim().to_ascii_uppercase();
    let digits = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let unit = text[digits.len()..].trim().trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|prefix| *prefix == unit);
    let bytes = power.and_then(|power| digits.parse::<u64>().ok()?.checked_mul(1 << (10 * power)));
    let bytes = bytes.filter(|&bytes| bytes >= MIN_MEMORY_BYTES);
    bytes.ok_or(ValueError::Expected("a size of at least 1M, such as 64M or 2G"))
}
