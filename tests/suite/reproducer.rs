//! Tests of `export`, which writes a standalone C reproducer.

use crate::support::{
    CommandResult, Driver, DriverConfig, TEST_DRIVER, create_compiler_command, run_successfully,
};

/// Exports `check`, and asserts that the program passes without `fault` and fails with it.
fn assert_reproduces(fault: &str, check: &str, options: &str) {
    let (directory, conformant) =
        (tempfile::tempdir().unwrap(), DriverConfig::from_driver(Driver::Intel));
    run_successfully(
        conformant
            .create_clcheck_command(&format!("export {check} {options} --out"))
            .arg(directory.path()),
    );
    let (source, program) =
        (directory.path().join(format!("{check}.c")), directory.path().join("reproducer"));
    run_successfully(
        create_compiler_command(false)
            .arg("-std=c99")
            .arg(source)
            .arg(&*TEST_DRIVER)
            .arg("-o")
            .arg(&program),
    );
    CommandResult::from_command(&mut conformant.create_command(&program))
        .assert_exit(0, "ok width");
    CommandResult::from_command(&mut conformant.with_faults(fault).create_command(&program))
        .assert_exit(1, "WRONG width");
}

#[test]
fn reproducer_fails_only_on_the_faulty_driver() {
    assert_reproduces("pow_returns_base", "math.pow.float.edge", "--input -4,0.5");
    assert_reproduces("pow_returns_base", "math.pow.float.literal", "--input -4,0.5 --widths 1,3");
    assert_reproduces("pow_returns_base", "math.pow.float.accuracy", "--widths 4");
    assert_reproduces("ignore_decoration=28", "spirv.decorate.saturated.char.int", "--input 300");
    assert_reproduces(
        "rounding_mode=0,khr_only",
        "spirv.decorate.khr.rounding.rtz.float.int",
        "--input 2147483647",
    );
    assert_reproduces("drop_launches", "math.pow.float.edge", "--input 0,1 --widths 16");
    assert_reproduces("corrupt_reads", "math.remquo.double.edge", "--input -7,2 --widths 2");
    assert_reproduces(
        "corrupt_reads",
        "integer.mad_sat.long",
        "--input -3,5,1 --widths 4 --build-options -DA=\"?\"",
    );
}
