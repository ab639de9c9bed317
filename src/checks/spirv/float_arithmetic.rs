//! The floating-point arithmetic instructions, as value checks with the rules of the `math` suite.

use super::module::{BASE_VERSION, INVOCATION_FRAME, SPIRV};
use crate::{
    checks::math::{FUNCTIONS, MathOperation, MathVariant},
    config::Tier,
    device::{Capabilities, Scalar},
    framework::{
        Check,
        context::environment_clause,
        value::{
            EdgeCaseMode, InputStrategy, KernelBody, Operation, OperationBatch, format_vector_type,
        },
    },
    inputs::InputDomain,
    oracle::{AccuracyRule, FloatMode},
    outcome::EarlyExit,
    program::{
        Source,
        spirv::{Module, get_default_il_entry},
        template::fill_template,
    },
    sweep::GUARD_BYTES,
};

const KERNEL_TEMPLATE: &str = include_str!("../../../spirv/float_arithmetic.spvasm");

/// The name of each check, its instruction, and the row of `FUNCTIONS` that has the same result.
const INSTRUCTIONS: [(&str, &str, &str, MathVariant); 5] = [
    ("add", "OpFAdd", "add", MathVariant::Default),
    ("subtract", "OpFSub", "subtract", MathVariant::Default),
    ("multiply", "OpFMul", "multiply", MathVariant::Default),
    ("divide", "OpFDiv", "divide", MathVariant::Default),
    ("vector_times_scalar", "OpVectorTimesScalar", "multiply", MathVariant::ScalarOperand),
];

#[derive(Clone, Copy)]
struct FloatInstruction {
    name: &'static str,
    opcode: &'static str,
    math: MathOperation,
}

pub fn create_checks() -> Vec<Check> {
    let batches = Scalar::FLOATS.map(|scalar| OperationBatch::new(list_instructions(scalar)));
    batches.iter().flat_map(|batch| batch.create_checks(InputStrategy::Sweep)).collect()
}

fn list_instructions(scalar: Scalar) -> [FloatInstruction; 5] {
    INSTRUCTIONS.map(|(name, opcode, function_name, variant)| {
        let function = FUNCTIONS.iter().find(|function| function.name == function_name);
        let function = function.expect("a row of FUNCTIONS");
        FloatInstruction { name, opcode, math: MathOperation { function, scalar, variant } }
    })
}

/// One module has every instruction and width of a type.
fn compose_module(scalar: Scalar, address_bits: u32) -> Module {
    let mut fragments = Vec::new();
    for instruction in list_instructions(scalar) {
        let widths = instruction.get_widths().iter();
        fragments.extend(widths.map(|&width| instruction.generate_fragment(width)));
    }
    Module::new(INVOCATION_FRAME, &fragments, address_bits, BASE_VERSION)
}

impl FloatInstruction {
    fn has_scalar_operand(self) -> bool {
        self.math.variant == MathVariant::ScalarOperand
    }

    fn get_kernel_name(self, width: usize) -> String {
        format!("{}_{width}", self.name)
    }

    fn generate_fragment(self, width: usize) -> String {
        let scalar = self.math.scalar;
        let y_width = if self.has_scalar_operand() { 1 } else { width };
        // OpBitcast must change the type.
        let select_cast = |width| if width == 1 { "OpCopyObject" } else { "OpBitcast" };
        fill_template(
            KERNEL_TEMPLATE,
            &[
                ("NAME", &self.get_kernel_name(width)),
                ("INSTRUCTION", self.opcode),
                ("T", scalar.get_name()),
                ("N", &width.to_string()),
                ("TN", &format_vector_type(scalar, width)),
                ("CAST", select_cast(width)),
                ("Y", &format_vector_type(scalar, y_width)),
                ("Y_CAST", select_cast(y_width)),
                ("GUARD", &(GUARD_BYTES / (scalar.get_size() * width)).to_string()),
            ],
        )
    }
}

impl Operation for FloatInstruction {
    fn get_name(&self) -> String {
        format!("spirv.math.{}.{}", self.name, self.math.scalar)
    }

    fn create_rule(
        &self,
        float_mode: &FloatMode,
        width: usize,
        mode: EdgeCaseMode,
    ) -> AccuracyRule {
        let clause = environment_clause!("Relative Error as ULPs");
        AccuracyRule { clause, ..self.math.create_rule(float_mode, width, mode) }
    }

    fn get_input_domain(&self) -> InputDomain {
        self.math.get_input_domain()
    }

    fn generate_kernel_body(&self, _: usize) -> KernelBody {
        KernelBody::default()
    }

    fn generate_program(
        &self,
        capabilities: &Capabilities,
        width: usize,
    ) -> Option<(Source, String)> {
        let (scalar, entry) = (self.math.scalar, get_default_il_entry(capabilities));
        let module = compose_module(scalar, capabilities.address_bits);
        Some((module.to_source(format!("spirv-math-{scalar}"), entry), self.get_kernel_name(width)))
    }

    fn get_widths(&self) -> &[usize] {
        match (self.has_scalar_operand(), self.math.scalar) {
            (true, _) => &[4],
            (false, Scalar::Double) => &[1, 2],
            (false, _) => &[1, 4],
        }
    }

    fn list_types(&self) -> Vec<Scalar> {
        vec![self.math.scalar]
    }

    fn get_build_options(&self, capabilities: &Capabilities) -> Result<String, EarlyExit> {
        SPIRV.check_capabilities(capabilities).map(|()| String::new())
    }

    fn get_sample_count(&self, tier: Tier) -> u64 {
        if tier == Tier::Full { 1 << 28 } else { 1 << 22 }
    }
}

#[cfg(test)]
#[test]
fn modules_are_valid() {
    for scalar in Scalar::FLOATS {
        crate::program::spirv::assert_valid(|address_bits| compose_module(scalar, address_bits));
    }
}
