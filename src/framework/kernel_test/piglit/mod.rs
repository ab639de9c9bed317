//! The syntax of piglit's `cl-program-tester`: a `[config]` section and `[test]` sections, in a
//! `.program_test` file or in a comment of a `.cl` file.

mod argument;
mod checks;
mod definition;
mod parser;
mod sections;
#[cfg(test)]
mod tests;

pub use parser::{ProgramReader, parse_piglit_test};
pub use sections::has_config_comment;
