//! The `math` suite: the math functions and the floating-point operators.

mod contraction;
pub(super) mod function;
mod operation;
pub(super) mod reference;
pub(super) mod sampling;
mod table;

pub use function::{MathFunction, OperandKind};
pub use operation::{MathOperation, MathVariant};
pub use table::FUNCTIONS;

use crate::{
    device::{Profile, Scalar},
    framework::{
        Check,
        value::{InputStrategy, OperationBatch},
    },
    oracle::Accuracy,
};
use function::CR;
use operation::AddressSpace;

/// The number of adjacent table rows that may share a scalar program. A larger batch would slow
/// down a run of a single function.
const MAX_BATCH_SIZE: usize = 4;

pub fn create_checks() -> Vec<Check> {
    let for_each_type =
        |functions| [Scalar::Float, Scalar::Double, Scalar::Half].map(|scalar| (functions, scalar));
    let is_quick_to_compile =
        |function: &MathFunction| function.operands.len() == 1 || function.bounds[2] == CR;
    let groups = FUNCTIONS.chunk_by(|a, b| is_quick_to_compile(a) && is_quick_to_compile(b));
    let batches =
        groups.flat_map(|functions| functions.chunks(MAX_BATCH_SIZE)).flat_map(for_each_type);
    let checks = batches.flat_map(|(functions, scalar)| create_batch_checks(functions, scalar));
    checks.chain(contraction::create_checks()).collect()
}

fn create_batch_checks(functions: &'static [MathFunction], scalar: Scalar) -> Vec<Check> {
    let supported = functions.iter().filter(|function| function.types.contains(&scalar));
    let members = supported.flat_map(|function| {
        list_variants(function, scalar).into_iter().map(move |variant| MathOperation {
            function,
            scalar,
            variant,
        })
    });
    let members = Vec::from_iter(members);
    let batch = OperationBatch::new(members.iter().copied());
    let mut checks = Vec::new();
    for (index, operation) in members.iter().enumerate() {
        let check = |(suffix, strategy)| batch.create_check(index, suffix, strategy);
        checks.extend(list_input_strategies(operation).into_iter().map(check));
    }
    checks
}

fn list_variants(function: &MathFunction, scalar: Scalar) -> Vec<MathVariant> {
    let mut variants = vec![MathVariant::Default];
    variants.extend((function.name == "pow").then_some(MathVariant::IntegerExponent));
    variants.extend(function.has_scalar_form.then_some(MathVariant::ScalarOperand));
    if function.results.len() == 2 {
        let address_spaces = [AddressSpace::Global, AddressSpace::Local, AddressSpace::Generic];
        variants.extend(address_spaces.map(MathVariant::Pointer));
    }
    // `-cl-denorms-are-zero` applies to float and double only, and `half_` functions may flush
    // without it.
    if scalar != Scalar::Half && !function.may_always_flush() && !function.is_native() {
        variants.push(MathVariant::FlushToZero);
    }
    variants
}

/// Returns the input strategies of an operation, each with the suffix of its check name.
fn list_input_strategies(
    &MathOperation { function, scalar, variant }: &MathOperation,
) -> Vec<(&'static str, InputStrategy)> {
    if function.is_native() || variant != MathVariant::Default {
        return vec![("", InputStrategy::Sweep)];
    }
    let mut strategies = vec![(".edge", InputStrategy::Edge), (".accuracy", InputStrategy::Sweep)];
    let is_enumerable = scalar == Scalar::Half && function.operands.len() == 1;
    if matches!(function.get_accuracy(scalar, Profile::Full), Accuracy::Ulps(_)) && !is_enumerable {
        strategies.push((".search", InputStrategy::Search));
    }
    strategies.push((".literal", InputStrategy::Literal));
    strategies
}
