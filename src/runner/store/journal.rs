//! Appends to `results.jsonl` so that a power cut or a full disk loses no stored result.

#[cfg(test)]
mod tests;

use super::{
    Header, Record, StoreError, StoredRun,
    json::{Line, create_header_line, create_result_line},
    reader::JOURNAL_FILE_NAME,
};
use crate::outcome::ResultDetails;
use serde_json::{Value, json};
use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

/// The journal of an output directory, locked against other runs.
pub struct Journal {
    file: File,
    path: PathBuf,
    /// A failed write truncates the file to this length. That removes any `start` line, so a full
    /// disk does not count as a run that the check aborted.
    committed_length: u64,
}

impl Journal {
    /// Also returns the run that it holds. Nothing changes before `begin_run` or `resume_run`.
    pub fn open_directory(directory: &Path) -> Result<(Self, Option<StoredRun>), StoreError> {
        let path = directory.join(JOURNAL_FILE_NAME);
        let open_file = |()| File::options().read(true).append(true).create(true).open(&path);
        let file = fs::create_dir_all(directory).and_then(open_file);
        let file = file.map_err(|cause| StoreError::from_write(&path, cause))?;
        // Some network and flash file systems have no locks, and must still be usable.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(StoreError::Locked(directory.into()));
        }
        let stored = StoredRun::read_journal(&file);
        let stored = stored.map_err(|cause| StoreError::Read { path: path.clone(), cause })?;
        let committed_length = stored.as_ref().map_or(0, |stored| stored.valid_length);
        Ok((Self { file, path, committed_length }, stored))
    }

    pub fn begin_run(&mut self, header: &Header) -> Result<(), StoreError> {
        self.attach_path(self.file.set_len(0))?;
        self.commit_line(&create_header_line(header))?;
        // The directory entry must survive a power cut too. Not every file system can sync one.
        let _ = self.path.parent().map(|directory| File::open(directory)?.sync_all());
        Ok(())
    }

    /// Writes a complete run, or nothing.
    pub fn store_run(&mut self, header: &Header, records: &[Record]) -> Result<(), StoreError> {
        self.attach_path(self.file.set_len(0))?;
        self.append_line(&create_header_line(header))?;
        for record in records {
            self.append_line(&create_result_line(header, record))?;
        }
        self.sync_data()
    }

    /// Removes a partially written last line.
    pub fn resume_run(&mut self, stored: &StoredRun) -> Result<(), StoreError> {
        let mut last_byte = [0];
        self.attach_path(self.file.set_len(stored.valid_length))?;
        self.attach_path(self.file.read_exact_at(&mut last_byte, stored.valid_length - 1))?;
        self.attach_path(if last_byte == *b"\n" { Ok(()) } else { (&self.file).write_all(b"\n") })
    }

    /// Syncs the journal, because the check may take the machine down.
    pub fn write_start(&mut self, name: &str, device: usize) -> Result<(), StoreError> {
        self.append_line(&json!(Line::Start { name: name.into(), device }))?;
        self.sync_data()
    }

    /// Stores the progress of the started check.
    pub fn write_position(&mut self, partial: &ResultDetails) -> Result<(), StoreError> {
        self.commit_line(&json!(Line::Position(partial.clone())))?;
        self.sync_data()
    }

    /// Stores that the started check ended with no result, through no fault of the driver.
    pub fn write_stop(&mut self) -> Result<(), StoreError> {
        self.append_line(&json!(Line::Stop))?;
        self.sync_data()
    }

    /// Syncs the journal, so that no interruption before the result can erase the failure.
    pub fn write_failure(&mut self, record: &Record) -> Result<(), StoreError> {
        self.commit_line(&json!(Line::Failure(record.clone())))?;
        self.sync_data()
    }

    pub fn write_result(&mut self, header: &Header, record: &Record) -> Result<(), StoreError> {
        self.commit_line(&create_result_line(header, record))
    }

    pub fn sync_data(&mut self) -> Result<(), StoreError> {
        self.attach_path(self.file.sync_data())
    }

    fn commit_line(&mut self, line: &Value) -> Result<(), StoreError> {
        self.append_line(line)?;
        self.committed_length = self.attach_path(self.file.metadata())?.len();
        Ok(())
    }

    fn append_line(&mut self, line: &Value) -> Result<(), StoreError> {
        let written = (&self.file).write_all(format!("{line}\n").as_bytes());
        self.attach_path(written.inspect_err(|_| drop(self.file.set_len(self.committed_length))))
    }

    fn attach_path<T>(&self, result: io::Result<T>) -> Result<T, StoreError> {
        result.map_err(|cause| StoreError::from_write(&self.path, cause))
    }
}
