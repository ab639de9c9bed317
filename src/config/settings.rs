//! The settings that affect checks, and the interface through which a check reports progress.

use super::{ValueError, WIDTHS};
use crate::program::CompileConfig;
use std::{num::NonZero, str::FromStr, thread, time::Duration};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Smoke,
    Standard,
    Full,
}

impl Tier {
    pub fn get_name(self) -> &'static str {
        ["smoke", "standard", "full"][self as usize]
    }
}

impl FromStr for Tier {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let mut tiers = [Self::Smoke, Self::Standard, Self::Full].into_iter();
        let tier = tiers.find(|tier| tier.get_name().eq_ignore_ascii_case(text));
        tier.ok_or(ValueError::Expected("smoke, standard or full"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub tier: Tier,
    /// Ascending, and all from `WIDTHS`.
    pub widths: Vec<usize>,
    pub samples: Option<u64>,
    pub seed: u64,
    /// The text of `--input`. Each check parses it with its own operand types.
    pub input: Option<String>,
    pub exact: bool,
    pub build_options: String,
    pub compilation: CompileConfig,
    pub jobs: usize,
    /// Limit in bytes on clcheck's buffers, host and device together.
    pub max_memory: Option<u64>,
    /// The longest time without progress.
    pub timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tier: Tier::Smoke,
            widths: WIDTHS.into(),
            samples: None,
            seed: 1,
            input: None,
            exact: false,
            build_options: String::new(),
            compilation: CompileConfig::default(),
            jobs: thread::available_parallelism().map_or(1, NonZero::get),
            max_memory: None,
            // One build can take minutes on a small board.
            timeout: Duration::from_secs(300),
        }
    }
}
