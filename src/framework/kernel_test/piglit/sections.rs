//! Splits piglit's syntax into sections of `key: value` entries.

use crate::framework::kernel_test::ParseErrorKind;

const COMMENT_START: &str = "/*!";
const COMMENT_END: &str = "!*/";

/// A cause, and its line number.
pub type LineError = (usize, ParseErrorKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    Config,
    Test,
    ProgramSource,
    ProgramBinary,
}

const SECTION_NAMES: [(&str, SectionKind); 4] = [
    ("config", SectionKind::Config),
    ("test", SectionKind::Test),
    ("program source", SectionKind::ProgramSource),
    ("program binary", SectionKind::ProgramBinary),
];

pub struct Section<'a> {
    pub kind: SectionKind,
    /// That of the heading.
    pub line_number: usize,
    pub entries: Vec<Entry<'a>>,
    /// The contents of a program section, which has no entries.
    pub program: String,
}

pub struct Entry<'a> {
    /// That of the key.
    pub line_number: usize,
    pub key: &'a str,
    /// With its continuation lines, and without comments.
    pub value: String,
}

/// Tells a `.cl` file in piglit's syntax from one that only has a Doxygen comment.
pub fn has_config_comment(text: &str) -> bool {
    text.split_once(COMMENT_START).is_some_and(|(_, rest)| {
        rest.contains(COMMENT_END) || rest.lines().any(|line| parse_heading(line).is_some())
    })
}

/// Splits the configuration comment of a `.cl` file.
pub fn split_config_comment(text: &str) -> Result<Vec<Section<'_>>, LineError> {
    // A Doxygen comment may precede it.
    let (before_end, is_terminated) =
        text.split_once(COMMENT_END).map_or((text, false), |(before, _)| (before, true));
    let (before, comment) = before_end.rsplit_once(COMMENT_START).unwrap_or((before_end, ""));
    let line_number = 1 + before.matches('\n').count();
    if !is_terminated {
        return Err((
            line_number,
            ParseErrorKind::Inconsistent("the comment has no terminator \"!*/\""),
        ));
    }
    split_sections(comment, line_number)
}

/// `first_line_number` is that of the start of `text` in the file.
pub fn split_sections(text: &str, first_line_number: usize) -> Result<Vec<Section<'_>>, LineError> {
    let (mut sections, mut is_continued) = (Vec::<Section>::new(), false);
    for (line_number, line) in (first_line_number..).zip(text.lines()) {
        if let Some(kind) = parse_heading(line) {
            sections.push(Section {
                kind,
                line_number,
                entries: Vec::new(),
                program: String::new(),
            });
            is_continued = false;
            continue;
        }
        let content = strip_comment(line);
        let create_error = |expected| {
            (line_number, ParseErrorKind::UnexpectedLine { expected, actual: content.into() })
        };
        let entries = match sections.last_mut() {
            Some(Section {
                kind: SectionKind::ProgramSource | SectionKind::ProgramBinary,
                program,
                ..
            }) => {
                program.extend([line, "\n"]);
                continue;
            }
            _ if content.is_empty() => continue,
            None => return Err(create_error("[config]")),
            Some(section) => &mut section.entries,
        };
        let (content, has_backslash) =
            content.strip_suffix('\\').map_or((content, false), |rest| (rest, true));
        // Files end a value with a backslash and a blank line, so a key also ends a continuation.
        match (split_entry(content), entries.last_mut()) {
            (Some((key, value)), _) => {
                entries.push(Entry { line_number, key, value: value.into() })
            }
            (None, Some(entry)) if is_continued => entry.value.extend([" ", content]),
            _ => {
                let expected =
                    "\"key: value\", [config], [test], [program source] or [program binary]";
                return Err(create_error(expected));
            }
        }
        is_continued = has_backslash;
    }
    Ok(sections)
}

fn strip_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

fn parse_heading(line: &str) -> Option<SectionKind> {
    let name = strip_comment(line).strip_prefix('[')?.strip_suffix(']')?;
    let name = Vec::from_iter(name.split_whitespace()).join(" ");
    SECTION_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).map(|&(_, kind)| kind)
}

fn split_entry(content: &str) -> Option<(&str, &str)> {
    let (key, value) = content.split_once(':')?;
    let key = key.trim_end();
    let is_identifier = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_identifier.then_some((key, value))
}
