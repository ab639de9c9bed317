//! `clcheck report`: merges stored runs and regenerates the report files.

use super::{CliError, ExitStatus, environment, get_exit_status, print_line};
use crate::{
    report::{Report, text},
    runner::store::{Journal, MergedRun, StoreError, StoredRun, merge_runs},
};
use lexopt::{Arg, Parser};
use std::path::PathBuf;

pub(super) fn run_report(mut parser: Parser) -> Result<ExitStatus, CliError> {
    environment::remove_stale_results()?;
    let (mut directories, mut output_directory) = (Vec::<PathBuf>::new(), None::<PathBuf>);
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Value(directory) => directories.push(directory.into()),
            Arg::Long("out") => output_directory = Some(parser.value()?.into()),
            other => return Err(other.unexpected().into()),
        }
    }
    let (Some(output_directory), false) = (output_directory, directories.is_empty()) else {
        return Err(CliError::from_usage("report needs one or more stored runs, and --out"));
    };
    let load_run = |directory: &PathBuf| {
        Ok((directory.display().to_string(), StoredRun::load_from_directory(directory)?))
    };
    let runs = directories.iter().map(load_run).collect::<Result<_, StoreError>>()?;
    let MergedRun { header, records, incomplete_reasons } = merge_runs(runs)?;

    let (mut journal, stored) = Journal::open_directory(&output_directory)?;
    let is_output =
        |directory: &PathBuf| directory.canonicalize().ok() == output_directory.canonicalize().ok();
    let is_in_place = directories.len() == 1 && is_output(&directories[0]);
    match stored {
        Some(stored) if is_in_place || stored.state.records == records => {}
        Some(_) => return Err(StoreError::OtherRunExists(output_directory).into()),
        // Store no journal for an incomplete merge: it would look complete, and block storing the
        // complete merge later.
        None if !incomplete_reasons.is_empty() => {}
        None => journal.store_run(&header, &records)?,
    }
    let report =
        Report { header: &header, records: &records, incomplete_reasons: &incomplete_reasons };
    report.write_files(&output_directory)?;
    environment::write_results(&report)?;
    print_line(&format!("{}\n{}", text::format_heading(&header), text::format_summary(&report)));
    Ok(get_exit_status(&report))
}
