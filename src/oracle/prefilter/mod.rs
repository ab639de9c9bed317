//! The prefilter: vectorized host arithmetic that can accept a result but never reject one.
//!
//! It computes an upper bound on the error of each result. A result whose bound is missing or too
//! large is verified by the soft-float reference. `docs/accuracy.md` derives the bounds.

mod approximate;
mod column_reader;
mod compare;
mod constants;
mod conversion;
mod double_double;
pub mod estimators;
mod exact;
mod exponential;
mod float;
mod format_limits;
mod generic;
mod interpolate;
mod logarithm;
mod special;
mod trig;

pub use column_reader::ColumnReader;
pub(super) use column_reader::extend_to_64_bits;
pub use conversion::ConversionPrefilter;
pub use estimators::Estimator;
pub use float::FloatPrefilter;
pub use generic::{ColumnPredicate, create_predicate_prefilter, with_constant_result};

use super::Column;

/// The maximum number of inputs in one call, chosen so that the working set fits in the L1 cache.
pub const BLOCK_SIZE: usize = 768;

/// The length of every column is a multiple of this.
pub const COLUMN_GRANULARITY: usize = 384;

/// A bound on the error of an estimate, in ULP.
pub const ERROR_MARGIN: f64 = 1.0 / 4096.0;

/// Buffers for columns that are converted before they are read. `cross` needs the most: 8 operands
/// and 4 results.
pub(super) type ConversionBuffers = [[f64; BLOCK_SIZE]; 12];

/// A thread's working memory for `Prefilter::bound_errors`.
#[repr(C, align(64))]
pub struct Scratch {
    /// An upper bound on each input's error in ULP: 0 for a correct result with no measured error,
    /// and infinity if there is no bound.
    pub errors: [f64; BLOCK_SIZE],
    estimates: Estimates,
    pub(super) conversion_buffers: ConversionBuffers,
}

/// Each estimate is `(high + low) * 2^scale`.
struct Estimates {
    high: [f64; BLOCK_SIZE],
    low: [f64; BLOCK_SIZE],
    scale: [f64; BLOCK_SIZE],
}

impl Scratch {
    /// Sets every error to infinity, so that the reference verifies every input, and returns
    /// infinity.
    pub fn mark_all_unverified(&mut self) -> f64 {
        self.errors.fill(f64::INFINITY);
        f64::INFINITY
    }

    pub fn new_boxed() -> Box<Self> {
        let zeros = [0.0; BLOCK_SIZE];
        let estimates = Estimates { high: zeros, low: zeros, scale: zeros };
        Box::new(Self { errors: zeros, estimates, conversion_buffers: [zeros; _] })
    }
}

/// Bounds the errors of a block of results, much faster than the reference.
pub trait Prefilter: Send + Sync {
    /// Returns the maximum error bound and, unless it is 0, fills `scratch.errors`. The calling
    /// thread must hold an `IeeeMode`.
    fn bound_errors(&self, operands: &[Column], results: &[Column], scratch: &mut Scratch) -> f64;
}
