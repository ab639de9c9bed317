//! Wrappers for the signal, file descriptor and process calls that the standard library lacks.

use std::{
    ffi::c_int,
    fs::File,
    io::{self, Write},
    os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
    process, ptr,
    sync::atomic::{AtomicBool, AtomicI32, Ordering},
    time::Duration,
};

static INTERRUPT_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Records SIGINT, SIGTERM and SIGHUP for `get_interrupt_signal`, unless they are already ignored,
/// as under `nohup`. Also handles SIGXFSZ, so that exceeding the file size limit is a write error.
pub fn install_signal_handlers() {
    extern "C" fn record_signal(signal: c_int) {
        INTERRUPT_SIGNAL.store(signal, Ordering::Relaxed);
    }
    extern "C" fn ignore_signal(_: c_int) {}
    // SAFETY: the handlers at most store to an atomic.
    unsafe {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            if libc::signal(signal, record_signal as *const () as usize) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
        libc::signal(libc::SIGXFSZ, ignore_signal as *const () as usize);
    }
}

pub fn get_interrupt_signal() -> Option<c_int> {
    Some(INTERRUPT_SIGNAL.load(Ordering::Relaxed)).filter(|&signal| signal != 0)
}

/// Terminates the process with `signal`, so that a calling shell stops too.
pub fn reraise_signal(signal: c_int) -> ! {
    // SAFETY: neither call accesses this process's memory.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
    process::exit(128 + signal)
}

pub fn get_signal_name(signal: c_int) -> String {
    macro_rules! names {
        ($($name:ident)*) => {
            match signal {
                $(libc::$name => stringify!($name).into(),)*
                _ => format!("signal {signal}"),
            }
        };
    }
    names!(SIGABRT SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGKILL SIGSEGV SIGSYS SIGTERM SIGTRAP)
}

/// Configures this process as a worker: it is killed when its parent exits, and C's `stdout` is
/// unbuffered, so that a crash loses no output. Redirects standard input to `/dev/null`, and
/// returns the original descriptor.
pub fn initialize_worker() -> io::Result<OwnedFd> {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let null_device = File::open("/dev/null")?;
    // SAFETY: the descriptors are open, and nothing has used C's `stdout` yet.
    unsafe {
        libc::dup2(null_device.as_raw_fd(), libc::STDIN_FILENO);
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
        libc::setvbuf(stdout, ptr::null_mut(), libc::_IONBF, 0);
    }
    Ok(input)
}

/// Sends SIGKILL to the process group of `leader`.
pub fn kill_process_group(leader: &process::Child) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::kill(-(leader.id() as libc::pid_t), libc::SIGKILL) };
}

/// Waits up to `timeout` until one of `sources` is readable, and returns which ones are.
pub fn poll_readable<const N: usize>(
    sources: [Option<BorrowedFd>; N],
    timeout: Duration,
) -> [bool; N] {
    let mut polled = sources.map(|source| libc::pollfd {
        fd: source.map_or(-1, |source| source.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: `polled` has `N` entries. After an error or a signal, every `revents` is still 0.
    unsafe { libc::poll(polled.as_mut_ptr(), N as _, timeout.as_millis() as c_int) };
    polled.map(|polled| polled.revents != 0)
}

/// Returns the width of the terminal on standard output, if it is one.
pub fn get_terminal_columns() -> Option<usize> {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: `TIOCGWINSZ` writes one `winsize`, or fails and writes nothing.
    unsafe { libc::ioctl(libc::STDOUT_FILENO, libc::TIOCGWINSZ, &mut size) };
    Some(usize::from(size.ws_col)).filter(|&columns| columns > 0)
}

pub fn get_physical_memory_bytes() -> u64 {
    // SAFETY: `sysconf` only reads a system setting.
    let query = |name| u64::try_from(unsafe { libc::sysconf(name) }).unwrap_or(0);
    query(libc::_SC_PHYS_PAGES) * query(libc::_SC_PAGESIZE)
}

/// Runs `action`. If a library calls `exit` meanwhile, the process says so and exits with 1.
pub fn run_with_exit_guard<T>(action: impl FnOnce() -> T) -> T {
    static IS_RUNNING: AtomicBool = AtomicBool::new(false);
    extern "C" fn fail_if_running() {
        if IS_RUNNING.load(Ordering::Relaxed) {
            let _ = writeln!(io::stderr(), "clcheck: the driver called exit before the end");
            // SAFETY: it ends the process, and touches none of its memory.
            unsafe { libc::_exit(1) };
        }
    }
    // SAFETY: the handler is a function of this program, and needs no state but an atomic.
    unsafe { libc::atexit(fail_if_running) };
    IS_RUNNING.store(true, Ordering::Relaxed);
    let result = action();
    IS_RUNNING.store(false, Ordering::Relaxed);
    result
}
