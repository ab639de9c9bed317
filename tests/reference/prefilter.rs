//! Tests that the prefilter is sound, and that it accepts most correct results.

use crate::{create_inputs, get_sample_count, list_operations, mpfr};
use bytemuck::{cast_slice, cast_slice_mut};
use clcheck::{
    checks::math::{MathOperation, OperandKind},
    device::Scalar,
    framework::value::EdgeCaseMode,
    inputs::Random,
    oracle::{
        AccuracyRule, Column, FloatMode,
        prefilter::{BLOCK_SIZE, ERROR_MARGIN, FloatPrefilter, Prefilter, Scratch},
    },
    sys::simd::Isa,
};

/// Returns the prefilter's error bound for each of at most `BLOCK_SIZE` rows. A row holds the
/// operands followed by the results.
pub fn run_prefilter(
    prefilter: &dyn Prefilter,
    rule: &AccuracyRule,
    rows: &[Vec<u64>],
) -> Vec<f64> {
    let scalars = [&rule.operands[..], &rule.results].concat();
    let pack = |(index, scalar): (usize, &Scalar)| {
        let bytes = (0..BLOCK_SIZE).flat_map(|row| {
            rows[row % rows.len()][index].to_le_bytes().into_iter().take(scalar.get_size())
        });
        let mut words = vec![0u64; BLOCK_SIZE * scalar.get_size() / 8];
        cast_slice_mut::<u64, u8>(&mut words).copy_from_slice(&Vec::from_iter(bytes));
        words
    };
    let packed = Vec::from_iter(scalars.iter().enumerate().map(pack));
    let is_consecutive = rows.len() == BLOCK_SIZE
        && rows.windows(2).all(|pair| pair[1][0] == pair[0][0].wrapping_add(1));
    let columns = Vec::from_iter(scalars.iter().zip(&packed).map(|(&scalar, words)| Column {
        scalar,
        bytes: cast_slice(words),
        is_consecutive,
    }));
    let (operands, results) = columns.split_at(rule.operands.len());
    let mut scratch = Scratch::new_boxed();
    let max_error = prefilter.bound_errors(operands, results, &mut scratch);
    if max_error == 0.0 {
        return vec![0.0; rows.len()];
    }
    assert!(scratch.errors.iter().all(|&error| error <= max_error));
    scratch.errors[..rows.len()].to_vec()
}

/// Appends the correctly rounded results to each input. With `corruption`, one result of each input
/// is corrupted.
pub fn append_results(
    rule: &AccuracyRule,
    inputs: &[Vec<u64>],
    mut corruption: Option<&mut Random>,
) -> Vec<Vec<u64>> {
    let row = |input: &Vec<u64>| {
        let mut results = Vec::from_iter(
            rule.get_accepted_values(input)
                .iter()
                .map(|expected| expected.correctly_rounded.unwrap_or(0)),
        );
        if let Some(random) = &mut corruption {
            let index = random.next_below(results.len());
            let (correctly_rounded, scalar) = (results[index], rule.results[index]);
            let perturbed = correctly_rounded.wrapping_add(
                (random.choose_from(&[1i64, 1, 2, 3, 5, 17, 128]) * random.choose_from(&[1, -1]))
                    as u64,
            );
            let infinity = scalar.get_float_format().map_or(1, |format| format.get_infinity_bits());
            let special_values = [
                0,
                infinity,
                infinity - 1,
                !0,
                correctly_rounded ^ 1 << (scalar.get_bit_width() - 1),
                random.next_u64(),
            ];
            results[index] =
                if random.is_one_in(3) { random.choose_from(&special_values) } else { perturbed }
                    & scalar.get_mask();
        }
        [&input[..], &results].concat()
    };
    inputs.iter().map(row).collect()
}

/// Asserts that if the prefilter accepts `row`, the reference accepts it with an error of at most
/// `bound`.
pub fn assert_sound(name: &str, rule: &AccuracyRule, row: &[u64], bound: f64) {
    let (input, actual) = row.split_at(rule.operands.len());
    if bound < rule.bound.unwrap_or(f64::INFINITY) {
        let verdict = rule.verify_results(input, actual);
        let error = verdict.error.unwrap_or(0) as f64 / 1000.0;
        assert!(
            verdict.is_accepted && error <= bound + 0.0005,
            "{name} {row:x?}: prefilter bound {bound}, reference {verdict:?}"
        );
    }
}

/// Returns blocks of consecutive floats, on both sides of each interpolation limit and at random
/// positions.
fn generate_consecutive_blocks(operation: &MathOperation, random: &mut Random) -> Vec<Vec<u64>> {
    if operation.scalar != Scalar::Float || operation.function.operands != [OperandKind::Real] {
        return Vec::new();
    }
    let boundaries = [f32::MIN_POSITIVE, 0.125, 0.25, 512.0, 65536.0, 16777216.0]
        .map(|x| u64::from(x.to_bits()));
    let boundary_starts = boundaries.into_iter().flat_map(|bits| [bits - BLOCK_SIZE as u64, bits]);
    let random_starts =
        Vec::from_iter((0..get_sample_count() / 384).map(|_| random.next_u64() % 0x7f00_0000));
    let signed =
        boundary_starts.chain(random_starts).map(|bits| bits | random.next_u64() & 1 << 31);
    signed.flat_map(|first| (first..).take(BLOCK_SIZE)).map(|bits| vec![bits]).collect()
}

/// Returns double inputs in which most operands are subnormal or close to overflow.
fn generate_extreme_inputs(operation: &MathOperation, random: &mut Random) -> Vec<Vec<u64>> {
    if operation.scalar != Scalar::Double {
        return Vec::new();
    }
    let ordinary = create_inputs(operation, get_sample_count()).to_vec().into_iter().rev();
    let mut inputs = Vec::from_iter(ordinary.take(get_sample_count() as usize / 4));
    for input in &mut inputs {
        for (bits, kind) in input.iter_mut().zip(operation.function.operands) {
            if *kind == OperandKind::Real && !random.is_one_in(3) {
                let subnormal = random.next_u64() >> (12 + random.next_below(52));
                let huge = f64::MAX.to_bits() - (random.next_u64() >> 10);
                *bits = random.choose_from(&[subnormal, huge]) | random.next_u64() & 1 << 63;
            }
        }
    }
    inputs
}

fn for_each_prefilter(
    float_mode: &FloatMode,
    mut test: impl FnMut(&MathOperation, &AccuracyRule, &[Vec<u64>], Vec<f64>),
) {
    let mut random = Random::new(1, "spoil");
    for operation in list_operations() {
        let float_rule = operation.create_float_rule(float_mode, EdgeCaseMode::Bounded);
        let rule = AccuracyRule::from(float_rule.clone());
        let ordinary = create_inputs(&operation, get_sample_count()).to_vec();
        let inputs = [
            generate_consecutive_blocks(&operation, &mut random),
            ordinary,
            generate_extreme_inputs(&operation, &mut random),
        ]
        .concat();
        for inputs in inputs.chunks(BLOCK_SIZE) {
            for is_correct in [true, false] {
                let rows = append_results(&rule, inputs, (!is_correct).then_some(&mut random));
                for isa in Isa::list_available() {
                    let prefilter = FloatPrefilter::new(&float_rule, isa).unwrap();
                    test(&operation, &rule, &rows, run_prefilter(&prefilter, &rule, &rows));
                }
            }
        }
    }
}

#[test]
fn prefilter_accepts_nothing_that_the_reference_rejects() {
    for float_mode in [FloatMode::IEEE, FloatMode::from_flags(true, true, true)] {
        for_each_prefilter(&float_mode, |operation, rule, rows, bounds| {
            rows.iter()
                .zip(bounds)
                .for_each(|(row, bound)| assert_sound(operation.function.name, rule, row, bound));
        });
    }
}

#[test]
fn prefilter_rejects_one_corrupted_result_in_a_consecutive_block() {
    let mut random = Random::new(1, "lone");
    for operation in list_operations() {
        let float_rule = operation.create_float_rule(&FloatMode::IEEE, EdgeCaseMode::Bounded);
        let rule = AccuracyRule::from(float_rule.clone());
        for inputs in generate_consecutive_blocks(&operation, &mut random).chunks(BLOCK_SIZE) {
            let mut rows = append_results(&rule, inputs, None);
            for row in rows.iter_mut().filter(|row| f32::from_bits(row[1] as u32).is_nan()) {
                row[1] |= row[0] & 0xffff;
            }
            let index = random.next_below(BLOCK_SIZE);
            rows[index] =
                append_results(&rule, &inputs[index..=index], Some(&mut random)).remove(0);
            for isa in Isa::list_available() {
                let bounds =
                    run_prefilter(&FloatPrefilter::new(&float_rule, isa).unwrap(), &rule, &rows);
                assert_sound(operation.function.name, &rule, &rows[index], bounds[index]);
            }
        }
    }
}

#[test]
fn estimates_are_within_half_the_error_margin_of_mpfr() {
    for_each_prefilter(&FloatMode::IEEE, |operation, rule, rows, bounds| {
        for (row, bound) in
            rows.iter().zip(bounds).filter(|(_, bound)| *bound > 0.0 && *bound < 20.0)
        {
            let value = |(scalar, &bits): (&Scalar, &u64)| mpfr::from_value(scalar.with_bits(bits));
            let operands = Vec::from_iter(rule.operands.iter().zip(row).map(value));
            let exact = mpfr::evaluate_function(operation.function.name, &operands).unwrap();
            let actual = value((&operation.scalar, &row[operands.len()]));
            let error =
                mpfr::measure_error(&actual, &exact, operation.scalar.get_float_format().unwrap());
            assert!(
                error + ERROR_MARGIN / 2.0 <= bound,
                "{} {row:x?}: prefilter bound {bound}, MPFR error {error}",
                operation.function.name
            );
        }
    });
}

#[test]
fn prefilter_accepts_nearly_all_correct_results() {
    for operation in list_operations() {
        let rule = AccuracyRule::from(
            operation.create_float_rule(&FloatMode::IEEE, EdgeCaseMode::Bounded),
        );
        let Some(prefilter) = &rule.prefilter else { continue };
        // Skip the special values and the first samples, which cluster around them.
        let inputs = create_inputs(&operation, 1 << 32);
        let inputs = Vec::from_iter(
            (0..BLOCK_SIZE as u64).map(|region| inputs.get_input((1 << 20) + region * 4099)),
        );
        let bounds = run_prefilter(&**prefilter, &rule, &append_results(&rule, &inputs, None));
        let accepted_count = bounds.iter().filter(|&&bound| bound < 0.501).count();
        assert!(
            accepted_count * 100 >= BLOCK_SIZE * 94,
            "{} {}: accepted only {accepted_count} of {BLOCK_SIZE} correct results",
            operation.function.name,
            operation.scalar
        );
    }
}
