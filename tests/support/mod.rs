//! Test support: runs the clcheck binary on real drivers, optionally through the fault-injecting
//! test driver.

use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs, iter,
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

pub const CLCHECK: &str = env!("CARGO_BIN_EXE_clcheck");

pub const INTEL_BASELINE: &str = include_str!("../baselines/intel.csv");

/// A substring of the message for a failed build.
pub const BUILD_FAILURE: &str = "did not build";

pub fn get_repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Returns a command for the host's C or C++ compiler, with warnings as errors.
pub fn create_compiler_command(is_cpp: bool) -> Command {
    let mut build = cc::Build::new();
    build.target(env!("TARGET")).host(env!("TARGET")).opt_level(1).cargo_metadata(false);
    build.cpp(is_cpp).warnings_into_errors(true).flag("-Wno-unused-parameter");
    build.get_compiler().to_command()
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn run_successfully(command: &mut Command) -> String {
    let output = CommandResult::from_command(command);
    assert_eq!(output.code, Some(0), "{command:?}\n{}", output.get_text());
    output.stdout
}

/// The library built from `tests/driver`, once per test process.
pub static TEST_DRIVER: LazyLock<PathBuf> = LazyLock::new(|| {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let files = fs::read_dir(get_repository_path("tests/driver"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let sources = files.filter(|file| file.extension().is_some_and(|extension| extension == "c"));
    let temporary_path = directory.join(format!("faults-{}.so", std::process::id()));
    run_successfully(
        create_compiler_command(false)
            .arg("-shared")
            .args(sources)
            .args(["-ldl", "-lm", "-o"])
            .arg(&temporary_path),
    );
    fs::rename(temporary_path, directory.join("faults.so")).unwrap();
    directory.join("faults.so")
});

/// The real drivers that `./dev.sh test` installs.
#[derive(Clone, Copy, Debug)]
pub enum Driver {
    Intel,
    Pocl,
    Rusticl,
    Oclgrind,
}

/// A real driver, and the test driver's faults and device profiles layered over it.
#[derive(Clone, Debug)]
pub struct DriverConfig {
    driver: Driver,
    faults: Option<String>,
}

impl DriverConfig {
    pub fn from_driver(driver: Driver) -> Self {
        Self { driver, faults: None }
    }

    /// The test driver over the Intel runtime. `tests/driver/driver.h` gives the syntax of
    /// `faults`.
    pub fn from_faults(faults: &str) -> Self {
        Self::from_driver(Driver::Intel).with_faults(faults)
    }

    /// Adds `faults` as the outermost layers.
    pub fn with_faults(&self, faults: &str) -> Self {
        let inner = self.faults.as_deref().unwrap_or_default();
        Self { driver: self.driver, faults: Some(format!("{faults},{inner}")) }
    }

    /// Returns a command for `program`, in an environment where the ICD loader finds only this
    /// driver.
    pub fn create_command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let vendors = match self.driver {
            Driver::Intel => {
                let prefix = get_repository_path("target/drivers/intel");
                assert!(prefix.exists(), "run ./dev.sh test once to install the drivers");
                command.env("LD_LIBRARY_PATH", prefix.join("lib"));
                prefix.join("etc/OpenCL/vendors")
            }
            Driver::Pocl => "/etc/OpenCL/vendors/pocl.icd".into(),
            Driver::Rusticl => "/etc/OpenCL/vendors/rusticl.icd".into(),
            Driver::Oclgrind => "/usr/lib/oclgrind/liboclgrind-rt-icd.so".into(),
        };
        command.env("OCL_ICD_VENDORS", vendors).env("RUSTICL_ENABLE", "llvmpipe");
        command.env("FAULTS", self.faults.as_deref().unwrap_or_default());
        command
    }

    /// Returns a `clcheck` command. `arguments` is split at whitespace, and `--library` is added if
    /// there are faults.
    pub fn create_clcheck_command(&self, arguments: &str) -> Command {
        let mut command = self.create_command(CLCHECK);
        let mut arguments = arguments.split_whitespace();
        command.args(arguments.next());
        if self.faults.is_some() {
            command.arg("--library").arg(&*TEST_DRIVER);
        }
        command.args(arguments);
        command
    }

    /// Runs `clcheck run` with a temporary output directory.
    pub fn run_checks(&self, arguments: &str) -> CommandResult {
        self.run_checks_in(tempfile::tempdir().unwrap().path(), arguments)
    }

    pub fn run_checks_in(&self, output_directory: &Path, arguments: &str) -> CommandResult {
        CommandResult::from_stored_run(
            &mut self.create_clcheck_command(&format!("run {arguments}")),
            output_directory,
        )
    }

    /// Runs a printed `clcheck run ...` command through the shell.
    pub fn run_repeat_command(&self, command_line: &str) -> CommandResult {
        let output_directory = tempfile::tempdir().unwrap();
        let script = format!("clcheck() {{ '{CLCHECK}' \"$@\"; }}; {command_line} \"$@\"");
        CommandResult::from_stored_run(
            self.create_command("sh").args(["-c", &script, "sh"]),
            output_directory.path(),
        )
    }

    /// Each row is a fault, and a check followed by its options. Asserts that the check passes
    /// without the fault, that it fails with it, and that the printed repeat command fails too.
    /// Rows with equal options share one fault-free run. Returns the failing results.
    #[track_caller]
    pub fn assert_detects(&self, rows: &[(impl AsRef<str>, &str)]) -> Vec<Value> {
        let mut checks_by_options = BTreeMap::<_, Vec<_>>::new();
        for (_, arguments) in rows {
            let (check, options) = arguments.split_once(' ').unwrap_or((arguments, ""));
            checks_by_options.entry(options).or_default().push(check);
        }
        for (options, checks) in checks_by_options {
            let output = self.run_checks(&format!("{} {options}", checks.join(" ")));
            for check in checks {
                output.assert_status(check, "pass");
            }
        }
        let mut results = Vec::new();
        for (fault, arguments) in rows {
            let check = arguments.split(' ').next().unwrap();
            let faulty = self.with_faults(fault.as_ref());
            let output = faulty.run_checks(arguments);
            let result = output.assert_status(check, "fail");
            let repeat = result["repeat"].as_str().unwrap();
            assert!(output.stdout.contains(repeat), "{}", output.get_text());
            faulty.run_repeat_command(repeat).assert_status(check, "fail");
            results.push(result.clone());
        }
        results
    }
}

/// Asserts that the failing `result` is not a build error, which would mean that the injected
/// fault broke the source instead of changing its results.
#[track_caller]
pub fn assert_program_built(result: &Value) {
    assert!(!result["message"].as_str().unwrap().contains(BUILD_FAILURE), "{result}");
}

/// The exit code and output of a finished command.
pub struct CommandResult {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The journal's lines of kind `result`.
    pub results: Vec<Value>,
}

impl CommandResult {
    pub fn from_command(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } =
            command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: status.code(), stdout: text(&stdout), stderr: text(&stderr), results: vec![] }
    }

    /// Runs `command` with `--out`, and reads the results from the journal.
    pub fn from_stored_run(command: &mut Command, output_directory: &Path) -> Self {
        let output = Self::from_command(command.arg("--out").arg(output_directory));
        Self { results: read_journal_lines(output_directory, "result"), ..output }
    }

    pub fn get_text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn get_result(&self, check: &str) -> &Value {
        let result = self.results.iter().find(|result| result["name"] == check);
        result.unwrap_or_else(|| panic!("no result for {check}\n{}", self.get_text()))
    }

    pub fn list_names_with_status(&self, status: &str) -> Vec<&str> {
        let results = self.results.iter().filter(|result| result["status"] == status);
        results.map(|result| result["name"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_status(&self, check: &str, status: &str) -> &Value {
        let result = self.get_result(check);
        assert_eq!(result["status"], status, "{check}\n{}", self.get_text());
        result
    }

    /// Asserts that the exit code is `code` and that the output contains `text`.
    #[track_caller]
    pub fn assert_exit(&self, code: i32, text: &str) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.get_text());
        assert!(self.get_text().contains(text), "expected {text:?} in\n{}", self.get_text());
        self
    }
}

/// Returns the complete journal lines of `kind`, or none if there is no journal.
pub fn read_journal_lines(output_directory: &Path, kind: &str) -> Vec<Value> {
    let journal = fs::read_to_string(output_directory.join("results.jsonl")).unwrap_or_default();
    let lines = journal.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    lines.filter(|line| line["kind"] == kind).collect()
}

/// Three fast checks that pass on every driver.
pub const QUERY_CHECKS: &str = "device.query.type device.query.name device.query.vendor";
/// A fast check that builds and launches a kernel.
pub const KERNEL_CHECK: &str = "math.fabs.float.edge";
/// A check whose input count follows `--samples`.
pub const SWEEP_CHECK: &str = "math.pow.float.accuracy";

/// Calls `task` for each index below `count`, on `thread_count` threads.
pub fn run_in_parallel(count: usize, thread_count: usize, task: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
    thread::scope(|scope| {
        for _ in 0..thread_count {
            scope.spawn(|| iter::from_fn(take).for_each(&task));
        }
    });
}

#[track_caller]
pub fn wait_until(description: &str, condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(30),
            "timed out waiting until {description}"
        );
        thread::sleep(Duration::from_millis(10));
    }
}

/// Returns the fields of `result` that are equal across runs.
pub fn get_stable_fields(result: &Value) -> Value {
    ["name", "status", "message", "inputs", "max_ulp", "worst_input"]
        .map(|key| result[key].clone())
        .into()
}
