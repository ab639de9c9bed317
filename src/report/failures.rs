//! Renders `failures.csv`: the baseline under which every result of this run is expected.

use super::Report;
use crate::runner::{
    ExpectedStatus, Verdict,
    store::{BaselineEntry, derive_baseline},
};

pub fn render_csv(report: &Report) -> String {
    let entries = derive_baseline(report.header, report.records);
    entries.iter().filter_map(|(name, entry)| format_line(name, entry)).collect()
}

fn format_line(name: &str, entry: &BaselineEntry) -> Option<String> {
    // Names come from an untrusted journal: drop characters that could start a spreadsheet formula
    // or a second field.
    let name = name.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-@".contains(c), "");
    let keyword = entry.expected.to_keyword();
    match (entry.expected, &entry.signature) {
        (ExpectedStatus::Is(status), _) if !status.is_failure() => {
            let is_improvement = entry.verdict == Verdict::Improvement;
            is_improvement.then(|| format!("{name},UnexpectedImprovement({keyword})\n"))
        }
        (_, Some(signature)) => Some(format!("{name},{keyword},{signature}\n")),
        (_, None) => Some(format!("{name},{keyword}\n")),
    }
}
