//! The contents of a file in the template syntax.

use super::expression::Expression;
use crate::{
    device::{Capabilities, Scalar, Version},
    framework::{Requirement, context::CheckResult, requirement::OPENCL_1_1},
};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceLanguage {
    OpenClC,
    SpirvAssembly,
}

impl SourceLanguage {
    pub fn get_comment_marker(self) -> &'static str {
        if self == Self::OpenClC { "//" } else { ";" }
    }
}

/// The element type of the output buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputType {
    SameAsInput,
    /// The unsigned integer type of the input type's size.
    InputBits,
    Fixed(Scalar),
}

/// What is bound to one parameter of the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentSpec {
    /// The guarded buffer that holds the outputs of all instances.
    Output,
    /// A buffer with the first `size` bytes of the seeded input.
    Input {
        size: usize,
    },
    Local {
        bytes_per_work_item: usize,
    },
}

/// A comment of the form `COUNT => VALUES`: the next `count * values.len()` outputs.
#[derive(Clone, Debug)]
pub struct OutputSpec {
    /// Counted from 1.
    pub line_number: usize,
    pub count: Expression,
    pub values: Vec<Expression>,
}

/// A kernel, how to launch it, and the outputs that it must write.
#[derive(Clone, Debug)]
pub struct TemplateTest {
    /// Names the file in error messages.
    pub path: PathBuf,
    pub language: SourceLanguage,
    /// The template that is instantiated for each `Instance`.
    pub source: String,
    /// Empty if the file cites none.
    pub clause: String,
    /// The minimum version of `language`.
    pub version: Version,
    /// In addition to `version` and to the types.
    pub requirements: Vec<Requirement>,
    pub build_options: String,
    pub scalar_types: Vec<Scalar>,
    /// Whether each type is a separate check. Some compilers take minutes over a kernel with many
    /// loops.
    pub has_check_per_type: bool,
    pub widths: Vec<usize>,
    /// The substitutions for `${VARIANT}`. Never empty.
    pub variants: Vec<String>,
    pub output_type: OutputType,
    /// A power of two. The launch uses a smaller one if the device requires it.
    pub max_work_group_size: usize,
    pub work_group_count: usize,
    pub launch_count: usize,
    pub arguments: Vec<ArgumentSpec>,
    pub outputs: Vec<OutputSpec>,
}

/// One combination of type, vector width and variant at which a test's source is instantiated.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub scalar: Scalar,
    pub width: usize,
    pub output_scalar: Scalar,
    pub variant: &'a str,
    pub variant_index: usize,
}

impl TemplateTest {
    /// Lists the instances for `scalar_types`, a subset of the test's own.
    pub(super) fn list_instances(&self, scalar_types: &[Scalar]) -> Vec<Instance<'_>> {
        let mut instances = Vec::new();
        for (variant_index, variant) in self.variants.iter().enumerate() {
            for &scalar in scalar_types {
                let output_scalar = match self.output_type {
                    OutputType::SameAsInput => scalar,
                    OutputType::InputBits => scalar.to_integer_type(false),
                    OutputType::Fixed(output_scalar) => output_scalar,
                };
                let create_instance =
                    |&width| Instance { scalar, width, output_scalar, variant, variant_index };
                instances.extend(self.widths.iter().map(create_instance));
            }
        }
        instances
    }

    /// Lists the instances that the device supports, and skips the check if there is none.
    pub(super) fn select_instances(
        &self,
        scalar_types: &[Scalar],
        capabilities: &Capabilities,
    ) -> CheckResult<Vec<Instance<'_>>> {
        let mut instances = self.list_instances(scalar_types);
        let first_result = instances[0].check_support(capabilities);
        instances.retain(|instance| instance.check_support(capabilities).is_ok());
        if instances.is_empty() {
            first_result?;
        }
        Ok(instances)
    }
}

impl Instance<'_> {
    fn check_support(self, capabilities: &Capabilities) -> CheckResult {
        Requirement::ScalarType(self.scalar).check_capabilities(capabilities)?;
        if self.width == 3 { OPENCL_1_1.check_capabilities(capabilities) } else { Ok(()) }
    }

    /// Returns the number of lanes that a vector occupies in memory.
    pub fn get_storage_width(self) -> usize {
        self.width.next_power_of_two()
    }

    /// Returns the name of the vector of `scalar` at this instance's width.
    pub fn format_vector_type(self, scalar: Scalar) -> String {
        if self.width == 1 { scalar.to_string() } else { format!("{scalar}{}", self.width) }
    }
}
