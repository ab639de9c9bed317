//! Renders results in the JSON format that a Khronos CTS executable writes.

use super::Report;
use crate::outcome::Status;
use serde_json::json;

/// Reports each check with its worst status over all devices. The baseline is ignored.
pub fn render_cts_json(report: &Report, command: &str, arguments: &str) -> String {
    let mut results = json!({});
    for record in report.records {
        let status_name = &mut results[&record.name];
        match record.outcome.status {
            Status::Fail | Status::Timeout | Status::Crash => *status_name = "fail".into(),
            Status::Pass | Status::Warn if *status_name != "fail" => *status_name = "pass".into(),
            Status::Skip if status_name.is_null() => *status_name = "skip".into(),
            _ => {}
        }
    }
    format!("{:#}\n", json!({"cmd": command, "args": arguments, "results": results}))
}
