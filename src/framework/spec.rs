//! Declares a check whose body is a function: its name, clause, requirements and programs.

use super::{
    Check, CheckBody, CheckInvocation, Requirement,
    context::{CheckContext, CheckResult, Findings, ProgramsFn},
};
use crate::{config::Settings, device::Capabilities, outcome::Outcome, program::Source};
use std::borrow::Cow;

pub type CheckFn = fn(&CheckContext) -> CheckResult;

/// A row of a table of checks: name, clause, requirements and body.
pub type CheckRow<'a> = (&'a str, &'static str, &'a [Requirement], CheckFn);

pub struct CheckSpec {
    name: String,
    /// The section of the specification that the body's failures cite.
    clause: Cow<'static, str>,
    /// Evaluated in order before the body runs.
    requirements: Vec<Requirement>,
    programs: Box<ProgramsFn>,
    body: Box<dyn Fn(&CheckContext) -> CheckResult + Send + Sync>,
    is_compile_bound: bool,
}

impl CheckSpec {
    pub fn new(
        name: impl Into<String>,
        clause: impl Into<Cow<'static, str>>,
        body: impl Fn(&CheckContext) -> CheckResult + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            clause: clause.into(),
            requirements: Vec::new(),
            programs: Box::new(|_| Vec::new()),
            body: Box::new(body),
            is_compile_bound: false,
        }
    }

    /// Appends `requirements` to those already declared.
    pub fn with_requirements(
        mut self,
        requirements: impl IntoIterator<Item = Requirement>,
    ) -> Self {
        self.requirements.extend(requirements);
        self
    }

    /// Declares the program that the body gets from `CheckContext::build_declared_program`, so that
    /// it can be exported and precompiled. `create_source` is called only if no requirement is known
    /// to be unmet.
    pub fn with_program(
        self,
        create_source: impl Fn(&Capabilities) -> Source + Send + Sync + 'static,
    ) -> Self {
        self.with_programs(move |capabilities| vec![create_source(capabilities)])
    }

    /// As `with_program`, for any number of programs.
    pub fn with_programs(
        self,
        create_sources: impl Fn(&Capabilities) -> Vec<Source> + Send + Sync + 'static,
    ) -> Self {
        Self { programs: Box::new(create_sources), ..self }
    }

    /// See `CheckBody::is_compile_bound`.
    pub fn with_compile_bound_body(self) -> Self {
        Self { is_compile_bound: true, ..self }
    }

    pub fn into_check(self) -> Check {
        Check::new(self.name.clone(), self)
    }

    /// Creates a check with no declared program for each row.
    pub fn create_checks(rows: &[CheckRow]) -> Vec<Check> {
        rows.iter().map(|row| Self::from_row(row).into_check()).collect()
    }

    /// Creates a check for each row. All of them declare the same program.
    pub fn create_checks_with_program(
        create_source: fn(&Capabilities) -> Source,
        rows: &[CheckRow],
    ) -> Vec<Check> {
        rows.iter()
            .map(|row| Self::from_row(row).with_program(create_source).into_check())
            .collect()
    }

    fn from_row(&(name, clause, requirements, body): &CheckRow) -> Self {
        Self::new(name, clause, body).with_requirements(requirements.iter().copied())
    }
}

impl CheckBody for CheckSpec {
    fn run_check(&self, invocation: &CheckInvocation) -> CheckResult<Outcome> {
        let findings = Findings::default();
        let check = CheckContext::new(invocation, &self.clause, &*self.programs, &findings);
        let result = self
            .requirements
            .iter()
            .try_for_each(|requirement| requirement.check_device(&check))
            .and_then(|()| (self.body)(&check));
        check.into_outcome(result)
    }

    fn list_programs(&self, capabilities: &Capabilities, _: &Settings) -> Vec<Source> {
        let is_met = |item: &Requirement| item.check_capabilities(capabilities).is_ok();
        if self.requirements.iter().all(is_met) {
            (self.programs)(capabilities)
        } else {
            Vec::new()
        }
    }

    fn is_compile_bound(&self, _: &Settings) -> bool {
        self.is_compile_bound
    }
}
