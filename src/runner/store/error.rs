//! The errors of reading, writing, resuming and merging stored runs.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

/// Why a file cannot be read as a journal. Line numbers start at 1.
#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    Empty,
    NotAJournal,
    InvalidHeader,
    UnsupportedFormat(u64),
    LineTooLong(usize),
    CorruptedLine(usize),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Empty => f.write_str("it holds no run"),
            Self::NotAJournal => f.write_str("it is not a clcheck journal"),
            Self::InvalidHeader => f.write_str("its first line is not that of a clcheck run"),
            Self::UnsupportedFormat(format) => write!(f, "format {format} needs a later clcheck"),
            Self::LineTooLong(number) => write!(f, "line {number} is too long"),
            Self::CorruptedLine(number) => write!(f, "line {number} is damaged"),
        }
    }
}

#[derive(Debug)]
pub enum StoreError {
    Read {
        path: PathBuf,
        cause: ReadError,
    },
    Write {
        path: PathBuf,
        cause: io::Error,
    },
    /// Each of these three names the output directory.
    Locked(PathBuf),
    RunExists(PathBuf),
    OtherRunExists(PathBuf),
    ResumeConflict {
        directory: PathBuf,
        difference: String,
    },
    MergeConflict {
        run: String,
        first_run: String,
        difference: String,
    },
    DuplicateShard {
        shard: String,
        runs: [String; 2],
    },
    DuplicateResult {
        check: String,
        run: String,
    },
}

impl StoreError {
    pub fn from_write(path: &Path, cause: io::Error) -> Self {
        Self::Write { path: path.into(), cause }
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Read { path, cause } => write!(f, "cannot read {}: {cause}", path.display()),
            Self::Write { path, cause } => write!(f, "cannot write {}: {cause}", path.display()),
            Self::Locked(path) => {
                write!(f, "cannot use {}: another clcheck is using this directory", path.display())
            }
            Self::RunExists(path) => write!(
                f,
                "{} holds a run; add --resume to continue it, or name another directory",
                path.display()
            ),
            Self::OtherRunExists(path) => write!(f, "{} holds another run", path.display()),
            Self::ResumeConflict { directory, difference } => {
                write!(f, "{} holds a run with {difference}", directory.display())
            }
            Self::MergeConflict { run, first_run, difference } => {
                write!(f, "{run} cannot join {first_run}: it has {difference}")
            }
            Self::DuplicateShard { shard, runs: [first, second] } => {
                write!(f, "shard {shard} is repeated: {first} and {second}")
            }
            Self::DuplicateResult { check, run } => {
                write!(f, "{check} is repeated: {run} has a second result")
            }
        }
    }
}

impl std::error::Error for StoreError {}
