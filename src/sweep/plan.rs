//! The inputs and kernel variants of a sweep, and their buffer layout.
//!
//! Every kernel takes `(global uchar *out, global const uchar *in, uint count)`. `in` holds a
//! column of `count` values for each operand. `out` holds a column for each result, with
//! `GUARD_BYTES` before the first and after the last.

use crate::{
    device::Scalar,
    inputs::InputSequence,
    oracle::AccuracyRule,
    outcome::{Category, FailureMode},
    program::Source,
};
use std::sync::Arc;

/// Size of each guard region. It keeps the results aligned for the largest vector type.
pub const GUARD_BYTES: usize = 128;

pub struct SweepPlan {
    pub inputs: InputSequence,
    /// Narrowest first. Each reads as many input columns as its rule has operands.
    pub variants: Vec<KernelVariant>,
}

/// One kernel of a sweep, typically the operation at one vector width.
#[derive(Clone)]
pub struct KernelVariant {
    pub source: Arc<Source>,
    /// Whether `source` also contains other operations, and the check can fall back to a program
    /// without them.
    pub has_fallback: bool,
    pub entry: KernelEntry,
    /// A variant with its predecessor's rule is verified only where its results differ from those
    /// of the rule's first variant.
    pub rule: Arc<AccuracyRule>,
    pub layout: LaneLayout,
    /// A limit imposed by the kernel's code, in addition to the driver's.
    pub max_work_group_size: Option<usize>,
    /// Bytes per input that the kernel may use after its result columns.
    pub scratch_bytes: usize,
}

/// Identifies a variant within its program.
#[derive(Clone)]
pub struct KernelEntry {
    pub kernel: String,
    /// The value of argument 3, which selects among the variants in one kernel.
    pub case: Option<u32>,
}

impl KernelVariant {
    /// Returns the bytes of results and scratch space per input, excluding the guards.
    pub fn get_output_bytes_per_input(&self) -> usize {
        get_bytes_per_input(&self.rule.results) + self.scratch_bytes
    }

    /// Returns the mode of a failure of the whole launch, with an optional `subject`.
    pub(super) fn create_mode(&self, category: Category, subject: &str) -> FailureMode {
        match self.layout {
            LaneLayout::PerLane(width) | LaneLayout::CrossLane(width) => {
                FailureMode::new(category, subject).with_width(width)
            }
            LaneLayout::SingleItem(_) => FailureMode::new(category, &format!("literal {subject}")),
        }
    }

    /// Returns the mode of a failed build, which is the same for all vector widths.
    pub(super) fn get_build_mode(&self) -> FailureMode {
        let subject = match self.layout {
            LaneLayout::PerLane(1) | LaneLayout::CrossLane(1) => "scalar",
            LaneLayout::SingleItem(_) => "literal",
            _ => "vector",
        };
        FailureMode::new(Category::Build, subject)
    }
}

/// How inputs map to work-items and vector lanes.
#[derive(Clone, Debug)]
pub enum LaneLayout {
    /// Each work-item computes this many inputs, one per vector lane.
    PerLane(usize),
    /// Each work-item computes one input, whose operands are the lanes of vectors of this width.
    CrossLane(usize),
    /// A single work-item computes the inputs that have a position; the others are padding.
    SingleItem(Vec<Option<LanePosition>>),
}

/// The vector width and lane in which an input is computed.
#[derive(Clone, Copy, Debug)]
pub struct LanePosition {
    pub width: usize,
    pub lane: usize,
    /// Bit `i` is set if operand `i` is a literal in the kernel.
    pub literal_mask: u64,
}

impl LaneLayout {
    pub fn count_work_items(&self, count: usize) -> usize {
        match self {
            Self::PerLane(width) => count / width,
            Self::CrossLane(_) => count,
            Self::SingleItem(_) => 1,
        }
    }

    /// Returns `None` for an input that is not verified.
    pub fn get_position(&self, index: u64) -> Option<LanePosition> {
        match *self {
            Self::PerLane(width) => {
                Some(LanePosition { width, lane: (index % width as u64) as usize, literal_mask: 0 })
            }
            Self::CrossLane(width) => Some(LanePosition { width, lane: 0, literal_mask: 0 }),
            Self::SingleItem(ref positions) => *positions.get(index as usize)?,
        }
    }
}

/// Returns the offset of each column, then the end of the last, in bytes per input.
pub fn get_column_offsets(scalars: &[Scalar]) -> Vec<usize> {
    let ends = scalars.iter().scan(0, |end, scalar| {
        *end += scalar.get_size();
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}

pub(super) fn get_bytes_per_input(scalars: &[Scalar]) -> usize {
    scalars.iter().map(|scalar| scalar.get_size()).sum()
}
