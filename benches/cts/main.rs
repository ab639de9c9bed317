//! Times clcheck against a build of the Khronos CTS, on the default device and with cold kernel
//! caches, and prints the ratios.
//!
//!     cargo bench --bench cts -- CTS_BUILD [OPTION...] [FUNCTION...]
//!
//!     --type float|double|half   float by default
//!     --widths 1|all             1 by default
//!     --share N                  1/N of 2^32 inputs on both sides; 1 by default
//!     --suites value|bring-up    those suites, or the ones named, instead of math functions
//!     --limit SECONDS            timeout for the CTS: a suite's ratio is then a lower bound, and
//!                                math functions that it has not finished are omitted
//!     --clcheck PATH             the binary to time; by default the one just built

mod device_baseline;
mod math;
mod suites;
#[path = "../timing/mod.rs"]
mod timing;

use lexopt::{Arg, Parser, ValueExt};
use std::{
    num::NonZero,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};
use timing::Result;

const NO_TIMEOUT: Duration = Duration::from_secs(1 << 20);

struct BenchConfig {
    cts: PathBuf,
    clcheck: PathBuf,
    scalar: String,
    all_widths: bool,
    input_divisor: u64,
    suites: Option<String>,
    timeout: Duration,
    names: Vec<String>,
}

/// The times in seconds of one function or suite.
struct Comparison {
    name: String,
    cts: f64,
    clcheck: f64,
    device_baseline: Option<f64>,
    note: String,
}

impl BenchConfig {
    /// Sets the working directory, because some CTS programs read files next to their executable.
    fn create_cts_command(&self, directory: &str, program: &str) -> Command {
        let directory = self.cts.join("test_conformance").join(directory);
        let mut command = Command::new("stdbuf");
        command.arg("-oL").arg(directory.join(program)).current_dir(directory);
        command
    }

    fn is_selected(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|selected| selected == name)
    }
}

fn parse_arguments() -> Result<BenchConfig> {
    let mut config = BenchConfig {
        cts: PathBuf::new(),
        clcheck: env!("CARGO_BIN_EXE_clcheck").into(),
        scalar: "float".into(),
        all_widths: false,
        input_divisor: 1,
        suites: None,
        timeout: NO_TIMEOUT,
        names: Vec::new(),
    };
    let mut parser = Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Long("type") => config.scalar = parser.value()?.string()?,
            Arg::Long("widths") => config.all_widths = parser.value()? == "all",
            Arg::Long("share") => {
                config.input_divisor = parser.value()?.parse::<NonZero<u64>>()?.get()
            }
            Arg::Long("suites") => config.suites = Some(parser.value()?.string()?),
            Arg::Long("limit") => config.timeout = Duration::from_secs(parser.value()?.parse()?),
            Arg::Long("clcheck") => config.clcheck = parser.value()?.into(),
            // Cargo adds it.
            Arg::Long("bench") => {}
            Arg::Value(path) if config.cts == Path::new("") => {
                config.cts = std::path::absolute(path)?
            }
            Arg::Value(name) => config.names.push(name.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    if config.cts.join("test_conformance").is_dir() {
        Ok(config)
    } else {
        Err("CTS_BUILD must be a CTS build directory that contains test_conformance".into())
    }
}

/// Formats the geometric mean, minimum and maximum of `ratio` over `rows`.
fn summarize_ratios(
    rows: &[Comparison],
    ratio: impl Fn(&Comparison) -> Option<f64>,
) -> Option<String> {
    let mut ratios = Vec::from_iter(rows.iter().filter_map(|row| Some((ratio(row)?, &row.name))));
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (&(min, min_name), &(max, max_name)) = ratios.first().zip(ratios.last())?;
    let mean =
        (ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    Some(format!(
        "geometric mean {mean:.2}x, from {min:.2}x ({min_name}) to {max:.2}x ({max_name})"
    ))
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    if let [mode, rest @ ..] = &arguments[..]
        && mode == device_baseline::MODE
    {
        return device_baseline::run_unverified(rest);
    }
    let config = parse_arguments()?;
    let rows = match &config.suites {
        Some(kind) => suites::compare_suites(&config, kind)?,
        None => math::compare_functions(&config)?,
    };
    println!("{:14}{:>9}{:>11}{:>9}{:>8}", "", "CTS s", "clcheck s", "device s", "ratio");
    for Comparison { name, cts, clcheck, device_baseline, note } in &rows {
        let device_baseline = device_baseline
            .map_or(String::new(), |device_baseline| format!("{device_baseline:.2}"));
        println!(
            "{name:14}{cts:9.2}{clcheck:11.2}{device_baseline:>9}{:8.1}  {note}",
            cts / clcheck
        );
    }
    let total = |seconds: fn(&Comparison) -> f64| rows.iter().map(seconds).sum::<f64>();
    let (cts, clcheck) = (total(|row| row.cts), total(|row| row.clcheck));
    let speed = summarize_ratios(&rows, |row| Some(row.cts / row.clcheck))
        .ok_or("no function or suite ran on both sides")?;
    println!(
        "{} rows, {cts:.1} s against {clcheck:.1} s, or {:.2}x: {speed}",
        rows.len(),
        cts / clcheck
    );
    if let Some(overhead) = summarize_ratios(&rows, |row| Some(row.clcheck / row.device_baseline?))
    {
        let device_baseline = total(|row| row.device_baseline.unwrap_or(0.0));
        println!(
            "over the device baseline of {device_baseline:.1} s, {:.2}x: {overhead}",
            clcheck / device_baseline
        );
    }
    Ok(())
}
