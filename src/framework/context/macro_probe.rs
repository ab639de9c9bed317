//! Reads the values of preprocessor macros. They are a kernel's output, so a failed build is never
//! mistaken for an undefined macro.

use super::{CheckContext, CheckResult};
use crate::{
    cl::NdRange,
    program::{Source, template::fill_template},
};

const KERNEL_TEMPLATE: &str = include_str!("../../../kernels/features/macros.cl");
const PROBE_TEMPLATE: &str = include_str!("../../../kernels/features/macro_probe.cl");

/// A program that writes two words for each macro: whether it is defined, and its value.
pub struct MacroProbe {
    pub source: Source,
    macro_names: Vec<String>,
}

/// The names and values of the probed macros that are defined.
pub struct MacroValues(Vec<(String, i32)>);

impl MacroProbe {
    pub fn new(program_name: &str, macro_names: Vec<String>, options: &str) -> Self {
        let probes: String = macro_names
            .iter()
            .map(|name| fill_template(PROBE_TEMPLATE, &[("NAME", name)]))
            .collect();
        let text = fill_template(KERNEL_TEMPLATE, &[("PROBES", &probes)]);
        Self { source: Source::from_opencl_c(program_name, text, options), macro_names }
    }

    pub fn query_macros(self, check: &CheckContext) -> CheckResult<MacroValues> {
        let mut kernel = check.build_source(&self.source)?.create_kernel("macros")?;
        let range = NdRange::new(&[1], &[]);
        let words = check.launch_and_read(&mut kernel, &range, 2 * self.macro_names.len())?;
        let records = self.macro_names.into_iter().zip(words.chunks(2));
        let defined = records.filter(|(_, record)| record[0] != 0);
        Ok(MacroValues(defined.map(|(name, record)| (name, record[1] as i32)).collect()))
    }
}

impl MacroValues {
    /// Returns `None` if the macro is undefined.
    pub fn get_value(&self, name: &str) -> Option<i32> {
        self.0.iter().find(|(defined_name, _)| defined_name == name).map(|&(_, value)| value)
    }
}
