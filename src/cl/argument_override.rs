//! Replaces arguments of an otherwise valid call with null or 0, to test how the driver responds.

/// Parameter names, as in the specification and in the table of entry points.
pub type ParameterNames = &'static [&'static str];

/// Makes one entry point receive null or 0 for some of its parameters.
///
/// The table of entry points lists the parameters for which that is sound as `nullable`. The call
/// panics if any other parameter is named.
#[derive(Clone, Copy, Debug)]
pub struct ArgumentOverride {
    call: &'static str,
    parameters: ParameterNames,
}

impl ArgumentOverride {
    pub const NONE: Self = Self::new("", &[]);

    pub const fn new(call: &'static str, parameters: ParameterNames) -> Self {
        Self { call, parameters }
    }

    /// Returns the parameters of `call` to replace, all of which must be in `nullable`.
    pub(super) fn get_parameters(&self, call: &str, nullable: ParameterNames) -> ParameterNames {
        let parameters = if self.call == call { self.parameters } else { &[] };
        for parameter in parameters {
            assert!(nullable.contains(parameter), "{call} has no nullable parameter {parameter}");
        }
        parameters
    }
}

/// A wrapper whose OpenCL calls can be given an `ArgumentOverride`. Wrappers created from it
/// inherit the override; other wrappers of the same OpenCL object are unaffected.
pub trait Overridable {
    fn set_override(&mut self, argument_override: ArgumentOverride);

    /// Returns a second wrapper of the same OpenCL object, with the override set.
    fn with_override(&self, argument_override: ArgumentOverride) -> Self
    where
        Self: Clone,
    {
        let mut wrapper = self.clone();
        wrapper.set_override(argument_override);
        wrapper
    }
}
