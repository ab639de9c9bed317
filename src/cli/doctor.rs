//! `clcheck doctor`: exercises the driver step by step, and reports the first step that fails.

use super::{CliError, ExitStatus, LogPrinter, environment, print_error, print_line, read_option};
use crate::{
    config::Options,
    runner::{
        DoctorEvent, RunError, RunEvent, RunObserver,
        worker::{Worker, WorkerClient},
    },
    sys::lock_ignoring_poison,
};
use lexopt::{Arg, Parser};
use std::sync::Mutex;

pub(super) fn run_doctor(mut parser: Parser) -> Result<ExitStatus, CliError> {
    let (mut options, mut in_process) = (Options::default(), false);
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Long("in-process") => in_process = true,
            Arg::Long(name) => read_option(&mut options, name.into(), &mut parser)?,
            other => return Err(other.unexpected().into()),
        }
    }
    environment::apply_variables(&mut options)?;

    let mut client = WorkerClient::new(&options, in_process);
    let printer = DoctorPrinter { current_step: Mutex::new("start".into()) };
    let result = client.run_doctor(&printer).and_then(|()| {
        *lock_ignoring_poison(&printer.current_step) = "unload".into();
        client.shut_down(&printer)
    });
    client.take_output().lines().for_each(print_error);
    match result.map_err(RunError::from) {
        Ok(()) => Ok(ExitStatus::Expected),
        Err(RunError::NoDevice(reason)) => {
            let step = lock_ignoring_poison(&printer.current_step);
            print_line(&format!("broken  {step}: {reason}"));
            Ok(ExitStatus::NoDevice)
        }
        Err(error) => Err(error.into()),
    }
}

struct DoctorPrinter {
    current_step: Mutex<String>,
}

impl RunObserver for DoctorPrinter {
    fn handle_event(&self, event: RunEvent) {
        match event {
            RunEvent::Doctor(DoctorEvent::StepStarted(step)) => {
                lock_ignoring_poison(&self.current_step).clone_from(step);
            }
            RunEvent::Doctor(DoctorEvent::Output(line)) => print_line(line),
            other => LogPrinter.handle_event(other),
        }
    }
}
