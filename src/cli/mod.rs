//! The command-line interface: parses arguments, calls the runner and prints results.

mod doctor;
mod environment;
mod error;
mod expect;
mod export;
mod progress_display;
mod report;
mod run;

use crate::{
    checks::selection,
    config::Options,
    report::{Report, text::escape_control_characters},
    runner::{RunEvent, RunObserver, worker},
    sys::process,
};
use error::{CliError, ExitStatus};
use lexopt::{Arg, Parser, ValueExt};
use std::{
    io::{self, Write},
    process::ExitCode,
    sync::OnceLock,
};

const USAGE: &str = include_str!("usage.txt");

static STDOUT_ERROR: OnceLock<io::Error> = OnceLock::new();

pub fn main() -> ExitCode {
    let result = dispatch_command(Parser::from_env()).and_then(|status| match STDOUT_ERROR.get() {
        Some(error) => {
            Err(CliError::from_usage(format!("cannot write to standard output: {error}")))
        }
        None => Ok(status),
    });
    let status = result.unwrap_or_else(|CliError(status, message)| {
        print_error(&message);
        status
    });
    if let Some(signal) = process::get_interrupt_signal() {
        process::reraise_signal(signal);
    }
    ExitCode::from(status as u8)
}

fn dispatch_command(mut parser: Parser) -> Result<ExitStatus, CliError> {
    if parser.clone().raw_args()?.any(|argument| argument == "--help" || argument == "-h") {
        print_line(USAGE.trim_end());
        return Ok(ExitStatus::Expected);
    }
    match parser.next()? {
        Some(Arg::Value(command)) => match command.string()?.as_str() {
            // With `--in-process`, the driver shares this process.
            "run" => process::run_with_exit_guard(|| run::run_checks(parser)),
            "list" => list_checks(parser),
            "doctor" => process::run_with_exit_guard(|| doctor::run_doctor(parser)),
            "expect" => expect::run_expect(parser),
            "export" => process::run_with_exit_guard(|| export::run_export(parser)),
            "selftest" => run_selftest(parser),
            "report" => report::run_report(parser),
            worker::WORKER_COMMAND => run_worker(),
            other => Err(CliError::from_usage(format!("no command {other:?}; see clcheck --help"))),
        },
        Some(Arg::Long("version") | Arg::Short('V')) => {
            print_line(concat!("clcheck ", env!("CARGO_PKG_VERSION")));
            Ok(ExitStatus::Expected)
        }
        Some(other) => Err(other.unexpected().into()),
        None => Err(CliError::from_usage(format!("a command is needed\n\n{USAGE}"))),
    }
}

/// A write error stops no run, and is reported at the end. A closed pipe, as from `head`, is none.
fn print_line(line: &str) {
    let result = writeln!(io::stdout(), "{}", escape_control_characters(line));
    if let Some(error) = result.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        let _ = STDOUT_ERROR.set(error);
    }
}

fn run_selftest(mut parser: Parser) -> Result<ExitStatus, CliError> {
    if let Some(argument) = parser.next()? {
        return Err(argument.unexpected().into());
    }
    let (evaluations, digest) = crate::checks::selftest::compute_digest();
    print_line(&format!("{digest:016x} over {evaluations} evaluations"));
    Ok(ExitStatus::Expected)
}

fn print_error(line: &str) {
    let _ = writeln!(io::stderr(), "clcheck: {}", escape_control_characters(line));
}

/// Prints log events, and ignores all others.
struct LogPrinter;

impl RunObserver for LogPrinter {
    fn handle_event(&self, event: RunEvent) {
        if let RunEvent::Log(record) = event {
            print_error(&record.to_string());
        }
    }
}

/// Parses the value of `--name` into `options`. Fails if `name` is not in `Options`.
fn read_option(options: &mut Options, name: String, parser: &mut Parser) -> Result<(), CliError> {
    if !Options::list_names().any(|known| known == name) {
        return Err(Arg::Long(&name).unexpected().into());
    }
    let value = if name == "exact" { "true".into() } else { parser.value()?.string()? };
    Ok(options.set_option(&name, &value)?)
}

fn get_exit_status(report: &Report) -> ExitStatus {
    match report.is_expected() {
        true if report.is_all_skipped() => ExitStatus::AllSkipped,
        true => ExitStatus::Expected,
        false => ExitStatus::Unexpected,
    }
}

fn run_worker() -> Result<ExitStatus, CliError> {
    let result =
        process::initialize_worker().and_then(|channel| worker::serve_requests(channel.into()));
    result
        .map_err(|error| CliError::from_usage(format!("the worker's channel failed: {error}")))?;
    Ok(ExitStatus::Expected)
}

fn list_checks(mut parser: Parser) -> Result<ExitStatus, CliError> {
    let mut selectors = Vec::new();
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Value(selector) => selectors.push(selector.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    selection::select_checks(&selectors)?.iter().for_each(|check| print_line(&check.name));
    Ok(ExitStatus::Expected)
}
