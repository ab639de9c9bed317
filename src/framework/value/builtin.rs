//! An `Operation` assembled from closures and fields, for table-driven suites.

use super::{EdgeCaseMode, KernelBody, Operation};
use crate::{
    config::{Tier, WIDTHS},
    device::{Capabilities, Scalar, Version},
    framework::Requirement,
    inputs::InputDomain,
    oracle::{AccuracyRule, FloatMode},
    outcome::EarlyExit,
    sweep::LaneLayout,
};

type WidthFn<T> = Box<dyn Fn(&FloatMode, usize) -> T + Send + Sync>;
type HardCaseFn = Box<dyn Fn(&InputDomain) -> Vec<Vec<u64>> + Send + Sync>;

/// How the accuracy rule depends on the vector width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneMode {
    Uniform,
    /// Scalars have a separate rule, because they encode true as 1 rather than -1.
    ScalarSpecific,
    /// The lanes are separate operands of one input, so each width has a separate rule.
    CrossLane,
}

pub struct BuiltinOperation {
    pub name: String,
    pub types: Vec<Scalar>,
    pub rule: WidthFn<AccuracyRule>,
    pub kernel_body: Box<dyn Fn(usize) -> KernelBody + Send + Sync>,
    pub domain: Box<dyn Fn() -> InputDomain + Send + Sync>,
    pub hard_cases: HardCaseFn,
    pub widths: &'static [usize],
    pub lane_mode: LaneMode,
    /// What the device must support in addition to `types`.
    pub requirement: Requirement,
    /// Build options in addition to those that `requirement` implies.
    pub options: &'static str,
    pub standard_samples: u64,
}

impl BuiltinOperation {
    /// Creates an operation with the scalar types `operands`, at all widths.
    pub fn new(
        name: String,
        operands: &[Scalar],
        rule: impl Fn(&FloatMode, usize) -> AccuracyRule + Send + Sync + 'static,
        kernel_body: impl Fn(usize) -> KernelBody + Send + Sync + 'static,
    ) -> Self {
        let scalars = operands.to_vec();
        Self {
            name,
            types: operands.into(),
            rule: Box::new(rule),
            kernel_body: Box::new(kernel_body),
            domain: Box::new(move || InputDomain::new(&scalars)),
            hard_cases: Box::new(|domain| domain.combine_special_values(1 << 12)),
            widths: &WIDTHS,
            lane_mode: LaneMode::Uniform,
            requirement: Requirement::LanguageVersion(Version(1, 0)),
            options: "",
            standard_samples: 1 << 20,
        }
    }

    pub fn with_domain(self, configure: impl Fn(&mut InputDomain) + Send + Sync + 'static) -> Self {
        let inner = self.domain;
        let domain = move || {
            let mut domain = inner();
            configure(&mut domain);
            domain
        };
        Self { domain: Box::new(domain), ..self }
    }

    /// Makes the operands at `indices` scalars at every width.
    pub fn with_scalar_operands(self, indices: &'static [usize]) -> Self {
        let operation = self.with_domain(|domain| {
            indices.iter().for_each(|&index| domain.operands[index].shared_by_lanes = true)
        });
        let inner = operation.kernel_body;
        Self {
            kernel_body: Box::new(move |width| inner(width).with_scalar_operands(indices)),
            ..operation
        }
    }

    pub fn with_vector_widths(self) -> Self {
        Self { widths: &WIDTHS[1..], ..self }
    }

    /// Selects `LaneMode::CrossLane` at `widths`. Special values are mixed at random, because there
    /// are too many operands for a Cartesian product.
    pub fn with_cross_lane_widths(self, widths: &'static [usize]) -> Self {
        Self {
            widths,
            lane_mode: LaneMode::CrossLane,
            hard_cases: Box::new(|domain| domain.sample_special_values(1 << 10)),
            ..self
        }
    }
}

impl Operation for BuiltinOperation {
    fn get_name(&self) -> String {
        self.name.clone()
    }

    fn create_rule(&self, float_mode: &FloatMode, width: usize, _: EdgeCaseMode) -> AccuracyRule {
        (self.rule)(float_mode, width)
    }

    fn get_input_domain(&self) -> InputDomain {
        (self.domain)()
    }

    fn generate_kernel_body(&self, width: usize) -> KernelBody {
        (self.kernel_body)(width)
    }

    fn get_widths(&self) -> &[usize] {
        self.widths
    }

    fn get_rule_class(&self, width: usize) -> usize {
        match self.lane_mode {
            LaneMode::Uniform => 0,
            LaneMode::ScalarSpecific => width.min(2),
            LaneMode::CrossLane => width,
        }
    }

    fn get_lane_layout(&self, width: usize) -> LaneLayout {
        if self.lane_mode == LaneMode::CrossLane {
            LaneLayout::CrossLane(width)
        } else {
            LaneLayout::PerLane(width)
        }
    }

    fn list_types(&self) -> Vec<Scalar> {
        self.types.clone()
    }

    fn get_build_options(&self, capabilities: &Capabilities) -> Result<String, EarlyExit> {
        Ok(format!("{} {}", self.requirement.get_build_options(capabilities)?, self.options)
            .trim()
            .into())
    }

    fn list_hard_cases(&self, domain: &InputDomain) -> Vec<Vec<u64>> {
        (self.hard_cases)(domain)
    }

    fn get_sample_count(&self, tier: Tier) -> u64 {
        if tier == Tier::Full { 1 << 32 } else { self.standard_samples }
    }
}
