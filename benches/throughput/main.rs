//! Times clcheck on the default device: every suite and tier, through the command line and
//! the C ABI, with a cold and then a warm kernel cache.
//!
//!     cargo bench --bench throughput -- [--cold] [--limit SECONDS] [--clcheck PATH] [GROUP...]
//!
//! The groups are `start`, `smoke` or one of its suites, `standard`, `full` and `scale`. `--cold` is
//! for a driver that keeps no cache. `>` marks a run that timed out.

mod abi;
#[path = "../timing/mod.rs"]
mod timing;

use lexopt::{Arg, Parser, ValueExt};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};
use timing::{Result, TimedOutput, time_with_cache, time_with_cold_cache};

const SUITES: &str = "device extensions api buffer event compiler features kernel atomic spirv \
                      integer relational convert half math common geometric relaxed";
/// One check of each value suite.
const SAMPLE_CHECKS: &str = "integer.add_sat.int relational.isless.float convert.int_rte.float \
                       half.vstore_half_rte.float math.exp.float.accuracy common.clamp.float \
                       geometric.length.float relaxed.exp.float";

/// Returns the arguments of each run in `group`.
fn list_command_lines(group: &str) -> Result<Vec<String>> {
    let expand = |selectors: &str, options: &str| {
        selectors.split(' ').map(|selector| format!("run {selector} {options}")).collect()
    };
    Ok(match group {
        "start" => {
            ["list", "expect math.pow.float --input 2,3", "run math.pow.float.accuracy --input 2,3"]
                .map(String::from)
                .into()
        }
        "smoke" => expand(SUITES, ""),
        "standard" => expand(SAMPLE_CHECKS, "--tier standard"),
        "full" => expand(SAMPLE_CHECKS, "--tier full --widths 1"),
        "scale" => Vec::from_iter((7..=10).map(|digits| {
            format!("run math.add.float.accuracy --widths 1 --samples {}", 10u64.pow(digits))
        })),
        _ if SUITES.split(' ').any(|suite| suite == group) => expand(group, ""),
        _ => return Err(format!("unknown group {group:?}").into()),
    })
}

/// Returns the formatted seconds with a cold cache and, if `measure_warm`, with a warm one, and the
/// output of the cold run.
fn measure_columns(
    command: &mut Command,
    measure_warm: bool,
    timeout: Duration,
) -> Result<(String, TimedOutput)> {
    let format_seconds = |timed: &TimedOutput| {
        format!("{}{:.2}", if timed.timed_out { ">" } else { "" }, timed.seconds)
    };
    if !measure_warm {
        let timed = time_with_cold_cache(command, timeout)?;
        return Ok((format!("{:>9}{:9}", format_seconds(&timed), ""), timed));
    }
    let cache = tempfile::tempdir()?;
    let [first, second] = [(); 2].map(|()| time_with_cache(command, cache.path(), timeout));
    let (first, second) = (first?, second?);
    Ok((format!("{:>9}{:>9}", format_seconds(&first), format_seconds(&second)), first))
}

/// Returns this process's peak resident memory, formatted in MiB.
fn read_peak_memory() -> Result<String> {
    let status = fs::read_to_string("/proc/self/status")?;
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    Ok(format!("{} MiB", kilobytes.ok_or("/proc/self/status has no VmHWM")?.parse::<u64>()? >> 10))
}

fn main() -> Result<()> {
    let (mut clcheck, mut measure_warm) = (PathBuf::from(env!("CARGO_BIN_EXE_clcheck")), true);
    let (mut parser, mut groups) = (Parser::from_env(), Vec::new());
    let mut timeout = Duration::from_secs(3600);
    while let Some(argument) = parser.next()? {
        match argument {
            // The benchmark spawns itself with this argument to act as a caller of the C ABI.
            Arg::Value(mode) if mode == "run" => {
                abi::run_through_abi(parser)?;
                // The C runtime may have written an unterminated line.
                println!("\n{}", read_peak_memory()?);
                return Ok(());
            }
            Arg::Long("cold") => measure_warm = false,
            Arg::Long("limit") => timeout = Duration::from_secs(parser.value()?.parse()?),
            Arg::Long("clcheck") => clcheck = parser.value()?.into(),
            // Cargo adds it.
            Arg::Long("bench") => {}
            Arg::Value(group) => groups.push(group.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    if groups.is_empty() {
        groups = ["start", "smoke", "standard", "full", "scale"].map(String::from).into();
    }
    println!("{:>9}{:>9}{:>9}{:>9}{:>10}", "CLI cold", "warm", "ABI cold", "warm", "ABI peak");
    for arguments in
        groups.iter().map(|group| list_command_lines(group)).collect::<Result<Vec<_>>>()?.concat()
    {
        let time = |program: &Path| {
            measure_columns(
                Command::new(program).args(arguments.split_whitespace()),
                measure_warm,
                timeout,
            )
        };
        let (cli_columns, _) = time(&clcheck)?;
        let mut abi_columns = (String::new(), String::new());
        if arguments.starts_with("run") {
            let (seconds, timed) = time(&env::current_exe()?)?;
            // A driver crash also terminates the caller of the C ABI, which then prints no peak.
            let peak =
                timed.lines.into_iter().map(|(_, line)| line).rfind(|line| line.ends_with(" MiB"));
            abi_columns = (
                seconds,
                peak.unwrap_or(if timed.timed_out { "timed out" } else { "crashed" }.into()),
            );
        }
        println!("{cli_columns}{:18}{:>10}  {arguments}", abi_columns.0, abi_columns.1);
    }
    Ok(())
}
