//! The sections of the OpenCL C specification that several rules cite.

pub const ULP: &str = "OpenCL C, \"Relative Error as ULPs\"";
pub const EDGE_CASES: &str = "OpenCL C, \"Edge Case Behavior\"";
pub const ADDITIONAL_REQUIREMENTS: &str = "OpenCL C, \"Additional Requirements Beyond C99 TC2\"";
pub const FLUSH_TO_ZERO: &str = "OpenCL C, \"Edge Case Behavior in Flush to Zero Mode\"";
pub const EXCEPTIONS: &str = "OpenCL C, \"Floating-Point Exceptions\"";
pub const MATH_FUNCTIONS: &str = "OpenCL C, \"Math Functions\"";
pub const COMMON_FUNCTIONS: &str = "OpenCL C, \"Common Functions\"";
pub const ARITHMETIC_OPERATORS: &str = "OpenCL C, \"Arithmetic Operators\"";
