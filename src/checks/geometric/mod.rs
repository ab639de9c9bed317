//! The `geometric` suite, with the bounds of OpenCL C, "Relative Error as ULPs".

mod prefilter;
mod reference;

use super::math::sampling::get_float_format;
use crate::{
    device::{FloatCapabilities, Profile, Scalar},
    framework::{
        Check,
        value::{Binding, BuiltinOperation, InputStrategy, KernelBody, OperationBatch},
    },
    inputs::{BitRange, Random},
    oracle::{AccuracyRule, FloatMode, prefilter::create_predicate_prefilter},
    softfloat::Format,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum GeometricKind {
    Dot,
    Cross,
    Length,
    Distance,
    Normalize,
}

use GeometricKind::{Cross, Distance, Dot, Length, Normalize};

struct GeometricRow {
    name: &'static str,
    kind: GeometricKind,
    /// For half, float and double: `[a, b]` for a bound of `a + b * width`, or `None` if the
    /// function does not exist for the type. The unit is ULP, except for `dot` and `cross`, where
    /// it is `epsilon * M^2` and `M` is the largest component magnitude.
    bounds: [Option<[f64; 2]>; 3],
}

#[rustfmt::skip]
static FUNCTIONS: &[GeometricRow] = &[
    GeometricRow { name: "dot", kind: Dot, bounds: [Some([-1., 2.]); 3] },
    GeometricRow { name: "cross", kind: Cross, bounds: [Some([3., 0.]); 3] },
    GeometricRow { name: "length", kind: Length, bounds: [Some([0.25, 0.5]), Some([2.75, 0.5]), Some([5.5, 1.])] },
    GeometricRow { name: "distance", kind: Distance, bounds: [Some([0., 2.]), Some([2.5, 2.]), Some([5.5, 2.])] },
    GeometricRow { name: "normalize", kind: Normalize, bounds: [Some([1., 1.]), Some([2., 1.]), Some([4.5, 1.])] },
    GeometricRow { name: "fast_length", kind: Length, bounds: [None, Some([8191.5, 1.]), None] },
    GeometricRow { name: "fast_distance", kind: Distance, bounds: [None, Some([8191.5, 2.]), None] },
    GeometricRow { name: "fast_normalize", kind: Normalize, bounds: [None, Some([8192., 1.]), None] },
];

/// A geometric function at one vector width on one device. Its operands are interleaved: lane 0 of
/// each vector, then lane 1 of each vector, and so on.
#[derive(Clone, Copy)]
struct GeometricFunction {
    kind: GeometricKind,
    scalar: Scalar,
    format: Format,
    arithmetic: FloatCapabilities,
    /// `None` if the accuracy is implementation-defined.
    bound: Option<f64>,
    /// Whether it is a `fast_` function, which may square its components without scaling them.
    is_fast: bool,
}

impl GeometricFunction {
    /// Returns the exponent of `epsilon` in the bounds of `dot` and `cross`. The specification uses
    /// float's epsilon for double too.
    fn get_epsilon_exponent(&self) -> i32 {
        -(self.format.fraction_bits.min(Format::SINGLE.fraction_bits) as i32)
    }

    /// Returns the exponents of the largest component for which squares neither overflow nor lose
    /// precision to underflow.
    fn get_safe_exponents(&self) -> std::ops::RangeInclusive<i32> {
        (self.format.get_min_exponent() - self.get_epsilon_exponent()) / 2 + 1
            ..=self.format.get_max_exponent() / 2 - 2
    }
}

impl GeometricKind {
    fn get_vector_count(self) -> usize {
        if matches!(self, Length | Normalize) { 1 } else { 2 }
    }

    fn get_result_count(self, width: usize) -> usize {
        if matches!(self, Cross | Normalize) { width } else { 1 }
    }
}

/// Samples components of similar magnitude, some close enough for cancellation.
fn sample_similar_magnitudes(ranges: &mut [BitRange], scalar: Scalar, random: &mut Random) {
    let format = get_float_format(scalar);
    let exponent = ranges[0].get_exponent(format) / random.choose_from(&[1, 2, 4, 16]);
    let max_exponent_difference = random.choose_from(&[0, 2, 2, format.fraction_bits as i32]);
    ranges.fill_with(|| {
        BitRange::from_binade(
            format,
            exponent - random.next_in_range(0..=max_exponent_difference),
            random.is_one_in(2),
        )
    });
}

fn create_builtin(
    row: &'static GeometricRow,
    scalar: Scalar,
    [constant, slope]: [f64; 2],
) -> BuiltinOperation {
    let (kind, vector_count) = (row.kind, row.kind.get_vector_count());
    let rule = move |float_mode: &FloatMode, width: usize| {
        let arithmetic = float_mode.get_arithmetic(scalar);
        let bound =
            (arithmetic.profile == Profile::Full).then_some(constant + slope * width as f64);
        let function = GeometricFunction {
            kind,
            scalar,
            format: get_float_format(scalar),
            arithmetic,
            bound,
            is_fast: row.name.starts_with("fast_"),
        };
        let (operands, results) =
            (vec![scalar; vector_count * width], vec![scalar; kind.get_result_count(width)]);
        AccuracyRule {
            may_flush_operands: arithmetic.may_flush,
            returns_operand: kind == Normalize,
            prefilter: create_predicate_prefilter(function),
            ..AccuracyRule::new(
                &operands,
                &results,
                "OpenCL C, \"Geometric Functions\"",
                move |bits| function.get_accepted_values(bits),
            )
        }
    };
    let generate_body = move |width: usize| {
        let vector =
            |first| Binding::Lanes((first..vector_count * width).step_by(vector_count).collect());
        KernelBody::from_call(row.name, vector_count).with_bindings(
            (0..vector_count).map(vector).collect(),
            Binding::from_lanes(0, kind.get_result_count(width)),
        )
    };
    let builtin = BuiltinOperation::new(
        format!("geometric.{}.{scalar}", row.name),
        &vec![scalar; 4 * vector_count],
        rule,
        generate_body,
    );
    builtin
        .with_domain(|domain| domain.relation = Some(sample_similar_magnitudes))
        .with_cross_lane_widths(if kind == Cross { &[3, 4] } else { &[1, 2, 3, 4] })
}

pub fn create_checks() -> Vec<Check> {
    let create_type_checks = |(column, scalar): (usize, Scalar)| {
        let builtins = FUNCTIONS
            .iter()
            .filter_map(move |row| Some(create_builtin(row, scalar, row.bounds[column]?)));
        OperationBatch::new(builtins).create_checks(InputStrategy::Combined)
    };
    Scalar::FLOATS.into_iter().enumerate().flat_map(create_type_checks).collect()
}
