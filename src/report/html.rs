//! Renders `report.html`: a self-contained page that uses JavaScript only for its filter.

use super::{Report, markup::escape_markup, plot::render_plot, text};
use crate::{
    config::Options,
    outcome::Status,
    program::template::fill_template,
    runner::{Header, Record},
};
use std::collections::BTreeMap;

pub fn render_page(report: &Report) -> String {
    let header = report.header;
    let mut groups = BTreeMap::<_, String>::new();
    for record in report.records {
        let sort_key = (header.classify_result(record).is_unexpected(), record.outcome.status);
        groups.entry(sort_key).or_default().push_str(&render_row(header, record));
    }
    let defaults = Options::default();
    let options =
        Options::list_names().filter_map(|name| header.options.format_argument(name, &defaults));
    let incomplete_notes = report
        .incomplete_reasons
        .iter()
        .map(|reason| format!("<p class=\"fail\">Incomplete: {}</p>", escape_markup(reason)));
    fill_template(
        include_str!("page.html"),
        &[
            (
                "verdict",
                match report.is_expected() {
                    true if report.is_all_skipped() => "skipped",
                    true => "passed",
                    false => "failed",
                },
            ),
            ("totals", &text::format_totals(report)),
            ("heading", &escape_markup(&text::format_heading(header))),
            ("options", &escape_markup(&Vec::from_iter(options).join(" "))),
            ("gaps", &String::from_iter(incomplete_notes)),
            ("rows", &String::from_iter(groups.into_values().rev())),
        ],
    )
}

fn render_row(header: &Header, record: &Record) -> String {
    let (status, result_details) = (record.outcome.status, &record.outcome.findings);
    let mut note = text::format_reason(header, record);
    if let (Status::Pass, Some(worst), "") = (status, &result_details.worst, note.as_str()) {
        note = format!("{:.3} ULP", worst.ulp);
        note.extend(result_details.bound.map(|bound| format!(" of {bound}")));
    }
    let [title, note, metrics, details] = [
        text::format_title(header, record),
        note,
        text::format_metrics(record),
        text::format_details(header, record),
    ]
    .map(|text| escape_markup(&text));
    let (status, plot) = (status.name(), render_plot(result_details));
    format!(
        "<details data-status=\"{status}\"><summary><b class=\"{status}\">{status}</b> \
         <code>{title}</code> {note}</summary><pre>{metrics}\n{details}</pre>{plot}</details>\n"
    )
}
