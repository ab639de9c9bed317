//! Checks that under `FP_CONTRACT OFF` a product is rounded before it is added.

use super::{
    MathOperation, MathVariant,
    function::{CR, Estimators, MathFunction, OperandKind::Real},
    reference::list_rounded_products,
    sampling::sample_fma_operands,
};
use crate::{
    device::Scalar,
    framework::{
        Check,
        value::{BuiltinOperation, InputStrategy, KernelBody, OperationBatch},
    },
    oracle::{AcceptedValues, ReferenceCall, ReferenceFunction, prefilter::estimators as e},
    program::template::fill_template,
    softfloat::{Number, arithmetic::add},
};

const BODY: &str = include_str!("../../../kernels/value/uncontracted.cl");

fn accept_unfused(
    call: &ReferenceCall,
    combine: fn(Number, Number) -> Number,
) -> Vec<AcceptedValues> {
    let accept_sum = |product: Number| {
        let result = combine(product, call[2]);
        // The embedded profile's exemptions for overflow and signed zeros apply to the product as
        // well as to the sum.
        call.relax_for_operator(
            product,
            call.relax_for_operator(result, call.accept_rounded(result)),
        )
    };
    list_rounded_products(call)
        .into_iter()
        .map(accept_sum)
        .reduce(AcceptedValues::or)
        .into_iter()
        .collect()
}

const fn create_row(
    name: &'static str,
    expression: &'static str,
    reference: ReferenceFunction,
    estimators: Estimators,
) -> MathFunction {
    MathFunction::new(name, [CR; 5], reference, estimators)
        .with_operands(&[Real; 3])
        .with_operator(expression)
        .with_relation(sample_fma_operands)
}

#[rustfmt::skip]
static EXPRESSIONS: &[MathFunction] = &[
    create_row("product_plus", "x * y + z", |call| accept_unfused(call, add), &[e::PRODUCT_PLUS]),
    create_row("product_minus", "x * y - z", |call| accept_unfused(call, |p, z| add(p, -z)), &[e::PRODUCT_MINUS]),
    create_row("plus_product", "z + x * y", |call| accept_unfused(call, add), &[e::PRODUCT_PLUS]),
    create_row("minus_product", "z - x * y", |call| accept_unfused(call, |p, z| add(z, -p)), &[e::MINUS_PRODUCT]),
    create_row("negated_product_plus", "-(x * y + z)", |call| accept_unfused(call, |p, z| -add(p, z)), &[e::NEGATED_PRODUCT_PLUS]),
    create_row("negated_product_minus", "-(x * y - z)", |call| accept_unfused(call, |p, z| -add(p, -z)), &[e::NEGATED_PRODUCT_MINUS]),
    create_row("negated_plus_product", "-(z + x * y)", |call| accept_unfused(call, |p, z| -add(p, z)), &[e::NEGATED_PRODUCT_PLUS]),
    create_row("negated_minus_product", "-(z - x * y)", |call| accept_unfused(call, |p, z| -add(z, -p)), &[e::NEGATED_MINUS_PRODUCT]),
];

pub fn create_checks() -> Vec<Check> {
    let create_builtin = |function: &'static MathFunction, scalar| {
        let body = fill_template(BODY, &[("EXPRESSION", function.expression.unwrap_or_default())]);
        let builtin = MathOperation { function, scalar, variant: MathVariant::Default }
            .to_builtin(format!("math.contraction.{}.{scalar}", function.name));
        BuiltinOperation {
            kernel_body: Box::new(move |_| KernelBody::from_statements(body.clone())),
            ..builtin
        }
    };
    let create_type_checks = |scalar| {
        OperationBatch::new(EXPRESSIONS.iter().map(|function| create_builtin(function, scalar)))
            .create_checks(InputStrategy::Combined)
    };
    Scalar::FLOATS.into_iter().flat_map(create_type_checks).collect()
}
