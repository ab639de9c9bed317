//! Unusual but conformant devices pass, and faults injected into them are still detected.

use crate::support::{CommandResult, DriverConfig, INTEL_BASELINE, assert_program_built};

const MINIMAL_FLOAT_PROFILES: &str = "flush_to_zero,round_to_zero,no_inf_nan";
const EMBEDDED: &str = "text=0x102e:EMBEDDED_PROFILE,list=cles_khr_int64";
const RUNTIME_SUITES: &str = "device extensions api buffer event compiler features atomic";

/// A device with the minimum capabilities that `version` allows.
fn create_minimal_device(version: &str) -> DriverConfig {
    DriverConfig::from_faults(&format!(
        "{MINIMAL_FLOAT_PROFILES},slow_device,minimal_device,memory=4194304,legacy_version={version}"
    ))
}

/// Asserts that only checks in the underlying driver's baseline fail.
#[track_caller]
fn assert_no_new_failures(
    device: &DriverConfig,
    selection: &str,
    min_pass_count: usize,
) -> CommandResult {
    let output = device.run_checks(selection);
    let failing = ["fail", "crash", "timeout"]
        .into_iter()
        .flat_map(|status| output.list_names_with_status(status));
    for name in failing {
        assert!(INTEL_BASELINE.contains(&format!("\n{name},")), "{}", output.get_result(name));
    }
    assert!(output.list_names_with_status("pass").len() >= min_pass_count, "{}", output.get_text());
    output
}

#[test]
fn minimal_device_passes_every_suite() {
    let values = "integer.upsample integer.popcount.int integer.mad_hi relational.*.float convert.*float*.int \
                  convert.int_sat_rte.float half math.contraction math.add math.subtract math.multiply math.divide \
                  math.fma math.mad math.fdim math.fract math.frexp math.pow common.mix geometric.cross";
    let output = assert_no_new_failures(
        &create_minimal_device("1.1"),
        &format!("{RUNTIME_SUITES} kernel spirv {values}"),
        500,
    );
    for (check, arguments) in [
        ("integer.upsample.int", "cles_khr_int64"),
        ("integer.popcount.int", "OpenCL C 1.2"),
        ("math.pow.double.edge", "fp64"),
    ] {
        assert!(
            output.assert_status(check, "skip")["message"].as_str().unwrap().contains(arguments)
        );
    }
}

#[test]
fn later_versions_pass_their_additional_checks() {
    let selection = format!("{RUNTIME_SUITES} integer.popcount relational.logical_not");
    assert_no_new_failures(&create_minimal_device("1.2"), &selection, 350);
    let newest = DriverConfig::from_faults(&format!("{MINIMAL_FLOAT_PROFILES},{EMBEDDED}"));
    assert_no_new_failures(&newest, "relaxed convert.float.double spirv.arithmetic --widths 1", 40);
}

#[test]
fn non_ieee_arithmetic_fails_unless_reported() {
    for (profile, checks) in [
        ("flush_to_zero", "math.add.float.edge math.exp.float.accuracy relational.less.float"),
        ("round_to_zero", "math.add.float.accuracy math.fma.float.accuracy convert.float.int"),
        ("no_inf_nan", "math.add.float.edge math.divide.float.edge relational.less.float"),
    ] {
        let run = |setting| {
            DriverConfig::from_faults(&format!("{profile}{setting},{EMBEDDED}"))
                .run_checks(&format!("{checks} --widths 1"))
        };
        run("").assert_exit(0, "3 pass");
        run("=unreported").assert_exit(1, "3 fail");
    }
}

#[test]
fn detects_faults_on_a_minimal_device() {
    let results = create_minimal_device("1.1").assert_detects(&[
        ("rewrite=r = log(x)~r = 1.000001f * log(x)", "math.log.float.accuracy --widths 1"),
        ("rewrite=r = x * y~r = y * x", "math.multiply.float.accuracy --widths 1"),
        ("rewrite=r = x < y~r = x <= y", "relational.less.float --widths 1"),
        ("values=pow_domain", "math.pow.float.edge --widths 1"),
        ("rewrite=convert_int_rte(x)~convert_int(round(x))", "convert.int_rte.float --widths 1"),
        ("number=0x1023:512", "device.query.local_mem_size"),
        ("rect_without_slice_pitch", "buffer.copy_rect"),
        ("callback_twice", "event.callback.late"),
        ("rewrite=four.wzyx~four.wzxy", "kernel.vector.swizzle"),
        ("rewrite=atomic_add(cells~a + atomic_add(cells", "atomic.global.add.int"),
        ("undefine=__EMBEDDED_PROFILE__", "features.predefined.embedded_profile"),
    ]);
    results.iter().for_each(assert_program_built);
}

#[test]
fn launches_stay_below_the_watchdog_of_a_slow_device() {
    let sweep = "math.fabs.float.accuracy --samples 2000000 --widths 1";
    DriverConfig::from_faults("slow_device").run_checks(sweep).assert_exit(0, "1 pass");
}

#[test]
fn sweep_respects_max_memory() {
    // A device with discrete memory, which reports 4 GiB but can allocate only 8 MiB.
    let device = DriverConfig::from_faults("number=0x1035:0;0x101f:0x100000000,memory=8388608");
    let sweep = "math.fma.double.accuracy --samples 4000000";
    device.run_checks(sweep).assert_exit(1, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    device.run_checks(&format!("{sweep} --max-memory 8M")).assert_exit(0, "1 pass");
}
