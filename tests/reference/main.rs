//! Tests the soft-float reference and the prefilter against MPFR.
//!
//! For a longer run: `CLCHECK_TEST_SAMPLES=1000000 cargo test --release --test reference`.

mod conversions;
mod functions;
mod inputs;
mod mpfr;
mod prefilter;
mod wide_float;

use clcheck::{
    checks::math::{FUNCTIONS, MathOperation, MathVariant},
    framework::value::Operation,
    inputs::{InputSequence, Random},
};

fn get_sample_count() -> u64 {
    std::env::var("CLCHECK_TEST_SAMPLES").map_or(1536, |text| text.parse().unwrap())
}

/// Lists every math function in every type, except `nan` and the `native_` functions, which have no
/// single reference value.
fn list_operations() -> impl Iterator<Item = MathOperation> {
    let rows = FUNCTIONS.iter().filter(|row| !row.is_native() && row.name != "nan");
    rows.flat_map(|function| {
        function.types.iter().map(move |&scalar| MathOperation {
            function,
            scalar,
            variant: MathVariant::Default,
        })
    })
}

/// Returns special values, hard cases and `sample_count` seeded samples.
fn create_inputs(operation: &MathOperation, sample_count: u64) -> InputSequence {
    let domain = operation.get_input_domain();
    let mut listed = domain.combine_special_values(1024);
    let hard_cases = operation.list_hard_cases(&domain);
    listed.extend(hard_cases.iter().step_by(hard_cases.len() / sample_count as usize + 1).cloned());
    let count = listed.len() as u64 + sample_count;
    InputSequence::from_samples(domain, listed, Random::new(7, &operation.get_name()), count)
}
