//! Versions of OpenCL, OpenCL C and SPIR-V.

use std::fmt;

/// A major and a minor version number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// Parses the `major.minor` that follows `prefix`, as in "OpenCL 1.2 vendor text".
    pub fn parse_after_prefix(prefix: &str, text: &str) -> Option<Self> {
        let (major, rest) = text.strip_prefix(prefix)?.split_once('.')?;
        let minor = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        Some(Self(major.parse().ok()?, minor.parse().ok()?))
    }

    /// Decodes a `cl_version`, ignoring the patch number.
    pub fn from_packed(packed: u32) -> Self {
        Self(packed >> 22, packed >> 12 & 0x3ff)
    }

    /// The value of the corresponding `CL_VERSION_x_y` macro: 120 for 1.2.
    pub fn to_macro_value(self) -> u32 {
        self.0.saturating_mul(100).saturating_add(self.1.saturating_mul(10))
    }

    /// The build option that selects this version of OpenCL C.
    pub fn to_language_option(self) -> String {
        format!("-cl-std=CL{self}")
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}
