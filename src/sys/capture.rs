//! Captures all that this process writes to standard output, such as a kernel's `printf`.

use std::{
    io::{self, Read, Write},
    os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
    ptr, thread,
};

/// Runs `action` with descriptor 1 redirected, and returns every byte written to it. Other
/// threads' Rust output waits until the descriptor is restored, so it is neither lost nor captured.
pub fn capture_stdout<T>(action: impl FnOnce() -> T) -> io::Result<(T, Vec<u8>)> {
    let mut stdout = io::stdout().lock();
    stdout.flush()?;
    let (mut reader, writer) = io::pipe()?;
    thread::scope(|scope| {
        let redirection = Redirection { original: stdout.as_fd().try_clone_to_owned()? };
        redirect_stdout(OwnedFd::from(writer).as_fd())?;
        // A pipe holds 64 KiB, so it is drained while `action` runs.
        let drain = thread::Builder::new().spawn_scoped(scope, move || {
            let mut bytes = Vec::new();
            reader.read_to_end(&mut bytes).map(|_| bytes)
        })?;
        let result = action();
        drop(redirection);
        Ok((result, drain.join().expect("reading a pipe does not panic")?))
    })
}

/// Restores standard output when dropped, which closes the pipe.
struct Redirection {
    original: OwnedFd,
}

impl Drop for Redirection {
    fn drop(&mut self) {
        // `dup2` cannot fail for two open descriptors.
        let _ = redirect_stdout(self.original.as_fd());
    }
}

fn redirect_stdout(target: BorrowedFd) -> io::Result<()> {
    // SAFETY: null makes `fflush` flush every C stream, and both descriptors are open.
    let result = unsafe {
        libc::fflush(ptr::null_mut());
        libc::dup2(target.as_raw_fd(), libc::STDOUT_FILENO)
    };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffered_c_output_larger_than_a_pipe_is_captured_whole() {
        // SAFETY: the format is terminated, and takes one `int`.
        let print_padded = || unsafe { libc::printf(c"%0300000d".as_ptr(), 7) };
        let (length, bytes) = capture_stdout(print_padded).unwrap();
        assert_eq!((length, bytes.len(), bytes.last()), (300_000, 300_000, Some(&b'7')));
        assert!(capture_stdout(|| ()).unwrap().1.is_empty());
    }
}
