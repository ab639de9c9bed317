//! Formats the command that reproduces a result.

use super::{Header, PLATFORM_INCIDENT_PREFIX, Record};
use crate::{config::Options, outcome::Failure};

impl Header {
    /// The command that reproduces `failure`, or else reruns the whole check.
    pub fn repeat(&self, record: &Record, failure: Option<&Failure>) -> String {
        let defaults = Options::default();
        let mut options = Options { log_level: defaults.log_level, ..self.options.clone() };
        options.settings.jobs = defaults.settings.jobs;
        // Only `--device all` reports a platform that cannot list its devices.
        if let Some(label) = self.devices.get(record.device)
            && !record.name.starts_with(PLATFORM_INCIDENT_PREFIX)
            && (options.platform.is_some() || options.device.is_some())
        {
            options.platform = Some(label.platform_index.to_string());
            options.device = Some(label.index.to_string());
        }
        if let Some(case) = failure.and_then(|failure| failure.case.as_ref())
            && case.repeat_input.is_some()
        {
            let settings = &mut options.settings;
            (settings.input, settings.widths) = (case.repeat_input.clone(), vec![case.width]);
            (settings.tier, settings.seed) = (defaults.settings.tier, defaults.settings.seed);
            settings.samples = None;
        }

        let name = record.observed_in.as_ref().unwrap_or(&record.name);
        let selector = match self.test_files.get(name) {
            Some(file) if file.path.starts_with('-') => &format!("./{}", file.path),
            file => file.map_or(name, |file| &file.path),
        };
        let arguments =
            Options::list_names().filter_map(|name| options.format_argument(name, &defaults));
        let words = ["clcheck run".into(), quote_for_shell(selector)].into_iter().chain(arguments);
        Vec::from_iter(words).join(" ")
    }
}

impl Options {
    /// The option as a shell argument, or `None` if it has its value in `defaults`.
    pub fn format_argument(&self, name: &str, defaults: &Self) -> Option<String> {
        let value = self
            .get_option(name)
            .filter(|value| defaults.get_option(name).as_ref() != Some(value))?;
        Some(if name == "exact" {
            "--exact".into()
        } else {
            format!("--{name} {}", quote_for_shell(&value))
        })
    }
}

fn quote_for_shell(text: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "_-+.,:/=".contains(c);
    if !text.is_empty() && text.chars().all(is_safe) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
