//! A run in which one transient fault changed what clcheck received does not exit with 0.

use crate::support::{CommandResult, Driver, DriverConfig, run_in_parallel};
use proptest::{
    prelude::RngExt,
    test_runner::{RngAlgorithm, TestRng},
};
use std::{collections::BTreeMap, fs, sync::Mutex};

/// The kinds of `tests/driver/transient.c`.
const FAULT_KINDS: [&str; 6] =
    ["dropped_launch", "partial_launch", "corrupted_read", "failed_build", "crash", "other_crash"];
/// `crash` applies to builds, commands and waits. Of the far more numerous other calls, this many
/// are drawn for each sample.
const OTHER_CRASH_COUNT: usize = 8;

/// One check of every suite, two to a run so that two workers have work. Each reads the same bytes
/// in every run, which a global atomic's order would not allow.
/// PoCL's kernel cache makes its runs short, but it does not support SPIR-V.
const SAMPLES: &[(Driver, &str)] = &[
    (Driver::Pocl, "device.query.type extensions.names"),
    (Driver::Pocl, "api.argument.buffers buffer.copy"),
    (Driver::Pocl, "event.finish compiler.build.simplest"),
    (Driver::Pocl, "features.predefined.opencl_version kernel.union"),
    (Driver::Pocl, "atomic.local.and.int math.fabs.float.edge"),
    (Driver::Pocl, "integer.not_equal.uchar convert.uchar.short"),
    (Driver::Pocl, "relational.signbit.float common.sign.float"),
    (Driver::Pocl, "geometric.dot.float half.vload_half.float"),
    (Driver::Intel, "spirv.version.1_0 relaxed.reciprocal.float"),
];

struct FaultRun {
    output: CommandResult,
    /// Number of calls to which the fault's kind applies.
    call_count: u64,
    /// A digest of all that clcheck received.
    digest: u64,
}

/// Injects `kind` at call `position`, or nowhere if that is 0.
fn run_with_fault(sample: usize, worker_count: usize, kind: &str, position: u64) -> FaultRun {
    let ((driver, checks), state) = (SAMPLES[sample], tempfile::NamedTempFile::new().unwrap());
    fs::write(&state, [0; 16]).unwrap();
    let output = DriverConfig::from_driver(driver)
        .with_faults(&format!("transient={kind}:{position}:{}", state.path().display()))
        .run_checks(&format!("{checks} --widths 1 --seed 15 --jobs {worker_count}"));
    let [call_count, digest] = bytemuck::pod_read_unaligned(&fs::read(state).unwrap());
    FaultRun { output, call_count, digest }
}

#[test]
fn no_transient_fault_is_lost() {
    let (mut runs, mut random) = (Vec::new(), TestRng::from_seed(RngAlgorithm::ChaCha, &[15; 32]));
    for (sample, worker_count) in (0..SAMPLES.len()).flat_map(|sample| [(sample, 1), (sample, 2)]) {
        let clean_runs = FAULT_KINDS.map(|kind| run_with_fault(sample, worker_count, kind, 0));
        for (kind, clean) in FAULT_KINDS.into_iter().zip(&clean_runs) {
            clean.output.assert_exit(0, "2 pass");
            assert_eq!(clean.digest, clean_runs[0].digest, "{:?}", SAMPLES[sample]);
            let all_positions = 1..=clean.call_count;
            let positions = match kind {
                "other_crash" => Vec::from_iter(
                    (0..OTHER_CRASH_COUNT).map(|_| random.random_range(all_positions.clone())),
                ),
                _ => all_positions.collect(),
            };
            let create_run = |position| (sample, worker_count, kind, position, clean.digest);
            runs.extend(positions.into_iter().map(create_run));
        }
    }
    let (effective_counts, lost) = (Mutex::new(BTreeMap::new()), Mutex::new(Vec::new()));
    run_in_parallel(runs.len(), 3, |index| {
        let (sample, worker_count, kind, position, clean_digest) = runs[index];
        let FaultRun { output, digest, .. } = run_with_fault(sample, worker_count, kind, position);
        if digest != clean_digest {
            *effective_counts.lock().unwrap().entry(kind).or_insert(0) += 1;
            if output.code == Some(0) {
                let checks = SAMPLES[sample].1;
                lost.lock()
                    .unwrap()
                    .push(format!("{checks} --jobs {worker_count}: {kind}:{position}"));
            }
        }
    });
    let effective_counts = effective_counts.into_inner().unwrap();
    println!("{} runs; effective faults: {effective_counts:?}", runs.len());
    assert_eq!(lost.into_inner().unwrap(), [""; 0]);
    assert_eq!(effective_counts.len(), FAULT_KINDS.len(), "{effective_counts:?}");
}
