//! The `relaxed` suite: float functions under `-cl-fast-relaxed-math`, with the unsafe-math bounds
//! of OpenCL C, "Relative Error as ULPs".

mod derived;

use super::math::{FUNCTIONS, MathOperation, MathVariant};
use crate::{
    device::{Profile, Scalar, Version},
    framework::{
        Check, Requirement,
        value::{
            BuiltinOperation, EdgeCaseMode, InputStrategy, KernelBody, Operation, OperationBatch,
        },
    },
    oracle::{
        Accuracy, AccuracyRule,
        ErrorBound::{self, Absolute, Ulps, Unbounded},
        FloatMode, FloatRule,
    },
};
use derived::Derivation;
use std::f64::consts::PI;

type BoundFunction = fn(&[f64], Profile) -> ErrorBound;

const DEFAULT_BOUND: ErrorBound = Ulps(8192.0);
const TWO_TO_62: f64 = (1u64 << 62) as f64;

fn select_by_profile(profile: Profile, full: f64, embedded: f64) -> f64 {
    if profile == Profile::Full { full } else { embedded }
}

fn bound_if(is_defined: bool, bound: ErrorBound) -> ErrorBound {
    if is_defined { bound } else { Unbounded }
}

/// Whether `1 / limit <= |x| <= limit`. The specification gives positive ranges, which are applied
/// to magnitudes.
fn is_magnitude_within(x: f64, limit: f64) -> bool {
    x.abs() <= limit && x.abs() * limit >= 1.0
}

fn get_sin_cos_bound(x: f64, limit: f64) -> ErrorBound {
    bound_if(x.abs() <= limit, Absolute(1.0 / 2048.0))
}

fn get_exp_bound(x: &[f64], profile: Profile) -> ErrorBound {
    // Beyond 1e6 the result overflows or underflows, so the bound is irrelevant.
    Ulps(select_by_profile(profile, 3.0, 4.0) + f64::from((2.0 * x[0].abs().min(1e6)) as u32))
}

fn get_log_bound(x: &[f64], profile: Profile) -> ErrorBound {
    if (0.5..=2.0).contains(&x[0]) {
        Absolute(1.0 / f64::from(1 << 21))
    } else {
        Ulps(select_by_profile(profile, 3.0, 4.0))
    }
}

/// A zero base has no bound, because the permitted formula would evaluate an infinite logarithm.
fn get_pow_bound(x: &[f64], _: Profile) -> ErrorBound {
    bound_if(x[0] > 0.0 || (x[0] < 0.0 && x[1].abs() <= f64::from(1 << 24)), DEFAULT_BOUND)
}

/// Each function's name, its bound, and the formula from which it may be derived instead.
#[rustfmt::skip]
static RELAXED_BOUNDS: &[(&str, BoundFunction, Option<Derivation>)] = &[
    ("reciprocal", |x, profile| bound_if(is_magnitude_within(x[0], 4.0 * TWO_TO_62 * TWO_TO_62), Ulps(select_by_profile(profile, 2.5, 3.0))), None),
    ("divide", |x, profile| bound_if(is_magnitude_within(x[0], TWO_TO_62) && is_magnitude_within(x[1], TWO_TO_62), Ulps(select_by_profile(profile, 2.5, 3.0))), None),
    ("acos", |_, _| Ulps(4096.0), None),
    ("asin", |_, _| Ulps(4096.0), None),
    ("atan", |_, _| Ulps(4096.0), None),
    ("acospi", |_, _| DEFAULT_BOUND, Some(derived::scale_angle)),
    ("asinpi", |_, _| DEFAULT_BOUND, Some(derived::scale_angle)),
    ("atanpi", |_, _| DEFAULT_BOUND, Some(derived::scale_angle)),
    ("atan2", |x, _| bound_if(is_magnitude_within(x[0], TWO_TO_62) && is_magnitude_within(x[1], TWO_TO_62), DEFAULT_BOUND), Some(derived::scale_angle)),
    ("atan2pi", |x, _| bound_if(is_magnitude_within(x[0], TWO_TO_62) && is_magnitude_within(x[1], TWO_TO_62), DEFAULT_BOUND), Some(derived::atan2pi)),
    ("acosh", |_, _| DEFAULT_BOUND, Some(derived::acosh)),
    ("asinh", |_, _| DEFAULT_BOUND, Some(derived::asinh)),
    ("atanh", |_, _| DEFAULT_BOUND, Some(derived::atanh)),
    ("cbrt", |x, _| bound_if(x[0] != 0.0, DEFAULT_BOUND), Some(derived::cbrt)),
    ("cos", |x, _| get_sin_cos_bound(x[0], PI), None),
    ("sin", |x, _| get_sin_cos_bound(x[0], PI), None),
    ("sincos", |x, _| get_sin_cos_bound(x[0], PI), None),
    ("cospi", |x, _| get_sin_cos_bound(x[0], 1.0), None),
    ("sinpi", |x, _| get_sin_cos_bound(x[0], 1.0), None),
    ("tan", |x, _| bound_if(x[0].abs() <= PI, DEFAULT_BOUND), Some(derived::tan)),
    ("tanpi", |x, _| bound_if(x[0].abs() <= 1.0, DEFAULT_BOUND), Some(derived::tanpi)),
    ("cosh", |x, _| bound_if(x[0].abs() <= 88.0, DEFAULT_BOUND), Some(derived::cosh)),
    ("sinh", |x, _| bound_if(x[0].abs() <= 88.0, DEFAULT_BOUND), Some(derived::sinh)),
    ("tanh", |_, _| DEFAULT_BOUND, Some(derived::tanh)),
    ("exp", get_exp_bound, None),
    ("exp2", get_exp_bound, None),
    ("exp10", |_, _| DEFAULT_BOUND, Some(derived::exp10)),
    ("expm1", |_, _| DEFAULT_BOUND, Some(derived::expm1)),
    ("log", get_log_bound, None),
    ("log2", get_log_bound, None),
    ("log10", get_log_bound, None),
    ("log1p", |_, _| DEFAULT_BOUND, Some(derived::log1p)),
    ("pow", get_pow_bound, Some(derived::pow)),
    ("pown", |x, _| bound_if(x[0] != 0.0, DEFAULT_BOUND), Some(derived::pow)),
    ("powr", get_pow_bound, Some(derived::pow)),
    ("rootn", |x, _| bound_if(x[0] != 0.0, DEFAULT_BOUND), Some(derived::rootn)),
];

fn create_builtin(
    operation: MathOperation,
    accuracy: Accuracy,
    derivation: Option<Derivation>,
) -> BuiltinOperation {
    let rule = move |float_mode: &FloatMode, _| {
        let rule = AccuracyRule::from(FloatRule {
            accuracy,
            is_relaxed: true,
            ..operation.create_float_rule(float_mode, EdgeCaseMode::Bounded)
        });
        match derivation {
            Some(derivation) => derived::with_derivation(rule, derivation),
            None => rule,
        }
    };
    BuiltinOperation {
        rule: Box::new(rule),
        hard_cases: Box::new(move |domain| operation.list_hard_cases(domain)),
        requirement: Requirement::LanguageVersion(Version(2, 0)),
        options: "-cl-fast-relaxed-math",
        standard_samples: 1 << 24,
        ..operation.to_builtin(format!("relaxed.{}.float", operation.function.name))
    }
}

pub fn create_checks() -> Vec<Check> {
    let find_operation = |name: &str| {
        let function = FUNCTIONS.iter().find(|function| function.name == name)?;
        Some(MathOperation { function, scalar: Scalar::Float, variant: MathVariant::FlushToZero })
    };
    let functions = RELAXED_BOUNDS.iter().filter_map(|&(name, bound, derivation)| {
        Some(create_builtin(find_operation(name)?, Accuracy::Varying(bound), derivation))
    });
    // `x * y + z` may be fused or not, like `mad`.
    let multiply_add = find_operation("mad").map(|mad| BuiltinOperation {
        name: "relaxed.multiply_add.float".into(),
        kernel_body: Box::new(|_| KernelBody::from_expression("x * y + z")),
        ..create_builtin(mad, Accuracy::Rounded, None)
    });
    functions
        .chain(multiply_add)
        .flat_map(|builtin| OperationBatch::new([builtin]).create_checks(InputStrategy::Sweep))
        .collect()
}
