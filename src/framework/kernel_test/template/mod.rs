//! clcheck's own syntax: a template of OpenCL C or SPIR-V assembly that is instantiated for types
//! and vector widths, and whose comments specify the expected outputs.

mod checks;
mod definition;
mod expression;
mod layout;
mod parser;
mod render;

pub use definition::TemplateTest;
pub use expression::SyntaxError;
pub use parser::parse_template_test;

use super::{ParseError, ParseErrorKind};
use definition::{ArgumentSpec, OutputSpec, OutputType, SourceLanguage};

#[cfg(test)]
#[test]
fn builtin_tests_are_valid() {
    for (name, test) in super::list_builtin_tests("") {
        assert!(!test.clause.is_empty(), "{name} cites no clause");
        test.validate_outputs().unwrap();
        if test.language == SourceLanguage::SpirvAssembly {
            let instances = test.list_instances(&test.scalar_types);
            crate::program::spirv::assert_valid(|address_bits| {
                let layout = layout::OutputLayout::new(&test, &instances, address_bits);
                render::render_spirv(&layout.unwrap())
            });
        }
    }
}
