//! The `I/N` of `--shard`.

use crate::config::{ValueError, parse_integer};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

const MAX_SHARD_COUNT: u64 = 100_000;

/// One of `count` equal parts of a run, or of a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    /// Starts at 0, and at 1 in the text form `I/N`.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn is_whole(&self) -> bool {
        *self == Self::WHOLE
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let (part, count) = text.split_once('/').ok_or(ValueError::Expected("I/N, such as 1/4"))?;
        let count = parse_integer(count, 1..=MAX_SHARD_COUNT)?;
        Ok(Self { index: parse_integer(part, 1..=count)? - 1, count })
    }
}

impl TryFrom<String> for Shard {
    type Error = ValueError;

    fn try_from(text: String) -> Result<Self, ValueError> {
        text.parse()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
