//! Interprets the keys of piglit's syntax, and validates the file as a whole.

use super::{
    argument::{BOOLEANS, MAX_DATA_SIZE, ValueError, parse_argument, parse_choice, parse_integer},
    definition::{ArgumentSpec, Contents, PiglitTest, SubTest},
    sections::{Entry, LineError, Section, SectionKind, split_config_comment, split_sections},
};
use crate::{
    device::Version,
    framework::kernel_test::{
        ParseError,
        ParseErrorKind::{self, Inconsistent},
        model::MAX_CASE_COUNT,
    },
    sys::regex::match_regex,
};
use std::{io, path::Path};

const MAX_NAME_LENGTH: usize = 1024;
const MAX_REGEX_LENGTH: usize = 256;
/// The C library expands nested repetitions, so this bounds the product of their counts.
const MAX_REGEX_EXPANSION: usize = 1024;

/// Reads a program file, given its path relative to the test and whether it is text.
pub type ProgramReader<'a> = &'a mut dyn FnMut(&str, bool) -> io::Result<Vec<u8>>;

/// A key, and the function that stores its value.
type Key<T> = (&'static str, fn(&mut T, &str) -> Result<(), ValueError>);

/// The keys that only `[config]` has, apart from those of `PROGRAM_KEYS`.
#[rustfmt::skip]
const CONFIG_KEYS: [Key<PiglitTest>; 9] = [
    ("clc_version_min", |test, value| store_value(&mut test.min_version, parse_version(value))),
    ("clc_version_max", |test, value| store_value(&mut test.max_version, parse_version(value))),
    ("platform_regex", |test, value| store_value(&mut test.platform_regex, parse_regex(value).map(Some))),
    ("device_regex", |test, value| store_value(&mut test.device_regex, parse_regex(value).map(Some))),
    ("require_platform_extensions", |test, value| store_value(&mut test.platform_extensions, parse_extensions(value))),
    ("require_device_extensions", |test, value| store_value(&mut test.device_extensions, parse_extensions(value))),
    ("need_image_support", |test, value| store_value(&mut test.needs_images, parse_choice(value, &BOOLEANS))),
    ("build_options", |test, value| store_value(&mut test.build_options, Ok(value.into()))),
    ("expect_build_fail", |test, value| store_value(&mut test.expects_build_failure, parse_choice(value, &BOOLEANS))),
];

/// The keys of both `[config]` and `[test]`.
#[rustfmt::skip]
const COMMON_KEYS: [Key<SubTest>; 7] = [
    ("name", |test, value| store_value(&mut test.name, parse_name(value))),
    ("kernel_name", |test, value| store_value(&mut test.kernel_name, parse_name(value))),
    ("expect_test_fail", |test, value| store_value(&mut test.expects_mismatch, parse_choice(value, &BOOLEANS))),
    ("dimensions", |test, value| store_value(&mut test.dimension_count, parse_choice(value, &[("1", 1), ("2", 2), ("3", 3)]))),
    ("global_size", |test, value| store_value(&mut test.global_size, parse_sizes(value))),
    ("local_size", |test, value| store_value(&mut test.local_size, parse_optional_sizes(value))),
    ("global_offset", |test, value| store_value(&mut test.global_offset, parse_optional_sizes(value))),
];

/// Each key, and whether it names a binary.
const PROGRAM_KEYS: [(&str, bool); 2] =
    [("program_source_file", false), ("program_binary_file", true)];

/// Each key, and whether it is an output.
const ARGUMENT_KEYS: [(&str, bool); 2] = [("arg_in", false), ("arg_out", true)];

/// Parses `text`, whose line endings are LF. A source file is its own program, and has the sections
/// in a comment.
pub fn parse_piglit_test(
    path: &Path,
    text: &str,
    is_source_file: bool,
    read_program: ProgramReader,
) -> Result<PiglitTest, ParseError> {
    let defaults = SubTest { dimension_count: 1, global_size: vec![1], ..SubTest::default() };
    let mut parser = FileParser {
        test: PiglitTest { path: path.into(), defaults, ..PiglitTest::default() },
        has_program: is_source_file,
        read_program,
    };
    let sections = if is_source_file {
        parser.test.program = text.into();
        split_config_comment(text)
    } else {
        split_sections(text, 1)
    };
    match sections.and_then(|sections| parser.parse_sections(sections)) {
        Ok(()) => Ok(parser.test),
        Err((line_number, kind)) => Err(ParseError { path: path.into(), line_number, kind }),
    }
}

struct FileParser<'a> {
    test: PiglitTest,
    has_program: bool,
    read_program: ProgramReader<'a>,
}

impl FileParser<'_> {
    fn parse_sections(&mut self, sections: Vec<Section>) -> Result<(), LineError> {
        let (mut config_line_number, mut test_line_number) = (None, None);
        for Section { kind, line_number, entries, program } in sections {
            let result = match (kind, config_line_number) {
                (SectionKind::Config, None) => {
                    config_line_number = Some(line_number);
                    parse_entries(&entries, |entry| self.parse_config_entry(entry))?;
                    Ok(())
                }
                (SectionKind::Config, _) => Err(Inconsistent("the file has a second [config]")),
                (SectionKind::Test, None) => Err(Inconsistent("[config] must precede [test]")),
                (SectionKind::Test, _) if self.test.expects_build_failure => {
                    Err(Inconsistent("a file with expect_build_fail cannot have a [test]"))
                }
                (SectionKind::Test, _) if self.test.sub_tests.len() == MAX_CASE_COUNT => {
                    Err(ParseErrorKind::LimitExceeded {
                        quantity: "[test] sections",
                        limit: MAX_CASE_COUNT,
                    })
                }
                (SectionKind::Test, _) => {
                    test_line_number.get_or_insert(line_number);
                    let mut sub_test =
                        SubTest { name: String::new(), ..self.test.defaults.clone() };
                    parse_entries(&entries, |entry| parse_test_entry(&mut sub_test, entry))?;
                    validate_sub_test(&sub_test).map(|()| self.test.sub_tests.push(sub_test))
                }
                _ => self.set_program(program.into(), kind == SectionKind::ProgramBinary),
            };
            result.map_err(|kind| (line_number, kind))?;
        }
        let config_line_number =
            config_line_number.ok_or((1, Inconsistent("the file has no [config]")))?;
        let PiglitTest { min_version, max_version, sub_tests, .. } = &self.test;
        let mut pairs = sub_tests.iter().flat_map(|sub_test| sub_test.arguments.values());
        let (line_number, cause) = match test_line_number {
            _ if !self.has_program => (
                config_line_number,
                "the file has no program: expected program_source_file, program_binary_file, [program source] or [program binary]",
            ),
            _ if max_version.is_some() && min_version > max_version => {
                (config_line_number, "clc_version_min is above clc_version_max")
            }
            Some(line_number) if pairs.all(|pair| pair.output.is_none()) => {
                (line_number, "the test verifies nothing: no [test] has an arg_out")
            }
            _ => return Ok(()),
        };
        Err((line_number, Inconsistent(cause)))
    }

    fn parse_config_entry(&mut self, entry: &Entry) -> Result<(), ParseErrorKind> {
        if let Some((key, is_binary)) = find_key(&PROGRAM_KEYS, entry) {
            let path = parse_name(entry.value.trim().trim_matches('"')).map_err(add_key(key))?;
            let program = (self.read_program)(&path, !is_binary).map_err(|error| {
                ParseErrorKind::UnreadableProgram { path, cause: error.to_string() }
            })?;
            return self.set_program(program, is_binary);
        }
        store_entry(&CONFIG_KEYS, &mut self.test, entry)
            .or_else(|| store_entry(&COMMON_KEYS, &mut self.test.defaults, entry))
            .unwrap_or_else(|| {
                let keys = [&CONFIG_KEYS.map(|key| key.0)[..], &PROGRAM_KEYS.map(|key| key.0)];
                Err(create_unknown_key_error(entry, &keys.concat()))
            })
    }

    fn set_program(&mut self, program: Vec<u8>, is_binary: bool) -> Result<(), ParseErrorKind> {
        if std::mem::replace(&mut self.has_program, true) {
            return Err(Inconsistent("the file has more than one program"));
        } else if program.trim_ascii().is_empty() {
            return Err(Inconsistent("the program is empty"));
        }
        (self.test.program, self.test.is_binary) = (program, is_binary);
        Ok(())
    }
}

fn parse_entries(
    entries: &[Entry],
    mut parse_entry: impl FnMut(&Entry) -> Result<(), ParseErrorKind>,
) -> Result<(), LineError> {
    entries
        .iter()
        .try_for_each(|entry| parse_entry(entry).map_err(|kind| (entry.line_number, kind)))
}

fn parse_test_entry(sub_test: &mut SubTest, entry: &Entry) -> Result<(), ParseErrorKind> {
    let Some((key, is_output)) = find_key(&ARGUMENT_KEYS, entry) else {
        return store_entry(&COMMON_KEYS, sub_test, entry).unwrap_or_else(|| {
            Err(create_unknown_key_error(entry, &ARGUMENT_KEYS.map(|key| key.0)))
        });
    };
    let (index, spec) =
        parse_argument(entry.line_number, &entry.value, is_output).map_err(add_key(key))?;
    let pair = sub_test.arguments.entry(index).or_default();
    if (if is_output { &mut pair.output } else { &mut pair.input }).replace(spec).is_some() {
        return Err(add_key(key)(ValueError::new("an index that is not yet defined", index)));
    }
    match (&pair.input, &pair.output) {
        (Some(ArgumentSpec::Buffer(input)), Some(ArgumentSpec::Buffer(output))) => {
            if input.contents == Contents::Null {
                return Err(Inconsistent("a NULL buffer cannot be an arg_out"));
            } else if input.get_size() != output.get_size() {
                return Err(Inconsistent("the arg_in and the arg_out of one index differ in size"));
            }
            Ok(())
        }
        (Some(_), Some(_)) => {
            Err(Inconsistent("only a buffer can be both an arg_in and an arg_out"))
        }
        _ => Ok(()),
    }
}

fn validate_sub_test(sub_test: &SubTest) -> Result<(), ParseErrorKind> {
    let SubTest { dimension_count, global_size, local_size, global_offset, .. } = sub_test;
    if sub_test.kernel_name.is_empty() {
        return Err(Inconsistent("neither this [test] nor [config] has a kernel_name"));
    }
    for (key, sizes) in
        [("global_size", global_size), ("local_size", local_size), ("global_offset", global_offset)]
    {
        if (1..*dimension_count).contains(&sizes.len()) {
            let expected = format!("a value for each of {dimension_count} dimensions");
            return Err(add_key(key)(ValueError::new(expected, sizes.len())));
        }
    }
    if local_size.iter().take(*dimension_count).any(|&size| size == 0) {
        return Err(Inconsistent("local_size is 0 in a dimension that the test uses"));
    }
    if let Some((index, _)) =
        sub_test.arguments.keys().enumerate().find(|(index, key)| index != *key)
    {
        return Err(ParseErrorKind::MissingArgument(index));
    }
    if sub_test.get_data_size() > MAX_DATA_SIZE as u64 {
        return Err(ParseErrorKind::LimitExceeded {
            quantity: "bytes in the arguments",
            limit: MAX_DATA_SIZE,
        });
    }
    Ok(())
}

fn find_key<T: Copy>(keys: &[(&'static str, T)], entry: &Entry) -> Option<(&'static str, T)> {
    keys.iter().copied().find(|(key, _)| key.eq_ignore_ascii_case(entry.key))
}

/// Returns `None` if the entry's key is not one of `keys`.
fn store_entry<T>(
    keys: &[Key<T>],
    target: &mut T,
    entry: &Entry,
) -> Option<Result<(), ParseErrorKind>> {
    find_key(keys, entry)
        .map(|(key, store)| store(target, entry.value.trim()).map_err(add_key(key)))
}

fn add_key(key: &'static str) -> impl Fn(ValueError) -> ParseErrorKind {
    move |ValueError { expected, actual }| ParseErrorKind::InvalidValue { key, actual, expected }
}

fn create_unknown_key_error(entry: &Entry, section_keys: &[&str]) -> ParseErrorKind {
    let expected = [&COMMON_KEYS.map(|key| key.0), section_keys].concat().join(", ");
    ParseErrorKind::UnknownKey { key: entry.key.into(), expected }
}

fn store_value<T>(field: &mut T, parsed: Result<T, ValueError>) -> Result<(), ValueError> {
    parsed.map(|value| *field = value)
}

fn parse_name(value: &str) -> Result<String, ValueError> {
    if !(1..=MAX_NAME_LENGTH).contains(&value.len()) {
        return Err(ValueError::new(format_args!("a name of 1 to {MAX_NAME_LENGTH} bytes"), value));
    }
    Ok(Vec::from_iter(value.split_whitespace()).join(" "))
}

/// 0 stands for no limit.
fn parse_version(value: &str) -> Result<Option<Version>, ValueError> {
    match value.parse() {
        Ok(0) => Ok(None),
        Ok(number @ 10..100) => Ok(Some(Version(number / 10, number % 10))),
        _ => Err(ValueError::new("a version of OpenCL C without its dot, such as 12", value)),
    }
}

fn parse_extensions(value: &str) -> Result<Vec<String>, ValueError> {
    // A misspelt name would skip the test on every device.
    let parse_name = |word: &str| match word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        true => Ok(word.into()),
        false => Err(ValueError::new("extension names, separated by spaces", word)),
    };
    value.split_whitespace().map(parse_name).collect()
}

fn parse_regex(pattern: &str) -> Result<String, ValueError> {
    let bounds = pattern.split('{').skip(1).map(|text| {
        let numbers = text.split('}').next().unwrap_or_default().split(',');
        numbers.filter_map(|number| number.parse().ok()).fold(2, usize::max)
    });
    let expansion = bounds.chain(pattern.matches('+').map(|_| 2)).fold(1, usize::saturating_mul);
    if !(1..=MAX_REGEX_LENGTH).contains(&pattern.len()) || expansion > MAX_REGEX_EXPANSION {
        let expected = format!(
            "1 to {MAX_REGEX_LENGTH} bytes, and repetition counts with a product of at most {MAX_REGEX_EXPANSION}"
        );
        return Err(ValueError::new(expected, pattern));
    }
    let error = || ValueError::new("a POSIX extended regular expression", pattern);
    match_regex(pattern, "").map(|_| pattern.into()).ok_or_else(error)
}

fn parse_sizes(value: &str) -> Result<Vec<usize>, ValueError> {
    let sizes = value.split_whitespace().map(|word| parse_integer(word)?.try_into().ok());
    let sizes =
        Option::<Vec<usize>>::from_iter(sizes).filter(|sizes| (1..=3).contains(&sizes.len()));
    sizes.ok_or_else(|| ValueError::new("one to three unsigned integers", value))
}

fn parse_optional_sizes(value: &str) -> Result<Vec<usize>, ValueError> {
    if value.eq_ignore_ascii_case("NULL") { Ok(Vec::new()) } else { parse_sizes(value) }
}
