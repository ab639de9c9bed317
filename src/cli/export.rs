//! `clcheck export`: writes the selected checks' programs to a directory, for offline compilation
//! and bug reports.

use super::{CliError, ExitStatus, LogPrinter, environment, print_error, print_line, read_option};
use crate::{
    checks::selection,
    config::Options,
    runner::{
        RunError,
        worker::{Worker, WorkerClient},
    },
};
use lexopt::{Arg, Parser, ValueExt};

pub(super) fn run_export(mut parser: Parser) -> Result<ExitStatus, CliError> {
    let (mut options, mut selectors) = (Options::default(), Vec::new());
    let (mut output_directory, mut in_process) = (None, false);
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Value(selector) => selectors.push(selector.string()?),
            Arg::Long("out") => output_directory = Some(parser.value()?.string()?),
            Arg::Long("in-process") => in_process = true,
            Arg::Long(name) => read_option(&mut options, name.into(), &mut parser)?,
            other => return Err(other.unexpected().into()),
        }
    }
    options.settings.compilation.cache_directory =
        output_directory.ok_or(CliError::from_usage("export needs --out"))?.into();
    environment::apply_variables(&mut options)?;
    let checks = selection::select_checks_for_run(&selectors, &options.settings)?;
    let names = Vec::from_iter(checks.iter().map(|check| check.name.clone()));

    let mut client = WorkerClient::new(&options, in_process).with_test_files(&checks);
    let mut file_count = 0;
    for device in 0..client.list_devices(&LogPrinter)?.devices.len() {
        match client.export_programs(device, names.clone(), &LogPrinter).map_err(RunError::from) {
            Ok(paths) => {
                file_count += paths.len();
                paths.iter().for_each(|path| print_line(path));
            }
            // The device did open, so the usual cause is a file that cannot be written.
            Err(RunError::NoDevice(reason)) => return Err(CliError::from_usage(reason)),
            Err(error) => return Err(error.into()),
        }
    }
    if let Err(error) = client.shut_down(&LogPrinter) {
        print_error(&format!("warn: closing the driver: {error}"));
    }
    if file_count == 0 {
        return Err(CliError::from_usage(
            "nothing to export: no selected check has a program for this device",
        ));
    }
    Ok(ExitStatus::Expected)
}
