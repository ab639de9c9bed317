//! Compares whole CTS suites with clcheck runs that have at least as many inputs and widths.

use super::{
    BenchConfig, Comparison, NO_TIMEOUT,
    timing::{Result, time_with_cold_cache},
};
use std::process::Command;

/// The CTS's directories, the CTS's arguments, and clcheck's arguments.
type SuitePair = (&'static [&'static str], &'static str, &'static str);

#[rustfmt::skip]
const VALUE_SUITES: &[SuitePair] = &[
    (&["relationals"], "", "relational kernel.swizzle*"),
    (&["select"], "", "relational.select_* --samples 1048576"),
    (&["commonfns"], "", "common math.fmin.*.accuracy math.fmax.*.accuracy math.fmin.*.scalar math.fmax.*.scalar --samples 262144"),
    (&["geometrics"], "", "geometric.*.float geometric.*.double --samples 1048576"),
    (&["contractions"], "", "math.contraction.*.float math.contraction.*.double --widths 1 --samples 262144"),
    // The CTS omits the generic address space.
    (&["half"], "-w", "half.*_half half.*_rte half.*_rtz half.*_rtp half.*_rtn half.*_local half.*_private half.*_constant --tier standard"),
    (&["conversions"], "-w", "convert --samples 262144"),
    (&["integer_ops"], "-w", "integer --samples 262144"),
];

const BRING_UP_SUITES: &[SuitePair] = &[
    (&["computeinfo"], "", "device.query"),
    (&["api"], "", "api device"),
    (&["buffers", "mem_host_flags"], "", "buffer"),
    (&["events", "profiling"], "", "event"),
    (&["compiler"], "", "compiler features.predefined extensions.macro"),
    (&["basic", "vectors", "thread_dimensions"], "", "kernel"),
    (&["atomics"], "", "atomic"),
    (&["spirv_new"], "", "spirv"),
];

fn compare_suite(
    config: &BenchConfig,
    &(directories, arguments, clcheck): &SuitePair,
) -> Result<Comparison> {
    let (mut cts, mut timed_out) = (0.0, false);
    for directory in directories {
        let mut command = config.create_cts_command(directory, &format!("test_{directory}"));
        let timed =
            time_with_cold_cache(command.args(arguments.split_whitespace()), config.timeout)?;
        (cts, timed_out) = (cts + timed.seconds, timed_out || timed.timed_out);
    }
    let timed = time_with_cold_cache(
        Command::new(&config.clcheck).arg("run").args(clcheck.split(' ')),
        NO_TIMEOUT,
    )?;
    let summary = &timed.lines.last().ok_or(format!("clcheck run {clcheck} printed nothing"))?.1;
    let note = format!("{}{summary}", if timed_out { "the CTS timed out; " } else { "" });
    Ok(Comparison {
        name: directories[0].into(),
        cts,
        clcheck: timed.seconds,
        device_baseline: None,
        note,
    })
}

pub fn compare_suites(config: &BenchConfig, kind: &str) -> Result<Vec<Comparison>> {
    let suites = match kind {
        "value" => VALUE_SUITES,
        "bring-up" => BRING_UP_SUITES,
        _ => return Err("--suites takes value or bring-up".into()),
    };
    let selected = suites.iter().filter(|(directories, ..)| config.is_selected(directories[0]));
    selected.map(|suite| compare_suite(config, suite)).collect()
}
