//! The atomic functions of OpenCL C 1.x and the atomic instructions of SPIR-V under contention. The
//! values that the calls return must be linearizable.

mod contention;
mod linearizability;
mod operation;
mod spirv;

use crate::{
    device::Scalar,
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, language_clause},
    },
};
use contention::Contention;
use operation::{CALLS_PER_WORK_ITEM, create_source, list_functions, list_operations};

pub fn create_checks() -> Vec<Check> {
    let mut checks = Vec::new();
    for scalar in [Scalar::Int, Scalar::Uint, Scalar::Float, Scalar::Long, Scalar::Ulong] {
        let clause = if scalar.get_bit_width() == 64 {
            language_clause!("Legacy 64-Bit Atomic Extensions")
        } else {
            language_clause!("OpenCL C 1.x Legacy Atomics")
        };
        for (address_space, is_local) in [("global", false), ("local", true)] {
            checks.extend(list_operations(scalar).iter().map(|operation| {
                let name = format!("atomic.{address_space}.{}.{scalar}", operation.name);
                let contention = Contention {
                    scalar,
                    operation,
                    is_local,
                    calls_per_work_item: CALLS_PER_WORK_ITEM,
                };
                CheckSpec::new(name, clause, move |check| check_functions(check, contention))
                    .with_requirements(operation.list_requirements(scalar))
                    .with_program(move |capabilities| create_source(capabilities, scalar))
                    .into_check()
            }));
        }
    }
    checks.extend(spirv::create_checks());
    checks
}

/// Runs the `atomic_` and the `atom_` form of the operation.
fn check_functions(check: &CheckContext, contention: Contention) -> CheckResult {
    let (mut kernel, mut random) = (check.create_kernel("contend")?, check.create_random());
    kernel.set_value(4, u32::from(contention.is_local))?;
    for (case_index, (prefix, operation)) in
        (0u32..).zip(list_functions(check.capabilities, contention.scalar))
    {
        if operation.name == contention.operation.name {
            kernel.set_value(3, case_index)?;
            let function_name = format!("{prefix}_{}", operation.name);
            contention.check_kernel(check, &mut kernel, &function_name, &mut random)?;
        }
    }
    Ok(())
}
