//! The relational functions whose results depend on several lanes: `any`, `all` and the shuffles.

use super::CLAUSE;
use crate::{
    config::WIDTHS,
    device::{Scalar, Version},
    framework::{
        Check, Requirement,
        value::{Binding, BuiltinOperation, InputStrategy, KernelBody, OperationBatch},
    },
    inputs::{BitRange, Random},
    oracle::{FloatMode, cross_lane},
};

const SHUFFLE_CLAUSE: &str = "OpenCL C, \"Miscellaneous Vector Functions\"";
const MAX_WIDTH: usize = 16;
const SHUFFLES: [(&str, &str); 2] = [
    ("shuffle", include_str!("../../../kernels/value/shuffle.cl")),
    ("shuffle2", include_str!("../../../kernels/value/shuffle2.cl")),
];

/// Gives all lanes but at most one the same sign bit, which uniform sampling would rarely do.
fn sample_one_differing_lane(ranges: &mut [BitRange], scalar: Scalar, random: &mut Random) {
    let get_sign_range = |negative: bool| {
        BitRange::new(
            u64::from(negative) << (scalar.get_bit_width() - 1),
            scalar.get_bit_width() - 1,
        )
    };
    let negative = random.is_one_in(2);
    ranges.fill(get_sign_range(negative));
    if let Some(differing) = ranges.get_mut(random.next_below(MAX_WIDTH + MAX_WIDTH / 4)) {
        *differing = get_sign_range(!negative);
    }
}

/// `any` is true unless all sign bits are clear, and `all` is false unless all are set.
fn create_reduction(name: &'static str, is_any: bool, scalar: Scalar) -> BuiltinOperation {
    let rule = move |_: &FloatMode, width: usize| {
        let sign_shift = scalar.get_bit_width() - 1;
        cross_lane::create_rule(&vec![scalar; width], &[Scalar::Int], CLAUSE, move |lanes, _| {
            let differs = (0..width).any(|lane| (lanes(lane) >> sign_shift == 1) == is_any);
            (differs == is_any).into()
        })
    };
    let generate_body = move |width| {
        KernelBody::from_call(name, 1)
            .with_bindings(vec![Binding::from_lanes(0, width)], Binding::from_lanes(0, 1))
    };
    let builtin = BuiltinOperation::new(
        format!("relational.{name}.{scalar}"),
        &[scalar; MAX_WIDTH],
        rule,
        generate_body,
    );
    builtin
        .with_domain(|domain| domain.relation = Some(sample_one_differing_lane))
        .with_cross_lane_widths(&WIDTHS)
}

/// The operands are a selector of the source width, the lanes of each source vector, and the lanes
/// of the mask.
fn create_shuffle(source_count: usize, scalar: Scalar) -> BuiltinOperation {
    let (name, body) = SHUFFLES[source_count - 1];
    let mask_start = 1 + source_count * MAX_WIDTH;
    let operands = move |width| {
        [
            vec![Scalar::Uchar],
            vec![scalar; source_count * MAX_WIDTH],
            vec![scalar.to_integer_type(false); width],
        ]
        .concat()
    };
    let rule = move |_: &FloatMode, width: usize| {
        cross_lane::create_rule(
            &operands(width),
            &vec![scalar; width],
            SHUFFLE_CLAUSE,
            move |bits, lane| {
                let size = 2 << (bits(0) & 3);
                let selector = bits(mask_start + lane) as usize % (source_count * size);
                bits(1 + selector / size * MAX_WIDTH + selector % size)
            },
        )
        .with_nan_quieting()
    };
    let generate_body = move |width| {
        let vectors =
            (0..source_count).map(|source| Binding::from_lanes(1 + source * MAX_WIDTH, MAX_WIDTH));
        let bindings = [Binding::from_lanes(0, 1)]
            .into_iter()
            .chain(vectors)
            .chain([Binding::from_lanes(mask_start, width)]);
        KernelBody::from_statements(body.into())
            .with_bindings(bindings.collect(), Binding::from_lanes(0, width))
    };
    let builtin = BuiltinOperation::new(
        format!("relational.{name}.{scalar}"),
        &operands(MAX_WIDTH),
        rule,
        generate_body,
    );
    BuiltinOperation {
        requirement: Requirement::LanguageVersion(Version(1, 1)),
        standard_samples: 1 << 16,
        ..builtin.with_cross_lane_widths(&[2, 4, 8, 16])
    }
}

pub fn create_checks() -> Vec<Check> {
    let signed = || Scalar::INTEGERS.into_iter().filter(|scalar| scalar.is_signed_integer());
    let reductions = [("any", true), ("all", false)].map(|(name, is_any)| {
        OperationBatch::new(signed().map(|scalar| create_reduction(name, is_any, scalar)))
            .create_checks(InputStrategy::Combined)
    });
    // A shuffle kernel is large, so each type has its own programs.
    let shuffles = [1, 2].into_iter().flat_map(|source_count| {
        Scalar::iter_all().map(move |scalar| {
            OperationBatch::new([create_shuffle(source_count, scalar)])
                .create_checks(InputStrategy::Combined)
        })
    });
    reductions.into_iter().chain(shuffles).flatten().collect()
}
