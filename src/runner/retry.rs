//! The retry policy: a pure function from the attempts at a check to the next action. A retry may
//! locate a fault better, and never erases it.

#[cfg(test)]
mod tests;

use super::{Header, Record, worker::ActiveBuild};

#[derive(Clone, Debug)]
pub struct Attempt {
    pub record: Record,
    /// The worker compiled no kernel of another check.
    pub is_isolated: bool,
    /// The programs that were being built in the background when the worker terminated.
    pub active_builds: Vec<ActiveBuild>,
}

impl Attempt {
    /// Whether another check's kernels may have terminated the worker.
    fn has_ambiguous_cause(&self) -> bool {
        self.record.has_terminated() && !self.is_isolated
    }
}

#[derive(Clone, Debug)]
pub struct History {
    pub first: Attempt,
    pub second: Option<Attempt>,
    /// Whether `RetryAction::ProbeBuilds` found a program that terminates the worker. That program
    /// then has a result of its own.
    pub has_probe_terminated: Option<bool>,
}

impl History {
    /// The worst attempt, with the statuses and the failure modes of both.
    pub fn merge_attempts(&self) -> Record {
        let second = self.second.iter().map(|attempt| attempt.record.clone());
        second.fold(self.first.record.clone(), Record::with_later_attempt)
    }
}

#[derive(Debug, PartialEq)]
pub enum RetryAction {
    Retry {
        is_isolated: bool,
    },
    /// Build the shared programs of these checks, with no check running.
    ProbeBuilds(Vec<String>),
    Finish(Record),
    /// As `Finish`, and build nothing in the background for the rest of the run.
    FinishAndSerializeBuilds(Record),
}

pub fn choose_next_action(history: &History, header: &Header) -> RetryAction {
    let first = &history.first;
    let Some(second) = &history.second else {
        let is_isolated = first.is_isolated || first.record.has_terminated();
        return match first.has_ambiguous_cause()
            || header.classify_result(&first.record).is_unexpected()
        {
            true => RetryAction::Retry { is_isolated },
            false => RetryAction::Finish(first.record.clone()),
        };
    };
    let mut merged = history.merge_attempts();
    if !first.has_ambiguous_cause() || second.record.has_terminated() {
        return RetryAction::Finish(merged);
    }
    let mut suspects = first.active_builds.iter().map(|build| &build.check);
    match history.has_probe_terminated {
        None => {
            RetryAction::ProbeBuilds([&merged.name].into_iter().chain(suspects).cloned().collect())
        }
        Some(true) => RetryAction::Finish(second.record.clone()),
        Some(false) if suspects.any(|name| *name != merged.name) => {
            merged.outcome.message += ", while programs were built on another thread; the driver \
                may not be thread-safe, so the rest of the run builds one at a time";
            RetryAction::FinishAndSerializeBuilds(merged)
        }
        Some(false) => RetryAction::Finish(merged),
    }
}
