//! Runs a value check's sweeps or worst-case search, and confirms that its repeat command
//! reproduces a failure.

use super::{InputStrategy, ValueCheck};
use crate::{
    config::{Settings, Tier},
    device::Capabilities,
    framework::{CheckBody, CheckInvocation, Session},
    inputs::{Random, WorstCaseSearch},
    outcome::{Category, EarlyExit, FailingCase, Failure, FailureMode, Outcome, ResultDetails},
    program::{CompileMode, Source},
    sweep::{LaneLayout, ProgressObserver, Sweep, SweepError, SweepPartition, SweepPlan},
};
use std::{any::Any, sync::Arc};

const SMOKE_SEARCH_INPUTS: u64 = 12 * WorstCaseSearch::REGION_SIZE;
const SEARCH_INPUTS: u64 = 1 << 24;
/// Up to this input count, compiling takes longer than the sweep.
const MAX_COMPILE_BOUND_INPUTS: u64 = 1 << 20;

/// One run of a value check.
#[derive(Clone, Copy)]
struct Execution<'a> {
    check: &'a ValueCheck,
    invocation: &'a CheckInvocation<'a>,
    sweep: Sweep<'a>,
}

impl Execution<'_> {
    /// Calls `run` with the result of `create`, whose argument tells whether programs contain only
    /// this operation. If a shared program does not build, reports it and repeats both isolated,
    /// because another operation's code may be the cause.
    fn run_with_fallback<T>(
        self,
        create: impl Fn(bool) -> Result<T, EarlyExit>,
        run: impl Fn(&T) -> Result<ResultDetails, SweepError>,
        initial: &T,
    ) -> Result<ResultDetails, EarlyExit> {
        match run(initial) {
            Ok(details) => Ok(details),
            Err(SweepError::SharedBuilds(failures)) => {
                for (name, failure) in failures {
                    self.invocation.observer.report_program_failure(&name, failure.into());
                }
                let isolated = create(true)?;
                self.run_with_fallback(create, run, &isolated)
            }
            Err(SweepError::Unsupported(capability)) => {
                Err(EarlyExit::from_missing_capability(capability))
            }
            Err(SweepError::InsufficientMemory) => Err(EarlyExit::Skip(
                "needs more memory than --max-memory or the device allows".into(),
            )),
            Err(SweepError::Cancelled) => Err(EarlyExit::Skip("was cancelled".into())),
        }
    }

    fn is_isolated(self) -> bool {
        // An offline cache contains only the batch programs.
        self.invocation.partition.isolated
            && self.sweep.settings.compilation.mode == CompileMode::Online
    }

    fn create_plans(self, isolated: bool) -> Result<Vec<SweepPlan>, EarlyExit> {
        let Sweep { capabilities, settings, .. } = self.sweep;
        self.check.create_plans(self.invocation.name, capabilities, settings, isolated)
    }

    /// Runs the worst-case search until its budget is spent.
    fn run_search(self) -> Result<ResultDetails, EarlyExit> {
        let Sweep { capabilities, settings, observer, .. } = self.sweep;
        let sweep = Sweep { observer: &CancelObserver(observer), ..self.sweep };
        let create_variants =
            |isolated| self.check.create_variants(capabilities, settings, isolated);
        let run_rounds = |variants: &Vec<_>| {
            let default_budget =
                if settings.tier == Tier::Smoke { SMOKE_SEARCH_INPUTS } else { SEARCH_INPUTS };
            let mut search = WorstCaseSearch::new(
                self.check.get_operation().get_input_domain(),
                Random::new(settings.seed, self.invocation.name),
                settings.samples.unwrap_or(default_budget),
            );
            let (total, mut merged) = (search.count_remaining_inputs(), ResultDetails::default());
            while let Some(inputs) = search.next_round() {
                let plan = SweepPlan { inputs, variants: variants.clone() };
                let (mut details, max_errors) =
                    match sweep.run_by_region(&plan, WorstCaseSearch::REGION_SIZE) {
                        Err(_) if merged.has_failures() => break,
                        result => result?,
                    };
                search.record_samples(max_errors);
                details.worst.iter_mut().for_each(|worst| worst.index += merged.inputs);
                list_cases(&mut details).for_each(|case| case.index += merged.inputs);
                merged.merge_from(details);
                observer.report_progress(&merged, total);
            }
            Ok(merged)
        };
        let variants = create_variants(self.is_isolated())?;
        let mut details = self.run_with_fallback(create_variants, run_rounds, &variants)?;
        self.confirm_repeat_input(&mut details, false);
        Ok(details)
    }

    /// Runs `plan`, which is at `index` in the result of `create_plans`.
    fn run_plan(
        self,
        index: usize,
        plan: &SweepPlan,
        partition: &SweepPartition,
    ) -> Result<ResultDetails, EarlyExit> {
        let create_plan = |isolated| Ok(self.create_plans(isolated)?.swap_remove(index));
        self.run_with_fallback(create_plan, |plan| self.sweep.run_plan(plan, partition), plan)
    }

    /// Runs the sweep and the literals. The input count and the errors are those of the first plan.
    fn run_plans(self) -> Result<ResultDetails, EarlyExit> {
        let (plans, partition) =
            (self.create_plans(self.is_isolated())?, self.invocation.partition);
        let mut details = self.run_plan(0, &plans[0], partition)?;
        self.confirm_repeat_input(&mut details, has_literals(&plans[0]));
        if let Some(plan) = plans.get(1).filter(|_| partition.index == 0) {
            let sweep = Sweep { observer: &CancelObserver(self.sweep.observer), ..self.sweep };
            match (Execution { sweep, ..self }).run_plan(1, plan, &SweepPartition::default()) {
                Ok(mut literal_details) => {
                    self.confirm_repeat_input(&mut literal_details, true);
                    details.add_failures(literal_details.failures);
                }
                // A skip must not erase the sweep's failures.
                Err(_) if details.has_failures() => {}
                Err(skip) => return Err(skip),
            }
        }
        Ok(if self.sweep.settings.input.is_some() {
            ResultDetails { inputs: 1, ..details }
        } else {
            details
        })
    }

    /// Some faults depend on neighboring inputs or on the input's index, so `repeat_input` is
    /// retained only for the first case, and only if running with it reproduces the failure.
    /// That run's failures of other categories are added to `details`.
    fn confirm_repeat_input(self, details: &mut ResultDetails, is_literal: bool) {
        let mut failures = details.failures.iter_mut();
        let Some(Failure { mode, case: Some(first), .. }) = failures
            .find(|failure| failure.case.is_some())
            .filter(|_| self.sweep.settings.input.is_none())
        else {
            return;
        };
        let settings = Settings {
            input: first.repeat_input.take(),
            widths: vec![first.width],
            ..self.sweep.settings.clone()
        };
        let observer = &CancelObserver(self.sweep.observer);
        let execution =
            Execution { sweep: Sweep { settings: &settings, observer, ..self.sweep }, ..self };
        // An error is a skip, such as for a literal whose result is undefined.
        let plans = execution.create_plans(self.is_isolated()).unwrap_or_default();
        let index = plans.iter().position(|plan| has_literals(plan) == is_literal);
        let run_plan = |index| execution.run_plan(index, &plans[index], &SweepPartition::default());
        let mut rerun = index.and_then(|index| run_plan(index).ok()).unwrap_or_default();
        let is_reproduced =
            rerun.failures.iter().any(|failure| failure.mode.category == mode.category);
        first.repeat_input = settings.input.clone().filter(|_| is_reproduced);
        let later_cases = failures.filter_map(|failure| failure.case.as_mut());
        later_cases.for_each(|case| case.repeat_input = None);
        // An offline cache has no program for a literal `--input`, which is no fault of the driver.
        let is_online = settings.compilation.mode == CompileMode::Online;
        rerun.failures.retain(|Failure { mode: FailureMode { category, .. }, .. }| {
            (is_online || *category != Category::Build)
                && details.failures.iter().all(|stored| stored.mode.category != *category)
        });
        details.add_failures(rerun.failures);
    }
}

fn has_literals(plan: &SweepPlan) -> bool {
    matches!(plan.variants[0].layout, LaneLayout::SingleItem(_))
}

fn list_cases(details: &mut ResultDetails) -> impl Iterator<Item = &mut FailingCase> {
    details.failures.iter_mut().filter_map(|failure| failure.case.as_mut())
}

/// Forwards everything but progress, for auxiliary sweeps that cannot be resumed.
struct CancelObserver<'a>(&'a dyn ProgressObserver);

impl ProgressObserver for CancelObserver<'_> {
    fn report_progress(&self, _: &ResultDetails, _: u64) {}

    fn report_program_failure(&self, program_name: &str, outcome: Outcome) {
        self.0.report_program_failure(program_name, outcome);
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

impl dyn CheckBody {
    /// A value check's accuracy rule and kernels can be used without running it.
    pub fn as_value_check(&self) -> Option<&ValueCheck> {
        (self as &dyn Any).downcast_ref()
    }
}

impl CheckBody for ValueCheck {
    fn run_check(&self, invocation: &CheckInvocation) -> Result<Outcome, EarlyExit> {
        let Session { capabilities, builder, buffer_pool, settings, .. } = invocation.session;
        let observer = invocation.observer;
        let sweep = Sweep { capabilities, builder, buffer_pool, settings, observer };
        let execution = Execution { check: self, invocation, sweep };
        let is_search = self.is_search() && settings.input.is_none();
        Ok(if is_search { execution.run_search() } else { execution.run_plans() }?.into())
    }

    fn list_programs(&self, capabilities: &Capabilities, settings: &Settings) -> Vec<Source> {
        let plans = self.create_plans("", capabilities, settings, false).unwrap_or_default();
        let mut sources: Vec<_> = plans
            .into_iter()
            .flat_map(|plan| plan.variants)
            .map(|variant| variant.source)
            .collect();
        sources.dedup();
        sources.into_iter().map(Arc::unwrap_or_clone).collect()
    }

    fn is_splittable(&self, settings: &Settings) -> bool {
        let is_long =
            settings.samples.map_or(settings.tier == Tier::Full, |samples| samples > 1 << 26);
        is_long
            && settings.input.is_none()
            && matches!(self.strategy, InputStrategy::Sweep | InputStrategy::Combined)
    }

    fn is_compile_bound(&self, settings: &Settings) -> bool {
        let by_tier = (settings.tier > Tier::Smoke)
            .then(|| self.get_operation().get_sample_count(settings.tier));
        settings.samples.or(by_tier).is_none_or(|samples| samples <= MAX_COMPILE_BOUND_INPUTS)
    }
}
