//! Specialization constants of every type.

use super::module::{BASE_VERSION, SPIRV, create_il_program, launch_frame_kernel};
use crate::{
    cl::{Overridable, Program, raw},
    device::Scalar,
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause},
        launch::GuardedBuffer,
        requirement::{COMPILER, OPENCL_2_2},
    },
    program::{
        spirv::{FRAME, Module},
        template::fill_template,
    },
};

const FRAGMENT_TEMPLATE: &str = include_str!("../../../spirv/specialized.spvasm");
const CLAUSE: &str = api_clause!("Setting SPIR-V Specialization Constants");
const CALL: &str = "clSetProgramSpecializationConstant";

/// The distance in bytes between the outputs of two constants.
const OUTPUT_STRIDE: usize = 16;
const NUMBER_DEFAULT: i128 = 7;

/// A constant's `spec_id` is its index in `list_constants`.
#[derive(Clone, Copy, Debug)]
enum SpecConstant {
    Number(Scalar),
    /// Holds the default value. It is set and stored as a byte.
    Boolean(bool),
}

impl SpecConstant {
    fn get_scalar(self) -> Scalar {
        if let Self::Number(scalar) = self { scalar } else { Scalar::Uchar }
    }

    /// Returns the multiples of `value`, so that every byte of a constant is significant.
    fn generate_bytes(self, value: u8) -> Vec<u8> {
        (1..=self.get_scalar().get_size() as u8).map(|factor| value.wrapping_mul(factor)).collect()
    }

    /// Returns the bytes that the kernel must store, given the value that was set last.
    fn get_expected_bytes(self, value: Option<u8>) -> Vec<u8> {
        match (self, value) {
            (Self::Number(_), Some(value)) => self.generate_bytes(value),
            (Self::Number(scalar), None) => {
                scalar.pack_values(&[scalar.encode_integer(NUMBER_DEFAULT)])
            }
            (Self::Boolean(default), _) => vec![value.map_or(default, |value| value != 0).into()],
        }
    }

    fn generate_fragment(self, spec_id: usize) -> String {
        let (definition, stored_value) = match self {
            Self::Number(scalar) => (
                format!("OpSpecConstant %{scalar} {NUMBER_DEFAULT}"),
                format!("OpCopyObject %{scalar} %value"),
            ),
            Self::Boolean(default) => (
                format!("OpSpecConstant{} %bool", if default { "True" } else { "False" }),
                "OpSelect %uchar %value %uchar_1 %uchar_0".into(),
            ),
        };
        fill_template(
            FRAGMENT_TEMPLATE,
            &[
                ("ID", &spec_id.to_string()),
                ("WORD", &(spec_id * OUTPUT_STRIDE / 4).to_string()),
                ("T", self.get_scalar().get_name()),
                ("DEFINITION", &definition),
                ("STORED", &stored_value),
            ],
        )
    }
}

pub fn create_checks() -> Vec<Check> {
    const SETTABLE: &[Requirement] = &[OPENCL_2_2, SPIRV, COMPILER];
    CheckSpec::create_checks(&[
        ("spirv.specialize.defaults", CLAUSE, &[SPIRV, COMPILER], |check| check_values(check, &[])),
        ("spirv.specialize.once", CLAUSE, SETTABLE, |check| check_values(check, &[100])),
        ("spirv.specialize.twice", CLAUSE, SETTABLE, |check| check_values(check, &[100, 0])),
        ("spirv.specialize.errors", CLAUSE, SETTABLE, check_errors),
    ])
}

fn list_constants(is_supported: impl Fn(Scalar) -> bool) -> Vec<SpecConstant> {
    let scalars =
        Scalar::iter_all().filter(|&item| !item.is_signed_integer() && is_supported(item));
    scalars.map(SpecConstant::Number).chain([false, true].map(SpecConstant::Boolean)).collect()
}

fn compose_module(constants: &[SpecConstant], address_bits: u32) -> Module {
    let fragments =
        constants.iter().enumerate().map(|(id, constant)| constant.generate_fragment(id));
    Module::new(FRAME, &Vec::from_iter(fragments), address_bits, BASE_VERSION)
}

fn create_program(check: &CheckContext) -> CheckResult<(Program, Vec<SpecConstant>)> {
    let capabilities = check.capabilities;
    let constants = list_constants(|scalar| capabilities.get_missing_extension(scalar).is_none());
    let words = compose_module(&constants, capabilities.address_bits).assemble_words();
    Ok((create_il_program(check, &words)?, constants))
}

/// Sets every constant to each of `values` in order, and checks that the last one takes effect.
fn check_values(check: &CheckContext, values: &[u8]) -> CheckResult {
    let (program, constants) = create_program(check)?;
    let (mut expected, mut regions) = (Vec::new(), Vec::new());
    for (spec_id, constant) in constants.iter().enumerate() {
        for &value in values {
            program.set_specialization_constant(spec_id as u32, &constant.generate_bytes(value))?;
        }
        expected.push(constant.get_expected_bytes(values.last().copied()));
        regions.push(spec_id * OUTPUT_STRIDE..spec_id * OUTPUT_STRIDE + expected[spec_id].len());
    }
    let prefill = |index: usize, bytes: &mut [u8]| {
        bytes.iter_mut().zip(&expected[index]).for_each(|(byte, expected)| *byte = !expected);
    };
    let buffer_size = constants.len() * OUTPUT_STRIDE;
    let output = GuardedBuffer::with_regions(check.context, buffer_size, regions.clone(), prefill)?;
    launch_frame_kernel(check, &check.build_program(program, "")?, &output)?;
    let (actual, guard_result) = output.read_contents(check.queue)?;
    for ((constant, region), expected) in constants.iter().zip(regions).zip(&expected) {
        check.check_bytes(
            format_args!("the specialization constant {constant:?} [set to each of {values:?}]"),
            &actual[region],
            expected,
        );
    }
    guard_result.map_err(|error| check.abort_on_guard(error))
}

fn check_errors(check: &CheckContext) -> CheckResult {
    let (program, _) = create_program(check)?;
    // Constant 0 is a uchar.
    program.set_specialization_constant(0, &[1])?;
    check.check_error_code(
        format_args!("{CALL}(spec_id = 1000), which the module does not have"),
        program.set_specialization_constant(1000, &[1]),
        raw::CL_INVALID_SPEC_ID,
    );
    check.check_error_code(
        format_args!("{CALL}(spec_size = 4) for a uchar"),
        program.set_specialization_constant(0, &[1; 4]),
        raw::CL_INVALID_VALUE,
    );
    check.check_null_arguments(CALL, &[(&["spec_value"], raw::CL_INVALID_VALUE)], &|nulls| {
        program.with_override(nulls).set_specialization_constant(0, &[1])
    })
}

#[cfg(test)]
#[test]
fn module_is_valid() {
    crate::program::spirv::assert_valid(|address_bits| {
        compose_module(&list_constants(|_| true), address_bits)
    });
}
