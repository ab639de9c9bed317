//! Seeded property tests of the runner's parsers.

use crate::support::{DriverConfig, KERNEL_CHECK, QUERY_CHECKS};
use clcheck::{
    checks::selection::{matches_selector, select_function},
    config::Options,
    framework::value::ValueCheck,
    report::{Report, text},
    runner::{
        Expectations, Shard,
        store::{StoredRun, expectation_files::parse_selectors, merge_runs},
    },
};
use proptest::{
    collection::vec,
    prelude::{any, prop_assert, prop_assert_eq, proptest},
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use std::{fs, sync::LazyLock};

static JOURNAL: LazyLock<String> = LazyLock::new(|| {
    let output_directory = tempfile::tempdir().unwrap();
    let arguments = format!("{QUERY_CHECKS} {KERNEL_CHECK} math.pow.float.edge --widths 1");
    DriverConfig::from_faults("corrupt_reads").run_checks_in(output_directory.path(), &arguments);
    fs::read_to_string(output_directory.path().join("results.jsonl")).unwrap()
});

static FUNCTIONS: LazyLock<[ValueCheck; 3]> = LazyLock::new(|| {
    ["math.pow.half", "math.ldexp.double", "integer.rotate.ulong"]
        .map(|name| select_function(name).unwrap())
});

fn parse_baseline(text: &str) -> Result<Expectations, String> {
    let mut expectations = Expectations::default();
    expectations.add_baseline(text).map(|()| expectations).map_err(|error| error.to_string())
}

/// A naive reference implementation of selector matching.
fn matches_reference(pattern: &str, name: &str) -> bool {
    match pattern.chars().next() {
        None => name.is_empty() || name.starts_with('.'),
        Some('*') => {
            (0..=name.len()).any(|skipped| matches_reference(&pattern[1..], &name[skipped..]))
        }
        Some(first) => name.starts_with(first) && matches_reference(&pattern[1..], &name[1..]),
    }
}

fn create_seeded_config() -> Config {
    Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn selectors_match_their_definition(pattern in "[ab.*]{0,6}[ab*]", name in "[ab]{1,3}(\\.[ab]{1,3}){0,3}") {
        prop_assert_eq!(matches_selector(&pattern, &name), matches_reference(&pattern, &name));
    }

    #[test]
    fn parsers_accept_or_reject_arbitrary_text(text in "[-+0-9a-fxXKMiB,./*#\"\r\n é]{0,24}|\\PC{0,24}") {
        let _ = (parse_baseline(&text), parse_selectors(&text), text.parse::<Shard>(), matches_selector(&text, KERNEL_CHECK));
        for name in Options::list_names() {
            let (mut options, mut round_trip) = (Options::default(), Options::default());
            if options.set_option(name, &text).is_ok() {
                round_trip.set_option(name, &options.get_option(name).unwrap()).unwrap();
                prop_assert_eq!(options, round_trip);
            }
        }
    }

    #[test]
    fn input_parser_accepts_or_rejects_arbitrary_text(
        operands in vec("(-|\\+|bits:)?(0x|0X)?[0-9a-f.]{0,20}([eEpP][-+]?[0-9]{0,22})?[fFuUlLh]?|inf|NAN|\\PC{0,4}", 0..4),
    ) {
        for check in FUNCTIONS.iter() {
            let read = check.parse_operands(&operands.join(","));
            prop_assert!(read.is_err() || read.unwrap().len() == 2);
        }
    }

    #[test]
    fn baseline_is_independent_of_file_formatting(
        start in select(&["", "\u{feff}", "name,status\n", "sep=;\n", "Known failures\n\nTest;Result\n"][..]),
        separator in select(&[",", ";", "\t", " , ", " "][..]),
        quote in select(&["", "\""][..]),
        ending in select(&["\n", "\r\n", "\r", "\n\n", ",0.25\n", ",[bug 7]\n", " # why\n", "\n,,\n"][..]),
        is_uppercase in any::<bool>(),
    ) {
        let rows = [("math.pow.float.edge", "Fail"), ("buffer.copy_rect", "Timeout")];
        let clean = String::from_iter(rows.map(|(name, status)| format!("{name},{status}\n")));
        let saved = rows.map(|(name, status)| format!("{quote}{name}{quote}{separator}{quote}{status}{quote}{ending}"));
        let saved = format!("{start}{}", saved.concat());
        let read = parse_baseline(&if is_uppercase { saved.to_uppercase() } else { saved });
        prop_assert_eq!(&read, &parse_baseline(&clean));
        prop_assert_eq!(read.unwrap().baseline.len(), 2);
    }

    #[test]
    fn corrupted_journal_is_rejected_or_reported(
        edits in vec((any::<Index>(), select(&["", "0", "null", "-1", "1e308", "18446744073709551615", "[]", "\"\"", "\n"][..])), 1..4),
    ) {
        let mut tokens = Vec::from_iter(JOURNAL.split_inclusive([':', ',']).map(String::from));
        for (index, replacement) in edits {
            *index.get_mut(&mut tokens) = format!("{replacement},");
        }
        let Ok(Some(stored)) = StoredRun::read_journal(tokens.concat().as_bytes()) else { return Ok(()) };
        let Ok(run) = merge_runs(vec![("run".into(), stored)]) else { return Ok(()) };
        let report = Report { header: &run.header, records: &run.records, incomplete_reasons: &run.incomplete_reasons };
        prop_assert!(text::format_summary(&report).contains("FAILED"));
        report.write_files(tempfile::tempdir().unwrap().path()).unwrap();
    }
}

#[test]
fn journal_reader_ignores_unknown_kinds_and_keys() {
    let read = |text: &str| {
        StoredRun::read_journal(text.as_bytes())
            .map(|stored| stored.unwrap().state.records)
            .map_err(|error| error.to_string())
    };
    let extended = JOURNAL.replace("\"kind\"", "\"new\":[1],\"kind\"") + "{\"kind\":\"new\"}\n";
    assert_eq!(read(&extended).unwrap().len(), 5);
    assert_eq!(read(&extended), read(&JOURNAL));
    assert!(
        read(&JOURNAL.replace("\"format\":1", "\"format\":2"))
            .unwrap_err()
            .contains("later clcheck")
    );
    assert!(read(&JOURNAL.replacen("\n", "\n{\"torn\n", 1)).unwrap_err().contains("line 2"));
}
