//! Macros that format the citation of a section of a specification.

/// Cites a section of the OpenCL API specification.
macro_rules! api_clause {
    ($section:literal) => {
        concat!("OpenCL API, \"", $section, "\"")
    };
}

/// Cites a section of the OpenCL C specification.
macro_rules! language_clause {
    ($section:literal) => {
        concat!("OpenCL C, \"", $section, "\"")
    };
}

/// Cites a section of the OpenCL SPIR-V environment specification.
macro_rules! environment_clause {
    ($section:literal) => {
        concat!("OpenCL SPIR-V Environment, \"", $section, "\"")
    };
}

pub(crate) use {api_clause, environment_clause, language_clause};
