//! Renders a run's results as terminal text, the CTS's JSON, a baseline CSV, JUnit XML and HTML.

mod cts;
mod failures;
mod html;
mod junit;
mod markup;
mod plot;
pub mod text;

pub use cts::render_cts_json;

use crate::{
    outcome::Status,
    runner::{Header, Record, Verdict, store::StoreError},
};
use std::{fs, path::Path};

pub const FILE_NAMES: [&str; 3] = ["failures.csv", "junit.xml", "report.html"];

/// The results of one run, or of several merged runs.
pub struct Report<'a> {
    pub header: &'a Header,
    pub records: &'a [Record],
    /// One message for each reason that results are missing. Empty for a complete run.
    pub incomplete_reasons: &'a [String],
}

impl Report<'_> {
    /// Whether the run is complete and every result matches the baseline.
    pub fn is_expected(&self) -> bool {
        self.incomplete_reasons.is_empty() && self.count_verdicts(Verdict::is_unexpected) == 0
    }

    /// Also true if there are no results, as in a shard that was assigned no check.
    pub fn is_all_skipped(&self) -> bool {
        self.records.iter().all(|record| record.outcome.status == Status::Skip)
    }

    fn count_verdicts(&self, predicate: fn(Verdict) -> bool) -> usize {
        self.records.iter().filter(|record| predicate(self.header.classify_result(record))).count()
    }

    /// Writes the files of `FILE_NAMES` into `directory`.
    pub fn write_files(&self, directory: &Path) -> Result<(), StoreError> {
        let renderers = [failures::render_csv, junit::render_xml, html::render_page];
        FILE_NAMES
            .iter()
            .zip(renderers)
            .try_for_each(|(name, render)| write_file(&directory.join(name), &render(self)))
    }
}

pub fn write_file(path: &Path, text: &str) -> Result<(), StoreError> {
    fs::write(path, text).map_err(|cause| StoreError::from_write(path, cause))
}
