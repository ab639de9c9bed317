//! Modules that are compiled separately and then linked.

use super::module::{BASE_VERSION, SPIRV, check_writes_21, create_il_program};
use crate::{
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult},
        requirement::LINKER,
    },
    program::{
        spirv::{FRAME, Module},
        template::fill_template,
    },
};

const EXPORTING_TEMPLATE: &str = include_str!("../../../spirv/exporting.spvasm");
const IMPORTING_FRAGMENT: &str = include_str!("../../../spirv/importing.spvasm");

/// The values of the placeholders of `EXPORTING_TEMPLATE`.
type Linkage = [(&'static str, &'static str); 2];

const EXPORT: Linkage = [("LINKAGE", "Export"), ("EXTENSION", "")];
const LINK_ONCE: Linkage =
    [("LINKAGE", "LinkOnceODR"), ("EXTENSION", "OpExtension \"SPV_KHR_linkonce_odr\"")];

#[rustfmt::skip]
pub fn create_checks() -> Vec<Check> {
    const LINK_ONCE_ODR: Requirement = Requirement::Extension("cl_khr_spirv_linkonce_odr");
    CheckSpec::create_checks(&[
        ("spirv.linkage.export", "SPIR-V, \"Linkage Type\"", &[SPIRV, LINKER], |check| check_linking(check, EXPORT, 1)),
        ("spirv.linkage.once", "SPV_KHR_linkonce_odr", &[LINK_ONCE_ODR, SPIRV, LINKER], |check| check_linking(check, LINK_ONCE, 2)),
    ])
}

fn compose_exporting_module(linkage: Linkage, address_bits: u32) -> Module {
    Module::new("", &[fill_template(EXPORTING_TEMPLATE, &linkage)], address_bits, BASE_VERSION)
}

fn compose_importing_module(address_bits: u32) -> Module {
    Module::new(FRAME, &[IMPORTING_FRAGMENT.into()], address_bits, BASE_VERSION)
}

/// Links `definition_count` copies of the exporting module with the importing one.
fn check_linking(check: &CheckContext, linkage: Linkage, definition_count: usize) -> CheckResult {
    let address_bits = check.capabilities.address_bits;
    let definitions =
        (0..definition_count).map(|_| compose_exporting_module(linkage, address_bits));
    let mut objects = Vec::new();
    for module in definitions.chain([compose_importing_module(address_bits)]) {
        let program = create_il_program(check, &module.assemble_words())?;
        objects.push(check.compile_program(program, "")?);
    }
    let program = check.link_programs("", &Vec::from_iter(&objects))?;
    check_writes_21(check, "the linked modules", &program)
}

#[cfg(test)]
#[test]
fn modules_are_valid() {
    use crate::program::spirv::assert_valid;
    assert_valid(compose_importing_module);
    assert_valid(|address_bits| compose_exporting_module(EXPORT, address_bits));
    assert_valid(|address_bits| compose_exporting_module(LINK_ONCE, address_bits));
}
