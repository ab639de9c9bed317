//! Measures the device's own time: clcheck's builds, uploads, launches and read-backs, without
//! verification.

use super::timing::Result;
use clcheck::{
    checks::selection,
    cl::{self, Context},
    config::Options,
    framework::Session,
    log::Log,
    oracle::{
        AcceptedValues, AccuracyRule, Column,
        prefilter::{Prefilter, Scratch},
    },
    outcome::ResultDetails,
    runner::{Shard, worker::device_selection},
    sweep::{ProgressObserver, Sweep, SweepPartition},
};
use lexopt::{Arg, Parser, ValueExt};
use std::sync::Arc;

/// The first argument with which the benchmark spawns itself for this measurement.
pub const MODE: &str = "device-baseline";

struct NoOpVerifier;

impl Prefilter for NoOpVerifier {
    fn bound_errors(&self, _: &[Column], _: &[Column], _: &mut Scratch) -> f64 {
        0.0
    }
}

impl ProgressObserver for NoOpVerifier {
    fn report_progress(&self, _: &ResultDetails, _: u64) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

fn disable_verification(rule: &AccuracyRule) -> AccuracyRule {
    let undefined = Vec::from_iter(rule.results.iter().copied().map(AcceptedValues::new_undefined));
    let permissive =
        AccuracyRule::new(&rule.operands, &rule.results, rule.clause, move |_| undefined.clone());
    AccuracyRule { prefilter: Some(Box::new(NoOpVerifier)), ..permissive }
}

/// Takes the arguments of `clcheck run`, and prints a line for each check.
pub fn run_unverified(arguments: &[String]) -> Result<()> {
    let (mut options, mut selectors, mut shard) = (Options::default(), Vec::new(), Shard::WHOLE);
    let mut parser = Parser::from_args(arguments);
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Long("shard") => shard = parser.value()?.parse()?,
            Arg::Long(name) => {
                options.set_option(&String::from(name), &parser.value()?.string()?)?
            }
            Arg::Value(selector) => selectors.push(selector.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    let library = cl::find_library(None, &Log::new(options.log_level, |_, _| ()))?;
    let context = Context::new(
        &device_selection::select_devices(&library.api, &options)?.selected[0].device,
    )?;
    let Session { capabilities, settings, builder, buffer_pool, .. } =
        &Session::new(&context, options.settings)?;
    let sweep = Sweep { capabilities, builder, buffer_pool, settings, observer: &NoOpVerifier };
    let partition =
        SweepPartition { index: shard.index, count: shard.count, ..SweepPartition::default() };
    for check in selection::select_checks(&selectors)? {
        let value =
            check.body.as_value_check().ok_or("only value checks have a device baseline")?;
        let Ok(mut plans) = value.create_plans(&check.name, capabilities, settings, false) else {
            continue;
        };
        for variant in &mut plans[0].variants {
            variant.rule = Arc::new(disable_verification(&variant.rule));
        }
        let details =
            sweep.run_plan(&plans[0], &partition).map_err(|error| format!("{error:?}"))?;
        println!("pass {} ({} inputs)", check.name, details.inputs);
    }
    Ok(())
}
