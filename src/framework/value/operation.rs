//! The interface between a value suite and the framework: code, accuracy rule and input domain.

use super::KernelBody;
use crate::{
    config::{Tier, WIDTHS},
    device::{Capabilities, Scalar},
    inputs::InputDomain,
    oracle::{AccuracyRule, FloatMode},
    outcome::EarlyExit,
    program::Source,
    sweep::LaneLayout,
};

/// Whether finite results that the specification prescribes must be exact, or only within the
/// function's ULP bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeCaseMode {
    Exact,
    Bounded,
}

pub trait Operation: Send + Sync {
    /// Returns the dotted name. Operations with equal names must have equal kernels.
    fn get_name(&self) -> String;

    fn create_rule(
        &self,
        float_mode: &FloatMode,
        width: usize,
        edge_mode: EdgeCaseMode,
    ) -> AccuracyRule;

    fn get_input_domain(&self) -> InputDomain;

    /// Returns the OpenCL C code for `width`.
    fn generate_kernel_body(&self, width: usize) -> KernelBody;

    /// Whether the code is so slow to compile that other members of its batch should not include
    /// it.
    fn is_large(&self) -> bool {
        false
    }

    /// Returns a complete program and its kernel name, to use instead of `generate_kernel_body`.
    fn generate_program(
        &self,
        _capabilities: &Capabilities,
        _width: usize,
    ) -> Option<(Source, String)> {
        None
    }

    fn get_widths(&self) -> &[usize] {
        &WIDTHS
    }

    /// Widths in the same class have the same rule.
    fn get_rule_class(&self, _width: usize) -> usize {
        0
    }

    fn get_lane_layout(&self, width: usize) -> LaneLayout {
        LaneLayout::PerLane(width)
    }

    /// Returns the scalar types that the device must support.
    fn list_types(&self) -> Vec<Scalar>;

    /// Returns the build options, or a skip for a missing capability other than a type.
    fn get_build_options(&self, _capabilities: &Capabilities) -> Result<String, EarlyExit> {
        Ok(String::new())
    }

    /// Returns the inputs that precede a sweep's random samples.
    fn list_hard_cases(&self, domain: &InputDomain) -> Vec<Vec<u64>> {
        domain.combine_special_values(1 << 12)
    }

    /// Returns inputs with prescribed results, in addition to the Cartesian product of special
    /// values.
    fn list_edge_cases(&self, _tier: Tier) -> Vec<Vec<u64>> {
        Vec::new()
    }

    /// Returns the input count for the standard or full tier.
    fn get_sample_count(&self, tier: Tier) -> u64 {
        if tier == Tier::Full { 1 << 32 } else { 1 << 24 }
    }
}
