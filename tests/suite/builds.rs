//! The binary's dynamic dependencies, and the fully static build.

use crate::support::{
    CLCHECK, CommandResult, create_compiler_command, get_repository_path, run_successfully,
};
use std::{path::Path, process::Command};

fn list_needed_libraries(program: &Path) -> Vec<String> {
    let dynamic = run_successfully(Command::new("readelf").arg("-d").arg(program));
    let lines = dynamic.lines().filter(|line| line.contains("NEEDED"));
    lines.map(|line| line.split(['[', '.']).nth(1).unwrap().into()).collect()
}

#[test]
fn binary_needs_only_the_c_runtime() {
    let needed = list_needed_libraries(CLCHECK.as_ref());
    let is_runtime =
        |name: &String| ["libc", "libm", "libgcc_s"].contains(&&**name) || name.starts_with("ld-");
    assert!(!needed.is_empty() && needed.iter().all(is_runtime), "{needed:?}");
}

#[test]
fn static_vendor_library_links_into_a_static_binary() {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("static");
    let (object, archive) = (directory.with_extension("o"), directory.with_extension("a"));
    run_successfully(
        create_compiler_command(false)
            .args(["-c", "-DPLAIN", "-o"])
            .arg(&object)
            .arg(get_repository_path("tests/mock/library.c")),
    );
    run_successfully(Command::new("ar").arg("rcs").arg(&archive).arg(&object));

    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--features", "static-opencl", "--target", env!("TARGET"), "--target-dir"])
        .arg(&directory);
    cargo.env("RUSTFLAGS", "-C target-feature=+crt-static -C opt-level=0");
    run_successfully(cargo.env("CLCHECK_OPENCL_ARCHIVE", archive));

    let program = directory.join(env!("TARGET")).join("debug/clcheck");
    assert_eq!(list_needed_libraries(&program), [""; 0]);
    CommandResult::from_command(Command::new(&program).arg("doctor")).assert_exit(0, "linked in");
    CommandResult::from_command(Command::new(&program).args(["run", "device.query.name"]))
        .assert_exit(0, "Mock device");
}
