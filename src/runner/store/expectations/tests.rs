//! Verdicts, as a table of baseline lines and results.

use super::{Verdict::*, *};
use crate::{
    outcome::{Outcome, Status::*},
    runner::Shard,
};
use std::time::Duration;

fn classify_attempts(baseline: &str, attempts: &[Status], signature: &str) -> Verdict {
    let mut expectations = Expectations::default();
    expectations.add_baseline(baseline).unwrap();
    let outcome = Outcome::new(*attempts.iter().max().unwrap(), "");
    let record = Record {
        attempts: attempts.into(),
        signature: signature.parse().unwrap(),
        ..Record::new("a.b", 0, Shard::WHOLE, outcome, Duration::ZERO)
    };
    expectations.classify_result(&record, "a.b@0.1")
}

#[test]
fn verdict_follows_the_status_and_the_signature() {
    let rows: [(&str, &[Status], &str, Verdict); _] = [
        ("", &[Fail, Fail], "[wrong]", Failure),
        ("", &[Fail, Pass], "[wrong]", Flake),
        ("", &[Skip], "[skip]", Expected),
        ("a.b,Fail", &[Fail], "[build]", KnownFailure),
        ("a.b,Fail,[JIRA-12] slow", &[Fail], "[build]", KnownFailure),
        ("a.b,Fail", &[Crash, Fail], "[wrong crash]", Flake),
        ("a.b,Fail,[wrong:literal@1+2],note", &[Fail], "[wrong:literal@2]", KnownFailure),
        ("a.b,Fail,[wrong:literal@1+2]", &[Fail], "[wrong:literal@1+4]", NewFailureMode),
        ("a.b,Fail,[wrong]\na.b,Fail,[build]", &[Fail], "[wrong build]", KnownFailure),
        ("a.b,Fail,[wrong]", &[Fail], "[build]", NewFailureMode),
        ("a.b,Flake,[wrong]", &[Fail, Pass], "[wrong]", KnownFlake),
        ("a.b,Flake,[wrong]", &[Crash, Pass], "[crash]", NewFailureMode),
        ("a.b,Crash", &[Fail], "[wrong]", Improvement),
        ("a.b,Fail", &[Warn], "[warn]", Improvement),
        ("a.b,Pass", &[Warn], "[warn]", Expected),
        ("a.b,Warn,[warn:x]", &[Warn], "[warn:y]", Regression),
        ("a.b,Pass", &[Skip], "[skip]", Regression),
        ("a.b@0.1,Fail\na.b,Crash", &[Fail], "[wrong]", KnownFailure),
        ("a.b@0.0,Fail", &[Fail], "[wrong]", Failure),
        ("other@v1.x@case two,Fail\na.b Fail", &[Fail], "[wrong]", KnownFailure),
        // As in deqp-runner.
        ("a.b,ExpectedFail", &[Pass], "[]", Expected),
        ("a.b,ExpectedFail", &[Crash], "[crash]", KnownFailure),
        ("a.b,ExpectedFail", &[Timeout], "[timeout]", Failure),
        ("a.b,Missing", &[Fail], "[wrong]", Failure),
        ("a.b,Missing", &[Pass], "[]", Improvement),
        ("a.b,UnexpectedImprovement(Fail)", &[Fail], "[wrong]", Failure),
        ("a.b,UnexpectedImprovement(Pass)", &[Skip], "[skip]", Expected),
    ];
    for (baseline, attempts, signature, expected) in rows {
        let actual = classify_attempts(baseline, attempts, signature);
        assert_eq!(actual, expected, "{baseline:?} {attempts:?} {signature}");
    }
}
