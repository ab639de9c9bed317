//! Parses the value of `arg_in` and `arg_out`.

use super::definition::{ArgumentSpec, ArrayData, Contents};
use crate::{
    cl::{ImageLayout, raw},
    config::WIDTHS,
    device::Scalar,
    framework::kernel_test::model::{SamplerSpec, Tolerance},
    inputs::parse_operands,
    softfloat::Dyadic,
};
use std::{iter::Peekable, str::SplitWhitespace};

/// The limit on the arguments of one `[test]`, in bytes.
pub const MAX_DATA_SIZE: usize = 256 << 20;

const CHANNEL_ORDERS: [(&str, u32); 13] = [
    ("R", raw::CL_R),
    ("Rx", raw::CL_Rx),
    ("A", raw::CL_A),
    ("INTENSITY", raw::CL_INTENSITY),
    ("LUMINANCE", raw::CL_LUMINANCE),
    ("RG", raw::CL_RG),
    ("RGx", raw::CL_RGx),
    ("RA", raw::CL_RA),
    ("RGB", raw::CL_RGB),
    ("RGBx", raw::CL_RGBx),
    ("RGBA", raw::CL_RGBA),
    ("ARGB", raw::CL_ARGB),
    ("BGRA", raw::CL_BGRA),
];

const CHANNEL_DATA_TYPES: [(&str, u32); 15] = [
    ("SNORM_INT8", raw::CL_SNORM_INT8),
    ("SNORM_INT16", raw::CL_SNORM_INT16),
    ("UNORM_INT8", raw::CL_UNORM_INT8),
    ("UNORM_INT16", raw::CL_UNORM_INT16),
    ("UNORM_SHORT_565", raw::CL_UNORM_SHORT_565),
    ("UNORM_SHORT_555", raw::CL_UNORM_SHORT_555),
    ("UNORM_INT_101010", raw::CL_UNORM_INT_101010),
    ("SIGNED_INT8", raw::CL_SIGNED_INT8),
    ("SIGNED_INT16", raw::CL_SIGNED_INT16),
    ("SIGNED_INT32", raw::CL_SIGNED_INT32),
    ("UNSIGNED_INT8", raw::CL_UNSIGNED_INT8),
    ("UNSIGNED_INT16", raw::CL_UNSIGNED_INT16),
    ("UNSIGNED_INT32", raw::CL_UNSIGNED_INT32),
    ("HALF_FLOAT", raw::CL_HALF_FLOAT),
    ("FLOAT", raw::CL_FLOAT),
];

const ADDRESSING_MODES: [(&str, u32); 5] = [
    ("NONE", raw::CL_ADDRESS_NONE),
    ("CLAMP_TO_EDGE", raw::CL_ADDRESS_CLAMP_TO_EDGE),
    ("CLAMP", raw::CL_ADDRESS_CLAMP),
    ("REPEAT", raw::CL_ADDRESS_REPEAT),
    ("MIRRORED_REPEAT", raw::CL_ADDRESS_MIRRORED_REPEAT),
];

const FILTER_MODES: [(&str, u32); 2] =
    [("NEAREST", raw::CL_FILTER_NEAREST), ("LINEAR", raw::CL_FILTER_LINEAR)];

pub const BOOLEANS: [(&str, bool); 4] =
    [("true", true), ("false", false), ("1", true), ("0", false)];

/// What a value should have had, and what it has in its position.
pub struct ValueError {
    pub expected: String,
    pub actual: String,
}

impl ValueError {
    pub fn new(expected: impl ToString, actual: impl ToString) -> Self {
        Self { expected: expected.to_string(), actual: actual.to_string() }
    }
}

/// Finds `word` in `choices`, ignoring letter case.
pub fn parse_choice<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T, ValueError> {
    let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    choice.map(|&(_, value)| value).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ");
        ValueError::new(format_args!("one of {names}"), word)
    })
}

/// Parses a decimal, hexadecimal or octal integer whose magnitude has at most 64 bits.
pub fn parse_integer(word: &str) -> Option<i128> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    let (digits, radix) = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(digits) => (digits, 16),
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    Some(if word.starts_with('-') { -i128::from(magnitude) } else { magnitude.into() })
}

/// An integer is converted as in C, so `0xff` is a `char`.
fn parse_scalar(word: &str, scalar: Scalar) -> Option<u64> {
    match scalar.get_float_format() {
        // A comma would be taken for a separator.
        Some(_) if word.contains([',', ';']) => None,
        Some(_) => parse_operands(word, &[scalar]).ok()?.pop(),
        None => parse_integer(word).map(|number| scalar.encode_integer(number)),
    }
}

/// Returns the index of the kernel's parameter, and the argument.
pub fn parse_argument(
    line_number: usize,
    value: &str,
    is_output: bool,
) -> Result<(usize, ArgumentSpec), ValueError> {
    let value = value.replace('[', " [ ").replace(']', " ] ");
    let mut parser =
        ArgumentParser { words: value.split_whitespace().peekable(), line_number, is_output };
    let index = parser.parse_word("the index of a kernel parameter", |word| word.parse().ok())?;
    let spec = parser.parse_spec()?;
    match parser.words.next() {
        Some(word) => Err(ValueError::new("the end of the argument", word)),
        None => Ok((index, spec)),
    }
}

struct ArgumentParser<'a> {
    words: Peekable<SplitWhitespace<'a>>,
    line_number: usize,
    is_output: bool,
}

impl<'a> ArgumentParser<'a> {
    /// Returns the empty string at the end of the value.
    fn take_word(&mut self) -> &'a str {
        self.words.next().unwrap_or_default()
    }

    fn accept_word(&mut self, keyword: &str) -> bool {
        self.words.next_if(|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    fn parse_word<T>(
        &mut self,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, ValueError> {
        let word = self.take_word();
        parse(word).ok_or_else(|| ValueError::new(expected, word))
    }

    fn expect_word(&mut self, keyword: &str) -> Result<&mut Self, ValueError> {
        let parse = |word: &str| word.eq_ignore_ascii_case(keyword).then_some(());
        self.parse_word(&format!("{keyword:?}"), parse).map(|()| self)
    }

    fn parse_property<T: Copy>(
        &mut self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Result<T, ValueError> {
        parse_choice(self.expect_word(name)?.take_word(), choices)
    }

    fn parse_count(&mut self) -> Result<usize, ValueError> {
        self.parse_word(&format!("a size from 1 to {MAX_DATA_SIZE}"), |word| {
            let count = word.parse().ok().or_else(|| parse_integer(word)?.try_into().ok());
            count.filter(|count| (1..=MAX_DATA_SIZE).contains(count))
        })
    }

    fn parse_spec(&mut self) -> Result<ArgumentSpec, ValueError> {
        if self.accept_word("buffer") {
            let data = self.parse_type()?;
            let element_count = self.expect_word("[")?.parse_count()?;
            let contents = self.expect_word("]")?.parse_contents(data.scalar)?;
            self.complete_data(data, element_count, contents).map(ArgumentSpec::Buffer)
        } else if self.accept_word("image") {
            self.parse_image()
        } else if self.is_output {
            Err(ValueError::new("\"buffer\" or \"image\"", self.take_word()))
        } else if self.accept_word("sampler") {
            Ok(ArgumentSpec::Sampler(SamplerSpec {
                normalized_coords: self.parse_property("normalized_coords", &BOOLEANS)?,
                addressing_mode: self.parse_property("addressing_mode", &ADDRESSING_MODES)?,
                filter_mode: self.parse_property("filter_mode", &FILTER_MODES)?,
            }))
        } else {
            let data = self.parse_type()?;
            let contents = self.parse_contents(data.scalar)?;
            self.complete_data(data, 1, contents).map(ArgumentSpec::Value)
        }
    }

    fn parse_image(&mut self) -> Result<ArgumentSpec, ValueError> {
        let data = self.parse_type()?;
        let contents = self.parse_contents(data.scalar)?;
        if contents.0 == Contents::Null {
            return Err(ValueError::new("the pixels of the image", "NULL"));
        }
        self.parse_property("image_type", &[("2d", ())])?;
        let width = self.expect_word("image_width")?.parse_count()?;
        let height = self.expect_word("image_height")?.parse_count()?;
        let order = self.parse_property("image_channel_order", &CHANNEL_ORDERS)?;
        let data_type = self.parse_property("image_channel_data_type", &CHANNEL_DATA_TYPES)?;
        let layout = ImageLayout { format: [order, data_type], width, height };
        let pixel_size = layout.get_pixel_size().ok_or_else(|| {
            ValueError::new(
                "a packed data type with RGB or RGBx, and only with those",
                "another format",
            )
        })?;
        if pixel_size != data.get_size() {
            let expected = format!("a type of {pixel_size} bytes, the size of a pixel");
            return Err(ValueError::new(expected, format_args!("{} bytes", data.get_size())));
        }
        let data = self.complete_data(data, width.saturating_mul(height), contents)?;
        Ok(ArgumentSpec::Image(layout, data))
    }

    /// Returns one element of the type, with no contents.
    fn parse_type(&mut self) -> Result<ArrayData, ValueError> {
        let line_number = self.line_number;
        self.parse_word("a scalar or vector type, such as int or float4", |word| {
            let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
            let width = match &word[name.len()..] {
                "" => 1,
                digits => digits.parse().ok().filter(|width| WIDTHS[1..].contains(width))?,
            };
            let scalar =
                Scalar::iter_all().find(|scalar| scalar.get_name().eq_ignore_ascii_case(name))?;
            let (contents, tolerance) = (Contents::Null, Tolerance::Absolute(Dyadic::ZERO));
            Some(ArrayData { line_number, scalar, width, element_count: 1, contents, tolerance })
        })
    }

    /// Also returns whether the values follow `repeat`.
    fn parse_contents(&mut self, scalar: Scalar) -> Result<(Contents, bool), ValueError> {
        for (keyword, contents) in [("NULL", Contents::Null), ("random", Contents::Random)] {
            if !self.is_output && self.accept_word(keyword) {
                return Ok((contents, false));
            }
        }
        let (is_repeated, expected) =
            (self.accept_word("repeat"), format!("a value of type {scalar}"));
        let is_keyword = |word: &&str| {
            ["tolerance", "image_type"].iter().any(|name| name.eq_ignore_ascii_case(word))
        };
        let mut values = Vec::new();
        while values.is_empty() || !self.words.peek().is_none_or(is_keyword) {
            values.push(self.parse_word(&expected, |word| parse_scalar(word, scalar))?);
        }
        Ok((Contents::Values(values), is_repeated))
    }

    /// Validates the number of values, and parses the tolerance.
    fn complete_data(
        &mut self,
        element: ArrayData,
        element_count: usize,
        (contents, is_repeated): (Contents, bool),
    ) -> Result<ArrayData, ValueError> {
        let max_count = MAX_DATA_SIZE / element.get_size();
        if element_count > max_count {
            let expected = format!("at most {max_count} elements ({} MiB)", MAX_DATA_SIZE >> 20);
            return Err(ValueError::new(expected, element_count));
        }
        let value_count = element_count * element.width;
        if let Contents::Values(values) = &contents
            && !is_repeated
            && values.len() != value_count
        {
            return Err(ValueError::new(format_args!("{value_count} values"), values.len()));
        }
        let has_tolerance = self.is_output && self.accept_word("tolerance");
        let tolerance =
            if has_tolerance { self.parse_tolerance(element.scalar)? } else { element.tolerance };
        Ok(ArrayData { element_count, contents, tolerance, ..element })
    }

    fn parse_tolerance(&mut self, scalar: Scalar) -> Result<Tolerance, ValueError> {
        let bound = self.parse_word("a finite tolerance that is not negative", |word| {
            let parse_double = || {
                Scalar::Double
                    .with_bits(parse_scalar(word, Scalar::Double)?)
                    .to_number()
                    .to_finite()
            };
            let bound = parse_integer(word).map(Dyadic::from_integer).or_else(parse_double);
            bound.filter(|&bound| bound >= Dyadic::ZERO)
        })?;
        match self.accept_word("ulp") {
            false => Ok(Tolerance::Absolute(bound)),
            true if scalar.get_float_format().is_some() => Ok(Tolerance::Ulps(bound)),
            true => Err(ValueError::new("an absolute tolerance for an integer type", "ulp")),
        }
    }
}
