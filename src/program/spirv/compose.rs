//! Combines assembly fragments into the text of one module.

use super::{Instruction, implicit};
use crate::program::template::fill_template;
use std::collections::HashSet;

/// The sections of a module, in the order of the specification's logical layout.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Capabilities,
    Extensions,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Names,
    Decorations,
    Declarations,
    Code,
}

impl Section {
    fn from_instruction(line: &Instruction) -> Self {
        let is_declaration = ["OpType", "OpConstant", "OpSpecConstant"]
            .iter()
            .any(|prefix| line.opcode.starts_with(prefix));
        match line.opcode {
            "OpCapability" => Self::Capabilities,
            "OpExtension" => Self::Extensions,
            "OpMemoryModel" => Self::MemoryModel,
            "OpEntryPoint" => Self::EntryPoints,
            "OpExecutionMode" => Self::ExecutionModes,
            "OpName" => Self::Names,
            "OpVariable" if line.operands[1] != "Function" => Self::Declarations,
            operation if operation.contains("Decorat") => Self::Decorations,
            _ if is_declaration => Self::Declarations,
            _ => Self::Code,
        }
    }
}

pub fn compose_module(frame: &str, fragments: &[String], address_bits: u32) -> String {
    let (mut module_scope, mut variables, mut body) = (String::new(), String::new(), String::new());
    for (fragment_index, fragment) in fragments.iter().enumerate() {
        let lines: Vec<_> = fragment.lines().filter_map(Instruction::parse_line).collect();
        let local_ids: HashSet<&str> =
            lines.iter().filter_map(|line| line.result?.strip_prefix('%')).collect();
        // Suffix the ids that the fragment defines, also inside type names, so that fragments
        // cannot collide.
        let part = |part: &str| {
            if local_ids.contains(implicit::strip_pointer_prefixes(part)) {
                format!("{part}_f{fragment_index}")
            } else {
                part.into()
            }
        };
        let rename = |id: &str| {
            id.split(implicit::TYPE_SEPARATOR)
                .map(part)
                .collect::<Vec<_>>()
                .join(implicit::TYPE_SEPARATOR)
        };
        let mut in_function = false;
        for line in &lines {
            in_function |= line.opcode == "OpFunction";
            let destination = match line.opcode {
                _ if in_function || Section::from_instruction(line) != Section::Code => {
                    &mut module_scope
                }
                "OpVariable" => &mut variables,
                _ => &mut body,
            };
            *destination += &line.format_line(rename);
            in_function &= line.opcode != "OpFunctionEnd";
        }
    }
    let mut layout = ModuleLayout {
        size_type: if address_bits == 64 { "ulong" } else { "uint" },
        ..ModuleLayout::default()
    };
    layout.add_lines(&format!(
        "OpCapability Addresses\nOpCapability Kernel\nOpMemoryModel Physical{address_bits} OpenCL"
    ));
    layout.add_lines(
        &(module_scope + &fill_template(frame, &[("VARIABLES", &variables), ("BODY", &body)])),
    );
    layout.sections.concat()
}

#[derive(Default)]
struct ModuleLayout {
    /// The type name that replaces `size` in ids: `uint` or `ulong`.
    size_type: &'static str,
    sections: [String; Section::Code as usize + 1],
    seen_ids: HashSet<String>,
    /// The module-scope lines emitted so far, for dropping duplicates.
    seen_lines: HashSet<String>,
}

impl ModuleLayout {
    fn add_lines(&mut self, text: &str) {
        for line in text.lines().filter_map(Instruction::parse_line) {
            let size_type = self.size_type;
            let resolve_size_type = |id: &str| id.replace("size", size_type);
            for id in line
                .operands
                .iter()
                .filter_map(|operand| operand.strip_prefix('%'))
                .map(resolve_size_type)
            {
                if self.seen_ids.insert(id.clone())
                    && let Some(declaration) = implicit::generate_declaration(&id)
                {
                    self.add_lines(&declaration);
                }
            }
            let (section, text) =
                (Section::from_instruction(&line), line.format_line(resolve_size_type));
            if section == Section::Code || self.seen_lines.insert(text.clone()) {
                self.sections[section as usize] += &text;
            }
        }
    }
}
