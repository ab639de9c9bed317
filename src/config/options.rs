//! Options by name. The command line, the C ABI, the worker protocol, the journal and repeat
//! commands all use the same names and value syntax.

use super::{
    Settings, ValueError, parse_integer,
    value::{parse_seconds, parse_size, parse_widths},
};
use crate::log::Level;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::{
    fmt,
    path::{Path, PathBuf},
};

const MAX_JOBS: u64 = 1024;
const MAX_SAMPLES: u64 = 1 << 48;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError {
    pub name: String,
    pub value: String,
    pub cause: ValueError,
}

impl fmt::Display for OptionError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "--{} {:?}: {}", self.name, self.value, self.cause)
    }
}

impl std::error::Error for OptionError {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Map<String, Value>", try_from = "Map<String, Value>")]
pub struct Options {
    pub settings: Settings,
    pub library: Option<PathBuf>,
    pub platform: Option<String>,
    pub device: Option<String>,

    pub log_level: Level,
}

impl Default for Options {
    fn default() -> Self {
        let settings = Settings::default();
        Self { settings, library: None, platform: None, device: None, log_level: Level::Warn }
    }
}

impl Options {
    /// The options that results depend on.
    pub const RESULT_OPTIONS: &[&str] = &[
        "tier",
        "widths",
        "samples",
        "seed",
        "input",
        "exact",
        "build-options",
        "compilation-mode",
    ];
    /// Options that results depend on too, but whose values are paths on one host.
    pub const HOST_PATH_OPTIONS: &[&str] =
        &["library", "compilation-cache-path", "compilation-program"];
    const EXECUTION_OPTIONS: &[&str] =
        &["platform", "device", "jobs", "max-memory", "timeout", "log-level"];

    pub fn list_names() -> impl Iterator<Item = &'static str> {
        [Self::RESULT_OPTIONS, Self::HOST_PATH_OPTIONS, Self::EXECUTION_OPTIONS]
            .into_iter()
            .flatten()
            .copied()
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let result = self.parse_option(name, value);
        result.map_err(|cause| OptionError { name: name.into(), value: value.into(), cause })
    }

    fn parse_option(&mut self, name: &str, value: &str) -> Result<(), ValueError> {
        let settings = &mut self.settings;
        match name {
            "tier" => settings.tier = value.parse()?,
            "widths" => settings.widths = parse_widths(value)?,
            "samples" => settings.samples = Some(parse_integer(value, 1..=MAX_SAMPLES)?),
            "seed" if value.eq_ignore_ascii_case("random") => {
                settings.seed = getrandom::u64().map_err(ValueError::from_cause)?;
            }
            "seed" => settings.seed = parse_integer(value, 0..=u64::MAX)?,
            "input" => settings.input = Some(value.into()),
            "exact" => {
                settings.exact = value.parse().map_err(|_| ValueError::Expected("true or false"))?
            }
            "build-options" => settings.build_options = value.into(),
            "compilation-mode" => {
                settings.compilation.mode = value.parse().map_err(ValueError::from_cause)?
            }
            "compilation-cache-path" => settings.compilation.cache_directory = value.into(),
            "compilation-program" => settings.compilation.compiler_command = value.into(),
            "jobs" => settings.jobs = parse_integer(value, 1..=MAX_JOBS)? as usize,
            "max-memory" => settings.max_memory = Some(parse_size(value)?),
            // An unset shell variable must not select the default.
            "library" | "platform" | "device" if value.trim().is_empty() => {
                return Err(ValueError::Expected("a value that is not empty"));
            }
            // The dynamic linker would not look for a bare name in the current directory.
            "library" if !value.contains('/') && Path::new(value).is_file() => {
                self.library = Some(Path::new(".").join(value));
            }
            "library" => self.library = Some(value.into()),
            "platform" => self.platform = Some(value.into()),
            "device" => self.device = Some(value.into()),
            "timeout" => settings.timeout = parse_seconds(value)?,
            "log-level" => self.log_level = value.parse().map_err(ValueError::from_cause)?,
            _ => return Err(ValueError::UnknownOption),
        }
        Ok(())
    }

    /// The text that `set_option` would take, or `None` if the option is unset.
    pub fn get_option(&self, name: &str) -> Option<String> {
        let settings = &self.settings;
        match name {
            "tier" => Some(settings.tier.get_name().into()),
            "widths" => {
                Some(Vec::from_iter(settings.widths.iter().map(usize::to_string)).join(","))
            }
            "samples" => settings.samples.map(|samples| samples.to_string()),
            "seed" => Some(settings.seed.to_string()),
            "input" => settings.input.clone(),
            "exact" => Some(settings.exact.to_string()),
            "build-options" => Some(settings.build_options.clone()),
            "compilation-mode" => Some(settings.compilation.mode.get_name().into()),
            "compilation-cache-path" => {
                Some(settings.compilation.cache_directory.display().to_string())
            }
            "compilation-program" => Some(settings.compilation.compiler_command.clone()),
            "jobs" => Some(settings.jobs.to_string()),
            "max-memory" => settings.max_memory.map(|bytes| bytes.to_string()),
            "library" => self.library.as_ref().map(|path| path.display().to_string()),
            "platform" => self.platform.clone(),
            "device" => self.device.clone(),
            "timeout" => Some(settings.timeout.as_secs_f64().to_string()),
            "log-level" => Some(self.log_level.get_name().into()),
            _ => None,
        }
    }
}

impl From<Options> for Map<String, Value> {
    fn from(options: Options) -> Self {
        let get_entry = |name: &str| Some((name.into(), options.get_option(name)?.into()));
        Options::list_names().filter_map(get_entry).collect()
    }
}

/// Ignores unknown names, which a later release may have stored.
impl TryFrom<Map<String, Value>> for Options {
    type Error = OptionError;

    fn try_from(values: Map<String, Value>) -> Result<Self, OptionError> {
        let mut options = Self::default();
        // An empty value, which earlier releases accepted, is the default.
        let get_value = |name| Some((name, values.get(name).filter(|value| *value != "")?));
        for (name, value) in Self::list_names().filter_map(get_value) {
            options.set_option(name, &value.as_str().map_or(value.to_string(), String::from))?;
        }
        Ok(options)
    }
}
