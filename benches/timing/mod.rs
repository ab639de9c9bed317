//! Times a process and timestamps each line of its output.

use std::{
    error::Error,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The variables that set the kernel cache directories of PoCL, NVIDIA's driver and Mesa.
const CACHE_VARIABLES: [&str; 3] = ["POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR"];

pub struct TimedOutput {
    /// Each line of standard output, with its time in seconds since the start.
    pub lines: Vec<(f64, String)>,
    pub seconds: f64,
    /// Whether the process was killed at the timeout.
    pub timed_out: bool,
}

/// Runs the command with an empty kernel cache.
pub fn time_with_cold_cache(command: &mut Command, timeout: Duration) -> Result<TimedOutput> {
    time_with_cache(command, tempfile::tempdir()?.path(), timeout)
}

pub fn time_with_cache(
    command: &mut Command,
    cache: &Path,
    timeout: Duration,
) -> Result<TimedOutput> {
    command.envs(CACHE_VARIABLES.map(|name| (name, cache)));
    let started = Instant::now();
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let output = BufReader::new(child.stdout.take().ok_or("no output")?);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in output.split(b'\n').map_while(|line| line.ok()) {
            let _ = sender
                .send((started.elapsed().as_secs_f64(), String::from_utf8_lossy(&line).into()));
        }
    });
    let next = || receiver.recv_timeout(timeout.saturating_sub(started.elapsed())).ok();
    let lines =
        Vec::from_iter(std::iter::from_fn(next).take_while(|_| started.elapsed() < timeout));
    let timed_out = started.elapsed() >= timeout;
    if timed_out {
        child.kill()?;
    }
    child.wait()?;
    Ok(TimedOutput { lines, seconds: started.elapsed().as_secs_f64(), timed_out })
}
