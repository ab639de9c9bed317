//! Accuracy rules, which define the results that the specification accepts for an input on a
//! device, and the vectorized prefilter that accepts clearly correct results.

mod accepted_values;
mod accuracy_rule;
pub mod clause;
mod column;
pub mod conversion;
pub mod cross_lane;
mod float;
mod float_mode;
pub mod integer;
pub mod prefilter;
mod tolerance;

pub use accepted_values::{AcceptedValues, MilliUlp};
pub use accuracy_rule::{AccuracyRule, Advisory, Verdict, Warning};
pub use column::Column;
pub(crate) use column::by_size;
pub use float::{
    Accuracy, ErrorBound, FloatRule, FunctionFamily, ReferenceCall, ReferenceFunction,
};
pub use float_mode::FloatMode;
pub use tolerance::Tolerance;
