//! `clcheck expect`: prints the results that the specification accepts for an input.

use super::{CliError, ExitStatus, print_error, print_line};
use crate::{
    checks::selection,
    framework::value::ValueCheck,
    inputs::ParseInputError,
    oracle::{AcceptedValues, AccuracyRule, FloatMode},
};
use lexopt::{Arg, Parser, ValueExt};
use std::{
    fmt::Display,
    io::{self, BufRead, Read},
};

const MAX_LINE_BYTES: u64 = 1 << 16;

pub(super) fn run_expect(mut parser: Parser) -> Result<ExitStatus, CliError> {
    let (mut function, mut input) = (None, None);
    let (mut is_embedded, mut may_flush, mut toward_zero) = (false, false, false);
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Long("embedded") => is_embedded = true,
            Arg::Long("ftz") => may_flush = true,
            Arg::Long("rtz") => toward_zero = true,
            Arg::Long("input") => input = Some(parser.value()?.string()?),
            Arg::Value(name) if function.is_none() => function = Some(name.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    let function =
        function.ok_or(CliError::from_usage("expect needs a function, such as math.pow.float"))?;
    let check = selection::select_function(&function)?;
    let rules = check.create_rules(&FloatMode::from_flags(is_embedded, may_flush, toward_zero));
    match input {
        Some(text) => print_line(
            &format_accepted_values(&check, &rules, &text)
                .map_err(|reason| CliError::from_usage(format!("--input: {reason}")))?,
        ),
        None => process_input_lines(&check, &rules)?,
    }
    Ok(ExitStatus::Expected)
}

fn format_accepted_values(
    check: &ValueCheck,
    rules: &[AccuracyRule],
    text: &str,
) -> Result<String, ParseInputError> {
    let input = check.parse_operands(text)?;
    let rule = rules.iter().find(|rule| rule.operands.len() == input.len()).unwrap_or(&rules[0]);
    let expected = rule.get_accepted_values(&input);
    let mut references = expected.iter().map(|accepted| {
        accepted
            .correctly_rounded
            .map_or("any".into(), |bits| accepted.scalar.with_bits(bits).to_string())
    });
    let mut line = format!("{} accepts {}", references.next().unwrap_or_default(), expected[0]);
    line.extend(
        references
            .zip(&expected[1..])
            .map(|(reference, accepted)| format!("; then {reference} accepts {accepted}")),
    );
    if let Some(advisory) = &rule.advisory {
        let format_all = |values: &[AcceptedValues]| {
            Vec::from_iter(values.iter().map(ToString::to_string)).join("; ")
        };
        let without_warning = format_all(&advisory.rule.get_accepted_values(&input));
        if without_warning != format_all(&expected) {
            line += &format!("; warns unless {without_warning}");
        }
    }
    let bound =
        rule.bound.filter(|_| expected[0].clause.is_none()).map(|bound| format!("{bound} ULP, "));
    Ok(format!(
        "{line} [{}{}]",
        bound.unwrap_or_default(),
        expected[0].clause.unwrap_or(rule.clause)
    ))
}

fn process_input_lines(check: &ValueCheck, rules: &[AccuracyRule]) -> Result<(), CliError> {
    let (mut stdin, mut line) = (io::stdin().lock(), String::new());
    let (mut header_error, mut has_output) = (None, false);
    for line_number in 1.. {
        line.clear();
        let add_line_number = |reason: &dyn Display| {
            CliError::from_usage(format!("standard input, line {line_number}: {reason}"))
        };
        let length = stdin
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_line(&mut line)
            .map_err(|error| add_line_number(&error))?;
        if length == 0 {
            break;
        } else if length as u64 == MAX_LINE_BYTES {
            return Err(add_line_number(&format!("longer than {MAX_LINE_BYTES} bytes")));
        }
        // A comment starts with "# ", so that a spreadsheet error such as #DIV/0! is reported and
        // not skipped.
        let rows = line.split('\r').filter_map(|row| row.split("# ").next());
        for text in rows.filter(|text| text.contains(char::is_alphanumeric)) {
            match format_accepted_values(check, rules, text) {
                Ok(output) => {
                    header_error.take().inspect(|_| {
                        print_error("the rows before the first input were read as a header")
                    });
                    has_output = true;
                    print_line(&output);
                }
                Err(reason) if !has_output && is_header(text) => {
                    header_error.get_or_insert(add_line_number(&reason));
                }
                Err(reason) => return Err(add_line_number(&reason)),
            }
        }
    }
    header_error.map_or(Ok(()), Err)
}

/// A row is a header if none of its cells starts with a digit.
fn is_header(text: &str) -> bool {
    let mut cells = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    !cells.any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()))
}
