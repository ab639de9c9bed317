//! Assembles SPIR-V text into a binary module.

use super::Instruction;
use crate::device::{Scalar, Version};
use std::{collections::HashMap, sync::LazyLock};

const MAGIC: u32 = 0x0723_0203;

/// The numeric value of each opcode and enumerant that the templates use.
static ENUMERANTS: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
    let lines =
        include_str!("../../../spirv/words.txt").lines().filter_map(Instruction::parse_line);
    lines.map(|line| (line.opcode, line.operands[0].parse().expect("a number"))).collect()
});

fn get_enumerant(name: &str) -> u32 {
    *ENUMERANTS.get(name).unwrap_or_else(|| panic!("{name} is not in spirv/words.txt"))
}

fn parse_integer(text: &str) -> Option<i128> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i128::from_str_radix(hex, 16)).ok()
}

pub fn assemble_module(text: &str, version: Version) -> Vec<u32> {
    let mut ids = HashMap::new();
    let mut words = vec![MAGIC, version.0 << 16 | version.1 << 8, 0, 0, 0];
    for Instruction { result, opcode: operation, mut operands } in
        text.lines().filter_map(Instruction::parse_line)
    {
        let is_constant = matches!(operation, "OpConstant" | "OpSpecConstant");
        // A constant's literal has the width of its result type, whose id is the scalar type's
        // name.
        let literal_type =
            Scalar::iter_all().find(|scalar| is_constant && operands[0][1..] == *scalar.get_name());
        let is_untyped =
            operation.starts_with("OpType") || matches!(operation, "OpLabel" | "OpDecorationGroup");
        if let Some(result) = result {
            operands.insert(usize::from(!is_untyped), result);
        }
        let start = words.len();
        words.push(get_enumerant(operation));
        for operand in operands {
            if operand.starts_with('%') {
                let next_id = ids.len() as u32 + 1;
                words.push(*ids.entry(operand).or_insert(next_id));
            } else if let Some(text) =
                operand.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
            {
                let bytes = [text.as_bytes(), &[0; 4]].concat();
                words.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
            } else if let Some(number) = parse_integer(operand) {
                let scalar = literal_type.unwrap_or(Scalar::Uint);
                let bits = scalar.encode_integer(number);
                words.extend(
                    [bits as u32, (bits >> 32) as u32].iter().take(scalar.get_size().div_ceil(4)),
                );
            } else {
                words.push(operand.split('|').fold(0, |mask, name| mask | get_enumerant(name)));
            }
        }
        words[start] |= ((words.len() - start) as u32) << 16;
    }
    words[3] = ids.len() as u32 + 1;
    words
}
