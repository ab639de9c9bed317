//! The `integer` suite: operators and built-in functions.

mod functions;
mod operators;

use crate::framework::Check;

pub fn create_checks() -> Vec<Check> {
    operators::create_checks().into_iter().chain(functions::create_checks()).collect()
}
