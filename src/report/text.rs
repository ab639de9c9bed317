//! Formats results as plain text, for the terminal and for embedding in the other reports.

use super::Report;
use crate::{
    outcome::{Failure, FailureMode, Status},
    runner::{Header, Record, Verdict},
};

/// Escapes control characters other than newline and tab, so that driver text cannot inject
/// terminal escape sequences.
pub fn escape_control_characters(text: &str) -> String {
    let is_printable = |c: char| !c.is_control() || c == '\n' || c == '\t';
    text.chars()
        .map(|c| if is_printable(c) { c.to_string() } else { c.escape_default().to_string() })
        .collect()
}

/// The check's name, plus its shard part and device index when the run has several.
pub fn format_title(header: &Header, record: &Record) -> String {
    let mut title = record.name.clone();
    if record.part.count > 1 {
        title += &format!(" part {}", record.part);
    }
    if header.devices.len() > 1 {
        title += &format!(" on device {}", record.device);
    }
    title
}

/// The duration, the input count and the maximum error.
pub fn format_metrics(record: &Record) -> String {
    let details = &record.outcome.findings;
    let mut text = format!("{:.2} s", record.seconds);
    if details.inputs > 0 {
        text += &format!(", {} inputs", details.inputs);
    }
    if let Some(worst) = &details.worst {
        text += &format!(", worst {:.3} ULP at {}", worst.ulp, worst.input.join(", "));
    }
    text
}

/// The verdict against the baseline, the attempts' statuses if they differ, and the first line of
/// the message.
pub fn format_reason(header: &Header, record: &Record) -> String {
    let mut annotation = header.classify_result(record).get_annotation().map(String::from);
    if record.has_different_attempts() {
        let attempts = Vec::from_iter(record.attempts.iter().map(|attempt| attempt.name()));
        annotation = Some(format!(
            "{} ({})",
            annotation.as_deref().unwrap_or("twice"),
            attempts.join(", then ")
        ));
    }
    let message = record.outcome.message.lines().next().map(String::from);
    Vec::from_iter([annotation, describe_aborted_runs(record), message].into_iter().flatten())
        .join(": ")
}

fn describe_aborted_runs(record: &Record) -> Option<String> {
    let count = Some(record.aborted_runs).filter(|&count| count > 0)?;
    Some(format!(
        "{count} earlier run(s) aborted during this check, by the driver, a kill or a power cut"
    ))
}

/// The status, title, metrics and reason of a finished check, on one line.
pub fn format_result_line(header: &Header, record: &Record) -> String {
    let (status, reason) = (record.outcome.status.name(), format_reason(header, record));
    let line = format!("{status:7} {} ({})", format_title(header, record), format_metrics(record));
    if reason.is_empty() { line } else { format!("{line}: {reason}") }
}

/// The version, tier, seed, shard and devices of a run.
pub fn format_heading(header: &Header) -> String {
    let settings = &header.options.settings;
    let (version, tier, seed) = (&header.version, settings.tier.get_name(), settings.seed);
    let mut text = format!("clcheck {version}, tier {tier}, seed {seed}");
    if header.shard.count > 1 {
        text += &format!(", shard {}", header.shard);
    }
    for (index, device) in header.devices.iter().enumerate() {
        text += &format!("\ndevice {index}: {device}");
    }
    text
}

fn format_failure(failure: &Failure, bound: Option<f64>) -> Vec<String> {
    let mut lines = vec![failure.description.clone()];
    if let Some(case) = &failure.case {
        lines.push(format!("  at:       width {}, lane {}", case.width, case.lane));
        lines.push(format!("  input:    {}", case.inputs.join(", ")));
        lines.push(format!("  actual:   {}", case.actual.join(", ")));
        lines.push(format!("  accepted: {}", case.accepted));
        let bound = bound.map(|bound| format!(", bound {bound}")).unwrap_or_default();
        lines.extend(case.error_ulp.map(|error| format!("  error:    {error:.3} ULP{bound}")));
    }
    lines.push(format!("  clause:   {}", failure.clause));
    lines
}

/// Every stored failure in full, each with the command that repeats it, and the driver's output.
pub fn format_details(header: &Header, record: &Record) -> String {
    format_selected_failures(header, record, &Vec::from_iter(&record.outcome.findings.failures))
}

/// The first failure, or else the first of each mode that the baseline does not list.
fn format_new_failures(header: &Header, record: &Record) -> String {
    let failures = &record.outcome.findings.failures;
    let new_modes = header.list_new_modes(record).0;
    let find_first = |mode: &FailureMode| failures.iter().find(|failure| failure.mode == *mode);
    let mut selected: Vec<&Failure> = Vec::from_iter(new_modes.iter().filter_map(find_first));
    selected.dedup_by(|a, b| a.mode.has_same_subject(&b.mode));
    selected.extend(failures.first().filter(|_| selected.is_empty()));
    format_selected_failures(header, record, &selected)
}

fn format_selected_failures(header: &Header, record: &Record, failures: &[&Failure]) -> String {
    let mut lines = Vec::from_iter(describe_aborted_runs(record));
    if failures.is_empty() || record.has_terminated() {
        lines.extend(record.outcome.message.lines().map(String::from));
        lines.push(format!("  repeat:   {}", header.repeat(record, None)));
    }
    for failure in failures {
        lines.extend(format_failure(failure, record.outcome.findings.bound));
        lines.push(format!("  repeat:   {}", header.repeat(record, Some(failure))));
    }
    if record.outcome.status > Status::Pass && !record.signature.is_empty() {
        let new_modes = header.list_new_modes(record);
        let note = if new_modes.is_empty() {
            String::new()
        } else {
            format!(", of which new: {new_modes}")
        };
        lines.push(format!("  modes:    {}{note}", record.signature));
    }
    if !record.output.is_empty() {
        lines.push("  the driver printed:".into());
        lines.extend(record.output.lines().map(|line| format!("    {line}")));
    }
    lines.join("\n")
}

/// The number of checks per status, and the numbers of known and unexpected results.
pub fn format_totals(report: &Report) -> String {
    let statuses = Status::ALL.map(|status| {
        (
            report.records.iter().filter(|record| record.outcome.status == status).count(),
            status.name(),
        )
    });
    let known = report
        .count_verdicts(|verdict| matches!(verdict, Verdict::KnownFailure | Verdict::KnownFlake));
    let unexpected = report.count_verdicts(Verdict::is_unexpected);
    let format_counts = |counts: &[(usize, &str)]| {
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        Vec::from_iter(counts.map(|(count, name)| format!("{count} {name}"))).join(", ")
    };
    let parts =
        [format_counts(&statuses), format_counts(&[(known, "known"), (unexpected, "unexpected")])];
    let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
    if parts.is_empty() { "no results".into() } else { parts.join("; ") }
}

/// The warnings, then the unexpected results, each with its repeat command, then the totals.
pub fn format_summary(report: &Report) -> String {
    let Report { header, records, incomplete_reasons } = *report;
    let is_unexpected = |record: &&Record| header.classify_result(record).is_unexpected();
    let is_notable =
        |record: &&Record| record.outcome.status == Status::Warn || record.aborted_runs > 0;
    let warnings = records.iter().filter(|record| is_notable(record) && !is_unexpected(record));
    let mut text = String::new();
    for record in warnings.chain(records.iter().filter(is_unexpected)) {
        let (status, annotation) =
            (record.outcome.status.name(), header.classify_result(record).get_annotation());
        let annotation =
            annotation.map(|annotation| format!(" ({annotation})")).unwrap_or_default();
        text += &format!(
            "\n{status} {}{annotation}\n{}\n",
            format_title(header, record),
            format_new_failures(header, record)
        );
    }
    for reason in incomplete_reasons {
        text += &format!("\nincomplete: {reason}");
    }
    let total = records.len();
    let (keyword, count) = match report.is_expected() {
        false => ("FAILED", report.count_verdicts(Verdict::is_unexpected)),
        true if report.is_all_skipped() => ("SKIPPED", total),
        true => ("PASSED", total),
    };
    // deqp-runner parses the first line, and the CTS's run_conformance.py searches for the keyword.
    text + &format!("\n{keyword} {count} of {total} tests.\n{keyword}: {}", format_totals(report))
}
