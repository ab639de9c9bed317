//! Times clcheck against piglit's `cl-program-tester` on piglit's own files, with as many parallel
//! jobs, on the default device and with cold kernel caches. Prints the ratios, and the files whose
//! verdicts differ.
//!
//!     cargo bench --bench piglit -- PIGLIT_DIRECTORY [OPTION...]
//!
//!     --jobs N         parallel jobs on both sides; the number of cores by default
//!     --share N        every Nth file; 1 by default
//!     --clcheck PATH   the binary to time; by default the one just built

#[allow(dead_code, reason = "the benchmarks use different parts of it")]
#[path = "../timing/mod.rs"]
mod timing;

use lexopt::{Arg, Parser, ValueExt};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    env, fs,
    num::NonZero,
    path::{self, Path, PathBuf},
    process::Command,
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};
use timing::{Result, time_with_cache, time_with_cold_cache};

const TEST_DIRECTORIES: [&str; 2] = ["tests/cl/program", "generated_tests/cl"];
const FILE_TIMEOUT: Duration = Duration::from_secs(300);

/// The status of each file, by its path relative to piglit's directory.
type Verdicts = BTreeMap<PathBuf, String>;

struct BenchConfig {
    piglit: PathBuf,
    clcheck: PathBuf,
    job_count: usize,
    file_stride: usize,
}

struct Measurement {
    wall_seconds: f64,
    cpu_seconds: f64,
    verdicts: Verdicts,
}

fn parse_arguments() -> Result<BenchConfig> {
    let mut config = BenchConfig {
        piglit: PathBuf::new(),
        clcheck: env!("CARGO_BIN_EXE_clcheck").into(),
        job_count: thread::available_parallelism()?.get(),
        file_stride: 1,
    };
    let mut parser = Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Long("jobs") => config.job_count = parser.value()?.parse::<NonZero<_>>()?.get(),
            Arg::Long("share") => config.file_stride = parser.value()?.parse::<NonZero<_>>()?.get(),
            Arg::Long("clcheck") => config.clcheck = path::absolute(parser.value()?)?,
            // Cargo adds it.
            Arg::Long("bench") => {}
            Arg::Value(path) => config.piglit = path::absolute(path)?,
            other => return Err(other.unexpected().into()),
        }
    }
    if !config.piglit.join("bin/cl-program-tester").exists() {
        return Err("expected the directory that has piglit's bin/cl-program-tester".into());
    }
    Ok(config)
}

/// Appends the test files below `directory`, which is relative to `root`.
fn find_test_files(root: &Path, directory: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(root.join(directory))? {
        let path = directory.join(entry?.file_name());
        if root.join(&path).is_dir() {
            find_test_files(root, &path, files)?;
        } else if path.extension().is_some_and(|text| text == "cl" || text == "program_test") {
            files.push(path);
        }
    }
    Ok(())
}

/// Returns the user and system time of all terminated descendants of this process.
fn get_child_cpu_seconds() -> Result<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let statistics = fs::read_to_string("/proc/self/stat")?;
    // `cutime` and `cstime` are fields 16 and 17, and the command's name is field 2.
    let fields = statistics.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks = fields.skip(13).take(2).map(|field| Ok(field.parse::<f64>()?));
    Ok(ticks.sum::<Result<f64>>()? / TICKS_PER_SECOND)
}

fn measure_run(run_files: impl FnOnce() -> Result<Verdicts>) -> Result<Measurement> {
    let (start_time, start_cpu_seconds) = (Instant::now(), get_child_cpu_seconds()?);
    let verdicts = run_files()?;
    let wall_seconds = start_time.elapsed().as_secs_f64();
    let cpu_seconds = get_child_cpu_seconds()? - start_cpu_seconds;
    Ok(Measurement { wall_seconds, cpu_seconds, verdicts })
}

/// Starts a process for each file, as piglit's own runner does. They share one kernel cache.
fn run_piglit(config: &BenchConfig, files: &[PathBuf]) -> Result<Verdicts> {
    let (cache, pending_files) = (tempfile::tempdir()?, Mutex::new(files.iter()));
    let other_libraries = env::var("LD_LIBRARY_PATH").unwrap_or_default();
    let library_path = format!("{}:{other_libraries}", config.piglit.join("lib").display());
    let run_file = |file: &PathBuf| {
        let mut command = Command::new(config.piglit.join("bin/cl-program-tester"));
        command.arg(file).current_dir(&config.piglit).env("LD_LIBRARY_PATH", &library_path);
        let output = time_with_cache(&mut command, cache.path(), FILE_TIMEOUT)
            .expect("cannot run the tester");
        let status = output.lines.iter().find_map(|(_, line)| {
            let message: Value = serde_json::from_str(line.strip_prefix("PIGLIT: ")?).ok()?;
            message["result"].as_str().map(String::from)
        });
        (file.clone(), status.unwrap_or(if output.timed_out { "timeout" } else { "crash" }.into()))
    };
    let take_file = || pending_files.lock().unwrap().next();
    let run_job = || Vec::from_iter(std::iter::from_fn(take_file).map(run_file));
    Ok(thread::scope(|scope| {
        let jobs = Vec::from_iter((0..config.job_count).map(|_| scope.spawn(run_job)));
        jobs.into_iter().flat_map(|job| job.join().unwrap()).collect()
    }))
}

fn run_clcheck(config: &BenchConfig, files: &[PathBuf]) -> Result<Verdicts> {
    let output_directory = tempfile::tempdir()?;
    let mut command = Command::new(&config.clcheck);
    command.args(["run", "--jobs", &config.job_count.to_string(), "--out"]);
    command.arg(output_directory.path()).args(files).current_dir(&config.piglit);
    time_with_cold_cache(&mut command, FILE_TIMEOUT * files.len() as u32)?;
    let journal = fs::read_to_string(output_directory.path().join("results.jsonl"))?;
    let lines = journal.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    // Results are in the order of the selectors.
    let results = Vec::from_iter(lines.filter(|line| line["kind"] == "result"));
    if results.len() != files.len() {
        return Err(format!("expected {} results, actual {}", files.len(), results.len()).into());
    }
    let statuses = results.iter().map(|result| result["status"].as_str().unwrap_or("").into());
    Ok(files.iter().cloned().zip(statuses).collect())
}

fn main() -> Result<()> {
    let config = parse_arguments()?;
    let mut files = Vec::new();
    for directory in TEST_DIRECTORIES {
        find_test_files(&config.piglit, directory.as_ref(), &mut files)?;
    }
    files.sort();
    let files = Vec::from_iter(files.into_iter().step_by(config.file_stride));
    let clcheck = measure_run(|| run_clcheck(&config, &files))?;
    let piglit = measure_run(|| run_piglit(&config, &files))?;

    let mut agreement_count = 0;
    for ((file, expected), actual) in piglit.verdicts.iter().zip(clcheck.verdicts.values()) {
        match actual == expected {
            true => agreement_count += 1,
            false => println!("{}: piglit {expected}, clcheck {actual}", file.display()),
        }
    }
    println!("{agreement_count} of {} verdicts agree; {} jobs", files.len(), config.job_count);
    for (quantity, piglit, clcheck) in [
        ("wall time", piglit.wall_seconds, clcheck.wall_seconds),
        ("CPU time", piglit.cpu_seconds, clcheck.cpu_seconds),
    ] {
        println!(
            "{quantity}: piglit {piglit:.1} s, clcheck {clcheck:.1} s, {:.2}x",
            piglit / clcheck
        );
    }
    Ok(())
}
