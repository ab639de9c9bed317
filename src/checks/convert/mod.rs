//! The `convert` suite: `convert_*`, casts, implicit conversions and `as_*`.

use crate::{
    device::Scalar,
    framework::{
        Check,
        value::{BuiltinOperation, InputStrategy, KernelBody, OperationBatch, format_vector_type},
    },
    inputs::{InputDomain, critical_points::list_conversion_edges},
    oracle::{FloatMode, conversion::Conversion, integer},
    softfloat::Rounding,
};

/// The function name suffix of each rounding mode. The first entry is the default mode.
pub const ROUNDING_MODES: [(&str, Option<Rounding>); 5] = [
    ("", None),
    ("_rte", Some(Rounding::NearestEven)),
    ("_rtz", Some(Rounding::TowardZero)),
    ("_rtp", Some(Rounding::Up)),
    ("_rtn", Some(Rounding::Down)),
];

/// Sets the inputs of `builtin` for a conversion to `to`: its limits and rounding ties first, then
/// samples from the binades in which it rounds or overflows.
pub fn with_conversion_inputs(builtin: BuiltinOperation, to: Scalar) -> BuiltinOperation {
    let hard_cases = |domain: &InputDomain| {
        let operand = &domain.operands[0];
        operand
            .special_values
            .iter()
            .chain(&operand.critical_points)
            .map(|&bits| vec![bits])
            .collect()
    };
    let restrict_domain = move |domain: &mut InputDomain| {
        let binades = to.get_float_format().map_or(-2..=to.get_bit_width() as i32, |format| {
            format.get_min_subnormal_exponent() - 2..=format.get_max_exponent() + 1
        });
        let mut operand = domain.operands[0].clone().with_binades(binades);
        operand.critical_points = list_conversion_edges(operand.scalar, to);
        domain.operands[0] = operand;
    };
    BuiltinOperation { hard_cases: Box::new(hard_cases), ..builtin.with_domain(restrict_domain) }
}

fn create_conversion(
    name_stem: &str,
    conversion: Conversion,
    generate_body: impl Fn(usize) -> KernelBody + Send + Sync + 'static,
) -> BuiltinOperation {
    let Conversion { from, to, .. } = conversion;
    let rule = move |float_mode: &FloatMode, _| conversion.create_rule(float_mode);
    with_conversion_inputs(
        BuiltinOperation {
            types: vec![from, to],
            ..BuiltinOperation::new(
                format!("convert.{name_stem}.{from}"),
                &[from],
                rule,
                generate_body,
            )
        },
        to,
    )
}

fn create_reinterpretation(from: Scalar, to: Scalar) -> BuiltinOperation {
    let rule = move |_: &FloatMode, _| {
        integer::create_rule(
            &[from],
            to,
            "OpenCL C, \"Reinterpreting Data as Another Type\"",
            |[x, ..]| Some(x),
        )
    };
    let generate_body =
        move |width| KernelBody::from_call(&format!("as_{}", format_vector_type(to, width)), 1);
    BuiltinOperation {
        types: vec![from, to],
        ..BuiltinOperation::new(format!("convert.as_{to}.{from}"), &[from], rule, generate_body)
    }
}

fn list_conversions(from: Scalar, to: Scalar) -> Vec<BuiltinOperation> {
    let default_conversion = Conversion { from, to, saturate: false, rounding: None };
    let saturations =
        &[("", false), ("_sat", true)][..if to.get_float_format().is_some() { 1 } else { 2 }];
    let explicit = saturations.iter().flat_map(|&(saturation_suffix, saturate)| {
        ROUNDING_MODES.map(|(rounding_suffix, rounding)| {
            let generate_body = move |width| {
                KernelBody::from_call(
                    &format!(
                        "convert_{}{saturation_suffix}{rounding_suffix}",
                        format_vector_type(to, width)
                    ),
                    1,
                )
            };
            create_conversion(
                &format!("{to}{saturation_suffix}{rounding_suffix}"),
                Conversion { saturate, rounding, ..default_conversion },
                generate_body,
            )
        })
    });
    // OpenCL C has neither casts nor implicit conversions between vector types.
    let scalar_only =
        [("cast", format!("({to})x")), ("implicit", "x".into())].map(|(kind, expression)| {
            BuiltinOperation {
                widths: &[1],
                ..create_conversion(&format!("{kind}_{to}"), default_conversion, move |_| {
                    KernelBody::from_expression(&expression)
                })
            }
        });
    let reinterpreted =
        (from != to && from.get_size() == to.get_size()).then(|| create_reinterpretation(from, to));
    explicit.chain(scalar_only).chain(reinterpreted).collect()
}

pub fn create_checks() -> Vec<Check> {
    let pairs = Scalar::iter_all().flat_map(|to| Scalar::iter_all().map(move |from| (from, to)));
    pairs
        .flat_map(|(from, to)| {
            OperationBatch::new(list_conversions(from, to)).create_checks(InputStrategy::Combined)
        })
        .collect()
}
