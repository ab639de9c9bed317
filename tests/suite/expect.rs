//! `expect` and `selftest`, which need no driver.

use crate::support::{
    CLCHECK, CommandResult, create_compiler_command, get_repository_path, run_successfully,
};
use std::{collections::HashSet, fs, process::Command};

fn run_expect(arguments: &str) -> String {
    run_successfully(Command::new(CLCHECK).arg("expect").args(arguments.split(' ')))
}

fn run_expect_with_stdin(lines: &str) -> CommandResult {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, lines).unwrap();
    CommandResult::from_command(
        Command::new(CLCHECK).args(["expect", "math.pow.float"]).stdin(file.reopen().unwrap()),
    )
}

/// Each row has the arguments, the first word of the output, and a substring of the rest. Other
/// test suites have had wrong references for these inputs.
#[test]
fn expect_prints_correct_results_for_hard_cases() {
    for (arguments, ideal, accepted) in [
        (
            "math.pow.float --input 2,3",
            "0x1p+3",
            "0x1.ffffep+2 (0x40fffff0) to 0x1.00001p+3 (0x41000008)",
        ),
        ("math.pow.float --input -4,0.5f", "nan", "any NaN"),
        ("math.ldexp.float --input 0x1.6694eep20f,2147483207", "inf", "inf"),
        ("math.tgamma.float --input 0x1.62e6p9f", "inf", "inf"),
        ("math.copysign.float --input 1,bits:0xffc00000", "-0x1p+0", "(0xbf800000) ["),
        ("math.nextafter.float --input -0.0f,1.0f", "0x1p-149", "accepts 0x1p-149 (0x00000001) ["),
        (
            "math.nextafter.float --ftz --input -0.0f,1.0f",
            "0x1p-149",
            "accepts 0x1p-149 (0x00000001) or 0x1p-126 (0x00800000) [",
        ),
        ("math.fdim.half --input bits:0x365f,bits:0xdc63", "0x1.194p+8", "(0x5c65) ["),
        ("math.fdim.half --rtz --input bits:0x365f,bits:0xdc63", "0x1.19p+8", "(0x5c64) ["),
        ("math.hypot.half --input -48864,43648", "0x1.ffcp+15", "to inf"),
        ("math.cosh.float --input 1e-30", "0x1p+0", "to 0x1.000008p+0 (0x3f800004)"),
        (
            "math.exp.float --embedded --input -1e-30",
            "0x1p+0",
            "accepts 0x1.fffff8p-1 (0x3f7ffffc) to 0x1.000002p+0",
        ),
        ("relational.select_signed.float --input bits:0x7f800001,0,0", "nan", "any NaN"),
        ("relational.select_signed.float --input bits:0x7fc00001,0,0", "nan", "(0x7fc00001) ["),
        ("relational.bitselect.float --input bits:0x7f800001,0,0", "nan", "(0x7f800001) ["),
        ("math.nextafter.float --input -0.0f,0.0f", "0x0p+0", "-0x0p+0 (0x80000000) to 0x0p+0"),
        (
            "math.ceil.float --ftz --input 0x1p-140",
            "0x1p+0",
            "to 0x0p+0 (0x00000000) or 0x1p+0 (0x3f800000) [OpenCL C, \"Edge Case Behavior in Flush",
        ),
        ("math.fmax.float --ftz --input 0x1p-140,0x1p-130", "0x1p-130", "or 0x1p-140 (0x00000200)"),
        ("math.add.float --input inf,-inf", "nan", "Floating-Point Exceptions"),
        ("math.multiply.float --input -0.0,1", "-0x0p+0", "Relative Error as ULPs"),
        ("math.fdim.float --input inf,inf", "0x0p+0", "Math Functions"),
        ("common.step.float --input nan,0", "0x1p+0", "Common Functions"),
        ("geometric.normalize.float --input 0,0", "0x0p+0", "Additional Requirements"),
        ("convert.int_sat.float --input nan", "0", "Saturated Conversions"),
        ("math.tanpi.double --input 1", "-0x0p+0", "Edge Case"),
        ("math.fract.float --input -1e-30", "0x1.fffffep-1", "then -0x1p+0"),
        ("math.fract.float --input -inf", "-0x0p+0", "then -inf"),
        ("math.remquo.float --input -1000,3", "-0x1p+0", "then -77"),
        ("math.lgamma_r.float --input -2.5", "-0x1.ccbfap-5", "then -1"),
        ("math.ilogb.double --input 0x1p-1074", "-1074", "-1074"),
        (
            "relaxed.exp.float --input 1",
            "0x1.5bf0a8p+1",
            "(0x402df850) to 0x1.5bf0b2p+1 (0x402df859)",
        ),
        ("convert.half_rtp.float --input -0x1.000002p-25f", "-0x0p+0", "(0x8000) ["),
        ("convert.char.float --input 127.5", "any", "anything"),
        (
            "integer.mad_sat.long --input 2,-3,-9223372036854775807",
            "-9223372036854775808",
            "Integer Functions",
        ),
        ("geometric.length.float --input 3,4", "0x1.4p+2", "Geometric Functions"),
    ] {
        let line = run_expect(arguments);
        assert!(
            line.starts_with(&format!("{ideal} ")) && line.contains(accepted),
            "{arguments}: {line}"
        );
    }
}

#[test]
fn input_lines_accept_common_file_formats() {
    let clean = run_expect_with_stdin("2,3\n0.1,-inf\n").stdout;
    assert_eq!(clean.lines().count(), 2);
    for lines in [
        "2,3\r0.1,-inf\r",
        "\u{feff}2;3\r\n\r\n0.1;-INF\r\n",
        "x,y\n2, 3\n,\n\"0.1\",\"-inf\"",
        "Powers to check\nx,y\n2,3\n0.1,-inf\n",
        "sep=;\r\nx;y\r\n2;3\r\n0.1;-inf\r\n",
        "2\t3 # cube\n1E-1F\t-Infinity\n",
    ] {
        assert_eq!(run_expect_with_stdin(lines).assert_exit(0, "").stdout, clean, "{lines:?}");
    }
}

#[test]
fn invalid_input_is_reported() {
    run_expect_with_stdin("2,3\n2\n")
        .assert_exit(2, "line 2: expected 2 values (float, float), found 1");
    run_expect_with_stdin("2;0,5\n").assert_exit(2, "\"0,5\" is not a value of type float");
    run_expect_with_stdin("#DIV/0!,3\n2,3\n").assert_exit(2, "line 1");
    run_expect_with_stdin("two,three\n").assert_exit(2, "line 1");
    run_expect_with_stdin(&"1".repeat(1 << 20)).assert_exit(2, "longer than");
    CommandResult::from_command(Command::new(CLCHECK).args(["expect", "math.pow"]))
        .assert_exit(2, "as math.pow.float is");
}

#[test]
fn selftest_is_independent_of_host_float_mode() {
    let directory = tempfile::tempdir().unwrap();
    let (source, library) =
        (get_repository_path("tests/harness/float_mode.c"), directory.path().join("mode.so"));
    run_successfully(
        create_compiler_command(false).arg("-shared").arg(source).args(["-lm", "-o"]).arg(&library),
    );
    let runs = ["nearest", "up", "down", "zero", "flush"].map(|mode| {
        CommandResult::from_command(
            Command::new(CLCHECK)
                .arg("selftest")
                .env("LD_PRELOAD", &library)
                .env("FLOAT_MODE", mode),
        )
    });
    let modes_seen: HashSet<_> = runs.iter().map(|output| &output.stderr).collect();
    assert_eq!(modes_seen.len(), runs.len(), "{modes_seen:?}");
    for output in &runs {
        assert_eq!(output.assert_exit(0, "evaluations").stdout, runs[0].stdout);
    }
}

#[test]
fn legal_results_that_warn_are_shown() {
    let mut command = Command::new(CLCHECK);
    command.args(["expect", "integer.add.int", "--input", "2147483647,1"]);
    CommandResult::from_command(&mut command).assert_exit(0, "warns unless -2147483648");
}
