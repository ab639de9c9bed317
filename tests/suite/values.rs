//! The value suites detect injected faults and accept legal results.

use crate::support::{Driver, DriverConfig, assert_program_built};

/// Sets `CL_DEVICE_HOST_UNIFIED_MEMORY` to false.
const DISCRETE_MEMORY: &str = "number=0x1035:0";

/// Each row is a rule of `tests/driver/values.c`, and the check that must fail with its options.
#[track_caller]
fn assert_all_detected(rows: &[(&str, &str)]) {
    let faults =
        Vec::from_iter(rows.iter().map(|&(rule, check)| (format!("values={rule}"), check)));
    for result in DriverConfig::from_driver(Driver::Intel).assert_detects(&faults) {
        assert_program_built(&result);
        assert!(
            result["failures"][0]["clause"].as_str().unwrap().starts_with("OpenCL"),
            "{result}"
        );
    }
}

#[test]
fn detects_pow_faults() {
    assert_all_detected(&[
        ("pow_domain", "math.pow.float.edge"),
        ("pow_outside", "math.pow.float.accuracy --widths 1"),
        ("pow_outside", "math.pow.float.search --widths 1"),
        ("pow_lane", "math.pow.float.accuracy"),
        ("pow_odd_sign", "math.pow.float.integer_exponent"),
        ("pow_folded", "math.pow.float.literal"),
    ]);
    DriverConfig::from_faults("values=pow_folded")
        .run_checks("math.pow.float.edge")
        .assert_exit(0, "1 pass");
}

#[test]
fn detects_math_faults() {
    assert_all_detected(&[
        ("sinpi_zero", "math.sinpi.float.edge --widths 1"),
        ("cospi_zero", "math.cospi.half.edge --widths 1"),
        ("tanpi_zero", "math.tanpi.float.edge --widths 1"),
        ("atanpi_zero", "math.atanpi.double.edge --widths 1"),
        ("powr_plain", "math.powr.double.edge --widths 1"),
        ("rootn_plain", "math.rootn.double.edge --widths 1"),
        ("sin_huge", "math.sin.double.accuracy --widths 1"),
        ("sqrt_flushes", "math.sqrt.float.accuracy --widths 1"),
        ("half_exp_coarse", "math.half_exp.float.accuracy --widths 1"),
        ("half_exp_coarse", "math.half_exp.float.edge --widths 1"),
        ("sincos_second", "math.sincos.float.local --widths 1"),
        ("ldexp_wraps", "math.ldexp.float.scalar"),
        ("lgamma_sign", "math.lgamma_r.float.accuracy --widths 1"),
        ("remquo_bits", "math.remquo.float.accuracy --widths 1"),
        ("nan_signals", "math.nan.float.accuracy --widths 1"),
        ("divide_by_reciprocal", "math.divide.double.accuracy --widths 1"),
        ("exp_coarse", "math.exp.float.ftz --widths 1"),
        ("contracts", "math.contraction.product_plus.float --widths 1"),
    ]);
    DriverConfig::from_driver(Driver::Pocl).assert_detects(&[(
        "values=divide_by_reciprocal",
        "math.divide_cr.float.accuracy --widths 1",
    )]);
}

#[test]
fn edge_case_fault_does_not_fail_the_accuracy_check() {
    DriverConfig::from_faults("values=sinpi_zero")
        .run_checks("math.sinpi.float.accuracy")
        .assert_exit(0, "1 pass");
}

#[test]
fn detects_output_faults() {
    assert_all_detected(&[
        ("skips_nan", "math.log.float.accuracy --widths 1"),
        ("skips_all", "math.native_exp.float --widths 1"),
        ("overruns", "math.fabs.float.accuracy --widths 1"),
        ("swaps_lanes", "math.fabs.float.accuracy"),
    ]);
}

#[test]
fn detects_relaxed_math_faults() {
    assert_all_detected(&[
        ("acos_coarse", "relaxed.acos.float --widths 1"),
        ("exp_coarse", "relaxed.exp.float --widths 1"),
        ("expm1_coarse", "relaxed.expm1.float --widths 1"),
    ]);
    let derived = "relaxed.expm1 relaxed.log1p relaxed.asinh relaxed.tan relaxed.powr --widths 1";
    DriverConfig::from_faults("values=derived").run_checks(derived).assert_exit(0, "5 pass");
}

#[test]
fn detects_other_builtin_faults() {
    assert_all_detected(&[
        ("bitselect_quiets", "relational.bitselect.float --widths 1"),
        ("bitselect_by_top", "relational.bitselect.uchar --widths 16"),
        ("scalar_true_negative", "relational.isfinite.half --widths 1"),
        ("any_never", "relational.any.short"),
        ("shuffle2_first", "relational.shuffle2.int --widths 4"),
        ("shift_lane", "integer.shift_left.uint --widths 2"),
        ("mad_sat_wraps", "integer.mad_sat.ulong --widths 1"),
        ("underflow_sign", "convert.half_rtp.float --widths 1"),
        ("ties_away", "convert.int_rte.float --widths 1"),
        ("saturates_nan", "convert.int_sat_rte.float --widths 1"),
        ("sign_of_nan", "common.sign.float --widths 1"),
        ("mix_nan", "common.mix.float --widths 1"),
        ("length_overflows", "geometric.length.float"),
        ("stores_nearest", "half.vstore_half_rtz.float"),
        ("stores_twice_rounded", "half.vstore_half_rte.double --widths 1"),
        ("stores_four", "half.vstore_half.float"),
        ("loads_packed", "half.vloada_half_constant.float"),
    ]);
}

#[test]
fn prefilter_matches_exact_verification() {
    for (fault, check, options, status) in [
        ("values=pow_inside", "math.pow.float.accuracy", "--samples 200000", "pass"),
        ("values=pow_outside", "math.pow.float.accuracy", "--samples 200000", "fail"),
        ("values=pow_inside", "math.pow.float.search", "--samples 100000", "pass"),
        ("values=exp_inside", "math.exp.float.accuracy", "--samples 300000", "pass"),
        ("values=exp_outside", "math.exp.float.accuracy", "--samples 300000", "fail"),
        ("values=exp_one_half", "math.exp.half.accuracy", "--tier full", "fail"),
        ("values=any_never", "relational.any.short", "", "fail"),
        ("values=shuffle2_first", "relational.shuffle2.int", "--widths 4", "fail"),
        ("change_host_float_mode", "math.tan.double.accuracy", "--samples 100000", "pass"),
    ] {
        let run = |extra_options| {
            DriverConfig::from_faults(fault)
                .run_checks(&format!("{check} --widths 1 {options} {extra_options}"))
        };
        let (prefiltered, exact) = (run(""), run("--exact --jobs 1"));
        for key in ["max_ulp", "worst_input", "inputs", "failures"] {
            let [prefiltered, exact] = [&prefiltered, &exact].map(|output| {
                let mut value = output.assert_status(check, status)[key].clone();
                value.as_array_mut().into_iter().flatten().for_each(|failure| {
                    drop(failure.as_object_mut().map(|failure| failure.remove("repeat")))
                });
                value
            });
            assert_eq!(prefiltered, exact, "{fault}: {key}");
        }
    }
}

/// One result in 65536 equals the prefill, usually after the next chunk's inputs have overwritten
/// some of the current ones.
#[test]
fn results_equal_to_the_prefill_are_verified_against_their_inputs() {
    let sweep = "integer.rotate.ushort --samples 4000000 --widths 1 --max-memory 2M";
    for device in
        [DriverConfig::from_driver(Driver::Intel), DriverConfig::from_faults(DISCRETE_MEMORY)]
    {
        device.run_checks(sweep).assert_exit(0, "4000000 inputs");
    }
}

#[test]
fn wrong_device_inputs_fail_and_do_not_affect_results() {
    let check = "math.exp.float.accuracy";
    let sweep = format!("{check} --tier full --shard 1/32 --widths 1 --log-level trace");
    for (fault, status, uploads) in [
        ("pow_domain", "pass", false),
        ("exp_outside", "fail", false),
        ("generator_writes_nothing", "fail", true),
        ("generator_offset", "fail", true),
    ] {
        let [generated, uploaded] = [&format!(",{DISCRETE_MEMORY}"), ""].map(|memory| {
            DriverConfig::from_faults(&format!("values={fault}{memory}")).run_checks(&sweep)
        });
        // Confirming a failure's repeat command takes a few uploads.
        assert_eq!(
            generated.stderr.matches("clEnqueueWriteBuffer[").count() > 8,
            uploads,
            "{fault}"
        );
        let result = generated.assert_status(check, status);
        assert_eq!(result["failures"][0]["mode"] == "wrong:input-generator", uploads, "{result}");
        for key in ["max_ulp", "worst_input", "inputs"] {
            assert_eq!(result[key], uploaded.get_result(check)[key], "{fault}: {key}");
        }
    }
}

#[test]
fn full_tier_detects_a_single_wrong_float() {
    let output = DriverConfig::from_faults("values=exp_one_float")
        .run_checks("math.exp.float.accuracy --tier full --widths 1");
    let result = output.assert_status("math.exp.float.accuracy", "fail");
    assert_eq!(
        (&result["inputs"], &result["worst_input"][0]),
        (&(1u64 << 32).into(), &"0x1.234566p-3".into())
    );
}
