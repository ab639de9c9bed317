//! Log levels and a sink for log lines.

use std::{fmt, str::FromStr, sync::Arc};

/// Log levels, in order of increasing verbosity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Error,
    Warn,
    Info,
    Debug,
    /// Also logs every OpenCL call.
    Trace,
}

impl Level {
    pub const ALL: [Self; 5] = [Self::Error, Self::Warn, Self::Info, Self::Debug, Self::Trace];

    pub fn get_name(self) -> &'static str {
        ["error", "warn", "info", "debug", "trace"][self as usize]
    }
}

/// The text is not the name of a `Level`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseLevelError;

impl fmt::Display for ParseLevelError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("expected error, warn, info, debug or trace")
    }
}

impl std::error::Error for ParseLevelError {}

impl FromStr for Level {
    type Err = ParseLevelError;

    fn from_str(text: &str) -> Result<Self, ParseLevelError> {
        let level = Self::ALL.into_iter().find(|level| level.get_name().eq_ignore_ascii_case(text));
        level.ok_or(ParseLevelError)
    }
}

type Sink = dyn Fn(Level, &str) + Send + Sync;

/// A log level and a sink. It is not global, so that each library client has its own log.
#[derive(Clone)]
pub struct Log {
    level: Level,
    sink: Arc<Sink>,
}

impl Log {
    pub fn new(level: Level, sink: impl Fn(Level, &str) + Send + Sync + 'static) -> Self {
        Self { level, sink: Arc::new(sink) }
    }

    pub fn write_line(&self, level: Level, line: fmt::Arguments) {
        if level <= self.level {
            (self.sink)(level, &line.to_string());
        }
    }
}
