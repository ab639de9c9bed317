//! Renders `junit.xml`, with one `<testsuite>` per clcheck suite and device.

use super::{Report, markup::escape_markup, text};
use crate::{
    outcome::Status,
    runner::{Header, Record, Verdict},
};
use std::collections::BTreeMap;

struct TestCase {
    xml: String,
    /// The child element (`failure`, `error` or `skipped`), or `None` if the check passed.
    status_element: Option<&'static str>,
    seconds: f64,
}

pub fn render_xml(report: &Report) -> String {
    let mut suites = BTreeMap::<String, Vec<TestCase>>::new();
    for record in report.records {
        let mut suite = escape_markup(record.name.split('.').next().unwrap_or_default());
        if report.header.devices.len() > 1 {
            suite = format!("device{}.{suite}", record.device);
        }
        let case = render_test_case(report.header, record, &suite);
        suites.entry(suite).or_default().push(case);
    }
    for reason in report.incomplete_reasons.iter().map(|reason| escape_markup(reason)) {
        let xml = format!(
            r#"<testcase classname="run" name="{reason}"><error message="{reason}"/></testcase>"#
        );
        suites.entry("run".into()).or_default().push(TestCase {
            xml,
            status_element: Some("error"),
            seconds: 0.0,
        });
    }

    let mut xml =
        String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clcheck\">\n");
    let run_heading = escape_markup(&text::format_heading(report.header));
    for (name, cases) in suites {
        let [failures, errors, skipped] = ["failure", "error", "skipped"].map(|status_element| {
            cases.iter().filter(|case| case.status_element == Some(status_element)).count()
        });
        let (tests, time) = (cases.len(), cases.iter().map(|case| case.seconds).sum::<f64>());
        xml += &format!(r#"<testsuite name="{name}" tests="{tests}" failures="{failures}" "#);
        xml += &format!("errors=\"{errors}\" skipped=\"{skipped}\" time=\"{time:.3}\">\n");
        xml.extend(cases.iter().map(|case| format!("{}\n", case.xml)));
        xml += &format!("<system-out>{run_heading}</system-out>\n</testsuite>\n");
    }
    xml + "</testsuites>\n"
}

fn render_test_case(header: &Header, record: &Record, suite: &str) -> TestCase {
    let status = record.outcome.status;
    let status_element = match header.classify_result(record) {
        Verdict::Expected => (status == Status::Skip).then_some("skipped"),
        Verdict::KnownFailure | Verdict::KnownFlake => Some("skipped"),
        _ if status > Status::Fail => Some("error"),
        _ => Some("failure"),
    };
    let details = || escape_markup(&text::format_details(header, record));
    let reason = escape_markup(&text::format_reason(header, record));
    let body = match status_element {
        Some("skipped") => format!(r#"<skipped message="{reason}"/>"#),
        Some(status_element) => {
            format!(
                r#"<{status_element} type="{}" message="{reason}">{}</{status_element}>"#,
                status.name(),
                details()
            )
        }
        None if status == Status::Warn || record.aborted_runs > 0 || !record.output.is_empty() => {
            format!("<system-out>{}</system-out>", details())
        }
        None => String::new(),
    };
    let (name, seconds) = (escape_markup(&record.name), record.seconds);
    let xml = format!(
        r#"<testcase classname="{suite}" name="{name}" time="{seconds:.3}">{body}</testcase>"#
    );
    TestCase { xml, status_element, seconds }
}
