//! The inputs of a program build.

use crate::cl::IlEntryPoint;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    OpenClC(String),
    Spirv { words: Vec<u32>, entry: IlEntryPoint },
}

impl Code {
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::OpenClC(text) => text.as_bytes(),
            Self::Spirv { words, .. } => bytemuck::cast_slice(words),
        }
    }
}

/// Identifies a program in the build cache and in the offline cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// Used in messages, and as the stem of the program's exported files.
    pub name: String,
    pub code: Code,
    pub options: String,
}

impl Source {
    pub fn from_opencl_c(
        name: impl Into<String>,
        text: String,
        options: impl Into<String>,
    ) -> Self {
        Self { name: name.into(), code: Code::OpenClC(text), options: options.into() }
    }
}
