//! Saves and resets the thread's floating-point control state, which some drivers modify.

use std::{ffi::c_int, marker::PhantomData};

/// Storage for a C `fenv_t`, larger than that type on any platform.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FloatEnvironment([u64; 16]);

unsafe extern "C" {
    fn feholdexcept(saved: *mut FloatEnvironment) -> c_int;
    fn fesetenv(saved: *const FloatEnvironment) -> c_int;
}

impl FloatEnvironment {
    /// Saves the current state, and disables floating-point traps.
    pub fn save_and_disable_traps() -> Self {
        let mut saved = Self([0; _]);
        // SAFETY: `saved` is large enough for a `fenv_t`.
        unsafe { feholdexcept(&mut saved) };
        saved
    }

    pub fn restore_state(&self) {
        // SAFETY: `feholdexcept` initialized `self`.
        unsafe { fesetenv(self) };
    }
}

/// A scope guard under which the thread rounds to nearest, preserves subnormals and has all traps
/// disabled.
pub struct IeeeMode {
    saved_state: control::State,
    _not_send: PhantomData<*const ()>,
}

impl IeeeMode {
    pub fn enter_scope() -> Self {
        let saved_state = control::read_state();
        control::write_state(control::IEEE);
        Self { saved_state, _not_send: PhantomData }
    }
}

impl Drop for IeeeMode {
    fn drop(&mut self) {
        control::write_state(self.saved_state);
    }
}

#[cfg(target_arch = "x86_64")]
mod control {
    use std::arch::asm;

    pub type State = u32;
    pub const IEEE: State = 0x1f80;

    pub fn read_state() -> State {
        let mut state = 0;
        // SAFETY: stores four bytes into `state`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut state, options(nostack)) };
        state
    }

    pub fn write_state(state: State) {
        // SAFETY: `state` is the default state, or one that was read from this thread.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const state, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    use std::arch::asm;

    /// The control and the status register.
    pub type State = (u64, u64);
    pub const IEEE: State = (0, 0);

    pub fn read_state() -> State {
        let (control, status);
        // SAFETY: only reads two registers.
        unsafe {
            asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) status, options(nostack))
        };
        (control, status)
    }

    pub fn write_state((control, status): State) {
        // SAFETY: `state` is the default state, or one that was read from this thread.
        unsafe {
            asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) control, in(reg) status, options(nostack))
        };
    }
}

/// The fallback through the C runtime. It cannot reset the state outside Linux, where these
/// architectures have no prefilter.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod control {
    use super::{FloatEnvironment, fesetenv};

    /// `None` is the default state.
    pub type State = Option<FloatEnvironment>;
    pub const IEEE: State = None;

    pub fn read_state() -> State {
        Some(FloatEnvironment::save_and_disable_traps())
    }

    pub fn write_state(state: State) {
        if let Some(saved) = state {
            saved.restore_state();
        } else if cfg!(target_os = "linux") {
            // SAFETY: the address -1 is `FE_DFL_ENV` in both glibc and musl.
            unsafe { fesetenv(std::ptr::without_provenance(usize::MAX)) };
        }
    }
}
