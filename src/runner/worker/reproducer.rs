//! Generates a stand-alone C program that runs a value check on a few inputs.

use crate::{
    cl::IlEntryPoint,
    device::Scalar,
    framework::Session,
    oracle::AcceptedValues,
    program::{Code, Source, template::fill_template},
    runner::DeviceLabel,
    sweep::{GUARD_BYTES, KernelEntry, KernelVariant, SweepPlan, get_column_offsets},
};

/// As in a sweep, a launch has a multiple of this many inputs.
const INPUT_GRANULARITY: usize = 384;

pub fn generate_reproducer(
    name: &str,
    plans: &[SweepPlan],
    session: &Session,
    device: &DeviceLabel,
) -> String {
    let (mut sources, mut launches) = (Vec::<&Source>::new(), String::new());
    for plan in plans {
        let inputs = plan.inputs.to_vec();
        for variant in &plan.variants {
            let existing_index = sources.iter().position(|source| **source == *variant.source);
            let number = existing_index.unwrap_or(sources.len());
            sources.extend(existing_index.is_none().then_some(&*variant.source));
            let program = match variant.source.code {
                Code::OpenClC(_) => format!("program{number}, NULL, 0"),
                Code::Spirv { .. } => format!("NULL, program{number}, sizeof program{number}"),
            };
            let options = quote_c_string(&session.builder.get_build_options(&variant.source));
            launches +=
                &format!("    {{{program}, {options}, {}}},\n", format_launch(variant, &inputs));
        }
    }
    let entry = sources.iter().find_map(|source| match source.code {
        Code::OpenClC(_) => None,
        Code::Spirv { entry: IlEntryPoint::Core, .. } => Some("CORE"),
        Code::Spirv { entry: IlEntryPoint::Khr, .. } => Some("KHR"),
    });
    fill_template(
        include_str!("../../../kernels/reproducer.c"),
        &[
            ("NAME", name),
            ("SPIRV_ENTRY", entry.unwrap_or("NONE")),
            ("PROGRAMS", &String::from_iter(sources.into_iter().enumerate().map(format_program))),
            ("LAUNCHES", &launches),
            ("PLATFORM", &device.platform_index.to_string()),
            ("DEVICE", &device.index.to_string()),
        ],
    )
}

fn format_program((number, source): (usize, &Source)) -> String {
    match &source.code {
        Code::OpenClC(text) => {
            let lines =
                text.split_inclusive('\n').map(|line| format!("\n    {}", quote_c_string(line)));
            format!("static const char program{number}[] ={};\n", String::from_iter(lines))
        }
        Code::Spirv { words, .. } => {
            let format_row = |words: &[u32]| {
                String::from_iter(words.iter().map(|word| format!(" {word:#010x},")))
            };
            let rows = String::from_iter(
                words.chunks(8).map(|words| format!("   {}\n", format_row(words))),
            );
            format!("static const uint32_t program{number}[] = {{\n{rows}}};\n")
        }
    }
}

/// The members of a `struct launch`, starting at `kernel`.
fn format_launch(variant: &KernelVariant, inputs: &[Vec<u64>]) -> String {
    let KernelVariant { rule, layout, entry: KernelEntry { kernel, case }, .. } = variant;
    let count = inputs.len().next_multiple_of(INPUT_GRANULARITY);
    let (operand_offsets, result_offsets) =
        (get_column_offsets(&rule.operands), get_column_offsets(&rule.results));
    let get_key = |index: usize| {
        let position = layout
            .get_position(index as u64)
            .map(|position| (position.width, position.literal_mask));
        (&inputs[index % inputs.len()][..rule.operands.len()], position)
    };
    let (mut operands, mut results) = (String::new(), String::new());
    for run in Vec::from_iter(0..count).chunk_by(|&a, &b| get_key(a) == get_key(b)) {
        let (input, Some((width, _))) = get_key(run[0]) else { continue };
        let format_span = |start: usize, scalar: Scalar| {
            format!("{}, {}, {}", start + run[0] * scalar.get_size(), scalar.get_size(), run.len())
        };
        let values = rule.operands.iter().zip(input).map(|(scalar, &bits)| scalar.with_bits(bits));
        for (value, offset) in values.clone().zip(&operand_offsets) {
            operands +=
                &format!("{{{}, {:#x}u}}, ", format_span(count * offset, value.scalar), value.bits);
        }
        let values = Vec::from_iter(values.map(|value| value.to_string())).join(", ");
        for (expected, offset) in rule.get_accepted_values(input).iter().zip(&result_offsets) {
            let (span, description) = (
                format_span(GUARD_BYTES + count * offset, expected.scalar),
                format!("width {width}, ({values})"),
            );
            results += &format!(
                "\n         {{{span}, {}}},",
                format_accepted_values(expected, &description, rule.clause)
            );
        }
    }
    let case = case.unwrap_or(0);
    let size = 2 * GUARD_BYTES
        + count * variant.get_output_bytes_per_input().max(operand_offsets[rule.operands.len()]);
    let (items, group) =
        (layout.count_work_items(count), usize::from(variant.max_work_group_size.is_some()));
    format!(
        "\"{kernel}\", {case}, {count}, {items}, {group}, {size},\n     \
         (const struct operand[]){{{operands}{{0}}}},\n     \
         (const struct result[]){{{results} {{0}}}}"
    )
}

/// The members of a `struct result`, starting at `kind`.
fn format_accepted_values(expected: &AcceptedValues, description: &str, clause: &str) -> String {
    let kind = match expected.scalar {
        scalar if scalar.get_float_format().is_some() => "FLOATING",
        scalar if scalar.is_signed_integer() => "SIGNED",
        _ => "UNSIGNED",
    };
    let ends = expected.ranges.iter().flat_map(|range| [*range.start(), *range.end()]);
    let ends = Vec::from_iter(ends.map(|rank| format!("{:#x}u", rank as u64))).join(", ");
    let accepted = quote_c_string(&format!("{expected} [{}]", expected.clause.unwrap_or(clause)));
    let (modulus, count) = (expected.modulus.unwrap_or(0), expected.ranges.len());
    format!(
        "{kind}, {modulus}, {},\n          {accepted}, {count}, (const uint64_t[]){{{ends}}}",
        quote_c_string(description)
    )
}

/// Returns a C string literal.
fn quote_c_string(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'\n' => "\\n".into(),
        // Two question marks would begin a trigraph.
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(text.bytes().map(escape)))
}
