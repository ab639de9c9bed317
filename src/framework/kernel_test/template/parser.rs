//! Parses a kernel test file: the keys of its header, and the comments that specify its outputs.

use super::{
    ArgumentSpec, OutputSpec, OutputType, ParseError, ParseErrorKind, SourceLanguage, TemplateTest,
    expression::{Expression, Symbol},
    render::list_placeholders,
};
use crate::{
    config::WIDTHS,
    device::{FEATURES, Scalar, Version},
    framework::{
        Requirement,
        kernel_test::{intern_name, model::MAX_CASE_COUNT, normalize_text},
    },
};
use std::path::Path;

/// The limit of `group`, `groups` and `launches`.
const MAX_LAUNCH_PARAMETER: usize = 1 << 15;

/// In bytes.
const MAX_EXPANDED_SIZE: usize = 64 << 20;

const INPUT: ArgumentSpec = ArgumentSpec::Input { size: 16 << 10 };

/// `out`, `in`, `table` and `scratch`. The table fits the smallest constant buffer that a device may
/// have, and the scratch memory holds two of the widest vectors for each work-item.
const OPENCL_C_ARGUMENTS: [ArgumentSpec; 4] = [
    ArgumentSpec::Output,
    INPUT,
    ArgumentSpec::Input { size: 1 << 10 },
    ArgumentSpec::Local { bytes_per_work_item: 256 },
];

/// The output is bound twice, for the tests of aliasing.
const SPIRV_ARGUMENTS: [ArgumentSpec; 3] = [ArgumentSpec::Output, INPUT, ArgumentSpec::Output];

/// Stores a key's value in the test, or returns the part of the value that is invalid.
type ValueParser = for<'a> fn(&mut TemplateTest, &'a str) -> Result<(), &'a str>;

/// Each key, a description of its valid values, and its parser.
#[rustfmt::skip]
const KEYS: [(&str, &str, ValueParser); 12] = [
    ("clause", "the clause that a failure cites", |test, value| store_value(&mut test.clause, (!value.is_empty()).then(|| value.into()), value)),
    ("types", "scalar type names (unsigned in SPIR-V), integers, floats or all", parse_types),
    ("checks", "\"one for each type\"", |test, value| store_value(&mut test.has_check_per_type, value.to_ascii_lowercase().split_whitespace().eq(["one", "for", "each", "type"]).then_some(true), value)),
    ("widths", "vector widths (1, 2, 3, 4, 8, 16) or all", parse_widths),
    ("variants", "texts separated by commas", |test, value| store_value(&mut test.variants, Some(value.split(',').map(|variant| variant.trim().into()).collect()), value)),
    ("output", "a scalar type name or bits", |test, value| store_value(&mut test.output_type, parse_output_type(value), value)),
    ("group", "a power of two from 1 to 32768", |test, value| store_value(&mut test.max_work_group_size, parse_count(value).filter(|size| size.is_power_of_two()), value)),
    ("groups", "an integer from 1 to 32768", |test, value| store_value(&mut test.work_group_count, parse_count(value), value)),
    ("launches", "an integer from 1 to 32768", |test, value| store_value(&mut test.launch_count, parse_count(value), value)),
    ("version", "a version such as 1.2", |test, value| store_value(&mut test.version, Version::parse_after_prefix("", value).filter(|version| version.to_string() == value), value)),
    ("needs", "extension names, OpenCL C feature names or CL_FP_INF_NAN", parse_requirements),
    ("options", "build options", |test, value| store_value(&mut test.build_options, Some(value.into()), value)),
];

/// Parses `text`, in the syntax of docs/kernel-tests.md. The extension of `path` selects the language.
pub fn parse_template_test(path: &Path, text: &str) -> Result<TemplateTest, ParseError> {
    let create_error = |line_number, kind| ParseError { path: path.into(), line_number, kind };
    let mut test = create_default_test(path).map_err(|kind| create_error(1, kind))?;
    test.source = normalize_text(text);
    let source = test.source.clone();
    let mut parser = LineParser { test, is_in_header: true, key_line_numbers: [None; KEYS.len()] };
    for (line_number, line) in (1..).zip(source.lines()) {
        parser.parse_line(line_number, line).map_err(|kind| create_error(line_number, kind))?;
    }
    validate_totals(&parser.test).map_err(|kind| create_error(1, kind))?;
    Ok(parser.test)
}

fn validate_totals(test: &TemplateTest) -> Result<(), ParseErrorKind> {
    let instance_count = test.scalar_types.len() * test.widths.len() * test.variants.len();
    for (actual, limit, quantity) in [
        (test.outputs.len() as u64, MAX_CASE_COUNT, "comments with expected values"),
        (instance_count as u64, MAX_CASE_COUNT, "combinations of type, width and variant"),
        (estimate_expanded_size(test), MAX_EXPANDED_SIZE, "bytes of source for all combinations"),
    ] {
        if actual > limit as u64 {
            return Err(ParseErrorKind::LimitExceeded { quantity, limit });
        }
    }
    if test.outputs.is_empty() { Err(ParseErrorKind::NoOutputs) } else { Ok(()) }
}

/// Returns the size in bytes of the source of all instances, without their macro definitions.
fn estimate_expanded_size(test: &TemplateTest) -> u64 {
    let placeholder_count = test.source.matches("${VARIANT}").count() as u64;
    let sizes = test
        .variants
        .iter()
        .map(|variant| test.source.len() as u64 + placeholder_count * variant.len() as u64);
    sizes.sum::<u64>() * (test.scalar_types.len() * test.widths.len()) as u64
}

fn create_default_test(path: &Path) -> Result<TemplateTest, ParseErrorKind> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let (language, arguments) = match extension.to_str() {
        Some("cl") => (SourceLanguage::OpenClC, OPENCL_C_ARGUMENTS.into()),
        Some("spvasm") => (SourceLanguage::SpirvAssembly, SPIRV_ARGUMENTS.into()),
        _ => return Err(ParseErrorKind::UnknownFileExtension),
    };
    Ok(TemplateTest {
        path: path.into(),
        language,
        source: String::new(),
        clause: String::new(),
        version: Version(1, 0),
        requirements: Vec::new(),
        build_options: String::new(),
        scalar_types: vec![Scalar::Uint],
        has_check_per_type: false,
        widths: vec![1],
        variants: vec![String::new()],
        output_type: OutputType::SameAsInput,
        max_work_group_size: 1,
        work_group_count: 1,
        launch_count: 1,
        arguments,
        outputs: Vec::new(),
    })
}

struct LineParser {
    test: TemplateTest,
    /// True until the first line of code. After it, a comment such as `Note: ...` is no error.
    is_in_header: bool,
    /// Where each of `KEYS` was set.
    key_line_numbers: [Option<usize>; KEYS.len()],
}

impl LineParser {
    fn parse_line(&mut self, line_number: usize, line: &str) -> Result<(), ParseErrorKind> {
        validate_placeholders(line, self.test.language)?;
        let marker = self.test.language.get_comment_marker();
        let (code, comment) = line.split_once(marker).unwrap_or((line, ""));
        self.is_in_header &= code.trim().is_empty();
        if let Some((name, value)) = split_key(comment) {
            if let Some(index) = KEYS.iter().position(|(key, ..)| key.eq_ignore_ascii_case(name)) {
                return self.parse_key(index, line_number, value);
            } else if self.is_in_header {
                let expected = KEYS.map(|(key, ..)| key).join(", ");
                return Err(ParseErrorKind::UnknownKey { key: name.into(), expected });
            }
        }
        if let Some((count, values)) = comment.split_once("=>") {
            self.test.outputs.push(parse_output_spec(line_number, count, values)?);
        }
        Ok(())
    }

    fn parse_key(
        &mut self,
        key_index: usize,
        line_number: usize,
        value: &str,
    ) -> Result<(), ParseErrorKind> {
        let (key, expected, parse_value) = KEYS[key_index];
        if let Some(first_line_number) = self.key_line_numbers[key_index].replace(line_number) {
            return Err(ParseErrorKind::DuplicateKey { key, first_line_number });
        }
        parse_value(&mut self.test, value).map_err(|actual| ParseErrorKind::InvalidValue {
            key,
            actual: actual.into(),
            expected: expected.into(),
        })
    }
}

/// Splits a comment of the form `identifier: value`. A URL does not have that form.
fn split_key(comment: &str) -> Option<(&str, &str)> {
    let (name, value) = comment.split_once(':')?;
    let name = name.trim();
    let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (is_identifier && !value.starts_with("//")).then(|| (name, value.trim()))
}

fn validate_placeholders(line: &str, language: SourceLanguage) -> Result<(), ParseErrorKind> {
    for text in line.split("${").skip(1) {
        let name = text.split_once('}').map(|(name, _)| name);
        if !name.is_some_and(|name| list_placeholders(language).contains(&name)) {
            return Err(ParseErrorKind::UnknownPlaceholder(name.unwrap_or(text).into()));
        }
    }
    Ok(())
}

fn parse_output_spec(
    line_number: usize,
    count_text: &str,
    values_text: &str,
) -> Result<OutputSpec, ParseErrorKind> {
    let parse_list = |text| Expression::parse_list(text).map_err(ParseErrorKind::Syntax);
    let counts = parse_list(if count_text.trim().is_empty() { "1" } else { count_text })?;
    // The counts decide the offsets in the program, which must not depend on the seed.
    let variables =
        [Symbol::InputElement, Symbol::InputWord, Symbol::InputByte, Symbol::RepeatIndex];
    match <[Expression; 1]>::try_from(counts) {
        Ok([count]) if !variables.iter().any(|&symbol| count.uses_symbol(symbol)) => {
            Ok(OutputSpec { line_number, count, values: parse_list(values_text)? })
        }
        _ => Err(ParseErrorKind::NonConstantCount),
    }
}

fn store_value<'a, T>(field: &mut T, parsed: Option<T>, text: &'a str) -> Result<(), &'a str> {
    *field = parsed.ok_or(text)?;
    Ok(())
}

/// Parses a non-empty list that is separated by whitespace or commas, and concatenates the results.
fn parse_words<T>(value: &str, parse_word: impl Fn(&str) -> Vec<T>) -> Result<Vec<T>, &str> {
    let mut items = Vec::new();
    for word in value.split(|c: char| c == ',' || c.is_whitespace()).filter(|w| !w.is_empty()) {
        let parsed = parse_word(word);
        if parsed.is_empty() {
            return Err(word);
        }
        items.extend(parsed);
    }
    if items.is_empty() { Err(value) } else { Ok(items) }
}

fn parse_count(value: &str) -> Option<usize> {
    value.parse().ok().filter(|count| (1..=MAX_LAUNCH_PARAMETER).contains(count))
}

fn parse_output_type(value: &str) -> Option<OutputType> {
    let scalar = Scalar::iter_all().find(|scalar| scalar.get_name().eq_ignore_ascii_case(value));
    let bits = value.eq_ignore_ascii_case("bits").then_some(OutputType::InputBits);
    scalar.map(OutputType::Fixed).or(bits)
}

fn parse_types<'a>(test: &mut TemplateTest, value: &'a str) -> Result<(), &'a str> {
    // Integer types have no signedness in SPIR-V for OpenCL.
    let has_signed_types = test.language == SourceLanguage::OpenClC;
    let listed = parse_words(value, |word| {
        let is_selected = |scalar: &Scalar| {
            let family = if scalar.get_float_format().is_some() { "floats" } else { "integers" };
            ["all", family, scalar.get_name()].iter().any(|name| name.eq_ignore_ascii_case(word))
                && (has_signed_types || !scalar.is_signed_integer())
        };
        Scalar::iter_all().filter(is_selected).collect()
    })?;
    test.scalar_types = Scalar::iter_all().filter(|scalar| listed.contains(scalar)).collect();
    Ok(())
}

fn parse_widths<'a>(test: &mut TemplateTest, value: &'a str) -> Result<(), &'a str> {
    let listed = parse_words(value, |word| {
        let is_selected =
            |width: &usize| word.eq_ignore_ascii_case("all") || word.parse() == Ok(*width);
        WIDTHS.into_iter().filter(is_selected).collect()
    })?;
    test.widths = WIDTHS.into_iter().filter(|width| listed.contains(width)).collect();
    Ok(())
}

fn parse_requirements<'a>(test: &mut TemplateTest, value: &'a str) -> Result<(), &'a str> {
    test.requirements = parse_words(value, |word| Vec::from_iter(parse_requirement(word)))?;
    Ok(())
}

fn parse_requirement(name: &str) -> Option<Requirement> {
    let feature_name = name.strip_prefix("__opencl_c_").unwrap_or(name);
    if let Some(feature) = FEATURES.iter().find(|feature| feature.name == feature_name) {
        Some(Requirement::Feature(feature))
    } else if name == "CL_FP_INF_NAN" {
        Some(Requirement::Capability("CL_FP_INF_NAN", |capabilities| {
            capabilities.get_float_capabilities(Scalar::Float).has_inf_nan
        }))
    } else {
        let is_extension = name.starts_with("cl_") || name.starts_with("cles_");
        is_extension.then(|| Requirement::Extension(intern_name(name)))
    }
}

#[cfg(test)]
mod tests;
