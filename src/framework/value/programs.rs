//! Generates the kernels and programs of value checks.
//!
//! A program depends on neither the selection, `--widths` nor the seed. Compile time has a fixed
//! cost per program and per kernel, so each operation and width is one case of a kernel's `switch`.

use super::{
    EdgeCaseMode, Operation,
    literal::{LiteralBudget, LiteralInputs},
};
use crate::{
    device::Capabilities,
    framework::Requirement,
    oracle::FloatMode,
    outcome::EarlyExit,
    program::{Source, template::fill_template},
    sweep::{GUARD_BYTES, KernelEntry},
};

const PRELUDE: &str = include_str!("../../../kernels/value/prelude.cl");
const KERNEL_TEMPLATE: &str = include_str!("../../../kernels/value/kernel.cl");
const CASE_TEMPLATE: &str = include_str!("../../../kernels/value/case.cl");
const GLOBAL_ID_DECLARATION: &str = "    const size_t i = get_global_id(0);\n";

/// Which cases a program contains.
#[derive(Clone, Copy)]
pub enum ProgramKind<'a> {
    /// Separate from the vectors, so that `--widths 1` compiles little code.
    Scalar,
    Vectors,
    /// Calls with literal operands, taken from the special values or from the given `--input`.
    Literal(LiteralBudget, Option<&'a [u64]>),
}

impl ProgramKind<'_> {
    pub fn from_width(width: usize) -> Self {
        if width == 1 { Self::Scalar } else { Self::Vectors }
    }

    fn contains_width(self, width: usize) -> bool {
        !matches!((self, width), (Self::Scalar, 2..) | (Self::Vectors, 1))
    }

    fn get_name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Vectors => "vectors",
            Self::Literal(..) => "literal",
        }
    }
}

/// An operation and its index in its batch.
#[derive(Clone, Copy)]
pub struct BatchMember<'a> {
    pub index: usize,
    pub operation: &'a dyn Operation,
}

/// Returns the build options of `operation`, or a skip if the device does not support it.
pub fn get_build_options(
    operation: &dyn Operation,
    capabilities: &Capabilities,
) -> Result<String, EarlyExit> {
    for scalar in operation.list_types() {
        Requirement::ScalarType(scalar).check_capabilities(capabilities)?;
    }
    operation.get_build_options(capabilities)
}

/// Splits the operation's widths into consecutive groups that share an accuracy rule.
pub fn group_widths_by_rule(operation: &dyn Operation) -> impl Iterator<Item = &[usize]> {
    operation
        .get_widths()
        .chunk_by(|&a, &b| operation.get_rule_class(a) == operation.get_rule_class(b))
}

impl BatchMember<'_> {
    /// Returns the kernel and case for `width`. In a literal program, `width` is the first of its
    /// rule class.
    pub fn get_kernel_entry(self, kind: ProgramKind, width: usize) -> KernelEntry {
        KernelEntry { kernel: self.get_kernel_name(kind), case: Some(self.get_case_number(width)) }
    }

    pub fn is_in_program(self, kind: ProgramKind) -> bool {
        self.operation.get_widths().iter().any(|&width| kind.contains_width(width))
    }

    fn get_kernel_name(self, kind: ProgramKind) -> String {
        match self.operation.is_large() {
            true => format!("{}_{}", self.operation.get_name().replace('.', "_"), kind.get_name()),
            false => kind.get_name().into(),
        }
    }

    fn get_case_number(self, width: usize) -> u32 {
        (100 * self.index + width) as u32
    }

    fn generate_cases(self, kind: ProgramKind) -> String {
        let operation = self.operation;
        let literal_inputs = match kind {
            ProgramKind::Literal(budget, fixed_input) => Some(LiteralInputs::new(
                operation,
                &operation.get_input_domain(),
                budget,
                fixed_input,
            )),
            _ => None,
        };
        let case = |width: usize, statements: String| {
            let number = self.get_case_number(width).to_string();
            let description = format!("{}, width {width}", operation.get_name());
            fill_template(
                CASE_TEMPLATE,
                &[("NUMBER", &number), ("DESCRIPTION", &description), ("STATEMENTS", &statements)],
            )
        };
        let mut text = String::new();
        for widths in group_widths_by_rule(operation) {
            let rule = operation.create_rule(&FloatMode::IEEE, widths[0], EdgeCaseMode::Exact);
            if let Some(literal_inputs) = &literal_inputs {
                text +=
                    &case(widths[0], literal_inputs.generate_statements(operation, &rule, widths));
                continue;
            }
            for &width in widths.iter().filter(|&&width| kind.contains_width(width)) {
                let statements =
                    operation.generate_kernel_body(width).generate_statements(&rule, width, 0, &[]);
                text += &case(width, format!("{GLOBAL_ID_DECLARATION}{statements}"));
            }
        }
        text
    }
}

fn generate_kernel(members: &[BatchMember], kind: ProgramKind) -> String {
    let declarations = members.iter().flat_map(|BatchMember { operation, .. }| {
        operation
            .get_widths()
            .iter()
            .filter(|&&width| kind.contains_width(width))
            .map(|&width| operation.generate_kernel_body(width).declarations)
    });
    let mut declarations = Vec::from_iter(declarations);
    declarations.sort_unstable();
    declarations.dedup();
    let values = [
        ("KERNEL", &*members[0].get_kernel_name(kind)),
        ("DECLARATIONS", &declarations.concat()),
        ("CASES", &String::from_iter(members.iter().map(|member| member.generate_cases(kind)))),
    ];
    fill_template(KERNEL_TEMPLATE, &values)
}

/// Generates one program for `members`, which the device must support with the same `options`.
pub fn generate_program(
    members: &[BatchMember],
    options: &str,
    capabilities: &Capabilities,
    kind: ProgramKind,
) -> Source {
    let mut text = capabilities.get_type_pragmas();
    text += &fill_template(PRELUDE, &[("GUARD", &GUARD_BYTES.to_string())]);
    let kernels = members.chunk_by(|a, b| a.get_kernel_name(kind) == b.get_kernel_name(kind));
    text.extend(kernels.map(|members| generate_kernel(members, kind)));
    let batch_suffix = if members.len() > 1 { "-batch" } else { "" };
    let name = format!("{}{batch_suffix}-{}", members[0].operation.get_name(), kind.get_name());
    Source::from_opencl_c(name, text, options)
}
