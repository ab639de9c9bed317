//! A user's kernel test file, as data that can be sent to a worker.

use super::{ParseError, normalize_text, piglit, template};
use crate::{
    config::Settings,
    device::Capabilities,
    framework::{Check, CheckBody, CheckInvocation, context::CheckResult},
    inputs::Random,
    outcome::Outcome,
    program::Source,
};
use serde::{Deserialize, Serialize};
use std::{
    any::Any,
    fmt,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

const MAX_FILE_BYTES: u64 = 16 << 20;

/// Returns whether `path` ends in `.cl` or `.program_test`, in any letter case.
pub fn has_test_extension(path: &Path) -> bool {
    has_extension(path, "cl") || has_extension(path, "program_test")
}

fn has_extension(path: &Path, expected: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(expected))
}

#[derive(Debug)]
pub enum LoadError {
    Read(PathBuf, io::Error),
    Parse(ParseError),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Read(path, error) => write!(f, "{}: {error}", path.display()),
            Self::Parse(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for LoadError {}

/// Everything that a test reads from disk. A run reads it once, so a file that is edited meanwhile
/// changes no result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestFile {
    /// The name of the check.
    pub name: String,
    /// As the user gave it.
    pub path: String,
    text: String,
    /// The path and contents of the file that `program_source_file` or `program_binary_file` names.
    program_file: Option<(String, Vec<u8>)>,
}

impl TestFile {
    /// Reads and validates the file at `path`.
    pub fn from_path(name: String, path: &str) -> Result<Self, LoadError> {
        let text = read_file(path.as_ref()).and_then(|bytes| decode_text(&bytes));
        let text = text.map_err(|error| LoadError::Read(path.into(), error))?;
        let mut file = Self { name, path: path.into(), text, program_file: None };
        let mut program_file = None;
        let mut read_program = |relative_path: &str, is_text| {
            let path = Path::new(path).with_file_name(relative_path);
            let bytes = read_file(&path)?;
            let bytes = if is_text { decode_text(&bytes)?.into() } else { bytes };
            Ok(program_file.insert((path.display().to_string(), bytes)).1.clone())
        };
        file.parse_check(&mut read_program).map_err(LoadError::Parse)?;
        file.program_file = program_file;
        Ok(file)
    }

    pub fn get_program_path(&self) -> Option<&str> {
        self.program_file.as_ref().map(|(path, _)| &**path)
    }

    /// A hash of the contents, which line endings and a byte order mark do not affect.
    pub fn compute_digest(&self) -> String {
        let program_bytes = self.program_file.iter().flat_map(|(_, bytes)| bytes);
        let add_byte = |random: Random, &byte: &u8| random.derive_stream(byte.into());
        format!("{:016x}", program_bytes.fold(Random::new(0, &self.text), add_byte).next_u64())
    }

    pub fn into_check(self) -> Check {
        Check::new(self.name.clone(), self)
    }

    fn parse_check(&self, read_program: piglit::ProgramReader) -> Result<Check, ParseError> {
        let (name, path) = (self.name.clone(), Path::new(&self.path));
        // Inputs and program names must not depend on the directory that the user named, or a
        // repeat command would run another test.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let program_name = format!("file.{}", Self::sanitize_name(&stem));
        let is_source_file = !has_extension(path, "program_test");
        if is_source_file && !piglit::has_config_comment(&self.text) {
            let test = template::parse_template_test(path, &self.text)?;
            test.validate_outputs()?;
            return Ok(test.into_file_check(name, program_name));
        }
        let test = piglit::parse_piglit_test(path, &self.text, is_source_file, read_program)?;
        Ok(test.into_check(name, program_name))
    }

    /// Replaces the characters that a shell, a selector or a baseline would interpret.
    pub fn sanitize_name(text: &str) -> String {
        text.replace(|c: char| !c.is_alphanumeric() && !"_-+.".contains(c), "_")
    }

    /// The file is parsed on each use, so a worker parses only those that it runs.
    fn create_parsed_check(&self) -> Result<Check, ParseError> {
        self.parse_check(&mut |_, _| Ok(self.program_file.clone().unwrap_or_default().1))
    }
}

impl CheckBody for TestFile {
    fn run_check(&self, invocation: &CheckInvocation) -> CheckResult<Outcome> {
        self.create_parsed_check()?.body.run_check(invocation)
    }

    fn list_programs(&self, capabilities: &Capabilities, settings: &Settings) -> Vec<Source> {
        let list_programs = |check: Check| check.body.list_programs(capabilities, settings);
        self.create_parsed_check().map(list_programs).unwrap_or_default()
    }

    fn is_compile_bound(&self, _: &Settings) -> bool {
        true
    }
}

/// Lists the files among `checks`. A worker needs them, as it cannot find them by their names.
pub fn list_test_files(checks: &[Check]) -> impl Iterator<Item = &TestFile> {
    checks.iter().filter_map(|check| (&*check.body as &dyn Any).downcast_ref())
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a FIFO would block.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

fn decode_text(bytes: &[u8]) -> io::Result<String> {
    if bytes.contains(&0) {
        return Err(io::Error::other("contains a null byte; save it as UTF-8 text"));
    }
    Ok(normalize_text(&String::from_utf8_lossy(bytes)))
}
