//! Expresses a `TemplateTest` as programs and launches, and creates its checks.

use super::{
    ArgumentSpec, ParseError, ParseErrorKind, SourceLanguage, TemplateTest,
    layout::{InstanceRegion, OutputLayout},
    render::{render_opencl_c, render_spirv},
};
use crate::{
    cl::{IlEntryPoint, Info, Kernel, NdRange, raw},
    device::{Capabilities, Scalar},
    framework::{
        Check, Requirement,
        context::{CheckContext, CheckResult},
        kernel_test::{
            executor::create_check,
            model::{
                Argument, Expected, KernelTest, Launch, OutputBuffer, OutputPart, OutputRegion,
                ProgramCode, TestCase, TestProgram, Tolerance, create_distinct_subjects,
                generate_input,
            },
        },
        requirement::KHR_IL_PROGRAM,
    },
    inputs::Random,
    program::spirv,
};
use std::sync::Arc;

/// The programs of a `TemplateTest` that one check runs.
struct ProgramSelection {
    test: Arc<TemplateTest>,
    /// The types of each program.
    type_groups: Vec<Vec<Scalar>>,
    /// Without the suffix for a type.
    program_name: String,
    /// With the run's seed, it determines the input.
    seed_name: String,
    uses_khr_entry: bool,
}

impl TemplateTest {
    /// Creates the check `name`, or a check `name.TYPE` for each type.
    pub fn into_checks(self, name: &str) -> Vec<Check> {
        self.create_checks(name, name, false)
    }

    /// As `into_checks`, for SPIR-V that is loaded with `clCreateProgramWithILKHR`. The module is
    /// the same, so it keeps the `program_name` of the check that uses the core entry point.
    pub fn into_khr_checks(self, name: &str, program_name: &str) -> Vec<Check> {
        self.create_checks(name, program_name, true)
    }

    /// Creates one check for all the programs of a user's file.
    pub fn into_file_check(mut self, name: String, program_name: String) -> Check {
        if self.clause.is_empty() {
            self.clause = self.path.display().to_string();
        }
        let (type_groups, seed_name) = (self.list_type_groups(), program_name.clone());
        let test = Arc::new(self);
        ProgramSelection { test, type_groups, program_name, seed_name, uses_khr_entry: false }
            .into_check(name)
    }

    /// Finds the errors that only evaluation shows, without a device.
    pub fn validate_outputs(&self) -> Result<(), ParseError> {
        let input = generate_input(Random::new(0, ""), self.get_input_size());
        let mut has_verified_output = false;
        for scalar_types in self.list_type_groups() {
            let layout = OutputLayout::new(self, &self.list_instances(&scalar_types), 64)?;
            let outputs = layout.evaluate_outputs(&input, self.max_work_group_size)?;
            let mut values = outputs.iter().flat_map(|outputs| &outputs.values);
            has_verified_output |= values.any(|&value| value != Expected::Any);
        }
        let line_number = self.outputs[0].line_number;
        let error =
            ParseError { path: self.path.clone(), line_number, kind: ParseErrorKind::NoOutputs };
        if has_verified_output { Ok(()) } else { Err(error) }
    }

    fn create_checks(self, name: &str, program_name: &str, uses_khr_entry: bool) -> Vec<Check> {
        let test = Arc::new(self);
        let create_group_check = |scalar_types: Vec<Scalar>| {
            let name = test.add_type_suffix(name, &scalar_types);
            let selection = ProgramSelection {
                test: test.clone(),
                type_groups: vec![scalar_types],
                program_name: program_name.into(),
                seed_name: name.clone(),
                uses_khr_entry,
            };
            selection.into_check(name)
        };
        test.list_type_groups().into_iter().map(create_group_check).collect()
    }

    fn list_type_groups(&self) -> Vec<Vec<Scalar>> {
        let group_size = if self.has_check_per_type { 1 } else { usize::MAX };
        self.scalar_types.chunks(group_size).map(Vec::from).collect()
    }

    fn add_type_suffix(&self, name: &str, scalar_types: &[Scalar]) -> String {
        if self.has_check_per_type { format!("{name}.{}", scalar_types[0]) } else { name.into() }
    }

    fn get_input_size(&self) -> usize {
        let input_sizes = self.arguments.iter().map(|argument| match *argument {
            ArgumentSpec::Input { size } => size,
            _ => 0,
        });
        input_sizes.max().unwrap_or(0)
    }

    /// Returns the largest power of two within the limits of the test and the kernel whose `local`
    /// arguments fit in half of local memory.
    fn select_work_group_size(&self, check: &CheckContext, kernel: &Kernel) -> CheckResult<usize> {
        let local_mem_size = check.device.get_info_number(raw::CL_DEVICE_LOCAL_MEM_SIZE)? as usize;
        let local_sizes = self.arguments.iter().map(|argument| match *argument {
            ArgumentSpec::Local { bytes_per_work_item } => bytes_per_work_item,
            _ => 0,
        });
        let max_size = (local_mem_size / 2).checked_div(local_sizes.sum()).unwrap_or(usize::MAX);
        Ok(1 << check
            .clamp_work_group_size(kernel, self.max_work_group_size.min(max_size))?
            .ilog2())
    }
}

impl KernelTest for ProgramSelection {
    fn list_programs(&self, capabilities: &Capabilities) -> Vec<CheckResult<TestProgram<'_>>> {
        self.type_groups.iter().map(|types| self.create_program(types, capabilities)).collect()
    }
}

impl ProgramSelection {
    fn into_check(self, name: String) -> Check {
        let test = &self.test;
        let mut requirements = vec![match test.language {
            SourceLanguage::OpenClC => Requirement::LanguageVersion(test.version),
            SourceLanguage::SpirvAssembly => Requirement::SpirvVersion(test.version),
        }];
        requirements.extend(self.uses_khr_entry.then_some(KHR_IL_PROGRAM));
        requirements.extend(&test.requirements);
        create_check(name, test.clause.clone(), requirements, self)
    }

    /// Counts those that the device lacks too, so that failure modes are the same on all devices.
    fn has_one_instance(&self) -> bool {
        [self.type_groups.concat().len(), self.test.widths.len(), self.test.variants.len()]
            == [1; 3]
    }

    fn create_program(
        &self,
        scalar_types: &[Scalar],
        capabilities: &Capabilities,
    ) -> CheckResult<TestProgram<'_>> {
        let test = &*self.test;
        let instances = test.select_instances(scalar_types, capabilities)?;
        let layout = OutputLayout::new(test, &instances, capabilities.address_bits)?;
        let name = test.add_type_suffix(&self.program_name, scalar_types);
        let source = if test.language == SourceLanguage::OpenClC {
            render_opencl_c(&name, &layout, capabilities)
        } else {
            let entry = if self.uses_khr_entry {
                IlEntryPoint::Khr
            } else {
                spirv::get_default_il_entry(capabilities)
            };
            render_spirv(&layout).to_source(&name, entry)
        };
        let subject = if self.type_groups.len() > 1 { scalar_types[0].get_name() } else { "" };
        let case = TestCase {
            label: subject.into(),
            subject: subject.into(),
            kernel_name: "run",
            create_launch: Some(Box::new(move |check, kernel| {
                self.create_launch(&layout, subject, check, kernel)
            })),
        };
        Ok(TestProgram {
            code: ProgramCode::Source(source),
            subject: subject.into(),
            expects_build_failure: false,
            cases: vec![case],
        })
    }

    fn create_launch<'a>(
        &self,
        layout: &OutputLayout,
        subject: &str,
        check: &CheckContext,
        kernel: &Kernel,
    ) -> CheckResult<Launch<'a>> {
        let test = layout.test;
        let work_group_size = test.select_work_group_size(check, kernel)?;
        let random = Random::new(check.session.settings.seed, &self.seed_name);
        let input = generate_input(random, test.get_input_size());
        let mut output = Some(OutputBuffer {
            size: layout.buffer_size,
            origin: 0,
            regions: create_regions(layout, &input, work_group_size, self.has_one_instance())?,
            label: format!("{subject} out").trim_start().into(),
            subject: subject.into(),
        });
        let arguments = test.arguments.iter().map(|argument| match *argument {
            ArgumentSpec::Output => {
                output.take().map_or(Argument::Alias(0), Argument::OutputBuffer)
            }
            ArgumentSpec::Input { size } => Argument::InputBuffer(input[..size].into()),
            ArgumentSpec::Local { bytes_per_work_item } => {
                Argument::Local(work_group_size * bytes_per_work_item)
            }
        });
        Ok(Launch {
            range: NdRange::new(&[work_group_size * test.work_group_count], &[work_group_size]),
            repeat_count: test.launch_count,
            arguments: arguments.collect(),
            expects_mismatch: false,
        })
    }
}

/// A failure mode names the instance, or the statement if the check has only one instance.
fn create_regions<'a>(
    layout: &OutputLayout,
    input: &[u8],
    work_group_size: usize,
    has_one_instance: bool,
) -> Result<Vec<OutputRegion<'a>>, ParseError> {
    let test = layout.test;
    let lines = Vec::from_iter(test.source.lines());
    let lines = Vec::from_iter(test.outputs.iter().map(|spec| lines[spec.line_number - 1].trim()));
    let statement_subjects = create_distinct_subjects(lines.iter().map(|line| {
        let statement = line.split(test.language.get_comment_marker()).next();
        statement.filter(|statement| !statement.is_empty()).unwrap_or(line)
    }));
    let variant_subjects = create_distinct_subjects(test.variants.iter().map(String::as_str));
    let regions = layout.regions.iter().zip(layout.evaluate_outputs(input, work_group_size)?);
    let regions = regions.map(|(&InstanceRegion { instance, offset, .. }, outputs)| {
        let create_part = |(index, &scalar_count): (usize, &usize)| OutputPart {
            scalar_count,
            subject: match has_one_instance {
                true => statement_subjects[index].clone(),
                false => {
                    format!("{} {}", instance.scalar, variant_subjects[instance.variant_index])
                }
            },
            width: (test.widths.len() > 1).then_some(instance.width),
            location: format!("line {}: {:.200}", test.outputs[index].line_number, lines[index]),
        };
        let label =
            format!("{} {}", instance.format_vector_type(instance.scalar), instance.variant);
        OutputRegion {
            offset,
            scalar: instance.output_scalar,
            lane_count: 1,
            tolerance: Tolerance::Bitwise,
            initial_bytes: None,
            label: label.trim_end().into(),
            parts: outputs.counts.iter().enumerate().map(create_part).collect(),
            get_expected: Box::new(move |index| outputs.values[index]),
        }
    });
    Ok(regions.collect())
}
