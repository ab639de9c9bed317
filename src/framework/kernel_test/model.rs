//! A kernel test, independent of its syntax: programs, the launches of their kernels, and the
//! expected outputs.

use crate::{
    cl::{ImageLayout, Kernel, NdRange},
    device::{Capabilities, Scalar},
    framework::context::{CheckContext, CheckResult},
    inputs::Random,
    outcome::{Category, FailureMode},
    program::Source,
    softfloat::Dyadic,
};
use std::collections::HashMap;

/// The limit on the part of a failure mode's subject that comes from a file, in characters.
const MAX_SUBJECT_LENGTH: usize = 48;

/// The limit on the `[test]` sections, instances or output comments of a file. Each can have a
/// failure mode of its own, and each failure sends all earlier ones to the runner.
pub const MAX_CASE_COUNT: usize = 4096;

/// Implemented once for each syntax.
pub trait KernelTest: Send + Sync + 'static {
    /// Returns a skip for a condition that no `Requirement` can express.
    fn check_device(&self, _check: &CheckContext) -> CheckResult {
        Ok(())
    }

    /// An `Err` stands for a program that the device cannot run.
    fn list_programs(&self, capabilities: &Capabilities) -> Vec<CheckResult<TestProgram<'_>>>;
}

pub struct TestProgram<'a> {
    pub code: ProgramCode<'a>,
    /// Tells the failures of this program from those of the test's others.
    pub subject: String,
    pub expects_build_failure: bool,
    /// Empty if only the build is tested.
    pub cases: Vec<TestCase<'a>>,
}

pub enum ProgramCode<'a> {
    Source(Source),
    Binary { bytes: &'a [u8], options: String },
}

/// Creates a launch within the limits of the built kernel.
pub type LaunchFactory<'a> = Box<dyn Fn(&CheckContext, &Kernel) -> CheckResult<Launch<'a>> + 'a>;

/// One kernel with one set of arguments. It runs even if an earlier case has failed.
pub struct TestCase<'a> {
    /// Names the case in messages. Empty if the program has no other.
    pub label: String,
    /// The subject of the failure modes that concern no particular output.
    pub subject: String,
    pub kernel_name: &'a str,
    /// `None` if the kernel only has to exist.
    pub create_launch: Option<LaunchFactory<'a>>,
}

pub struct Launch<'a> {
    pub range: NdRange,
    pub repeat_count: usize,
    pub arguments: Vec<Argument<'a>>,
    /// Whether each output must differ from its expected values.
    pub expects_mismatch: bool,
}

pub enum Argument<'a> {
    Value(Vec<u8>),
    /// The size in bytes of a `local` argument.
    Local(usize),
    /// This many bytes for a `local` parameter, and a null pointer for any other.
    Null(usize),
    Sampler(SamplerSpec),
    InputBuffer(Vec<u8>),
    InputImage(ImageLayout, Vec<u8>),
    OutputBuffer(OutputBuffer<'a>),
    OutputImage(ImageLayout, OutputRegion<'a>),
    /// The same buffer as the earlier argument with this index.
    Alias(usize),
}

/// The parameters of `clCreateSampler`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SamplerSpec {
    pub normalized_coords: bool,
    pub addressing_mode: u32,
    pub filter_mode: u32,
}

/// A buffer in which every byte outside the regions is a guard.
pub struct OutputBuffer<'a> {
    /// In bytes.
    pub size: usize,
    /// The offset that the kernel's pointer refers to. Any but 0 needs a sub-buffer.
    pub origin: usize,
    /// In ascending order of their offsets.
    pub regions: Vec<OutputRegion<'a>>,
    /// Names the buffer in messages.
    pub label: String,
    /// The subject of an overrun's failure mode.
    pub subject: String,
}

/// Consecutive scalars that the kernel writes.
pub struct OutputRegion<'a> {
    /// In bytes.
    pub offset: usize,
    pub scalar: Scalar,
    /// The number of scalars in an element, including padding. Only messages use it.
    pub lane_count: usize,
    pub tolerance: Tolerance,
    /// The contents before the launch, if the kernel also reads them.
    pub initial_bytes: Option<Vec<u8>>,
    /// Takes the index of a scalar.
    pub get_expected: Box<dyn Fn(usize) -> Expected + 'a>,
    /// Names the region in messages.
    pub label: String,
    /// Together they cover the region.
    pub parts: Vec<OutputPart>,
}

/// The scalars that one line of the file specifies. They have one failure mode.
pub struct OutputPart {
    pub scalar_count: usize,
    pub subject: String,
    pub width: Option<usize>,
    /// Names the line in messages.
    pub location: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Bits(u64),
    /// The kernel must not write the scalar.
    Unmodified,
    Any,
}

/// Except with `Bitwise`, the two zeros are equal, and so are all NaNs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tolerance {
    Bitwise,
    Absolute(Dyadic),
    /// In units in the last place of the expected value.
    Ulps(Dyadic),
}

impl OutputRegion<'_> {
    pub fn count_scalars(&self) -> usize {
        self.parts.iter().map(|part| part.scalar_count).sum()
    }

    pub fn get_byte_range(&self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.count_scalars() * self.scalar.get_size()
    }
}

/// Returns `size` seeded bytes. The two highest exponent bits of each 16-bit unit differ, so the
/// bytes are normal numbers in every floating-point type.
pub fn generate_input(mut random: Random, size: usize) -> Vec<u8> {
    std::iter::repeat_with(|| random.next_u64() as u16)
        .flat_map(|bits| (bits & !0x2000 | !bits >> 1 & 0x2000).to_ne_bytes())
        .take(size)
        .collect()
}

/// Shortens each text to a subject, and numbers those that would give an earlier one's failure mode,
/// as `a < b` and `a > b` would.
pub fn create_distinct_subjects<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut counts = HashMap::new();
    let create_subject = |text: &str| {
        // Dots are kept for the suffixes.
        let text = String::from_iter(text.chars().take(MAX_SUBJECT_LENGTH)).replace('.', " ");
        let count = counts.entry(FailureMode::new(Category::Wrong, &text)).or_insert(0);
        *count += 1;
        let text = text.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        if *count == 1 { text.into() } else { format!("{text}.{count}") }
    };
    texts.map(create_subject).collect()
}

#[cfg(test)]
#[test]
fn similar_texts_get_distinct_subjects() {
    let subjects = create_distinct_subjects(["a < b", "A > B", "a-b.2", "c", "c"].into_iter());
    let modes = subjects.iter().map(|subject| FailureMode::new(Category::Wrong, subject));
    assert_eq!(
        Vec::from_iter(modes.map(|mode| mode.to_string())),
        ["wrong:a-b", "wrong:a-b.2", "wrong:a-b-2", "wrong:c", "wrong:c.2"]
    );
}
