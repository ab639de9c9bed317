//! Parses baselines and lists of selectors, in the forms that editors and spreadsheets save.

use super::{Expectations, ExpectedStatus, StoredRun, derive_baseline};
use crate::checks::file;
use crate::{
    checks::{Registry, selection::matches_selector},
    outcome::{FailureMode, Signature},
};
use std::{
    collections::BTreeSet,
    fmt,
    fs::File,
    io::{self, Read},
    path::Path,
    sync::LazyLock,
};

const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_SELECTOR_COUNT: usize = 20_000;

static SUITE_NAMES: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let checks = Registry::with_builtin_checks().into_checks();
    checks.iter().filter_map(|check| Some(check.name.split_once('.')?.0.into())).collect()
});

/// Line numbers start at 1.
#[derive(Debug)]
pub enum ListError {
    Io(io::Error),
    TooLarge,
    NotText,
    MissingStatus {
        line: usize,
    },
    /// `line` is `None` for a stored run.
    ConflictingStatus {
        line: Option<usize>,
        name: String,
        earlier: ExpectedStatus,
    },
    InvalidSignature {
        line: usize,
    },
    InvalidSelector {
        line: usize,
    },
    TooManySelectors,
}

impl fmt::Display for ListError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::TooLarge => write!(f, "larger than {} MiB", MAX_FILE_BYTES >> 20),
            Self::NotText => f.write_str("not UTF-8 text; save it as that"),
            Self::MissingStatus { line } => write!(
                f,
                "line {line}: expected a name, then a status such as Fail, Crash, Timeout, Flake \
                 or Pass"
            ),
            Self::ConflictingStatus { line, name, earlier } => {
                line.iter().try_for_each(|line| write!(f, "line {line}: "))?;
                write!(f, "{name} is also listed as {}", earlier.to_keyword())
            }
            Self::InvalidSignature { line } => {
                write!(f, "line {line}: expected a signature such as [wrong:literal@1+4 crash]")
            }
            Self::InvalidSelector { line } => {
                write!(f, "line {line}: expected one name, prefix or pattern with *")
            }
            Self::TooManySelectors => write!(f, "more than {MAX_SELECTOR_COUNT} selectors"),
        }
    }
}

impl std::error::Error for ListError {}

pub fn read_list_file(path: &Path) -> Result<String, ListError> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    match read.map_err(ListError::Io)? as u64 {
        size if size > MAX_FILE_BYTES => Err(ListError::TooLarge),
        _ if bytes.contains(&0) => Err(ListError::NotText),
        _ => Ok(String::from_utf8_lossy(&bytes).into_owned()),
    }
}

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Yields the number and the text of each line that has more than separators and a comment.
fn split_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().zip(1..);
    let lines = lines.flat_map(|(line, number)| line.split('\r').map(move |line| (number, line)));
    let lines = lines
        .map(|(number, line)| (number, trim_field(line.split('#').next().unwrap_or_default())));
    // Spreadsheets write `sep=;` to declare their separator.
    lines.filter(|(_, line)| !line.is_empty() && !line.eq_ignore_ascii_case("sep="))
}

fn is_delimiter(c: char) -> bool {
    c.is_whitespace() || SEPARATORS.contains(&c) || "\"'\u{feff}".contains(c)
}

fn trim_field(text: &str) -> &str {
    text.trim_matches(is_delimiter)
}

fn split_words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_delimiter).filter(|word| !word.is_empty())
}

/// Returns the name, the status and the rest of the line. A name may contain spaces, as those of
/// other suites do, unless spaces separate the columns.
fn split_entry(line: &str) -> Option<(&str, ExpectedStatus, &str)> {
    let split_with = |is_separator: fn(char) -> bool| {
        let (name, rest) = line.split_once(is_separator)?;
        let rest = trim_field(rest);
        let (keyword, rest) = rest.split_once(is_delimiter).unwrap_or((rest, ""));
        Some((trim_field(name), ExpectedStatus::parse_keyword(keyword)?, trim_field(rest)))
    };
    let by_word = split_with(is_delimiter);
    by_word
        .filter(|(name, ..)| is_dotted(name) && !name.contains('@'))
        .or(split_with(|c| SEPARATORS.contains(&c)))
        .or(by_word)
}

/// A third column that does not begin with a bracket and a failure mode is the user's own.
fn parse_signature(columns: &str, line: usize) -> Result<Option<Signature>, ListError> {
    let first_word =
        columns.strip_prefix('[').and_then(|rest| rest.split([':', '@', ' ', ']']).next());
    if first_word.is_none_or(|word| FailureMode::try_from(word.to_owned()).is_err()) {
        return Ok(None);
    }
    let text = columns.split_inclusive(']').next().unwrap_or_default();
    text.parse().map(Some).map_err(|_| ListError::InvalidSignature { line })
}

impl Expectations {
    pub fn add_baseline(&mut self, text: &str) -> Result<(), ListError> {
        let mut is_in_heading = true;
        for (line, text) in split_lines(text) {
            match split_entry(text) {
                Some((name, expected, columns)) => {
                    is_in_heading = false;
                    self.add_entry(name, expected, parse_signature(columns, line)?, Some(line))?;
                }
                // A title or the names of the columns. Every check's name has a dot.
                None if is_in_heading && !split_words(text).any(is_dotted) => {}
                None => return Err(ListError::MissingStatus { line }),
            }
        }
        Ok(())
    }

    /// Expects every result of `run`, so that a new warning or skip is unexpected too.
    pub fn add_stored_run(&mut self, run: &StoredRun) -> Result<(), ListError> {
        let mut entries = derive_baseline(&run.header, &run.state.records).into_iter();
        entries.try_for_each(|(name, entry)| {
            self.add_entry(&name, entry.expected, entry.signature, None)
        })
    }

    /// A name that is listed again accepts the failure modes of either entry.
    fn add_entry(
        &mut self,
        name: &str,
        expected: ExpectedStatus,
        signature: Option<Signature>,
        line: Option<usize>,
    ) -> Result<(), ListError> {
        let key = name.to_ascii_lowercase();
        let earlier_signature = match self.baseline.insert(key.clone(), expected) {
            None => Some(Signature::default()),
            Some(earlier) if earlier == expected => self.signatures.remove(&key),
            Some(earlier) => {
                return Err(ListError::ConflictingStatus { line, name: name.into(), earlier });
            }
        };
        if let Some((earlier, added)) = earlier_signature.zip(signature) {
            self.signatures.insert(key, Signature(&earlier.0 | &added.0));
        }
        Ok(())
    }
}

fn is_dotted(word: &str) -> bool {
    word.split_once('.').is_some_and(|(_, rest)| rest.starts_with(char::is_alphabetic))
}

/// The name of a kernel test file may contain `+`.
fn is_regex(word: &str) -> bool {
    word.contains(['\\', '^', '$', '[', '(', '?'])
        || word.contains('+') && !word.starts_with(file::NAME_PREFIX)
}

pub fn parse_selectors(text: &str) -> Result<Vec<String>, ListError> {
    // A header that named a suite could also be several selectors on one line.
    let may_be_selector = |word: &str| {
        is_dotted(word) || SUITE_NAMES.iter().any(|suite| matches_selector(word, suite))
    };
    let mut selectors = Vec::new();
    for (line, text) in split_lines(text) {
        match Vec::from_iter(split_words(text))[..] {
            [word] if !is_regex(word) => selectors.push(word.into()),
            ref words @ [_, _, ..]
                if selectors.is_empty() && !words.iter().any(|word| may_be_selector(word)) => {}
            _ => return Err(ListError::InvalidSelector { line }),
        }
        if selectors.len() > MAX_SELECTOR_COUNT {
            return Err(ListError::TooManySelectors);
        }
    }
    Ok(selectors)
}
