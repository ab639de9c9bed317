//! Offline compilation: loads programs from a cache directory, and fills it by running an external
//! compiler with the Khronos CTS's command-line interface.

use super::{Code, OfflineError, Source};
use crate::device::{Capabilities, Feature};
use std::{
    env,
    error::Error,
    fmt, fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::{self, Command, Stdio},
    str::FromStr,
    sync::atomic::{AtomicUsize, Ordering},
};

/// The value of `--compilation-mode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompileMode {
    Online,
    Binary,
    Spirv,
}

impl CompileMode {
    pub fn get_name(self) -> &'static str {
        ["online", "binary", "spir-v"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ParseCompileModeError;

impl fmt::Display for ParseCompileModeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("expected online, binary or spir-v")
    }
}

impl Error for ParseCompileModeError {}

impl FromStr for CompileMode {
    type Err = ParseCompileModeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut modes = [Self::Online, Self::Binary, Self::Spirv].into_iter();
        let mode = modes.find(|mode| mode.get_name().eq_ignore_ascii_case(text));
        mode.ok_or(ParseCompileModeError)
    }
}

/// The `--compilation-*` options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileConfig {
    pub mode: CompileMode,
    pub cache_directory: PathBuf,
    /// A shell command, to which the arguments are appended.
    pub compiler_command: String,
}

impl Default for CompileConfig {
    fn default() -> Self {
        Self {
            mode: CompileMode::Online,
            cache_directory: ".".into(),
            compiler_command: "cl_offline_compiler".into(),
        }
    }
}

/// The cache directory. Each file name contains checksums of the source, the options and the
/// target, so a stale binary is never loaded.
pub struct OfflineCache {
    config: CompileConfig,
    /// The contents of the file that is passed as `--cl-device-info`.
    device_info: String,
    /// The device and driver properties that a binary depends on.
    target_description: String,
    address_bits: u32,
}

impl OfflineCache {
    pub fn new(config: &CompileConfig, capabilities: &Capabilities) -> Self {
        let Capabilities { name, version_text, driver_version, address_bits, .. } = capabilities;
        let extensions = capabilities.extensions.join(" ");
        let il_versions =
            Vec::from_iter(capabilities.spirv_versions.iter().map(|v| format!("SPIR-V_{v}")));
        let (format, il_line) = match config.mode {
            CompileMode::Spirv => {
                ("SPIR-V", format!("CL_DEVICE_IL_VERSION=\"{}\"\n", il_versions.join(" ")))
            }
            _ => ("binary", String::new()),
        };
        let device_info = format!(
            "# OpenCL device info affecting {format} offline compilation:\n\
             CL_DEVICE_ADDRESS_BITS={address_bits}\n\
             CL_DEVICE_EXTENSIONS=\"{extensions}\"\n\
             {il_line}\
             CL_DEVICE_VERSION=\"{version_text}\"\n\
             CL_DEVICE_IMAGE_SUPPORT={}\n\
             CL_DEVICE_NAME=\"{name}\"\n",
            u8::from(capabilities.features.contains(&Feature::IMAGES.name))
        );
        let target_description =
            format!("{name}\n{version_text}\n{driver_version}\n{address_bits}\n{extensions}");
        Self {
            config: config.clone(),
            device_info,
            target_description,
            address_bits: *address_bits,
        }
    }

    pub fn get_mode(&self) -> CompileMode {
        self.config.mode
    }

    /// Writes the source, its options and the device info file, and returns the source's path.
    pub fn export_source(&self, source: &Source, options: &str) -> Result<PathBuf, OfflineError> {
        let suffix = if matches!(source.code, Code::OpenClC(_)) { ".cl" } else { ".spv" };
        let path = self.get_path(source, options, suffix);
        write_atomically(&path, source.code.as_bytes())?;
        write_atomically(&self.get_path(source, options, ".options"), options.as_bytes())?;
        write_atomically(&self.get_device_info_path(), self.device_info.as_bytes())?;
        Ok(path)
    }

    /// Returns the path and contents of the compiled program. Runs the compiler on a cache miss, or
    /// if the compiler has changed since the program was cached.
    pub fn load_or_compile(
        &self,
        source: &Source,
        options: &str,
    ) -> Result<(PathBuf, Vec<u8>), OfflineError> {
        let suffix = match self.get_mode() {
            CompileMode::Spirv => format!(".spv{}", self.address_bits),
            _ => String::new(),
        };
        let path = self.get_path(source, options, &suffix);
        let cached_time = path.metadata().ok().map(|file| (file.mtime(), file.mtime_nsec()));
        if cached_time.is_some() && cached_time < self.get_compiler_change_time() {
            self.run_compiler(source, options, &path)?;
        } else if cached_time.is_none() {
            self.run_compiler(source, options, &path).map_err(|cause| OfflineError::CacheMiss {
                path: path.clone(),
                stale_file: self.find_stale_file(source, &path),
                cause: cause.into(),
            })?;
        }
        match fs::read(&path) {
            Ok(bytes) => Ok((path, bytes)),
            Err(error) => Err(OfflineError::Read(path, error.into())),
        }
    }

    /// The latest change to a file that the compiler's command names, such as the program itself
    /// or the script of an interpreter. Unlike the modification time, a package's installation
    /// cannot set the status change time back.
    fn get_compiler_change_time(&self) -> Option<(i64, i64)> {
        let search_path = env::var_os("PATH").unwrap_or_default();
        let words = self.config.compiler_command.split_whitespace();
        let files = words.map(|word| word.trim_matches(['"', '\''])).enumerate().filter_map(
            |(index, word)| {
                let directories = env::split_paths(&search_path).filter(|_| index == 0);
                let mut paths =
                    directories.map(|directory| directory.join(word)).chain([word.into()]);
                paths.find_map(|path| path.metadata().ok().filter(|file| file.is_file()))
            },
        );
        files.map(|file| (file.ctime(), file.ctime_nsec())).max()
    }

    fn run_compiler(
        &self,
        source: &Source,
        options: &str,
        output: &Path,
    ) -> Result<(), OfflineError> {
        let (input, temporary_path) =
            (self.export_source(source, options)?, create_temporary_path(output));
        let compiler_command = &self.config.compiler_command;
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{compiler_command} \"$@\""), "sh"]).stdin(Stdio::null());
        command.arg(format!("--mode={}", self.get_mode().get_name()));
        for (name, path) in [
            ("source", &input),
            ("output", &temporary_path),
            ("cl-device-info", &self.get_device_info_path()),
        ] {
            command.arg(format!("--{name}={}", path.display()));
        }
        if !options.is_empty() {
            command.arg("--").args(options.split_whitespace());
        }
        let result = command
            .output()
            .map_err(|error| OfflineError::CompilerSpawn(compiler_command.clone(), error.into()))?;
        if !result.status.success() {
            let _ = fs::remove_file(&temporary_path);
            let diagnostics = [result.stdout, result.stderr].concat();
            return Err(OfflineError::CompilerExit {
                command: compiler_command.clone(),
                status: result.status,
                diagnostics: String::from_utf8_lossy(&diagnostics).into(),
            });
        }
        fs::rename(&temporary_path, output)
            .map_err(|error| OfflineError::NoCompilerOutput(compiler_command.clone(), error.into()))
    }

    /// Finds a compiled file of the same program whose checksums differ from those of `expected`.
    fn find_stale_file(&self, source: &Source, expected: &Path) -> Option<String> {
        let expected = expected.file_name().unwrap_or_default();
        let name = format!("{}.", get_file_stem(source));
        let files = fs::read_dir(&self.config.cache_directory).into_iter().flatten().flatten();
        let mut files = files.map(|file| file.file_name().to_string_lossy().into_owned());
        let is_checksum = |rest: &str| rest.bytes().take(8).all(|byte| byte.is_ascii_hexdigit());
        files.find(|file| {
            file.len() == expected.len() && file.strip_prefix(&name).is_some_and(is_checksum)
        })
    }

    fn get_path(&self, source: &Source, options: &str, suffix: &str) -> PathBuf {
        let code_checksum = compute_crc32(source.code.as_bytes());
        let target_checksum =
            compute_crc32(format!("{options}\n{}", self.target_description).as_bytes());
        self.config.cache_directory.join(format!(
            "{}.{code_checksum:08x}.{target_checksum:08x}{suffix}",
            get_file_stem(source)
        ))
    }

    fn get_device_info_path(&self) -> PathBuf {
        let checksum = compute_crc32(self.device_info.as_bytes());
        self.config.cache_directory.join(format!("clDeviceInfo-{checksum:08x}.txt"))
    }
}

fn get_file_stem(source: &Source) -> String {
    source.name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_")
}

/// A path in the directory of `path` that no other thread or process uses.
fn create_temporary_path(path: &Path) -> PathBuf {
    static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
    let (number, name) =
        (NEXT_ID.fetch_add(1, Ordering::Relaxed), path.file_name().unwrap_or_default());
    path.with_file_name(format!("partial-{}-{number}-{}", process::id(), name.display()))
}

/// Writes a temporary file and renames it, so that readers never see partial contents.
fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), OfflineError> {
    let write = || -> io::Result<()> {
        let temporary_path = create_temporary_path(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&temporary_path, bytes)?;
        fs::rename(temporary_path, path)
    };
    write().map_err(|error| OfflineError::Write(path.into(), error.into()))
}

fn compute_crc32(bytes: &[u8]) -> u32 {
    let shift = |checksum: u32, _| (checksum >> 1) ^ (0xEDB8_8320 * (checksum & 1));
    !bytes.iter().fold(!0, |checksum, &byte| (0..8).fold(checksum ^ u32::from(byte), shift))
}

#[cfg(test)]
mod tests {
    #[test]
    fn crc32_matches_the_standard_check_value() {
        assert_eq!(super::compute_crc32(b"123456789"), 0xCBF4_3926);
    }
}
