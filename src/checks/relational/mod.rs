//! The `relational` suite: comparisons, classification, selection and shuffles.

mod cross_lane;
mod lanewise;

use crate::framework::Check;

const CLAUSE: &str = "OpenCL C, \"Relational Functions\"";

pub fn create_checks() -> Vec<Check> {
    lanewise::FUNCTIONS
        .iter()
        .flat_map(|row| row.create_checks("relational"))
        .chain(cross_lane::create_checks())
        .collect()
}
