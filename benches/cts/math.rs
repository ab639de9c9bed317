//! Compares the math functions. Each side runs as one process, and a function's time starts when
//! the previous one ends, so it includes compilation and, for the first, loading the driver.

use super::{
    BenchConfig, Comparison, NO_TIMEOUT, device_baseline,
    timing::{Result, time_with_cold_cache},
};
use std::{collections::BTreeMap, mem, process::Command};

/// The CTS's wimpy mode gives these half as many inputs as it gives the others.
const HALVED_FUNCTIONS: [&str; 10] =
    ["fma", "mad", "ilogb", "nan", "fract", "frexp", "modf", "sincos", "lgamma_r", "remquo"];

#[derive(Clone, Copy)]
struct Timing {
    seconds: f64,
    max_ulp: Option<f64>,
    passed: bool,
}

type Timings = BTreeMap<String, Timing>;

fn parse_number_before(line: &str, marker: &str) -> Option<f64> {
    let word = line.split_once(marker)?.0.split_whitespace().last()?;
    word.trim_start_matches('{').trim_end_matches([',', '}']).parse().ok()
}

fn create_brute_force_command(config: &BenchConfig) -> Command {
    config.create_cts_command("math_brute_force", "test_bruteforce")
}

/// Returns the selected functions that both the CTS and clcheck test in the selected type.
fn list_common_functions(config: &BenchConfig) -> Result<Vec<String>> {
    let cts =
        time_with_cold_cache(create_brute_force_command(config).arg("--list"), NO_TIMEOUT)?.lines;
    let selector = format!("math.*.{}.accuracy", config.scalar);
    let clcheck =
        time_with_cold_cache(Command::new(&config.clcheck).args(["list", &selector]), NO_TIMEOUT)?
            .lines;
    let clcheck = clcheck.iter().filter_map(|(_, name)| name.split('.').nth(1));
    let is_in_cts = |name: &str| cts.iter().any(|(_, line)| line.trim() == name);
    Ok(clcheck
        .filter(|name| config.is_selected(name) && is_in_cts(name))
        .map(String::from)
        .collect())
}

fn time_cts(config: &BenchConfig, functions: &[String]) -> Result<Timings> {
    let (bytes, tag) = match config.scalar.as_str() {
        "half" => (2, "fp16"),
        "float" => (4, "fp32"),
        _ => (8, "fp64"),
    };
    let mut command = create_brute_force_command(config);
    if config.input_divisor > 1 {
        let factor = config.input_divisor / (2 * bytes);
        if !factor.is_power_of_two() || factor > 512 {
            return Err(
                "--share must be a power of two that the CTS's wimpy mode supports for --type"
                    .into(),
            );
        }
        command.arg("-w").arg(format!("-[{factor}]"));
    }
    // The CTS's type flags toggle a default, and half is enabled only if the device supports it.
    let probe = Command::new(&config.clcheck).args(["run", "math.fabs.half.edge"]).output()?;
    let types = [
        ("float", "-f", true),
        ("double", "-d", true),
        ("half", "-g", probe.status.code() != Some(77)),
    ];
    let others = types.iter().filter(|(name, _, is_on)| *name != config.scalar && *is_on);
    command.args(others.map(|(_, letter, _)| letter));
    command.arg("-r").args((!config.all_widths).then_some("-1")).args(functions);

    let (mut timings, mut last, mut max_ulp, mut has_run) = (Timings::new(), 0.0, None, false);
    for (timestamp, line) in time_with_cold_cache(&mut command, config.timeout)?.lines {
        has_run |= line.contains(tag);
        max_ulp = parse_number_before(&line, " @ ").or(max_ulp);
        if let Some((name, end @ ("passed" | "FAILED"))) = line.split_once(' ') {
            let seconds = timestamp - mem::replace(&mut last, timestamp);
            let timing = Timing { seconds, max_ulp: max_ulp.take(), passed: end == "passed" };
            timings.extend(mem::take(&mut has_run).then(|| (name.into(), timing)));
        }
    }
    Ok(timings)
}

/// `command` creates a command that takes the arguments of `clcheck run`.
fn time_clcheck(
    config: &BenchConfig,
    functions: &[String],
    command: impl Fn() -> Command,
) -> Result<Timings> {
    let mut timings = Timings::new();
    for is_halved in [false, true] {
        let group = functions.iter().filter(|name| {
            (config.input_divisor > 1 && HALVED_FUNCTIONS.contains(&name.as_str())) == is_halved
        });
        let checks =
            Vec::from_iter(group.map(|name| format!("math.{name}.{}.accuracy", config.scalar)));
        if checks.is_empty() {
            continue;
        }
        let input_divisor = config.input_divisor << u32::from(is_halved);
        // A shard of the 65536 half inputs would be too small.
        let amount = match config.scalar.as_str() {
            "half" => format!("--samples {}", (1 << 32) / input_divisor),
            _ => format!("--tier full --shard 1/{input_divisor}"),
        };
        let mut command = command();
        command
            .args(amount.split(' '))
            .args(["--widths", if config.all_widths { "1,2,3,4,8,16" } else { "1" }]);
        let mut last = 0.0;
        for (timestamp, line) in time_with_cold_cache(command.args(checks), NO_TIMEOUT)?.lines {
            if let [status @ ("pass" | "fail" | "skip"), check, _, ..] =
                Vec::from_iter(line.split_whitespace())[..]
            {
                let seconds = timestamp - mem::replace(&mut last, timestamp);
                let timing = Timing {
                    seconds,
                    max_ulp: parse_number_before(&line, " ULP"),
                    passed: status == "pass",
                };
                timings.extend(check.split('.').nth(1).map(|name| (name.into(), timing)));
            }
        }
    }
    Ok(timings)
}

pub fn compare_functions(config: &BenchConfig) -> Result<Vec<Comparison>> {
    let create_command = |program: &std::path::Path, mode: &str| {
        let mut command = Command::new(program);
        command.arg(mode);
        command
    };
    let (functions, current_exe) = (list_common_functions(config)?, std::env::current_exe()?);
    let cts = time_cts(config, &functions)?;
    let (functions, not_run): (Vec<_>, Vec<_>) =
        functions.into_iter().partition(|name| cts.contains_key(name));
    if !not_run.is_empty() {
        println!("the CTS did not run {}", not_run.join(" "));
    }
    let clcheck = time_clcheck(config, &functions, || create_command(&config.clcheck, "run"))?;
    let device_baselines =
        time_clcheck(config, &functions, || create_command(&current_exe, device_baseline::MODE))?;
    let row = |name: String| {
        let (cts, clcheck) = (cts.get(&name)?, clcheck.get(&name)?);
        // A failing side stops early, so its time is not comparable.
        if !(cts.passed && clcheck.passed) {
            println!("{name} is omitted because one side failed or skipped");
            return None;
        }
        let max_ulp =
            |(cts, clcheck): (f64, f64)| format!("worst {:.2} and {clcheck:.3} ULP", cts.abs());
        let note = cts.max_ulp.zip(clcheck.max_ulp).map(max_ulp).unwrap_or_default();
        let device_baseline =
            device_baselines.get(&name).map(|device_baseline| device_baseline.seconds);
        Some(Comparison { name, cts: cts.seconds, clcheck: clcheck.seconds, device_baseline, note })
    };
    Ok(functions.into_iter().filter_map(row).collect())
}
