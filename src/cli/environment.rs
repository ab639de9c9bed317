//! Supports the environment variables that the Khronos CTS reads.

use super::CliError;
use crate::{
    config::{Options, Tier, parse_integer},
    report::{self, Report},
    runner::store::StoreError,
};
use std::{env, fs, path::PathBuf};

/// Returns the trimmed value, or `None` if the variable is unset or blank.
fn read_variable(name: &str) -> Option<String> {
    Some(env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

fn read_index_variable(name: &str) -> Result<Option<u64>, CliError> {
    let index = read_variable(name).map(|value| parse_integer(&value, 0..=u32::MAX.into()));
    index.transpose().map_err(|reason| CliError::from_usage(format!("{name}: {reason}")))
}

/// Call after parsing the command line: `--platform` and `--device` take precedence over the
/// variables.
pub fn apply_variables(options: &mut Options) -> Result<(), CliError> {
    if options.platform.is_none() {
        options.platform = read_index_variable("CL_PLATFORM_INDEX")?.map(|index| index.to_string());
    }
    if options.device.is_none() {
        let device_type = read_variable("CL_DEVICE_TYPE").unwrap_or_default().to_ascii_lowercase();
        let index = read_index_variable("CL_DEVICE_INDEX")?;
        options.device = match device_type.strip_prefix("cl_device_type_").unwrap_or(&device_type) {
            "" | "all" => index.map(|index| index.to_string()),
            device_type @ ("cpu" | "gpu" | "accelerator" | "custom" | "default") => {
                Some(format!("{device_type}:{}", index.unwrap_or(0)))
            }
            _ => {
                return Err(CliError::from_usage(
                    "CL_DEVICE_TYPE: expected cpu, gpu, accelerator, custom or default",
                ));
            }
        };
    }
    if env::var_os("CL_WIMPY_MODE").is_some() {
        options.settings.tier = options.settings.tier.min(Tier::Standard);
    }
    Ok(())
}

/// The path of the CTS's results file, if `CL_CONFORMANCE_RESULTS_FILENAME` is set.
fn get_results_path() -> Option<PathBuf> {
    let name = env::var_os("CL_CONFORMANCE_RESULTS_FILENAME").filter(|name| !name.is_empty())?;
    let bazel_output_directory =
        env::var_os("BAZEL_TEST").and(env::var_os("TEST_UNDECLARED_OUTPUTS_DIR"));
    Some(PathBuf::from(bazel_output_directory.unwrap_or_default()).join(name))
}

/// If the command ends early, a harness must not read an earlier run's results as its own.
pub fn remove_stale_results() -> Result<(), StoreError> {
    let Some(path) = get_results_path().filter(|path| path.is_file()) else { return Ok(()) };
    // A link, such as /dev/stdout, is not ours to remove.
    let result = if path.is_symlink() { fs::write(&path, "") } else { fs::remove_file(&path) };
    result.map_err(|cause| StoreError::from_write(&path, cause))
}

pub fn write_results(report: &Report) -> Result<(), StoreError> {
    let Some(path) = get_results_path() else { return Ok(()) };
    let command = env::args_os().next().unwrap_or_default();
    let defaults = Options::default();
    let mut arguments = Vec::from_iter(
        Options::RESULT_OPTIONS
            .iter()
            .filter_map(|name| report.header.options.format_argument(name, &defaults)),
    );
    arguments.sort_unstable();
    report::write_file(
        &path,
        &report::render_cts_json(report, &command.to_string_lossy(), &arguments.join(" ")),
    )
}
