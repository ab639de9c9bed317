//! The retry policy, as a table of histories.

use super::*;
use crate::{
    config::Options,
    outcome::{
        Outcome,
        Status::{self, *},
    },
    runner::{Expectations, Shard},
};
use std::time::Duration;

fn create_attempt(status: Status) -> Attempt {
    let record = Record::new("a.b", 0, Shard::WHOLE, Outcome::new(status, ""), Duration::ZERO);
    Attempt { record, is_isolated: false, active_builds: Vec::new() }
}

fn choose_action(
    first: Attempt,
    second: Option<Status>,
    probe: Option<bool>,
    baseline: &str,
) -> RetryAction {
    let mut expectations = Expectations::default();
    expectations.add_baseline(baseline).unwrap();
    let history =
        History { first, second: second.map(create_attempt), has_probe_terminated: probe };
    choose_next_action(
        &history,
        &Header::new(Options::default(), Vec::new(), Shard::WHOLE, expectations),
    )
}

#[test]
fn only_unexpected_results_and_terminations_are_retried() {
    for (status, baseline, expected_isolation) in [
        (Pass, "", None),
        (Warn, "", None),
        (Fail, "a.b,Fail", None),
        (Fail, "", Some(false)),
        (Pass, "a.b,Fail", Some(false)),
        (Timeout, "", Some(true)),
        (Crash, "a.b,Crash", Some(true)),
    ] {
        let finish = RetryAction::Finish(create_attempt(status).record);
        let expected =
            expected_isolation.map_or(finish, |is_isolated| RetryAction::Retry { is_isolated });
        assert_eq!(choose_action(create_attempt(status), None, None, baseline), expected);
    }
}

#[test]
fn two_attempts_give_the_worse_status() {
    for (first, second, probe) in
        [(Fail, Pass, None), (Pass, Fail, None), (Timeout, Crash, None), (Crash, Pass, Some(false))]
    {
        let RetryAction::Finish(record) =
            choose_action(create_attempt(first), Some(second), probe, "")
        else {
            panic!("{first:?}, {second:?}")
        };
        assert_eq!(
            (record.outcome.status, record.attempts),
            (first.max(second), vec![first, second])
        );
        assert_eq!(record.signature.0.len(), if first.min(second) == Pass { 1 } else { 2 });
    }
}

#[test]
fn crash_that_does_not_repeat_in_isolation_is_attributed_by_a_probe() {
    let first = Attempt {
        active_builds: vec![ActiveBuild { check: "c.d".into(), program: "p".into() }],
        ..create_attempt(Crash)
    };
    let choose_after_probe = |probe| choose_action(first.clone(), Some(Pass), probe, "");
    assert_eq!(
        choose_after_probe(None),
        RetryAction::ProbeBuilds(vec!["a.b".into(), "c.d".into()])
    );
    assert_eq!(choose_after_probe(Some(true)), RetryAction::Finish(create_attempt(Pass).record));
    assert!(
        matches!(choose_after_probe(Some(false)), RetryAction::FinishAndSerializeBuilds(record) if record.attempts == [Crash, Pass])
    );
}
