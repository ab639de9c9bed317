//! Generates SPIR-V modules from the templates in `spirv/`, for 32-bit or 64-bit addresses.
//!
//! The templates are compiled in, so a malformed one is a bug in clcheck, and panics.

mod assemble;
mod compose;
mod implicit;
#[cfg(test)]
mod spirv_tools;

#[cfg(test)]
pub use spirv_tools::assert_valid;

use super::{Code, Source};
use crate::{
    cl::IlEntryPoint,
    device::{Capabilities, Version},
};

/// The template of a kernel named `run`, with placeholders for fragments.
pub const FRAME: &str = include_str!("../../../spirv/frame.spvasm");

/// A complete module in the assembly syntax of `spirv-as`.
pub struct Module {
    pub text: String,
    pub version: Version,
}

impl Module {
    /// Inserts `fragments` into `frame`, sorts the instructions into the module's sections, and
    /// declares the implicitly named types and constants. `docs/suites.md` describes the syntax.
    pub fn new(frame: &str, fragments: &[String], address_bits: u32, version: Version) -> Self {
        Self { text: compose::compose_module(frame, fragments, address_bits), version }
    }

    pub fn assemble_words(&self) -> Vec<u32> {
        assemble::assemble_module(&self.text, self.version)
    }

    pub fn to_source(&self, name: impl Into<String>, entry: IlEntryPoint) -> Source {
        let code = Code::Spirv { words: self.assemble_words(), entry };
        Source { name: name.into(), code, options: String::new() }
    }
}

/// `clCreateProgramWithIL` from OpenCL 2.1, and `clCreateProgramWithILKHR` before.
pub fn get_default_il_entry(capabilities: &Capabilities) -> IlEntryPoint {
    if capabilities.version >= Version(2, 1) { IlEntryPoint::Core } else { IlEntryPoint::Khr }
}

/// One line of assembly without its comment. String literals in templates contain no space or
/// semicolon.
struct Instruction<'a> {
    result: Option<&'a str>,
    opcode: &'a str,
    operands: Vec<&'a str>,
}

impl<'a> Instruction<'a> {
    fn parse_line(line: &'a str) -> Option<Self> {
        let words: Vec<_> = line.split(';').next()?.split_whitespace().collect();
        let (result, rest) = match words.as_slice() {
            [result, "=", rest @ ..] => (Some(*result), rest),
            rest => (None, rest),
        };
        let (opcode, operands) = rest.split_first()?;
        Some(Self { result, opcode, operands: operands.into() })
    }

    /// Formats the instruction with `rename` applied to each id.
    fn format_line(&self, rename: impl Fn(&str) -> String) -> String {
        let result = self.result.into_iter().flat_map(|result| [result, "="]);
        let words = result.chain([self.opcode]).chain(self.operands.iter().copied());
        let words = words.map(|word| {
            word.strip_prefix('%').map_or(word.into(), |id| format!("%{}", rename(id)))
        });
        words.collect::<Vec<String>>().join(" ") + "\n"
    }
}
