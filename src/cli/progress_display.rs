//! Prints a line for each result, and below them a progress bar if the output is a terminal.

use super::{print_error, print_line};
use crate::{
    report::text,
    runner::{Header, RunEvent, RunObserver},
    sys::{
        lock_ignoring_poison,
        process::{get_interrupt_signal, get_terminal_columns},
    },
};
use std::{
    env,
    io::{self, IsTerminal, Write},
    mem,
    sync::Mutex,
    time::{Duration, Instant},
};

const BAR_WIDTH: usize = 20;
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// A pipe gets a line this often during a long check, for CI systems that kill a silent job.
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(30);

/// Before `begin_run`, it prints only log events.
#[derive(Default)]
pub struct ProgressDisplay(Mutex<Option<DisplayState>>);

struct DisplayState {
    header: Header,
    is_terminal: bool,
    is_bar_visible: bool,
    last_output_time: Instant,
    start_time: Instant,
    /// The results that were stored before this run resumed.
    resumed_count: usize,
    done_count: usize,
    check_name: String,
    check_fraction: f64,
}

impl ProgressDisplay {
    pub fn begin_run(&self, header: &Header, resumed_count: usize) {
        print_line(&text::format_heading(header));
        if resumed_count > 0 {
            print_line(&format!("resuming after {resumed_count} of {} checks", header.planned));
        }
        *lock_ignoring_poison(&self.0) = Some(DisplayState {
            header: header.clone(),
            is_terminal: io::stdout().is_terminal()
                && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb"),
            is_bar_visible: false,
            last_output_time: Instant::now(),
            start_time: Instant::now(),
            resumed_count,
            done_count: resumed_count,
            check_name: String::new(),
            check_fraction: 0.0,
        });
    }

    pub fn clear_bar(&self) {
        lock_ignoring_poison(&self.0).iter_mut().for_each(DisplayState::clear_bar);
    }
}

impl RunObserver for ProgressDisplay {
    fn handle_event(&self, event: RunEvent) {
        if let RunEvent::Log(record) = event {
            self.clear_bar();
            print_error(&record.to_string());
        } else if let Some(state) = &mut *lock_ignoring_poison(&self.0) {
            state.handle_event(event);
        }
    }

    fn is_cancelled(&self) -> bool {
        get_interrupt_signal().is_some()
    }
}

impl DisplayState {
    fn handle_event(&mut self, event: RunEvent) {
        match event {
            RunEvent::CheckStarted { name, .. } => {
                (self.check_name, self.check_fraction) = (name.into(), 0.0);
            }
            RunEvent::Progress { name, partial, total: total @ 1.. } if name == self.check_name => {
                self.check_fraction = (partial.inputs as f64 / total as f64).min(1.0);
                self.draw_progress();
            }
            RunEvent::CheckFinished(record) => {
                self.clear_bar();
                print_line(&text::format_result_line(&self.header, record));
                self.done_count += usize::from(!record.is_incident());
                self.last_output_time = Instant::now();
            }
            _ => self.draw_progress(),
        }
    }

    fn clear_bar(&mut self) {
        if mem::take(&mut self.is_bar_visible) {
            overwrite_line("");
        }
    }

    fn draw_progress(&mut self) {
        let idle_time = self.last_output_time.elapsed();
        if self.is_terminal && (idle_time >= REDRAW_INTERVAL || !self.is_bar_visible) {
            let fraction =
                (self.done_count as f64 + self.check_fraction) / self.header.planned as f64;
            let filled = "#".repeat((BAR_WIDTH as f64 * fraction) as usize);
            let bar = format!("[{filled:BAR_WIDTH$}] {}", self.format_progress());
            overwrite_line(&format!("{bar:.0$}", get_terminal_columns().unwrap_or(80) - 1));
            (self.is_bar_visible, self.last_output_time) = (true, Instant::now());
        } else if idle_time >= KEEPALIVE_INTERVAL {
            print_line(&format!("running {}", self.format_progress()));
            self.last_output_time = Instant::now();
        }
    }

    /// Estimates the remaining time from the mean duration of the checks so far.
    fn format_progress(&self) -> String {
        let Self { done_count, check_name, check_fraction, header: Header { planned, .. }, .. } =
            self;
        let done = *done_count as f64 + check_fraction;
        let remaining = self.start_time.elapsed().as_secs_f64() * (*planned as f64 - done)
            / (done - self.resumed_count as f64);
        let remaining =
            if remaining.is_finite() { format_duration(remaining as u64) } else { "?".into() };
        format!(
            "{done_count}/{planned}, {remaining} left, {check_name} {:.0}%",
            100.0 * check_fraction
        )
    }
}

fn overwrite_line(text: &str) {
    let _ = write!(io::stdout(), "\r{text}\x1b[K").and_then(|()| io::stdout().flush());
}

fn format_duration(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
