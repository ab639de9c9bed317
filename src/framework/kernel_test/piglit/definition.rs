//! The contents of a file in piglit's syntax.

use crate::{
    cl::ImageLayout,
    device::{Scalar, Version},
    framework::kernel_test::model::{SamplerSpec, Tolerance},
};
use std::{collections::BTreeMap, path::PathBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PiglitTest {
    pub path: PathBuf,
    pub min_version: Option<Version>,
    pub max_version: Option<Version>,
    pub platform_regex: Option<String>,
    pub device_regex: Option<String>,
    pub platform_extensions: Vec<String>,
    pub device_extensions: Vec<String>,
    pub needs_images: bool,
    pub build_options: String,
    pub expects_build_failure: bool,
    pub program: Vec<u8>,
    pub is_binary: bool,
    /// The values in `[config]` of the keys that a `[test]` can override.
    pub defaults: SubTest,
    pub sub_tests: Vec<SubTest>,
}

/// A `[test]` section.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SubTest {
    pub name: String,
    pub kernel_name: String,
    pub expects_mismatch: bool,
    pub dimension_count: usize,
    /// These three may have more elements than `dimension_count`. Empty stands for `NULL`.
    pub global_size: Vec<usize>,
    pub local_size: Vec<usize>,
    pub global_offset: Vec<usize>,
    /// By the index of the kernel's parameter.
    pub arguments: BTreeMap<usize, ArgumentPair>,
}

/// The `arg_in` and `arg_out` of one index. At least one is present.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArgumentPair {
    pub input: Option<ArgumentSpec>,
    pub output: Option<ArgumentSpec>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentSpec {
    Value(ArrayData),
    Buffer(ArrayData),
    Image(ImageLayout, ArrayData),
    Sampler(SamplerSpec),
}

/// `element_count` vectors of `width` lanes.
#[derive(Clone, Debug, PartialEq)]
pub struct ArrayData {
    pub line_number: usize,
    pub scalar: Scalar,
    pub width: usize,
    pub element_count: usize,
    pub contents: Contents,
    pub tolerance: Tolerance,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    Null,
    Random,
    /// Bit patterns, which are repeated to fill the array. Never empty.
    Values(Vec<u64>),
}

impl ArgumentSpec {
    pub fn get_data(&self) -> Option<&ArrayData> {
        match self {
            Self::Value(data) | Self::Buffer(data) | Self::Image(_, data) => Some(data),
            Self::Sampler(_) => None,
        }
    }
}

impl SubTest {
    /// Returns the total size in bytes of the arguments.
    pub fn get_data_size(&self) -> u64 {
        let specs =
            self.arguments.values().flat_map(|pair| pair.input.as_ref().or(pair.output.as_ref()));
        specs.filter_map(ArgumentSpec::get_data).map(|data| data.get_size() as u64).sum()
    }
}

impl ArrayData {
    /// Returns the number of lanes that an element occupies in memory.
    pub fn get_storage_width(&self) -> usize {
        self.width.next_power_of_two()
    }

    /// In bytes.
    pub fn get_size(&self) -> usize {
        self.element_count * self.get_storage_width() * self.scalar.get_size()
    }

    /// Returns the scalar at `index` in memory, or `None` if it is padding or has no listed value.
    pub fn get_bits(&self, index: usize) -> Option<u64> {
        let Contents::Values(values) = &self.contents else { return None };
        let (element, lane) = (index / self.get_storage_width(), index % self.get_storage_width());
        (lane < self.width).then(|| values[(element * self.width + lane) % values.len()])
    }
}
