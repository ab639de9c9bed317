//! The steps of `clcheck doctor`, from loading a library to running a kernel.

use super::device_selection::{EnumeratedDevice, enumerate_devices, query_text, select_devices};
use crate::{
    cl::{self, Buffer, Context, LoadedLibrary, Platform, raw},
    config::Options,
    framework::Session,
    log::Log,
    program::Source,
    runner::DoctorEvent,
};
use std::{error::Error, path::Path};

type StepResult<T> = Result<T, Box<dyn Error>>;

const WORDS: [u32; 4] = [0x0102_0304, 0xfeed_f00d, 7, 0];

const PERMISSION_HINT: &str = "Drivers also say this when they may not open their device node: \
    see that this user can read and write /dev/dri/*, /dev/mali*, /dev/galcore or the like.";

struct Doctor<'a> {
    options: &'a Options,
    log: &'a Log,
    send_event: &'a dyn Fn(DoctorEvent),
}

/// Stops at the first step that fails.
pub fn diagnose_driver(
    options: &Options,
    log: &Log,
    send_event: &dyn Fn(DoctorEvent),
) -> StepResult<()> {
    let doctor = Doctor { options, log, send_event };
    let result = doctor
        .find_devices()
        .and_then(|devices| devices.iter().try_for_each(|device| doctor.diagnose_device(device)));
    result.map_err(|error| match error.to_string().contains("CL_OUT_OF_HOST_MEMORY") {
        true => format!("{error}\n{PERMISSION_HINT}").into(),
        false => error,
    })
}

impl Doctor<'_> {
    fn begin_step(&self, step: impl Into<String>) {
        (self.send_event)(DoctorEvent::StepStarted(step.into()));
    }

    fn print_line(&self, line: String) {
        (self.send_event)(DoctorEvent::Output(line));
    }

    fn run_step<T>(&self, name: &str, action: impl FnOnce() -> StepResult<T>) -> StepResult<T> {
        self.begin_step(name);
        action().inspect(|_| self.print_line(format!("ok      {name}")))
    }

    fn find_devices(&self) -> StepResult<Vec<EnumeratedDevice>> {
        self.begin_step("load");
        if let Some(reason) = self.options.library.as_deref().and_then(cl::find_unresolved_symbol) {
            self.print_line(format!("warn    {reason}"));
        }
        let loaded = cl::find_library(self.options.library.as_deref(), self.log);
        let library = loaded.inspect_err(|_| self.probe_vendors())?;
        self.print_line(format!(
            "ok      load: {}, {}",
            library.file.display(),
            library.description
        ));
        self.begin_step("devices");
        let platforms = self.print_platforms(&library);
        if library.api.bypasses_loader {
            for defect in platforms.iter().flat_map(Platform::list_icd_defects) {
                self.print_line(format!("warn    a loader would ignore this library: {defect}"));
            }
        }
        let is_loader = library
            .file
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("libOpenCL.so"));
        let is_vendor_missing = is_loader && platforms.len() < cl::list_registered_vendors().len();
        if platforms.is_empty() || is_vendor_missing {
            self.probe_vendors();
        }
        self.run_step("devices", || Ok(select_devices(&library.api, self.options)?.selected))
    }

    fn print_platforms(&self, library: &LoadedLibrary) -> Vec<Platform> {
        let platforms = Platform::list_platforms(&library.api).unwrap_or_default();
        for (index, platform) in platforms.iter().enumerate() {
            let [name, version] = [raw::CL_PLATFORM_NAME, raw::CL_PLATFORM_VERSION]
                .map(|name| query_text(platform, name));
            self.print_line(format!("        platform {index}: {name}, {version}"));
            let devices = enumerate_devices(index, platform).unwrap_or_else(|error| {
                self.print_line(format!("          {error}"));
                Vec::new()
            });
            for EnumeratedDevice { label, .. } in devices {
                self.print_line(format!(
                    "          device {}: {} {label}",
                    label.index, label.kind
                ));
            }
        }
        platforms
    }

    /// A loader does not report why it skipped a vendor's library.
    fn probe_vendors(&self) {
        for (registration, name) in cl::list_registered_vendors() {
            let vendor = format!("{} (from {})", name.trim(), registration.display());
            self.begin_step(format!("load {vendor}"));
            let diagnosis = self.diagnose_vendor(&name).unwrap_or_else(|error| error.to_string());
            self.print_line(format!("        vendor {vendor}: {diagnosis}"));
        }
        self.begin_step("load");
    }

    fn diagnose_vendor(&self, name: &str) -> StepResult<String> {
        if name.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}') != name {
            let hint = "save the file with the name and at most one line feed";
            return Ok(format!("loaders take {name:?} as the name of the library; {hint}"));
        }
        if let Some(reason) = cl::find_unresolved_symbol(Path::new(name)) {
            return Ok(reason);
        }
        let platforms =
            Platform::list_platforms(&cl::open_library(Path::new(name), self.log)?.api)?;
        let defects = platforms.iter().flat_map(Platform::list_icd_defects);
        let defects =
            String::from_iter(defects.map(|defect| format!("; a loader ignores it, as {defect}")));
        Ok(format!("opens with --library; platforms: {}{defects}", platforms.len()))
    }

    fn diagnose_device(
        &self,
        EnumeratedDevice { label, device }: &EnumeratedDevice,
    ) -> StepResult<()> {
        self.print_line(format!(
            "        on platform {}, device {}:",
            label.platform_index, label.index
        ));
        let session = self.run_step("context", || {
            Ok(Session::new(&Context::new(device)?, self.options.settings.clone())?)
        })?;
        let check_contents = |buffer: &Buffer, expected: [u32; 4]| -> StepResult<()> {
            let mut words = expected.map(|word| !word);
            session.queue.read_buffer(buffer, &mut words)?;
            let message =
                format!("clEnqueueReadBuffer: expected {expected:08x?}, actual {words:08x?}");
            if words == expected { Ok(()) } else { Err(message.into()) }
        };
        let buffer = self.run_step("buffer round trip", || {
            let buffer = Buffer::with_data(session.get_context(), &WORDS)?;
            check_contents(&buffer, WORDS).map(|()| buffer)
        })?;
        let program = self.run_step("build", || {
            Ok(session
                .builder
                .build_program(&create_program_source())
                .map_err(|error| error.to_string())?)
        })?;
        self.run_step("first kernel", || {
            let mut kernel = program.create_kernel("first")?;
            kernel.set_buffer(0, &buffer)?;
            session.queue.launch_kernel(&kernel, WORDS.len(), None)?;
            check_contents(&buffer, WORDS.map(|word| word + 1))
        })?;
        self.begin_step("release");
        Ok(())
    }
}

fn create_program_source() -> Source {
    Source::from_opencl_c("doctor", include_str!("../../../kernels/doctor.cl").into(), "")
}
