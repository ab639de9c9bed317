//! By-value arguments of many sizes and member types, which calling conventions pass differently.

use super::{format_type_name, generate_value_bytes, list_scalars};
use crate::{
    device::{
        Capabilities,
        Scalar::{self, Char, Double, Float, Half, Int, Long, Short},
    },
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, api_clause},
    },
    program::{Source, template::fill_template},
};
use std::ops::Range;

const CLAUSE: &str = api_clause!("Setting Kernel Arguments");
const AGGREGATE_TEMPLATE: &str = include_str!("../../../kernels/api/convention.cl");
const COPY_TEMPLATE: &str = include_str!("../../../kernels/api/convention_copy.cl");
const WIDTHS_TEMPLATE: &str = include_str!("../../../kernels/api/widths.cl");

/// A member's element type, vector width and array length.
type Member = (Scalar, usize, usize);

#[derive(Clone, Copy)]
enum Aggregate {
    Struct(&'static [Member]),
    Union(&'static [Member]),
}
use Aggregate::{Struct, Union};

/// Sizes on both sides of those at which an ABI changes from registers to memory.
#[rustfmt::skip]
const SIZE_CASES: &[Aggregate] = &[
    Struct(&[(Char, 1, 1)]), Struct(&[(Char, 1, 2)]), Struct(&[(Char, 1, 3)]), Struct(&[(Char, 1, 4)]),
    Struct(&[(Char, 1, 7)]), Struct(&[(Char, 1, 8)]), Struct(&[(Char, 1, 9)]), Struct(&[(Char, 1, 16)]),
    Struct(&[(Char, 1, 17)]), Struct(&[(Char, 1, 33)]), Struct(&[(Char, 1, 65)]), Struct(&[(Char, 1, 300)]),
];

/// Members that an ABI puts into integer registers, floating-point registers or both.
const MEMBER_CASES: &[Aggregate] = &[
    Struct(&[(Float, 1, 1)]),
    Struct(&[(Float, 1, 1), (Float, 1, 1)]),
    Struct(&[(Float, 1, 3)]),
    Struct(&[(Float, 1, 1), (Int, 1, 1)]),
    Struct(&[(Int, 1, 2), (Float, 1, 2)]),
    Struct(&[(Short, 1, 1), (Char, 1, 1)]),
    Struct(&[(Half, 1, 1), (Float, 1, 1)]),
    Struct(&[(Char, 1, 1), (Double, 1, 1)]),
    Struct(&[(Double, 1, 1), (Double, 1, 1)]),
    Struct(&[(Long, 1, 1), (Float, 1, 1)]),
    Struct(&[(Float, 4, 1)]),
    Struct(&[(Char, 1, 1), (Int, 8, 1)]),
    Union(&[(Float, 1, 3), (Int, 1, 1)]),
];

pub fn create_checks() -> Vec<Check> {
    let aggregate_specs =
        [("struct_sizes", SIZE_CASES), ("struct_members", MEMBER_CASES)].map(|(name, cases)| {
            CheckSpec::new(format!("api.argument.{name}"), CLAUSE, move |check| {
                check_aggregates(check, cases)
            })
            .with_program(move |capabilities| create_aggregate_source(capabilities, name, cases))
        });
    let width_spec = CheckSpec::new("api.argument.widths", CLAUSE, check_widths)
        .with_program(create_widths_source);
    aggregate_specs.into_iter().chain([width_spec]).map(CheckSpec::into_check).collect()
}

impl Aggregate {
    fn get_keyword_and_members(self) -> (&'static str, &'static [Member]) {
        match self {
            Struct(members) => ("struct", members),
            Union(members) => ("union", members),
        }
    }

    /// Returns the byte range of each member, and the size of the type.
    fn compute_layout(self) -> (Vec<Range<usize>>, usize) {
        let (mut ranges, mut size, mut max_alignment) = (Vec::new(), 0usize, 1);
        for &(scalar, width, length) in self.get_keyword_and_members().1 {
            let alignment = scalar.get_size() * width;
            let offset =
                if matches!(self, Union(_)) { 0 } else { size.next_multiple_of(alignment) };
            ranges.push(offset..offset + alignment * length);
            (size, max_alignment) =
                (size.max(offset + alignment * length), max_alignment.max(alignment));
        }
        (ranges, size.next_multiple_of(max_alignment))
    }

    fn format_members(self) -> String {
        let format_member = |(index, &(scalar, width, length)): (usize, &Member)| {
            let dimension = if length == 1 { String::new() } else { format!("[{length}]") };
            format!("{} m{index}{dimension};", format_type_name(scalar, width))
        };
        Vec::from_iter(self.get_keyword_and_members().1.iter().enumerate().map(format_member))
            .join(" ")
    }
}

/// Lists, with their indices, the cases whose types and size the device supports.
fn list_supported(capabilities: &Capabilities, cases: &[Aggregate]) -> Vec<(usize, Aggregate)> {
    let is_supported = |&(_, case): &(usize, Aggregate)| {
        let mut members = case.get_keyword_and_members().1.iter();
        members.all(|member| capabilities.get_missing_extension(member.0).is_none())
            && 2 * case.compute_layout().1 as u64 + 96 <= capabilities.max_parameter_size
    };
    cases.iter().copied().enumerate().filter(is_supported).collect()
}

/// Generates the statements that copy each byte of `values` to a word of the output.
fn generate_copies(values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    values
        .into_iter()
        .map(|value| fill_template(COPY_TEMPLATE, &[("VALUE", value.as_ref())]))
        .collect()
}

fn create_aggregate_source(capabilities: &Capabilities, name: &str, cases: &[Aggregate]) -> Source {
    let generate_kernel = |(index, case): (usize, Aggregate)| {
        let (keyword, members) = case.get_keyword_and_members();
        let values = ["a", "b"]
            .into_iter()
            .flat_map(|name| (0..members.len()).map(move |index| format!("{name}.m{index}")));
        fill_template(
            AGGREGATE_TEMPLATE,
            &[
                ("KIND", keyword),
                ("MEMBERS", &case.format_members()),
                ("INDEX", &index.to_string()),
                ("COPIES", &generate_copies(values)),
            ],
        )
    };
    let kernels: String =
        list_supported(capabilities, cases).into_iter().map(generate_kernel).collect();
    Source::from_opencl_c(
        format!("by-value-{name}"),
        capabilities.get_type_pragmas() + &kernels,
        "",
    )
}

fn check_aggregates(check: &CheckContext, cases: &[Aggregate]) -> CheckResult {
    let program = check.build_declared_program()?;
    for (index, case) in list_supported(check.capabilities, cases) {
        let (ranges, size) = case.compute_layout();
        check.run_subtest(format_args!("case {index} [{}]", case.format_members()), || {
            let mut kernel = program.create_kernel(&format!("case_{index}"))?;
            let mut expected = vec![0xab, 1.5f32.to_bits(), 0xcdef];
            kernel.set_value(1, 0xabu8)?;
            kernel.set_value(3, 1.5f32)?;
            kernel.set_value(5, 0xcdefu16)?;
            for arg_index in [2, 4] {
                let bytes = generate_value_bytes(20 * arg_index as usize, size);
                kernel.set_bytes(arg_index, &bytes)?;
                expected.extend(
                    ranges
                        .iter()
                        .flat_map(|range| &bytes[range.clone()])
                        .map(|&byte| u32::from(byte)),
                );
            }
            check.check_kernel_output("the arguments", &mut kernel, &expected)
        });
    }
    Ok(())
}

fn create_widths_source(capabilities: &Capabilities) -> Source {
    let copies = generate_copies(["a", "b", "c"]);
    let generate_kernel = |scalar: Scalar| {
        fill_template(WIDTHS_TEMPLATE, &[("T", scalar.get_name()), ("COPIES", &copies)])
    };
    let kernels: String = list_scalars(capabilities).map(generate_kernel).collect();
    Source::from_opencl_c("by-value-widths", capabilities.get_type_pragmas() + &kernels, "")
}

/// The widths that `api.argument.TYPE` omits.
fn check_widths(check: &CheckContext) -> CheckResult {
    let program = check.build_declared_program()?;
    for scalar in list_scalars(check.capabilities) {
        check.run_subtest(scalar, || {
            let mut kernel = program.create_kernel(&format!("widths_{scalar}"))?;
            let mut expected = vec![0xab, 0xcd];
            kernel.set_value(1, 0xabu8)?;
            kernel.set_value(4, 0xcdu8)?;
            for (arg_index, width) in [(2, 2), (3, 8), (5, 4)] {
                let bytes = generate_value_bytes(10 * width, width * scalar.get_size());
                kernel.set_bytes(arg_index, &bytes)?;
                expected.extend(bytes.into_iter().map(u32::from));
            }
            check.check_kernel_output("the arguments", &mut kernel, &expected)
        });
    }
    Ok(())
}
