//! Generates one program from all the instances of a kernel test.

use super::{
    SourceLanguage,
    definition::Instance,
    layout::{InstanceRegion, OutputLayout},
};
use crate::{
    device::{Capabilities, Scalar, Version},
    framework::launch::GUARD_SIZE,
    program::{
        Source,
        spirv::{FRAME, Module},
        template::fill_template,
    },
};

const PRELUDE_TEMPLATE: &str = include_str!("../../../../kernels/examples/prelude.cl");
const INSTANCE_TEMPLATE: &str = include_str!("../../../../kernels/examples/instance.cl");
const KERNEL_TEMPLATE: &str = include_str!("../../../../kernels/examples/frame.cl");
const SPIRV_INSTANCE_TEMPLATE: &str = include_str!("../../../../spirv/instance.spvasm");

/// Lists the names that a test's source may use as `${NAME}`. OpenCL C has macros for the others.
pub fn list_placeholders(language: SourceLanguage) -> &'static [&'static str] {
    match language {
        SourceLanguage::OpenClC => &["VARIANT"],
        SourceLanguage::SpirvAssembly => &["VARIANT", "T", "TN", "UN", "O", "N", "BYTES", "OFFSET"],
    }
}

pub fn render_opencl_c(name: &str, layout: &OutputLayout, capabilities: &Capabilities) -> Source {
    let has_long = capabilities.get_missing_extension(Scalar::Long).is_none();
    let prelude = fill_template(
        PRELUDE_TEMPLATE,
        &[
            ("WIDEST", if has_long { "ulong16" } else { "uint16" }),
            ("GUARD_WORDS", &(GUARD_SIZE / 4).to_string()),
        ],
    );
    let text = capabilities.get_type_pragmas() + &prelude + &render_opencl_c_instances(layout);
    let language_option = if layout.test.version >= Version(2, 0) {
        capabilities.get_newest_language_option()
    } else {
        String::new()
    };
    let options = format!("{language_option} {}", layout.test.build_options);
    Source::from_opencl_c(name, text, options.trim())
}

/// Renders a function for each instance, and a kernel that calls them unless the test defines one.
pub fn render_opencl_c_instances(layout: &OutputLayout) -> String {
    let source = &layout.test.source;
    let (mut text, mut calls) = (String::new(), String::new());
    for (index, &InstanceRegion { instance, offset, .. }) in layout.regions.iter().enumerate() {
        let Instance { scalar, width, output_scalar, variant, .. } = instance;
        text += &fill_template(
            INSTANCE_TEMPLATE,
            &[
                ("INSTANCE", &index.to_string()),
                ("T", scalar.get_name()),
                ("N", &width.to_string()),
                ("TN", &instance.format_vector_type(scalar)),
                ("UN", &instance.format_vector_type(scalar.to_integer_type(false))),
                ("O", output_scalar.get_name()),
                ("SLOTS", &instance.get_storage_width().to_string()),
                ("VECTOR", if width == 1 { "" } else { "v" }),
                ("TEXT", &fill_template(source, &[("VARIANT", variant)])),
            ],
        );
        calls += &format!(
            "    check_{index}((global {output_scalar} *)(out + {offset}), \
             (global const {scalar} *)in, (constant {scalar} *)table, (local {scalar} *)scratch);\n"
        );
        // The instances share the scratch memory.
        if source.contains("scratch") {
            calls += "    barrier(CLK_LOCAL_MEM_FENCE);\n";
        }
    }
    if !source.contains("kernel void run(") {
        text += &fill_template(KERNEL_TEMPLATE, &[("CALLS", &calls)]);
    }
    text
}

pub fn render_spirv(layout: &OutputLayout) -> Module {
    let fragments = layout.regions.iter().map(|region| render_spirv_fragment(layout, region));
    Module::new(FRAME, &Vec::from_iter(fragments), layout.address_bits, layout.test.version)
}

fn render_spirv_fragment(layout: &OutputLayout, region: &InstanceRegion) -> String {
    let (test, instance) = (layout.test, region.instance);
    let Instance { scalar, width, output_scalar, variant, .. } = instance;
    let mut text = SPIRV_INSTANCE_TEMPLATE.to_owned();
    let (mut specs, mut output_index) = (test.outputs.iter().zip(&region.max_counts).peekable(), 0);
    for (line_number, line) in (1..).zip(test.source.lines()) {
        text += &expand_pseudo_instruction(line, instance, output_index);
        if let Some((spec, count)) = specs.next_if(|(spec, _)| spec.line_number == line_number) {
            output_index += count * spec.values.len();
        }
    }
    let vector_type = instance.format_vector_type(scalar);
    // The buffers are declared as pointers to uint, and OpBitcast must change the type.
    let select_cast = |type_name| if type_name == "uint" { "OpCopyObject" } else { "OpBitcast" };
    fill_template(
        &text,
        &[
            ("T", scalar.get_name()),
            ("TN", &vector_type),
            ("UN", &instance.format_vector_type(scalar.to_integer_type(false))),
            ("O", output_scalar.get_name()),
            ("VARIANT", variant),
            ("N", &width.to_string()),
            ("BYTES", &scalar.get_size().to_string()),
            ("OFFSET", &(region.offset / 4).to_string()),
            ("OUTPUT_CAST", select_cast(output_scalar.get_name())),
            ("INPUT_CAST", select_cast(&vector_type)),
        ],
    )
}

/// Expands `Input`, `Output` and `OutputLanes`; the last two store from `output_index` on. Any other
/// line is unchanged.
fn expand_pseudo_instruction(line: &str, instance: Instance, output_index: usize) -> String {
    let output_scalar = instance.output_scalar;
    let render_store = |value: &str, index: usize| {
        format!(
            "%out{index} = OpInBoundsPtrAccessChain %global_{output_scalar} %out %size_{index}\n\
             OpStore %out{index} {value}\n"
        )
    };
    match Vec::from_iter(line.split(';').next().unwrap_or_default().split_whitespace())[..] {
        [result, "=", "Input", index] => {
            let input_type = instance.format_vector_type(instance.scalar);
            format!(
                "{result}_pointer = OpInBoundsPtrAccessChain %global_{input_type} %in %size_{index}\n\
                 {result} = OpLoad %{input_type} {result}_pointer\n"
            )
        }
        ["OutputLanes", value] if instance.width > 1 => (0..instance.width)
            .map(|lane| {
                let id = format!("%lane{}", output_index + lane);
                let store = render_store(&id, output_index + lane);
                format!("{id} = OpCompositeExtract %{output_scalar} {value} {lane}\n{store}")
            })
            .collect(),
        ["Output" | "OutputLanes", value] => render_store(value, output_index),
        _ => format!("{line}\n"),
    }
}
