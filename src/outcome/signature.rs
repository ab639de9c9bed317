//! Signatures: the distinct modes in which a check did not pass. Baselines store them, so a mode
//! must not depend on the seed, the host or the driver's build.

use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, fmt, str::FromStr};

/// The kind of a failure mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    /// A wrong value, from a kernel or a query.
    #[default]
    Wrong,
    /// An output that still holds its prefill.
    Unwritten,
    /// A write to guard bytes.
    Overrun,
    /// A valid program that did not build, or an invalid one that did.
    Build,
    /// An OpenCL call that returned the wrong status code.
    Call,
    Crash,
    Timeout,
    /// A result that gives `warn`.
    Warn,
    Skip,
}

impl Category {
    const NAMES: [(Self, &str); 9] = [
        (Self::Wrong, "wrong"),
        (Self::Unwritten, "unwritten"),
        (Self::Overrun, "overrun"),
        (Self::Build, "build"),
        (Self::Call, "call"),
        (Self::Crash, "crash"),
        (Self::Timeout, "timeout"),
        (Self::Warn, "warn"),
        (Self::Skip, "skip"),
    ];
}

/// One way to fail. Its text form is `CATEGORY[:SUBJECT][@WIDTH]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct FailureMode {
    pub category: Category,
    subject: String,
    width: Option<usize>,
}

impl FailureMode {
    /// `subject` tells apart the assertions of one check: `literal`, `CL_MEM_SIZE`. It is reduced
    /// to lower-case words joined by `-`, which need no quoting in CSV.
    pub fn new(category: Category, subject: &str) -> Self {
        let words = subject.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c));
        let subject = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
        Self { category, subject: subject.to_ascii_lowercase(), width: None }
    }

    /// For a failure at one vector width.
    pub fn with_width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Whether the modes differ at most in their widths.
    pub fn has_same_subject(&self, other: &Self) -> bool {
        (self.category, &self.subject) == (other.category, &other.subject)
    }

    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl From<Category> for FailureMode {
    fn from(category: Category) -> Self {
        Self::new(category, "")
    }
}

impl fmt::Display for FailureMode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(Category::NAMES[self.category as usize].1)?;
        if !self.subject.is_empty() {
            write!(f, ":{}", self.subject)?;
        }
        self.width.map_or(Ok(()), |width| write!(f, "@{width}"))
    }
}

/// A set of failure modes. The text form lists them in brackets, with the widths of each joined
/// by `+`: `[wrong:literal@1+4 crash]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Signature(pub BTreeSet<FailureMode>);

impl Signature {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The modes that `other` lacks.
    pub fn subtract_modes(&self, other: &Self) -> Self {
        Self(&self.0 - &other.0)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let modes = Vec::from_iter(&self.0);
        let groups = modes.chunk_by(|a, b| a.has_same_subject(b) && a.width.is_some());
        let groups = groups.map(|group| {
            let widths = group[1..].iter().flat_map(|mode| mode.width);
            widths.fold(group[0].to_string(), |text, width| format!("{text}+{width}"))
        });
        write!(f, "[{}]", Vec::from_iter(groups).join(" "))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseSignatureError;

impl fmt::Display for ParseSignatureError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("expected a signature such as [wrong:literal@1+4 crash]")
    }
}

/// Parses `CATEGORY[:SUBJECT][@WIDTH+...]` into one mode for each width.
fn parse_modes(text: &str) -> Result<Vec<FailureMode>, ParseSignatureError> {
    let (label, widths) = text.split_once('@').map_or((text, None), |(a, b)| (a, Some(b)));
    let (category, subject) = label.split_once(':').unwrap_or((label, ""));
    let entry = Category::NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(category));
    let mode = FailureMode::new(entry.ok_or(ParseSignatureError)?.0, subject);
    let Some(widths) = widths else { return Ok(vec![mode]) };
    let widths = widths.split('+').map(|width| width.parse().map_err(|_| ParseSignatureError));
    widths.map(|width| Ok(mode.clone().with_width(width?))).collect()
}

impl FromStr for Signature {
    type Err = ParseSignatureError;

    fn from_str(text: &str) -> Result<Self, ParseSignatureError> {
        let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let groups = list.ok_or(ParseSignatureError)?.split_whitespace().map(parse_modes);
        Ok(Self(groups.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect()))
    }
}

impl TryFrom<String> for Signature {
    type Error = ParseSignatureError;

    fn try_from(text: String) -> Result<Self, ParseSignatureError> {
        text.parse()
    }
}

impl TryFrom<String> for FailureMode {
    type Error = ParseSignatureError;

    fn try_from(text: String) -> Result<Self, ParseSignatureError> {
        parse_modes(&text)?.pop().ok_or(ParseSignatureError)
    }
}

impl From<Signature> for String {
    fn from(signature: Signature) -> Self {
        signature.to_string()
    }
}

impl From<FailureMode> for String {
    fn from(mode: FailureMode) -> Self {
        mode.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{
        collection::vec,
        option,
        prelude::*,
        sample::select,
        test_runner::{Config, RngSeed},
    };

    #[test]
    fn widths_of_one_subject_are_grouped() {
        let literal = FailureMode::new(Category::Wrong, "Literal operand");
        let modes = [Category::Crash.into(), literal.clone().with_width(16), literal.with_width(2)];
        assert_eq!(Signature(modes.into()).to_string(), "[wrong:literal-operand@2+16 crash]");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn text_form_round_trips(modes in vec((select(&Category::NAMES[..]), "[aB,@+:\\]\" é-]{0,3}", option::of(1..4usize)), 0..8)) {
            let modes = modes.into_iter().map(|((category, _), subject, width)| FailureMode { width, ..FailureMode::new(category, &subject) });
            let signature = Signature(modes.collect());
            prop_assert!(!signature.to_string().contains([',', '"']));
            prop_assert_eq!(signature.to_string().to_uppercase().parse(), Ok(signature));
        }
    }
}
