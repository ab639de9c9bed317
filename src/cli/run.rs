//! `clcheck run`: runs the selected checks and reports their results.

use super::{
    CliError, ExitStatus, environment, get_exit_status, print_error, print_line,
    progress_display::ProgressDisplay, read_option,
};
use crate::{
    checks::{Registry, selection},
    config::OptionError,
    report::{self, Report, text},
    runner::{
        Expectations, Run, RunRequest, RunResults,
        store::{
            StoredRun, count_checks,
            expectation_files::{parse_selectors, read_list_file},
        },
    },
    sys::process,
};
use lexopt::{Arg, Parser, ValueExt};
use std::{
    error::Error,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

pub(super) fn run_checks(parser: Parser) -> Result<ExitStatus, CliError> {
    environment::remove_stale_results()?;
    let request = read_request(parser)?;
    let checks = selection::select_checks_for_run(&request.selectors, &request.options.settings)?;
    let output_directory = request.output_directory.clone();
    let display = ProgressDisplay::default();
    process::install_signal_handlers();
    let run = Run::new(request, &checks, &display)?;
    display.begin_run(&run.header, count_checks(&run.initial_state.records));
    let RunResults { header, records, error } = run.run_checks(&display);
    display.clear_bar();

    let (done_count, planned_count) = (count_checks(&records), header.planned);
    let resume_hint = if output_directory.is_some() { "; --resume continues it" } else { "" };
    let reason =
        format!("the run stopped after {done_count} of {planned_count} checks{resume_hint}");
    let incomplete_reasons = Vec::from_iter((done_count < planned_count).then_some(reason));
    let report =
        Report { header: &header, records: &records, incomplete_reasons: &incomplete_reasons };
    print_line(&text::format_summary(&report));
    let write_result =
        output_directory.map_or(Ok(()), |output_directory| report.write_files(&output_directory));
    error.map_or(Ok(()), Err)?;
    write_result?;
    environment::write_results(&report)?;
    Ok(get_exit_status(&report))
}

fn read_request(mut parser: Parser) -> Result<RunRequest, CliError> {
    let (mut request, mut input_paths) = (RunRequest::default(), Vec::new());
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Value(selector) => request.selectors.push(selector.string()?),
            Arg::Long("out") => request.output_directory = Some(parser.value()?.into()),
            Arg::Long("resume") => request.resume = true,
            Arg::Long("in-process") => request.in_process = true,
            Arg::Long("shard") => {
                let value = parser.value()?.string()?;
                request.shard = value.parse().map_err(|cause| OptionError {
                    name: "shard".into(),
                    value,
                    cause,
                })?;
            }
            Arg::Long("seed") => {
                let seed = parser.value()?.string()?;
                request.has_random_seed = seed.eq_ignore_ascii_case("random");
                request.options.set_option("seed", &seed)?;
            }
            Arg::Long(option_name @ ("baseline" | "skips" | "flakes")) => {
                let (option_name, path) = (option_name.to_owned(), parser.value()?);
                read_expectation_file(&option_name, path.as_ref(), &mut request.expectations)
                    .map_err(|reason| {
                        CliError::from_usage(format!(
                            "--{option_name} {}: {reason}",
                            path.display()
                        ))
                    })?;
                input_paths.push(PathBuf::from(path));
            }
            Arg::Long(name) => read_option(&mut request.options, name.into(), &mut parser)?,
            other => return Err(other.unexpected().into()),
        }
    }
    if request.resume && request.output_directory.is_none() {
        return Err(CliError::from_usage(
            "--resume needs --out, the directory of the run to continue",
        ));
    }
    if let Some(directory) = &request.output_directory {
        check_inputs_are_preserved(&input_paths, directory)?;
    }
    environment::apply_variables(&mut request.options)?;
    warn_about_unmatched_names(&request.expectations);
    Ok(request)
}

/// Refuses a run whose reports would overwrite one of its own input files.
fn check_inputs_are_preserved(
    input_paths: &[PathBuf],
    output_directory: &Path,
) -> Result<(), CliError> {
    let identify_file = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    let outputs = report::FILE_NAMES.map(|name| identify_file(&output_directory.join(name)));
    match input_paths
        .iter()
        .find(|path| identify_file(path).is_some_and(|file| outputs.contains(&Some(file))))
    {
        Some(path) => Err(CliError::from_usage(format!(
            "--out {} would overwrite {}; copy that file, or name another directory",
            output_directory.display(),
            path.display()
        ))),
        None => Ok(()),
    }
}

fn read_expectation_file(
    option_name: &str,
    path: &Path,
    expectations: &mut Expectations,
) -> Result<(), Box<dyn Error>> {
    if option_name == "baseline" && path.is_dir() {
        return Ok(expectations.add_stored_run(&StoredRun::load_from_directory(path)?)?);
    }
    let text = read_list_file(path)?;
    match option_name {
        "skips" => expectations.skips.extend(parse_selectors(&text)?),
        "flakes" => expectations.flakes.extend(parse_selectors(&text)?),
        _ => expectations.add_baseline(&text)?,
    }
    Ok(())
}

/// Warns about listed names that match no check, which are otherwise ignored. It is not an error,
/// because a list may name checks of another release.
fn warn_about_unmatched_names(expectations: &Expectations) {
    if *expectations == Expectations::default() {
        return;
    }
    let unmatched =
        expectations.list_unmatched_entries(Registry::with_builtin_checks().get_checks());
    if let Some(first) = unmatched.first() {
        print_error(&format!(
            "warn: listed names that match no check: {}, such as {first}",
            unmatched.len()
        ));
    }
}
