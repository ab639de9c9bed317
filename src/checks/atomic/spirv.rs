//! The atomic instructions of SPIR-V, on one 32-bit location in global memory.

use super::{contention::Contention, operation::list_operations};
use crate::{
    checks::spirv::{BASE_VERSION, INVOCATION_FRAME, SPIRV},
    device::{Feature, Scalar, Version},
    framework::{Check, CheckSpec, Requirement, context::CheckContext},
    program::{
        spirv::{Module, get_default_il_entry},
        template::fill_template,
    },
};

const KERNEL_TEMPLATE: &str = include_str!("../../../spirv/atomic.spvasm");

/// Before OpenCL 3.0, every device supports the scope `Device`.
const DEVICE_SCOPE: Requirement = Requirement::Query("atomics at device scope", |check| {
    Ok(check.capabilities.version < Version(3, 0)
        || check.supports_feature(&Feature::DEVICE_SCOPE)?)
});

/// The name and type of the check, the opcode, and the operands that follow the memory semantics.
/// The name starts with that of the OpenCL C operation that has the same effect.
type Instruction = (&'static str, Scalar, &'static str, &'static str);

const COMPARE_OPERANDS: &str = "%uint_0 %b %a";

const INSTRUCTIONS: &[Instruction] = &[
    ("xchg", Scalar::Uint, "OpAtomicExchange", "%a"),
    ("add", Scalar::Uint, "OpAtomicIAdd", "%a"),
    ("sub", Scalar::Uint, "OpAtomicISub", "%a"),
    ("inc", Scalar::Uint, "OpAtomicIIncrement", ""),
    ("dec", Scalar::Uint, "OpAtomicIDecrement", ""),
    ("cmpxchg", Scalar::Uint, "OpAtomicCompareExchange", COMPARE_OPERANDS),
    ("min", Scalar::Int, "OpAtomicSMin", "%a"),
    ("min", Scalar::Uint, "OpAtomicUMin", "%a"),
    ("max", Scalar::Int, "OpAtomicSMax", "%a"),
    ("max", Scalar::Uint, "OpAtomicUMax", "%a"),
    ("and", Scalar::Uint, "OpAtomicAnd", "%a"),
    ("or", Scalar::Uint, "OpAtomicOr", "%a"),
    ("xor", Scalar::Uint, "OpAtomicXor", "%a"),
];

/// It is deprecated, so it has its own module. It returns no flag, so it cannot fail spuriously.
const WEAK_INSTRUCTIONS: &[Instruction] =
    &[("cmpxchg_weak", Scalar::Uint, "OpAtomicCompareExchangeWeak", COMPARE_OPERANDS)];

const MODULES: [(&str, &[Instruction]); 2] =
    [("spirv-atomic", INSTRUCTIONS), ("spirv-atomic-weak", WEAK_INSTRUCTIONS)];

pub fn create_checks() -> Vec<Check> {
    let mut checks = Vec::new();
    for (program_name, instructions) in MODULES {
        checks.extend(instructions.iter().map(|&(name, scalar, opcode, _)| {
            let operation = list_operations(scalar).iter().find(|item| name.starts_with(item.name));
            let operation = operation.expect("an operation of OpenCL C");
            let contention =
                Contention { scalar, operation, is_local: false, calls_per_work_item: 1 };
            let body = move |check: &CheckContext| {
                let mut kernel = check.create_kernel(opcode)?;
                contention.check_kernel(check, &mut kernel, opcode, &mut check.create_random())
            };
            CheckSpec::new(
                format!("atomic.spirv.{name}.{scalar}"),
                format!("SPIR-V, {opcode}"),
                body,
            )
            .with_requirements([SPIRV, DEVICE_SCOPE])
            .with_program(move |capabilities| {
                compose_module(instructions, capabilities.address_bits)
                    .to_source(program_name, get_default_il_entry(capabilities))
            })
            .into_check()
        }));
    }
    checks
}

fn compose_module(instructions: &[Instruction], address_bits: u32) -> Module {
    let fragments = instructions.iter().map(|&(.., opcode, operands)| {
        fill_template(KERNEL_TEMPLATE, &[("INSTRUCTION", opcode), ("OPERANDS", operands)])
    });
    Module::new(INVOCATION_FRAME, &Vec::from_iter(fragments), address_bits, BASE_VERSION)
}

#[cfg(test)]
#[test]
fn modules_are_valid() {
    for (_, instructions) in MODULES {
        crate::program::spirv::assert_valid(|bits| compose_module(instructions, bits));
    }
}
