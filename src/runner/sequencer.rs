//! Reports results in the order of the checks, whichever worker finishes first.

use super::{Record, RunEvent, RunObserver, shard::ScheduledCheck, store::RecordKey};
use std::collections::{HashMap, HashSet};

pub struct ResultSequencer<'a> {
    checks: &'a [ScheduledCheck],
    observer: &'a dyn RunObserver,
    /// The first check that has not been reported.
    next_index: usize,
    /// Results that wait for an earlier one, by check index. `None` is an aborted check.
    pending_results: HashMap<usize, Option<Record>>,
    /// Each is reported just before the result of its `observed_in` check, or else at the end.
    pending_incidents: Vec<Record>,
    reported_incidents: HashSet<RecordKey>,
    terminated_checks: HashSet<RecordKey>,
}

impl<'a> ResultSequencer<'a> {
    /// `stored_records` are those of the run that is being resumed.
    pub fn new(
        checks: &'a [ScheduledCheck],
        stored_records: &[Record],
        observer: &'a dyn RunObserver,
    ) -> Self {
        let list_keys = |predicate: fn(&&Record) -> bool| {
            stored_records.iter().filter(predicate).map(Record::get_key).collect()
        };
        let sequencer = Self {
            checks,
            observer,
            next_index: 0,
            pending_results: HashMap::new(),
            pending_incidents: Vec::new(),
            reported_incidents: list_keys(|record| record.is_incident()),
            terminated_checks: list_keys(|record| record.has_terminated()),
        };
        sequencer.announce_next_check();
        sequencer
    }

    pub fn add_incident(&mut self, incident: Record) {
        self.pending_incidents.push(incident);
    }

    pub fn add_result(&mut self, index: usize, record: Option<Record>) {
        self.pending_results.insert(index, record);
        while let Some(record) = self.pending_results.remove(&self.next_index) {
            let ScheduledCheck { name, device, .. } = &self.checks[self.next_index];
            let terminated = record.iter().filter(|record| record.has_terminated());
            self.terminated_checks.extend(terminated.map(Record::get_key));
            self.report_incidents(|incident| {
                incident.device == *device && incident.observed_in.as_ref() == Some(name)
            });
            let event = record.as_ref().map_or(RunEvent::CheckAborted, RunEvent::CheckFinished);
            self.observer.handle_event(event);
            self.next_index += 1;
            self.announce_next_check();
        }
    }

    pub fn is_complete(&self) -> bool {
        self.next_index == self.checks.len()
    }

    /// Ends the run: aborts any started check, and reports the remaining incidents.
    pub fn flush_events(&mut self) {
        if !self.is_complete() {
            self.observer.handle_event(RunEvent::CheckAborted);
        }
        self.report_incidents(|_| true);
    }

    fn report_incidents(&mut self, is_ready: impl Fn(&Record) -> bool) {
        for incident in self.pending_incidents.extract_if(.., |incident| is_ready(incident)) {
            // A check that also crashes in isolation accounts for the crash of its programs.
            let check_key = (incident.observed_in.clone().unwrap_or_default(), incident.device);
            let is_explained = incident.is_program_incident()
                && incident.has_terminated()
                && self.terminated_checks.contains(&check_key);
            if !is_explained && self.reported_incidents.insert(incident.get_key()) {
                self.observer.handle_event(RunEvent::CheckFinished(&incident));
            }
        }
    }

    fn announce_next_check(&self) {
        if let Some(ScheduledCheck { name, device, .. }) = self.checks.get(self.next_index) {
            self.observer.handle_event(RunEvent::CheckStarted { name, device: *device });
        }
    }
}
