//! Generates calls with literal operands, which test a compiler's constant folding and
//! simplification.

use super::{EdgeCaseMode, Operation};
use crate::{
    inputs::{InputDomain, OperandDomain, Random},
    oracle::{AccuracyRule, FloatMode},
    program::template::fill_template,
    sweep::{LaneLayout, LanePosition},
};

const CASE_TEMPLATE: &str = include_str!("../../../kernels/value/literal_case.cl");
const GROUP_TEMPLATE: &str = include_str!("../../../kernels/value/literal_group.cl");

/// The `literal_mask` of a call whose operands are all literals.
const ALL_LITERALS: u64 = u64::MAX;

/// One call in the kernel source, and the range of inputs that it computes.
struct CallSite {
    width: usize,
    literal_mask: u64,
    /// Index of the first input, divided by the number of inputs per call.
    first_item: usize,
    call_count: usize,
}

/// How many literal calls to generate. Each adds compile time.
#[derive(Clone, Copy)]
pub struct LiteralBudget {
    /// Scalar calls with every operand a literal.
    all_literal_count: usize,
    /// Additional such calls, with the same value for every operand.
    equal_operand_count: usize,
    /// Values per operand for calls in which only that operand is a literal.
    single_literal_count: usize,
    widths: &'static [usize],
}

impl LiteralBudget {
    pub const FULL: Self = Self {
        all_literal_count: 24,
        equal_operand_count: 8,
        single_literal_count: 14,
        widths: &[2, 3, 4, 8, 16],
    };
    pub const REDUCED: Self = Self {
        all_literal_count: 8,
        equal_operand_count: 0,
        single_literal_count: 4,
        widths: &[2],
    };
}

/// Number of values that the other operands take while one operand is a literal.
const OTHER_OPERAND_COUNT: usize = 18;

/// Samples inputs of special values whose results are defined. A compiler may miscompile the whole
/// kernel if it can prove that an operation is undefined.
struct InputSampler<'a> {
    domain: &'a InputDomain,
    rule: AccuracyRule,
    fixed_input: Option<&'a [u64]>,
    random: Random,
}

impl<'a> InputSampler<'a> {
    fn new(
        operation: &dyn Operation,
        domain: &'a InputDomain,
        width: usize,
        fixed_input: Option<&'a [u64]>,
    ) -> Self {
        let rule = operation.create_rule(&FloatMode::IEEE, width, EdgeCaseMode::Exact);
        Self { domain, rule, fixed_input, random: Random::new(width as u64, "literals") }
    }

    /// Each pair in `fixed` is an operand index and the index of its special value; the other
    /// operands are random. Returns `None` if four attempts all give undefined results.
    fn sample_defined_input(&mut self, fixed: &[(usize, usize)]) -> Option<Vec<u64>> {
        let mut draw = || {
            let pick_special = |(index, operand): (usize, &OperandDomain)| {
                // Drawn even if unused: the sequence determines the program text.
                let random_index = self.random.next_below(OTHER_OPERAND_COUNT);
                let fixed = fixed.iter().find(|(operand_index, _)| *operand_index == index);
                let values = &operand.special_values;
                values[fixed.map_or(random_index, |pair| pair.1) % values.len()]
            };
            match self.fixed_input {
                Some(input) => input.to_vec(),
                None => self.domain.operands.iter().enumerate().map(pick_special).collect(),
            }
        };
        let is_defined = |input: &Vec<u64>| {
            !(self.rule.reference)(&input[..self.rule.operands.len()])[0].is_undefined
        };
        (0..4).map(|_| draw()).find(is_defined)
    }

    /// Samples one input per lane. Scalar operands have the same value in every lane.
    fn sample_vector(&mut self, width: usize) -> Vec<Vec<u64>> {
        let shared =
            self.domain.operands.iter().enumerate().filter(|(_, operand)| operand.shared_by_lanes);
        let shared: Vec<(usize, usize)> = shared.map(|(index, _)| (index, 1)).collect();
        (width..8 * width)
            .filter_map(|special_index| {
                self.sample_defined_input(&[&shared[..], &[(0, special_index)]].concat())
            })
            .take(width)
            .collect()
    }
}

/// The inputs of an operation's literal kernel, and the calls that compute them.
pub struct LiteralInputs {
    pub inputs: Vec<Vec<u64>>,
    call_sites: Vec<CallSite>,
}

impl LiteralInputs {
    /// Takes the operands from the special values, or from `fixed_input` if given. The result does
    /// not depend on the seed, so the program is the same in every run.
    pub fn new(
        operation: &dyn Operation,
        domain: &InputDomain,
        budget: LiteralBudget,
        fixed_input: Option<&[u64]>,
    ) -> Self {
        let mut result = Self { inputs: Vec::new(), call_sites: Vec::new() };
        let limit = |count: usize| if fixed_input.is_some() { 1 } else { count };
        for &width in operation.get_widths() {
            let inputs_per_call = Self::count_inputs_per_call(operation, width);
            let mut sampler = InputSampler::new(operation, domain, width, fixed_input);
            if inputs_per_call > 1 {
                if fixed_input.is_some() || budget.widths.contains(&width) {
                    let inputs = sampler.sample_vector(width);
                    result.add_call_site(width, inputs_per_call, ALL_LITERALS, inputs);
                }
                continue;
            }
            let arity = sampler.rule.operands.len();
            for special_index in 0..limit(budget.all_literal_count) {
                let input = sampler.sample_defined_input(&[(special_index % arity, special_index)]);
                result.add_call_site(width, 1, ALL_LITERALS, Vec::from_iter(input));
            }
            let bindings = operation.generate_kernel_body(width).operands;
            // With explicit bindings, only the last operand is tested as the single literal.
            let indices = bindings.map_or(0..arity, |bindings| {
                bindings
                    .last()
                    .map_or(0..0, |last| last.get_first_column()..last.get_first_column() + 1)
            });
            let is_per_lane = matches!(operation.get_lane_layout(width), LaneLayout::PerLane(_));
            let other_count = if is_per_lane { limit(OTHER_OPERAND_COUNT) } else { 1 };
            for index in indices.filter(|&index| arity > 1 && (index > 0 || width == 1)) {
                for special_index in 0..limit(budget.single_literal_count) {
                    let inputs = (0..other_count).filter_map(|other_index| {
                        let fixed = [(index, special_index), ((index + 1) % arity, other_index)];
                        sampler.sample_defined_input(&fixed)
                    });
                    result.add_call_site(width, 1, 1 << index, inputs.collect());
                }
            }
            if arity > 1 && fixed_input.is_none() {
                for special_index in 0..budget.equal_operand_count {
                    let fixed = Vec::from_iter((0..arity).map(|index| (index, special_index)));
                    let input = sampler.sample_defined_input(&fixed);
                    result.add_call_site(width, 1, ALL_LITERALS, Vec::from_iter(input));
                }
            }
        }
        result
    }

    fn add_call_site(
        &mut self,
        width: usize,
        inputs_per_call: usize,
        literal_mask: u64,
        inputs: Vec<Vec<u64>>,
    ) {
        let Some(filler) = inputs.first().filter(|_| inputs.len() >= inputs_per_call) else {
            return;
        };
        let first_item = self.inputs.len().div_ceil(inputs_per_call);
        self.call_sites.push(CallSite {
            width,
            literal_mask,
            first_item,
            call_count: inputs.len() / inputs_per_call,
        });
        self.inputs.resize(first_item * inputs_per_call, filler.clone());
        self.inputs.extend(inputs);
    }

    fn count_inputs_per_call(operation: &dyn Operation, width: usize) -> usize {
        if let LaneLayout::PerLane(width) = operation.get_lane_layout(width) { width } else { 1 }
    }

    /// Returns the code, run by a single work-item, for the `widths` that share `rule`.
    pub fn generate_statements(
        &self,
        operation: &dyn Operation,
        rule: &AccuracyRule,
        widths: &[usize],
    ) -> String {
        let (mut folded, mut looped, mut max_call_count) = (String::new(), String::new(), 0);
        for &CallSite { width, literal_mask, first_item, call_count } in
            self.filter_call_sites(widths)
        {
            let inputs_per_call = Self::count_inputs_per_call(operation, width);
            let inputs = &self.inputs[first_item * inputs_per_call..][..inputs_per_call];
            let statements = operation.generate_kernel_body(width).generate_statements(
                rule,
                width,
                literal_mask,
                inputs,
            );
            let (text, item) = if call_count == 1 {
                (&mut folded, first_item.to_string())
            } else {
                max_call_count = max_call_count.max(call_count);
                (&mut looped, format!("{first_item} + call % {call_count}"))
            };
            *text +=
                &fill_template(GROUP_TEMPLATE, &[("ITEM", &item), ("STATEMENTS", &statements)]);
        }
        let call_count = max_call_count.to_string();
        fill_template(
            CASE_TEMPLATE,
            &[("FOLDED", &folded), ("CALLS", &call_count), ("LOOPED", &looped)],
        )
    }

    fn filter_call_sites(&self, widths: &[usize]) -> impl Iterator<Item = &CallSite> {
        self.call_sites.iter().filter(|call_site| widths.contains(&call_site.width))
    }

    /// Returns the position of each input, or `None` if its width is not in `widths`.
    pub fn list_positions(
        &self,
        operation: &dyn Operation,
        widths: &[usize],
    ) -> Vec<Option<LanePosition>> {
        let mut positions = vec![None; self.inputs.len()];
        for &CallSite { width, literal_mask, first_item, call_count } in
            self.filter_call_sites(widths)
        {
            let inputs_per_call = Self::count_inputs_per_call(operation, width);
            let range = first_item * inputs_per_call..(first_item + call_count) * inputs_per_call;
            for (offset, position) in positions[range].iter_mut().enumerate() {
                let lane = offset % inputs_per_call;
                *position = Some(LanePosition { width, lane, literal_mask });
            }
        }
        positions
    }
}
