//! The `file` suite: finds and loads the kernel test files that path selectors name.

use crate::framework::kernel_test::{LoadError, TestFile, has_test_extension};
use std::{
    collections::{HashMap, HashSet},
    fmt, fs, io,
    path::{Path, PathBuf},
};

/// The prefix of every name in the suite.
pub const NAME_PREFIX: &str = "file.";

const MAX_FILE_COUNT: usize = 100_000;
const MAX_DIRECTORY_DEPTH: usize = 64;
const MAX_REPORTED_ERRORS: usize = 20;

#[derive(Debug)]
pub enum FileError {
    /// Never empty.
    Load(Vec<LoadError>),
    NoTestFiles(PathBuf),
    TooManyFiles,
    DuplicateName {
        name: String,
        paths: [String; 2],
    },
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Load(errors) => {
                let lines = errors.iter().take(MAX_REPORTED_ERRORS).map(LoadError::to_string);
                f.write_str(&Vec::from_iter(lines).join("\n"))?;
                match errors.len().saturating_sub(MAX_REPORTED_ERRORS) {
                    0 => Ok(()),
                    count => write!(f, "\nand {count} more invalid files"),
                }
            }
            Self::NoTestFiles(path) => write!(
                f,
                "{}: expected a .cl or .program_test file, or a directory that contains one",
                path.display()
            ),
            Self::TooManyFiles => write!(f, "the paths have more than {MAX_FILE_COUNT} test files"),
            Self::DuplicateName { name, paths: [first, second] } => write!(
                f,
                "{first} and {second} would both be named {name}: rename one, or run them apart"
            ),
        }
    }
}

impl std::error::Error for FileError {}

impl FileError {
    fn from_io(path: &Path, error: io::Error) -> Self {
        Self::Load(vec![LoadError::Read(path.into(), error)])
    }
}

pub fn is_path_selector(selector: &str) -> bool {
    selector.contains('/') || has_test_extension(selector.as_ref())
}

/// Loads the files at and below `paths`, in that order, and those of a directory by name.
pub fn load_test_files(paths: &[&str]) -> Result<Vec<TestFile>, FileError> {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    // Baselines ignore letter case.
    let mut named_paths = HashMap::new();
    for (root, FoundFile { name, path, canonical_path }) in find_files(paths)? {
        match named_paths.insert(name.to_ascii_lowercase(), (path.clone(), canonical_path.clone()))
        {
            Some((_, earlier)) if earlier == canonical_path => continue,
            Some((earlier, _)) => {
                return Err(FileError::DuplicateName { name, paths: [earlier, path] });
            }
            None => {}
        }
        match TestFile::from_path(name, &path) {
            Ok(file) => files.push(file),
            Err(error) => errors.push((error, (path != root).then_some(canonical_path))),
        }
    }
    // A directory may hold the `.cl` file that a `.program_test` file names as its program.
    let program_paths =
        files.iter().filter_map(|file| fs::canonicalize(file.get_program_path()?).ok());
    let program_paths: HashSet<_> = program_paths.collect();
    errors.retain(|(_, path)| !path.as_ref().is_some_and(|path| program_paths.contains(path)));
    if errors.is_empty() {
        return Ok(files);
    }
    Err(FileError::Load(errors.into_iter().map(|(error, _)| error).collect()))
}

struct FoundFile {
    /// The name of its check.
    name: String,
    path: String,
    canonical_path: PathBuf,
}

/// Returns each file with the element of `roots` under which it was found.
fn find_files<'a>(roots: &[&'a str]) -> Result<Vec<(&'a str, FoundFile)>, FileError> {
    let mut files = Vec::new();
    for &root in roots {
        let path = Path::new(root);
        let mut search = DirectorySearch {
            root: if path.is_dir() { path } else { path.parent().unwrap_or(path) },
            files: Vec::new(),
            visited_directories: HashSet::new(),
        };
        fs::metadata(path).map_err(|error| FileError::from_io(path, error))?;
        search.visit_path(path, 0)?;
        if search.files.is_empty() {
            return Err(FileError::NoTestFiles(path.into()));
        }
        files.extend(search.files.into_iter().map(|file| (root, file)));
    }
    if files.len() > MAX_FILE_COUNT { Err(FileError::TooManyFiles) } else { Ok(files) }
}

struct DirectorySearch<'a> {
    /// Names are relative to it.
    root: &'a Path,
    files: Vec<FoundFile>,
    /// Symbolic links may lead to a directory again.
    visited_directories: HashSet<PathBuf>,
}

impl DirectorySearch<'_> {
    fn visit_path(&mut self, path: &Path, depth: usize) -> Result<(), FileError> {
        let is_directory = path.is_dir();
        if !is_directory && !has_test_extension(path) {
            return Ok(());
        }
        let convert_error = |error| FileError::from_io(path, error);
        let canonical_path = fs::canonicalize(path).map_err(convert_error)?;
        if !is_directory {
            let text = path.to_str().ok_or_else(|| io::Error::other("the path is not UTF-8"));
            let (name, path) = (self.create_name(path), text.map_err(convert_error)?.into());
            self.files.push(FoundFile { name, path, canonical_path });
            return if self.files.len() > MAX_FILE_COUNT {
                Err(FileError::TooManyFiles)
            } else {
                Ok(())
            };
        } else if depth > MAX_DIRECTORY_DEPTH {
            let cause = format!("more than {MAX_DIRECTORY_DEPTH} levels of directories");
            return Err(convert_error(io::Error::other(cause)));
        } else if !self.visited_directories.insert(canonical_path) {
            return Ok(());
        }
        let entries = fs::read_dir(path)
            .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<_> = entries.map_err(convert_error)?;
        // Hidden entries are those of editors, archivers and version control.
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        names.iter().try_for_each(|name| self.visit_path(&path.join(name), depth + 1))
    }

    fn create_name(&self, path: &Path) -> String {
        let relative_path = path.strip_prefix(self.root).unwrap_or(path).with_extension("");
        let dotted_path = relative_path.to_string_lossy().replace('/', ".");
        format!("{NAME_PREFIX}{}", TestFile::sanitize_name(&dotted_path))
    }
}
