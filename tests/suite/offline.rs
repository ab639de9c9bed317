//! Tests of offline compilation, for devices with no compiler.

use crate::support::{
    CommandResult, Driver, DriverConfig, KERNEL_CHECK, create_compiler_command,
    get_repository_path, run_successfully,
};
use std::{fs, path::Path};

fn format_offline_arguments(mode: &str, cache: &Path) -> String {
    format!(
        "{KERNEL_CHECK} --widths 1 --compilation-mode {mode} --compilation-cache-path {}",
        cache.display()
    )
}

#[test]
fn exported_programs_compile_offline_and_run_without_a_compiler() {
    let directory = tempfile::tempdir().unwrap();
    let (cache, program) = (directory.path().join("cache"), directory.path().join("compile"));
    let source = get_repository_path("tests/harness/offline_compiler.c");
    run_successfully(
        create_compiler_command(false).arg(source).args(["-lOpenCL", "-o"]).arg(&program),
    );
    let (host, target) = (
        DriverConfig::from_driver(Driver::Pocl),
        DriverConfig::from_driver(Driver::Pocl).with_faults("compiler_absent"),
    );
    let arguments = format_offline_arguments("binary", &cache);

    target.run_checks(KERNEL_CHECK).assert_exit(77, "needs a compiler");
    let files = run_successfully(
        target
            .create_clcheck_command(&format!("export {KERNEL_CHECK} --widths 1 --out"))
            .arg(&cache),
    );
    let binary = files.lines().next().unwrap().strip_suffix(".cl").unwrap();
    target.run_checks(&arguments).assert_exit(1, &format!("{binary} is missing"));
    for stem in files.lines().filter_map(|file| file.strip_suffix(".cl")) {
        let options = fs::read_to_string(format!("{stem}.options")).unwrap();
        let compiler_arguments = format!(
            "--mode=binary --source={stem}.cl --output={stem} --cl-device-info= -- {options}"
        );
        run_successfully(host.create_command(&program).args(compiler_arguments.split_whitespace()));
    }
    target.assert_detects(&[("drop_launches", &arguments)]);

    target
        .with_faults("crash=clEnqueueNDRangeKernel")
        .run_checks(&arguments)
        .assert_status(KERNEL_CHECK, "crash");

    let changed = format!("{arguments} --build-options -DOTHER");
    target.run_checks(&changed).assert_exit(1, "is stale");
    target.with_faults("markup_name").run_checks(&arguments).assert_exit(1, "is stale");
    target
        .run_checks(&format!("{changed} --compilation-program {}", program.display()))
        .assert_status(KERNEL_CHECK, "pass");
    fs::write(binary, "damaged").unwrap();
    target.run_checks(&arguments).assert_exit(1, &format!("{binary} did not build"));
}

#[test]
fn offline_compiler_generates_spirv() {
    let cache = tempfile::tempdir().unwrap();
    let run = |program: &Path| -> CommandResult {
        let arguments = format!(
            "{} --compilation-program {}",
            format_offline_arguments("spir-v", cache.path()),
            program.display()
        );
        DriverConfig::from_faults("crash=clCreateProgramWithSource").run_checks(&arguments)
    };
    run(Path::new("false")).assert_exit(1, ".spv64 is missing, and false failed");
    run(&get_repository_path("tests/harness/spirv_compiler.sh"))
        .assert_status(KERNEL_CHECK, "pass");
    run(Path::new("false")).assert_status(KERNEL_CHECK, "pass");

    let updated_compiler = cache.path().join("compiler");
    fs::copy("/bin/false", &updated_compiler).unwrap();
    run(&updated_compiler).assert_exit(1, "compiler failed");
}
