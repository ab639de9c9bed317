//! Expresses a `PiglitTest` as a program and launches, and creates its check.

use super::definition::{ArgumentPair, ArgumentSpec, ArrayData, Contents, PiglitTest, SubTest};
use crate::{
    cl::{Info, Kernel, NdRange, raw},
    device::{Capabilities, Version},
    framework::{
        Check, Requirement,
        context::{CheckContext, CheckResult},
        kernel_test::{
            executor::create_check,
            intern_name,
            model::{
                Argument, Expected, KernelTest, Launch, OutputBuffer, OutputPart, OutputRegion,
                ProgramCode, TestCase, TestProgram, create_distinct_subjects, generate_input,
            },
        },
        launch::GUARD_SIZE,
        requirement::IMAGES,
    },
    inputs::Random,
    outcome::EarlyExit,
    program::Source,
    sys::regex::match_regex,
};

/// Files were written for versions up to this one, so a later one is used only if they ask for it.
const MAX_DEFAULT_VERSION: Version = Version(2, 0);

struct NamedTest {
    test: PiglitTest,
    /// With the run's seed, it also determines the `random` arguments.
    program_name: String,
}

impl PiglitTest {
    pub fn into_check(self, name: String, program_name: String) -> Check {
        let extensions =
            self.device_extensions.iter().map(|name| Requirement::Extension(intern_name(name)));
        let requirements = extensions.chain(self.needs_images.then_some(IMAGES)).collect();
        let clause = self.path.display().to_string();
        create_check(name, clause, requirements, NamedTest { test: self, program_name })
    }

    /// Selects the version of OpenCL C, unless the file's own options do.
    fn get_build_options(&self, capabilities: &Capabilities) -> CheckResult<String> {
        let default_version = capabilities.language_version.min(MAX_DEFAULT_VERSION);
        let version = match (self.min_version, self.max_version) {
            (Some(min_version), _) if min_version > default_version => {
                let is_supported = min_version > MAX_DEFAULT_VERSION
                    && capabilities.list_language_versions().contains(&min_version);
                let requirement = Requirement::LanguageVersion(min_version);
                is_supported
                    .then_some(min_version)
                    .ok_or(EarlyExit::from_missing_capability(requirement))?
            }
            (_, max_version) => default_version.min(max_version.unwrap_or(default_version)),
        };
        if version <= Version(1, 0) || self.build_options.contains("-cl-std") {
            return Ok(self.build_options.clone());
        }
        Ok(format!("{} {}", self.build_options, version.to_language_option()).trim().into())
    }
}

impl KernelTest for NamedTest {
    fn check_device(&self, check: &CheckContext) -> CheckResult {
        let (test, platform) = (&self.test, check.device.get_platform()?);
        let check_name = |kind, pattern, name: &str| {
            let is_match = match_regex(pattern, name) == Some(true);
            check.skip_unless(is_match, format_args!("a {kind} whose name matches {pattern}"))
        };
        if let Some(pattern) = &test.platform_regex {
            check_name("platform", pattern, &platform.get_info_text(raw::CL_PLATFORM_NAME)?)?;
        }
        if let Some(pattern) = &test.device_regex {
            check_name("device", pattern, &check.capabilities.name)?;
        }
        test.platform_extensions.iter().try_for_each(|name| {
            let extensions = platform.get_info_text(raw::CL_PLATFORM_EXTENSIONS)?;
            let is_listed = extensions.split_whitespace().any(|listed| listed == name);
            check.skip_unless(is_listed, format_args!("the platform extension {name}"))
        })
    }

    fn list_programs(&self, capabilities: &Capabilities) -> Vec<CheckResult<TestProgram<'_>>> {
        let test = &self.test;
        let create_program = |options| TestProgram {
            code: if test.is_binary {
                ProgramCode::Binary { bytes: &test.program, options }
            } else {
                let text = String::from_utf8_lossy(&test.program).into();
                ProgramCode::Source(Source::from_opencl_c(&self.program_name, text, options))
            },
            subject: String::new(),
            expects_build_failure: test.expects_build_failure,
            cases: self.list_cases(),
        };
        vec![test.get_build_options(capabilities).map(create_program)]
    }
}

impl NamedTest {
    fn list_cases(&self) -> Vec<TestCase<'_>> {
        let PiglitTest { defaults, sub_tests, .. } = &self.test;
        if sub_tests.is_empty() && !defaults.kernel_name.is_empty() {
            let (label, subject, kernel_name) =
                (String::new(), String::new(), &defaults.kernel_name);
            return vec![TestCase { label, subject, kernel_name, create_launch: None }];
        }
        let subjects = create_distinct_subjects(sub_tests.iter().map(SubTest::get_name));
        let cases = (0..).zip(sub_tests).zip(subjects).map(|((index, sub_test), subject)| {
            let label = format!("test {:?}", sub_test.get_name());
            let names = (label.clone(), subject.clone());
            let create_launch = move |check: &CheckContext, kernel: &Kernel| {
                let random = Random::new(check.session.settings.seed, &self.program_name);
                sub_test.create_launch(check, kernel, random.derive_stream(index), &names)
            };
            let kernel_name = &sub_test.kernel_name;
            TestCase { label, subject, kernel_name, create_launch: Some(Box::new(create_launch)) }
        });
        cases.collect()
    }
}

/// A label for messages, and a subject for failure modes.
type Names = (String, String);

impl SubTest {
    fn get_name(&self) -> &str {
        if self.name.is_empty() { &self.kernel_name } else { &self.name }
    }

    fn create_launch(
        &self,
        check: &CheckContext,
        kernel: &Kernel,
        random: Random,
        (label, subject): &Names,
    ) -> CheckResult<Launch<'_>> {
        let [offset, global, local] = [&self.global_offset, &self.global_size, &self.local_size]
            .map(|sizes| Vec::from_iter(sizes.iter().copied().take(self.dimension_count)));
        check_local_size(check, kernel, &local)?;
        let data_size = self.get_data_size() as usize;
        check.skip_unless(
            check.clamp_buffer_size(data_size, 2) == data_size,
            format_args!("{data_size} bytes of memory, on the device and on the host"),
        )?;
        let create_indexed_argument = |(&index, pair)| {
            let names = (format!("{label}, argument {index}"), format!("{subject}.arg{index}"));
            create_argument(check, pair, random.derive_stream(index as u64), names)
        };
        Ok(Launch {
            range: NdRange { offset, global, local },
            repeat_count: 1,
            arguments: self
                .arguments
                .iter()
                .map(create_indexed_argument)
                .collect::<Result<_, _>>()?,
            expects_mismatch: self.expects_mismatch,
        })
    }
}

/// Skips a sub-test whose work-groups exceed the limits of the device or the kernel.
fn check_local_size(check: &CheckContext, kernel: &Kernel, local_size: &[usize]) -> CheckResult {
    if local_size.is_empty() {
        return Ok(());
    }
    let max_sizes: Vec<usize> = check.device.get_info_list(raw::CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
    let work_item_count = local_size.iter().copied().fold(1, usize::saturating_mul);
    let is_supported = local_size.iter().zip(&max_sizes).all(|(size, max_size)| size <= max_size)
        && work_item_count <= kernel.get_max_work_group_size()?.max(1);
    check.skip_unless(is_supported, format_args!("work-groups of size {local_size:?}"))
}

fn create_argument<'a>(
    check: &CheckContext,
    pair: &'a ArgumentPair,
    random: Random,
    names: Names,
) -> CheckResult<Argument<'a>> {
    use ArgumentSpec::{Buffer, Image, Sampler, Value};
    let spec = pair.output.as_ref().or(pair.input.as_ref()).expect("an argument has no entry");
    if matches!(spec, Image(..) | Sampler(_)) {
        IMAGES.check_device(check)?;
    }
    let input_data = pair.input.as_ref().and_then(ArgumentSpec::get_data);
    if let Some(data) = input_data.filter(|data| data.contents == Contents::Null) {
        return Ok(Argument::Null(data.get_size()));
    }
    let input = input_data.map(|data| data.create_bytes(random));
    Ok(match (spec, input) {
        (Sampler(sampler), _) => Argument::Sampler(*sampler),
        (Value(_), input) => Argument::Value(input.unwrap_or_default()),
        (Image(layout, _), Some(pixels)) => Argument::InputImage(*layout, pixels),
        (Image(layout, data), None) => {
            Argument::OutputImage(*layout, data.create_region(0, None, &names))
        }
        (Buffer(_), Some(bytes)) if pair.output.is_none() => Argument::InputBuffer(bytes),
        (Buffer(data), initial_bytes) => {
            // A guard before the first element needs a sub-buffer.
            let origin = match check.capabilities.version >= Version(1, 1) {
                true => GUARD_SIZE.next_multiple_of(check.get_sub_buffer_alignment()?),
                false => 0,
            };
            let regions = vec![data.create_region(origin, initial_bytes, &names)];
            let (size, (label, subject)) = (origin + data.get_size() + GUARD_SIZE, names);
            Argument::OutputBuffer(OutputBuffer { size, origin, regions, label, subject })
        }
    })
}

impl ArrayData {
    fn count_scalars(&self) -> usize {
        self.element_count * self.get_storage_width()
    }

    pub(super) fn create_bytes(&self, random: Random) -> Vec<u8> {
        let Contents::Values(values) = &self.contents else {
            return generate_input(random, self.get_size());
        };
        let period = self.count_scalars().min(values.len() * self.get_storage_width());
        let values = Vec::from_iter((0..period).map(|index| self.get_bits(index).unwrap_or(0)));
        let mut bytes =
            self.scalar.pack_values(&values).repeat(self.count_scalars().div_ceil(period));
        bytes.truncate(self.get_size());
        bytes
    }

    fn create_region(
        &self,
        offset: usize,
        initial_bytes: Option<Vec<u8>>,
        (label, subject): &Names,
    ) -> OutputRegion<'_> {
        OutputRegion {
            offset,
            scalar: self.scalar,
            lane_count: self.get_storage_width(),
            tolerance: self.tolerance,
            initial_bytes,
            get_expected: Box::new(|index| {
                self.get_bits(index).map_or(Expected::Any, Expected::Bits)
            }),
            label: label.clone(),
            parts: vec![OutputPart {
                scalar_count: self.count_scalars(),
                subject: subject.clone(),
                width: None,
                location: format!("line {}", self.line_number),
            }],
        }
    }
}
