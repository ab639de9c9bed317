//! Builds programs: the declared ones through the session's cache, and others call by call, for the
//! checks of the device's own compiler and linker.

use super::{CheckContext, CheckResult, create_mode};
use crate::{
    cl::{self, Context, Kernel, Program},
    outcome::Category,
    program::Source,
};

impl CheckContext<'_> {
    /// Lists the programs that the check's `CheckSpec` declares.
    pub fn list_programs(&self) -> Vec<Source> {
        (self.programs)(self.capabilities)
    }

    /// Builds the first program that the check's `CheckSpec` declares.
    pub fn build_declared_program(&self) -> CheckResult<Program> {
        self.build_source(self.list_programs().first().expect("the check declares no program"))
    }

    /// Creates the kernel `name` from the first declared program.
    pub fn create_kernel(&self, name: &str) -> CheckResult<Kernel> {
        Ok(self.build_declared_program()?.create_kernel(name)?)
    }

    /// Builds `source` in the run's compilation mode, or returns the session's cached build of it.
    pub fn build_source(&self, source: &Source) -> CheckResult<Program> {
        let builder = &self.session.builder;
        let program = if self.invocation.reloads_binaries {
            builder.reload_program(source)?
        } else {
            builder.build_program(source)?
        };
        self.send_heartbeat();
        Ok(program)
    }

    /// Creates an unbuilt program from OpenCL C. The check must require `COMPILER`.
    pub fn create_program(&self, text: &str) -> CheckResult<Program> {
        Ok(Program::from_source(self.context, text)?)
    }

    /// Returns `options` followed by those of `--build-options`.
    pub fn get_build_options(&self, options: &str) -> String {
        format!("{options} {}", self.session.settings.build_options).trim().into()
    }

    /// Calls `clBuildProgram`, and returns the built program.
    pub fn build_program(&self, program: Program, options: &str) -> CheckResult<Program> {
        let result = program.build_executable(&self.get_build_options(options));
        self.attach_build_log(result, Some(&program), options).map(|()| program)
    }

    /// Calls `clCompileProgram`, and returns the compiled object.
    pub fn compile_program(&self, program: Program, options: &str) -> CheckResult<Program> {
        let result = program.compile_object(&self.get_build_options(options), &[], None);
        self.attach_build_log(result, Some(&program), options).map(|()| program)
    }

    pub fn link_programs(&self, options: &str, inputs: &[&Program]) -> CheckResult<Program> {
        self.link_programs_in(self.context, options, inputs)
    }

    /// As `link_programs`, in another wrapper of the context.
    pub fn link_programs_in(
        &self,
        context: &Context,
        options: &str,
        inputs: &[&Program],
    ) -> CheckResult<Program> {
        match Program::link_objects(context, options, inputs, None) {
            Ok(program) => self.attach_build_log(Ok(program), None, options),
            Err(failed) => {
                self.attach_build_log(Err(failed.error), failed.program.as_ref(), options)
            }
        }
    }

    /// Turns an error into a failure that shows `options` and the build log of `program`.
    pub fn attach_build_log<T>(
        &self,
        result: cl::Result<T>,
        program: Option<&Program>,
        options: &str,
    ) -> CheckResult<T> {
        self.send_heartbeat();
        result.map_err(|error| {
            let log = program.and_then(|program| program.get_build_log().ok()).unwrap_or_default();
            self.abort_with(format!("with the options {options:?}, {error}\n{log}").trim_end())
                .with_mode(create_mode(Category::Build, error.get_call_name()))
        })
    }
}
