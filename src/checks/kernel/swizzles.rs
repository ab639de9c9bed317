//! Generates kernel tests that assign random lanes between vectors of every pair of widths.

use crate::{
    config::WIDTHS,
    framework::{Check, kernel_test::parse_builtin_test},
    inputs::Random,
    program::template::fill_template,
};

const FRAME_TEMPLATE: &str = include_str!("../../../kernels/swizzles/frame.cl");
const MOVE_TEMPLATE: &str = include_str!("../../../kernels/swizzles/move.cl");

/// The index in the input of the destination's initial lanes, which follow those of the source.
const DESTINATION_OFFSET: usize = 16;

/// Generates the statements that assign each pair's lane of `from` to its lane of `to`.
type SwizzleForm = fn(&[(usize, usize)]) -> String;

const FORMS: [(&str, SwizzleForm); 3] = [
    ("kernel.swizzle.copy", |lane_pairs| format_swizzle("from", lane_pairs)),
    ("kernel.swizzle.call", |lane_pairs| format_swizzle("same(from)", lane_pairs)),
    ("kernel.swizzle.cast", |lane_pairs| {
        let format_lane = |(from, to): &_| format!("((T *)&to)[{to}] = ((T *)&from)[{from}];");
        lane_pairs.iter().map(format_lane).collect()
    }),
];

pub fn create_checks() -> Vec<Check> {
    let create_test_checks = |(name, form)| {
        parse_builtin_test(&format!("{name}.cl"), &generate_test(name, form)).into_checks(name)
    };
    FORMS.into_iter().flat_map(create_test_checks).collect()
}

fn format_swizzle(source: &str, lane_pairs: &[(usize, usize)]) -> String {
    let (source_lanes, destination_lanes): (String, String) =
        lane_pairs.iter().map(|(from, to)| (format!("{from:x}"), format!("{to:x}"))).unzip();
    format!("to.s{destination_lanes} = {source}.s{source_lanes};")
}

/// The seed is fixed, as a program must not depend on the run's seed.
fn generate_test(name: &str, form: SwizzleForm) -> String {
    let (mut random, mut moves) = (Random::new(0, name), String::new());
    for &source_width in &WIDTHS[1..] {
        for &destination_width in &WIDTHS[1..] {
            moves += &generate_move(&mut random, form, source_width, destination_width);
        }
    }
    fill_template(FRAME_TEMPLATE, &[("MOVES", &moves)])
}

fn generate_move(
    random: &mut Random,
    form: SwizzleForm,
    source_width: usize,
    destination_width: usize,
) -> String {
    let lane_counts = &WIDTHS[..WIDTHS.partition_point(|&width| width <= destination_width)];
    let lane_count = random.choose_from(lane_counts);
    let mut free_lanes = Vec::from_iter(0..destination_width);
    let lane_pairs = Vec::from_iter((0..lane_count).map(|_| {
        let source_lane = random.next_below(source_width);
        (source_lane, free_lanes.swap_remove(random.next_below(free_lanes.len())))
    }));
    let expected_values = (0..destination_width).map(|lane| {
        let pair = lane_pairs.iter().find(|pair| pair.1 == lane);
        format!("in[{}]", pair.map_or(DESTINATION_OFFSET + lane, |pair| pair.0))
    });
    fill_template(
        MOVE_TEMPLATE,
        &[
            ("FROM", &source_width.to_string()),
            ("TO", &destination_width.to_string()),
            ("OLD_LANES", &DESTINATION_OFFSET.to_string()),
            ("MOVED", &form(&lane_pairs).replace("same", &format!("OWN(same{source_width})"))),
            ("RESULTS", &Vec::from_iter(expected_values).join(", ")),
        ],
    )
}
