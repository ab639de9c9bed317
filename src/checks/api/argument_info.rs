//! `clGetKernelArgInfo` over generated combinations of types and qualifiers.

use super::{format_type_name, list_scalars};
use crate::{
    cl::raw,
    config::WIDTHS,
    device::Feature,
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause, check_queries},
        requirement::{COMPILER, IMAGES, OPENCL_1_2},
    },
    program::template::fill_template,
};

const CLAUSE: &str = api_clause!("Kernel Object Queries");
const KERNEL_TEMPLATE: &str = include_str!("../../../kernels/api/signature.cl");
const TYPES_SOURCE: &str = include_str!("../../../kernels/api/signature_types.cl");
const PIPES: Requirement = Requirement::Feature(&Feature::PIPES);

const ADDRESS_SPACES: [(&str, u32); 3] = [
    ("global", raw::CL_KERNEL_ARG_ADDRESS_GLOBAL),
    ("local", raw::CL_KERNEL_ARG_ADDRESS_LOCAL),
    ("constant", raw::CL_KERNEL_ARG_ADDRESS_CONSTANT),
];
const TYPE_QUALIFIERS: [(&str, u64); 3] = [
    ("const", raw::CL_KERNEL_ARG_TYPE_CONST),
    ("volatile", raw::CL_KERNEL_ARG_TYPE_VOLATILE),
    ("restrict", raw::CL_KERNEL_ARG_TYPE_RESTRICT),
];
const ACCESS_QUALIFIERS: [(&str, u32); 3] = [
    ("", raw::CL_KERNEL_ARG_ACCESS_READ_ONLY),
    ("read_only", raw::CL_KERNEL_ARG_ACCESS_READ_ONLY),
    ("write_only", raw::CL_KERNEL_ARG_ACCESS_WRITE_ONLY),
];

/// A parameter's declaration without its name, and the expected results of the queries.
struct Parameter {
    declaration: String,
    type_name: String,
    /// `None` for an image, a pipe or a sampler, whose address space is not declared.
    address: Option<u32>,
    access: u32,
    qualifiers: u64,
}

impl Parameter {
    fn new(declaration: String, type_name: &str) -> Self {
        let access = raw::CL_KERNEL_ARG_ACCESS_NONE;
        Self { declaration, type_name: type_name.into(), address: None, access, qualifiers: 0 }
    }
}

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks(&[
        ("api.kernel.argument_types", CLAUSE, &[OPENCL_1_2, COMPILER], check_types),
        ("api.kernel.argument_images", CLAUSE, &[OPENCL_1_2, IMAGES, COMPILER], check_images),
        ("api.kernel.argument_pipes", CLAUSE, &[PIPES, COMPILER], check_pipes),
    ])
}

/// Passes each type by value and by pointer. The pointers cycle through every combination of an
/// address space and qualifiers.
fn check_types(check: &CheckContext) -> CheckResult {
    let vectors = list_scalars(check.capabilities)
        .flat_map(|scalar| WIDTHS.map(|width| format_type_name(scalar, width)));
    let mut types = Vec::from_iter(
        vectors.chain(["record".into(), "alias".into()]).map(|name| (name.clone(), name)),
    );
    types.extend(
        ["char", "short", "int"].map(|name| (format!("unsigned {name}"), format!("u{name}"))),
    );
    let mut parameters = Vec::new();
    for (index, (spelling, type_name)) in types.into_iter().enumerate() {
        let (space, address) = ADDRESS_SPACES[index / 8 % 3];
        let chosen =
            [0, 1, 2].map(|bit| if index >> bit & 1 == 1 { TYPE_QUALIFIERS[bit] } else { ("", 0) });
        let [constness, volatility, restriction] = chosen.map(|(keyword, _)| keyword);
        let implied = if space == "constant" { raw::CL_KERNEL_ARG_TYPE_CONST } else { 0 };
        parameters.push(Parameter {
            address: Some(address),
            qualifiers: chosen.iter().fold(implied, |bits, (_, bit)| bits | bit),
            ..Parameter::new(
                format!("{space} {constness} {volatility} {spelling} *{restriction}"),
                &format!("{type_name}*"),
            )
        });
        parameters.push(Parameter {
            address: Some(raw::CL_KERNEL_ARG_ADDRESS_PRIVATE),
            ..Parameter::new(format!("{constness} {volatility} {spelling}"), &type_name)
        });
    }
    check_parameters(check, &parameters, "")
}

fn check_images(check: &CheckContext) -> CheckResult {
    let types =
        ["image1d_t", "image1d_array_t", "image1d_buffer_t", "image2d_t", "image2d_array_t"];
    let qualify = |type_name| {
        ACCESS_QUALIFIERS.map(|(keyword, access)| Parameter {
            access,
            ..Parameter::new(format!("{keyword} {type_name}"), type_name)
        })
    };
    let mut parameters = Vec::from_iter(types.into_iter().flat_map(qualify));
    parameters.push(Parameter::new("sampler_t".into(), "sampler_t"));
    check_parameters(check, &parameters, "")
}

fn check_pipes(check: &CheckContext) -> CheckResult {
    let qualify = |type_name| {
        ACCESS_QUALIFIERS.map(|(keyword, access)| Parameter {
            access,
            qualifiers: raw::CL_KERNEL_ARG_TYPE_PIPE,
            ..Parameter::new(format!("{keyword} pipe {type_name}"), type_name)
        })
    };
    let parameters = Vec::from_iter(["int", "float4"].into_iter().flat_map(qualify));
    check_parameters(check, &parameters, &check.capabilities.get_newest_language_option())
}

fn check_parameters(check: &CheckContext, parameters: &[Parameter], options: &str) -> CheckResult {
    // Every device allows four constant, image or pipe parameters. A value takes up to 128 bytes.
    let group_size = (check.capabilities.max_parameter_size / 256).clamp(1, 4) as usize;
    let mut text = check.capabilities.get_type_pragmas() + TYPES_SOURCE;
    for (index, group) in parameters.chunks(group_size).enumerate() {
        let list = group
            .iter()
            .enumerate()
            .map(|(index, parameter)| format!("{} p{index}", parameter.declaration));
        text += &fill_template(
            KERNEL_TEMPLATE,
            &[("INDEX", &index.to_string()), ("PARAMETERS", &Vec::from_iter(list).join(", "))],
        );
    }
    let program = check
        .build_program(check.create_program(&text)?, &format!("-cl-kernel-arg-info {options}"))?;
    for (index, group) in parameters.chunks(group_size).enumerate() {
        let kernel = program.create_kernel(&format!("signature_{index}"))?;
        for (arg_index, parameter) in (0..).zip(group) {
            let info = kernel.as_argument_info(arg_index);
            check.run_case(format_args!("a parameter of type `{}`", parameter.declaration), || {
                check_queries!(check, info,
                    CL_KERNEL_ARG_NAME => format!("p{arg_index}").as_str(),
                    CL_KERNEL_ARG_TYPE_NAME => parameter.type_name.as_str(),
                    CL_KERNEL_ARG_ACCESS_QUALIFIER => parameter.access,
                    CL_KERNEL_ARG_TYPE_QUALIFIER => parameter.qualifiers,
                );
                if let Some(address) = parameter.address {
                    check_queries!(check, info, CL_KERNEL_ARG_ADDRESS_QUALIFIER => address);
                }
                Ok(())
            });
        }
    }
    Ok(())
}
