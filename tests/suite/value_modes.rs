//! Value checks report every distinct failure mode, lose none to a fallback, and warn about
//! doubtful results.

use crate::support::{CommandResult, Driver, DriverConfig};
use std::collections::BTreeSet;

const CLZ: &str = "integer.clz.int";
/// Sets `CL_DEVICE_VERSION`.
const OPENCL_3_0: &str = "text=0x102f:OpenCL 3.0 test";

fn list_modes(output: &CommandResult, check: &str) -> BTreeSet<String> {
    let failures = output.get_result(check)["failures"].as_array().unwrap();
    failures.iter().map(|failure| failure["mode"].as_str().unwrap().into()).collect()
}

/// Each row has the faults, a check with its options, its status and all its modes.
#[track_caller]
fn assert_modes(rows: &[(&str, &str, &str, &str)]) {
    for &(faults, arguments, status, modes) in rows {
        let check = arguments.split(' ').next().unwrap();
        let output = DriverConfig::from_faults(faults).run_checks(arguments);
        output.assert_status(check, status);
        let expected = BTreeSet::from_iter(modes.split_whitespace().map(String::from));
        assert_eq!(list_modes(&output, check), expected, "{faults}\n{}", output.get_text());
    }
}

#[test]
fn every_distinct_fault_has_its_own_mode() {
    #[rustfmt::skip]
    assert_modes(&[
        // Equal wrong results at two widths.
        ("rewrite=r = clz(x)~r = clz(x) + 1", "integer.clz.int --widths 1,4", "fail", "wrong@1 wrong@4 wrong:small@1 wrong:small@4 wrong:literal@1 wrong:literal-small@1"),
        // The rare fault comes long after the first failures.
        ("values=common_and_rare", "integer.clz.ushort --widths 4,8 --tier standard", "fail", "wrong@4 wrong@8 wrong:small@4 wrong:small@8 unwritten@4"),
        ("values=nan_and_subnormal", "math.fabs.float.accuracy --widths 1", "fail", "wrong:nonfinite@1 wrong:subnormal@1"),
        ("values=skips_nan", "math.fabs.float.accuracy --widths 1", "fail", "unwritten:nonfinite@1"),
        ("values=overruns", "math.fabs.float.accuracy --widths 1,2", "fail", "overrun@1"),
        ("values=vectors_do_not_build", "math.fabs.float.accuracy --widths 1,2", "fail", "build:vector wrong:subnormal@1"),
        ("fail_call=clEnqueueNDRangeKernel", "math.fabs.float.accuracy --widths 1,2", "fail", "call:clenqueuendrangekernel@1 call:clenqueuendrangekernel@2"),
    ]);
}

#[test]
fn new_fault_in_a_failing_check_adds_a_mode() {
    let check = "integer.mad_sat.long";
    let known = DriverConfig::from_driver(Driver::Intel).run_checks(check);
    let faulty = DriverConfig::from_faults("values=mad_sat_one_input").run_checks(check);
    assert!(list_modes(&faulty, check).len() > list_modes(&known, check).len());
    assert!(faulty.get_result(check).to_string().contains("for -1,1,0"), "{}", faulty.get_text());
}

#[test]
fn relaunch_erases_no_dropped_launch() {
    for parity in [0, 1] {
        let device = DriverConfig::from_faults(&format!("drop_alternate_launches={parity}"));
        // Every launch of the second check is repeated, because some results equal the prefill.
        for check in [CLZ, "integer.complement.uchar"] {
            let output = device.run_checks(&format!("{check} --jobs 1"));
            output.assert_exit(1, "no result was written");
            assert!(list_modes(&output, check).iter().all(|mode| mode.starts_with("unwritten")));
        }
    }
}

#[test]
fn rejected_shared_program_has_its_own_result() {
    let output =
        DriverConfig::from_faults("values=rejects_uchar").run_checks(&format!("{CLZ} --widths 1"));
    output.assert_exit(1, "integer.clz.char-batch-scalar did not build").assert_status(CLZ, "pass");
    assert_eq!(output.list_names_with_status("fail").len(), 2, "one each for buffers and literals");
}

#[test]
fn illegal_memory_limit_is_no_reason_to_skip() {
    // `CL_DEVICE_MAX_MEM_ALLOC_SIZE` and `CL_DEVICE_GLOBAL_MEM_SIZE`.
    for fault in ["number=0x1010:0", "number=0x101f:0"] {
        DriverConfig::from_faults(fault)
            .run_checks(&format!("{CLZ} --widths 1"))
            .assert_status(CLZ, "pass");
    }
}

#[test]
fn search_failure_has_the_index_of_its_worst_case() {
    let check = "math.pow.float.search";
    let output =
        DriverConfig::from_faults("values=pow_rare").run_checks(&format!("{check} --widths 1"));
    let result = output.assert_status(check, "fail");
    let failures = result["failures"].as_array().unwrap();
    assert!(result["worst_index"].as_u64().unwrap() >= 768, "not after the first round: {result}");
    assert!(failures.iter().any(|failure| failure["index"] == result["worst_index"]), "{result}");
}

#[test]
fn doubtful_results_warn_and_hide_no_failure() {
    let old_version = |faults| format!("{faults},{OPENCL_3_0}");
    let no_inf_nan = "no_inf_nan,text=0x102e:EMBEDDED_PROFILE";
    #[rustfmt::skip]
    assert_modes(&[
        ("values=fract_formula", "math.fract.float.edge --widths 1", "warn", "warn:fract-formula"),
        ("values=fract_of_infinity", "math.fract.float.edge --widths 1", "fail", "wrong:nonfinite@1 warn:fract-formula"),
        ("values=lgamma_pole_sign", "math.lgamma_r.float.edge --widths 1", "warn", "warn:pole-sign"),
        ("values=lgamma_sign", "math.lgamma_r.double.edge --widths 1", "fail", "wrong@1 wrong:subnormal@1 warn:pole-sign"),
        ("values=mad_coarse", "math.mad.float.accuracy --widths 1", "warn", "warn:mad-accuracy"),
        (&old_version("values=saturates_nan"), "convert.int_sat_rte.float --widths 1", "warn", "warn:saturated-nan"),
        (&old_version("values=saturates_nan_and_ties"), "convert.int_sat_rte.float --widths 4", "fail", "wrong@4 warn:saturated-nan"),
        ("rewrite=r = convert_char(x)~r = convert_char_sat(x)", "convert.char.int --widths 1", "warn", "warn:no-wrap"),
        ("rewrite=r = x + y~r = add_sat(x; y)", "integer.add.int --widths 1", "warn", "warn:no-wrap"),
        ("rewrite=r = x + y~r = add_sat(x; y)", "integer.add.uint --widths 4", "fail", "wrong@4"),
        ("values=step_of_nan", "common.step.float --widths 4", "fail", "wrong:nonfinite@4"),
        (&format!("values=step_of_nan,{no_inf_nan}"), "common.step.float --widths 4", "warn", "warn:nan-comparison"),
        ("values=nextafter_first_zero", "math.nextafter.float.edge --widths 1", "pass", ""),
        ("values=ceil_returns_subnormal", "math.ceil.float.ftz --widths 1", "fail", "wrong:subnormal@1"),
    ]);
}
