//! A value check: one operation with one input strategy, and the sweep plans that it expands to.

use super::{
    EdgeCaseMode, Operation, OperationBatch,
    literal::{LiteralBudget, LiteralInputs},
    programs::{ProgramKind, get_build_options, group_widths_by_rule},
};
use crate::{
    config::{Settings, Tier},
    device::Capabilities,
    inputs::{
        InputDomain, InputSequence, ParseInputError, Random, VECTOR_GROUP_SIZE, parse_operands,
    },
    oracle::{AccuracyRule, FloatMode},
    outcome::EarlyExit,
    program::{CompileMode, Source},
    sweep::{KernelEntry, KernelVariant, LaneLayout, SweepPlan},
};
use std::sync::Arc;

const SMOKE_SAMPLES: u64 = 4096;
const MAX_EDGE_CASES: usize = 1 << 15;

/// How a check selects its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputStrategy {
    /// The Cartesian product of special values. Prescribed results must be exact.
    Edge,
    /// Hard cases followed by random samples, or every input.
    Sweep,
    Literal,
    /// An adaptive search for the maximum error.
    Search,
    /// A sweep plus a few literal calls, for an operation that has only one check.
    Combined,
}

#[derive(Clone)]
pub struct ValueCheck {
    pub batch: OperationBatch,
    pub(super) index: usize,
    pub(super) strategy: InputStrategy,
}

impl ValueCheck {
    pub fn get_operation(&self) -> &dyn Operation {
        self.batch.get_member(self.index).operation
    }

    pub fn is_search(&self) -> bool {
        self.strategy == InputStrategy::Search
    }

    /// Returns the accuracy rule that the check applies at `width`.
    pub fn create_rule(&self, float_mode: &FloatMode, width: usize) -> AccuracyRule {
        let is_exact = matches!(self.strategy, InputStrategy::Edge | InputStrategy::Literal);
        self.get_operation().create_rule(
            float_mode,
            width,
            if is_exact { EdgeCaseMode::Exact } else { EdgeCaseMode::Bounded },
        )
    }

    /// Returns one rule per class of widths, narrowest first.
    pub fn create_rules(&self, float_mode: &FloatMode) -> Vec<AccuracyRule> {
        group_widths_by_rule(self.get_operation())
            .map(|widths| self.create_rule(float_mode, widths[0]))
            .collect()
    }

    /// Parses the text of `--input`. For a cross-lane operation, the operand count may be that of
    /// any width.
    pub fn parse_operands(&self, text: &str) -> Result<Vec<u64>, ParseInputError> {
        let scalars = |widths: &[usize]| self.create_rule(&FloatMode::IEEE, widths[0]).operands;
        let candidates = group_widths_by_rule(self.get_operation())
            .map(|widths| parse_operands(text, &scalars(widths)));
        candidates.reduce(|first, next| first.or(next)).unwrap_or(Ok(Vec::new()))
    }

    /// Also returns whether the check can fall back to a program without other operations.
    fn generate_source(
        &self,
        capabilities: &Capabilities,
        settings: &Settings,
        options: &str,
        kind: ProgramKind,
        isolated: bool,
    ) -> (Arc<Source>, bool) {
        // A large operation shares only the scalar program, where its code costs less than a
        // separate build.
        let isolated =
            isolated || (self.get_operation().is_large() && !matches!(kind, ProgramKind::Scalar));
        let only_index = isolated.then_some(self.index);
        let (source, is_shared) =
            self.batch.generate_source(capabilities, options, kind, only_index);
        // An offline cache contains only the batch programs.
        (source, is_shared && settings.compilation.mode == CompileMode::Online)
    }

    /// Returns the variants that load their operands from buffers, one per selected width.
    pub(super) fn create_variants(
        &self,
        capabilities: &Capabilities,
        settings: &Settings,
        isolated: bool,
    ) -> Result<Vec<KernelVariant>, EarlyExit> {
        let operation = self.get_operation();
        let options = get_build_options(operation, capabilities)?;
        let (mut variants, mut sources) = (Vec::new(), [None, None]);
        for widths in group_widths_by_rule(operation) {
            let rule =
                Arc::new(self.create_rule(&FloatMode::from_capabilities(capabilities), widths[0]));
            for &width in widths.iter().filter(|width| settings.widths.contains(width)) {
                let ((source, has_fallback), entry) = match operation
                    .generate_program(capabilities, width)
                {
                    Some((source, kernel)) => {
                        ((Arc::new(source), false), KernelEntry { kernel, case: None })
                    }
                    None => {
                        let kind = ProgramKind::from_width(width);
                        let source = sources[usize::from(width > 1)].get_or_insert_with(|| {
                            self.generate_source(capabilities, settings, &options, kind, isolated)
                        });
                        (
                            source.clone(),
                            self.batch.get_member(self.index).get_kernel_entry(kind, width),
                        )
                    }
                };
                let kernel_body = operation.generate_kernel_body(width);
                let (max_work_group_size, scratch_bytes) =
                    (kernel_body.max_work_group_size, kernel_body.scratch_bytes);
                variants.push(KernelVariant {
                    source,
                    has_fallback,
                    entry,
                    rule: rule.clone(),
                    layout: operation.get_lane_layout(width),
                    max_work_group_size,
                    scratch_bytes,
                });
            }
        }
        if variants.is_empty() {
            return Err(EarlyExit::Skip(format!(
                "--widths selects none of the operation's widths {:?}",
                operation.get_widths()
            )));
        }
        Ok(variants)
    }

    fn create_literal_plan(
        &self,
        capabilities: &Capabilities,
        settings: &Settings,
        fixed_input: Option<&[u64]>,
        isolated: bool,
    ) -> Result<SweepPlan, EarlyExit> {
        let (operation, domain) = (self.get_operation(), self.get_operation().get_input_domain());
        let budget = if self.strategy == InputStrategy::Literal {
            LiteralBudget::FULL
        } else {
            LiteralBudget::REDUCED
        };
        let literal_inputs = LiteralInputs::new(operation, &domain, budget, fixed_input);
        let kind = ProgramKind::Literal(budget, fixed_input);
        let (source, has_fallback) = self.generate_source(
            capabilities,
            settings,
            &get_build_options(operation, capabilities)?,
            kind,
            isolated || fixed_input.is_some(),
        );
        let variant = |widths: &[usize]| {
            let selected_widths: Vec<usize> =
                widths.iter().copied().filter(|width| settings.widths.contains(width)).collect();
            let positions = literal_inputs.list_positions(operation, &selected_widths);
            positions.iter().any(Option::is_some).then(|| KernelVariant {
                source: source.clone(),
                has_fallback,
                entry: self.batch.get_member(self.index).get_kernel_entry(kind, widths[0]),
                rule: Arc::new(operation.create_rule(
                    &FloatMode::from_capabilities(capabilities),
                    widths[0],
                    EdgeCaseMode::Exact,
                )),
                layout: LaneLayout::SingleItem(positions),
                max_work_group_size: None,
                scratch_bytes: 0,
            })
        };
        let variants = group_widths_by_rule(operation).filter_map(variant).collect();
        // The literal inputs are final, so the domain must not copy scalar operands across lanes.
        let scalars: Vec<_> = domain.operands.iter().map(|operand| operand.scalar).collect();
        Ok(SweepPlan {
            variants,
            inputs: InputSequence::from_list(InputDomain::new(&scalars), literal_inputs.inputs),
        })
    }

    fn create_inputs(&self, name: &str, settings: &Settings, domain: InputDomain) -> InputSequence {
        let operation = self.get_operation();
        if self.strategy == InputStrategy::Edge {
            let initial_inputs = [
                domain.combine_special_values(MAX_EDGE_CASES),
                operation.list_edge_cases(settings.tier),
            ]
            .concat();
            return InputSequence::from_list(domain, initial_inputs);
        }
        let initial_inputs = operation.list_hard_cases(&domain);
        let count = settings.samples.unwrap_or(match settings.tier {
            Tier::Smoke => initial_inputs.len() as u64 + SMOKE_SAMPLES,
            tier => operation.get_sample_count(tier),
        });
        InputSequence::from_samples(domain, initial_inputs, Random::new(settings.seed, name), count)
    }

    /// Returns the sweeps of a check that is not a search. `--input` fills every vector lane.
    pub fn create_plans(
        &self,
        name: &str,
        capabilities: &Capabilities,
        settings: &Settings,
        isolated: bool,
    ) -> Result<Vec<SweepPlan>, EarlyExit> {
        let mut plans = Vec::new();
        let mut variants = if self.strategy == InputStrategy::Literal {
            Vec::new()
        } else {
            self.create_variants(capabilities, settings, isolated)?
        };
        let domain = self.get_operation().get_input_domain();
        let fixed_input =
            settings.input.as_deref().map(|text| self.parse_operands(text)).transpose();
        let mut fixed_input = fixed_input
            .map_err(|reason| EarlyExit::Skip(format!("cannot use --input: {reason}")))?;
        if let Some(input) = &mut fixed_input {
            variants.retain(|variant| variant.rule.operands.len() <= input.len());
            input.resize(domain.operands.len(), 0);
        }
        if self.strategy != InputStrategy::Literal {
            let inputs = match &fixed_input {
                Some(input) => {
                    InputSequence::from_list(domain, vec![input.clone(); VECTOR_GROUP_SIZE])
                }
                None => self.create_inputs(name, settings, domain),
            };
            plans.push(SweepPlan { inputs, variants });
        }
        if matches!(self.strategy, InputStrategy::Literal | InputStrategy::Combined) {
            plans.push(self.create_literal_plan(
                capabilities,
                settings,
                fixed_input.as_deref(),
                isolated,
            )?);
        }
        plans.retain(|plan| !plan.variants.is_empty());
        if plans.is_empty() {
            return Err(EarlyExit::Skip("--widths and --input select no test case".into()));
        }
        Ok(plans)
    }
}
