//! Turns a `KernelTest` into a check that builds its programs, launches its cases and verifies their
//! outputs.

use super::{
    model::{
        Argument, KernelTest, Launch, OutputBuffer, OutputRegion, ProgramCode, SamplerSpec,
        TestCase, TestProgram,
    },
    verifier::Mismatch,
};
use crate::{
    cl::{Buffer, Image2d, ImageLayout, Kernel, Program, Sampler, raw},
    device::Capabilities,
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult},
        launch::{GuardedBuffer, KernelArgument, KernelLaunch},
        requirement::COMPILER,
    },
    log::Level,
    outcome::{Category, EarlyExit, FailureMode},
    program::Source,
};
use std::{borrow::Cow, sync::Arc};

/// The errors with which `clBuildProgram` rejects a program. Others say nothing about the program.
const REJECTION_CODES: [i32; 3] =
    [raw::CL_BUILD_PROGRAM_FAILURE, raw::CL_INVALID_BUILD_OPTIONS, raw::CL_INVALID_BINARY];

pub fn create_check(
    name: String,
    clause: impl Into<Cow<'static, str>>,
    requirements: Vec<Requirement>,
    test: impl KernelTest,
) -> Check {
    let test = Arc::new(test);
    let body_test = test.clone();
    CheckSpec::new(name, clause, move |check: &CheckContext| run_test(check, &*body_test))
        .with_requirements(requirements)
        .with_programs(move |capabilities| list_sources(&*test, capabilities))
        .with_compile_bound_body()
        .into_check()
}

/// Lists the programs that an offline compiler can build.
fn list_sources(test: &dyn KernelTest, capabilities: &Capabilities) -> Vec<Source> {
    let get_source = |program: TestProgram| match program.code {
        ProgramCode::Source(source) if !program.expects_build_failure => Some(source),
        _ => None,
    };
    test.list_programs(capabilities).into_iter().flatten().filter_map(get_source).collect()
}

fn run_test(check: &CheckContext, test: &dyn KernelTest) -> CheckResult {
    test.check_device(check)?;
    let programs = test.list_programs(check.capabilities).into_iter();
    record_results(check, programs.map(|program| run_program(check, &program?)))
}

/// Records every failure. Returns the first skip if there are only skips.
fn record_results(check: &CheckContext, results: impl Iterator<Item = CheckResult>) -> CheckResult {
    let results = results.map(|result| match result {
        Err(failure @ EarlyExit::Fail(_)) => {
            check.record_early_exit(failure);
            Ok(())
        }
        result => result,
    });
    results.reduce(|first, next| first.or_else(|skip| next.or(Err(skip)))).unwrap_or(Ok(()))
}

fn run_program(check: &CheckContext, program: &TestProgram) -> CheckResult {
    let build_mode = FailureMode::new(Category::Build, &program.subject);
    let built = match &program.code {
        code if program.expects_build_failure => {
            return check_rejection(check, code).map_err(|exit| exit.with_mode(build_mode));
        }
        ProgramCode::Source(source) => check.build_source(source),
        ProgramCode::Binary { bytes, options } => Program::from_binary(check.context, bytes)
            .map_err(EarlyExit::from)
            .and_then(|unbuilt| check.build_program(unbuilt, options)),
    };
    let built = built.map_err(|exit| exit.with_mode(build_mode))?;
    let results = program.cases.iter().map(|case| {
        run_case(check, &built, case).map_err(|mut exit| {
            // The result may still be a pass, which has no message.
            if let (EarlyExit::Skip(reason), [_, _, ..]) = (&exit, &program.cases[..]) {
                let line = format_args!("{} did not run: it {reason}", case.label);
                check.context.get_log().write_line(Level::Warn, line);
            }
            if !case.subject.is_empty() {
                exit = exit.with_mode(FailureMode::new(Category::Call, &case.subject));
            }
            if case.label.is_empty() { exit } else { exit.with_context(&case.label) }
        })
    });
    record_results(check, results)
}

/// Uses the device's own compiler in every compilation mode, as that is what the file tests.
fn check_rejection(check: &CheckContext, code: &ProgramCode) -> CheckResult {
    let (created, options) = match code {
        ProgramCode::Source(source) => {
            COMPILER.check_device(check)?;
            let text = String::from_utf8_lossy(source.code.as_bytes());
            (Program::from_source(check.context, &text), &source.options)
        }
        ProgramCode::Binary { bytes, options } => {
            (Program::from_binary(check.context, bytes), options)
        }
    };
    match created.and_then(|program| program.build_executable(&check.get_build_options(options))) {
        Ok(()) => Err(check.abort_with("expected the build to fail, but it succeeded")),
        Err(error) if error.get_code().is_some_and(|code| REJECTION_CODES.contains(&code)) => {
            Ok(())
        }
        Err(error) => Err(error.into()),
    }
}

/// A memory object that is verified after the launch.
enum Output<'a> {
    Buffer(GuardedBuffer<u8>, &'a OutputBuffer<'a>),
    Image(Image2d, &'a OutputRegion<'a>),
}

fn run_case(check: &CheckContext, program: &Program, case: &TestCase) -> CheckResult {
    let mut kernel = program.create_kernel(case.kernel_name)?;
    let Some(create_launch) = &case.create_launch else { return Ok(()) };
    let launch = create_launch(check, &kernel)?;
    let (arguments, outputs) = create_arguments(check, &mut kernel, &launch)?;
    let kernel_launch = KernelLaunch::new(&mut kernel, &launch.range);
    let mut kernel_launch = arguments.into_iter().fold(kernel_launch, KernelLaunch::with_argument);
    for _ in 0..launch.repeat_count {
        kernel_launch.enqueue_on(check.queue)?;
    }
    if outputs.is_empty() {
        check.queue.finish_commands()?;
    }
    outputs.iter().try_for_each(|output| verify_output(check, output, launch.expects_mismatch))
}

fn create_arguments<'a>(
    check: &CheckContext,
    kernel: &mut Kernel,
    launch: &'a Launch,
) -> CheckResult<(Vec<KernelArgument>, Vec<Output<'a>>)> {
    let (mut arguments, mut outputs) = (Vec::<KernelArgument>::new(), Vec::new());
    for (index, argument) in (0..).zip(&launch.arguments) {
        arguments.push(match argument {
            Argument::Value(bytes)
                if bytes.len() == size_of::<raw::cl_mem>() && kernel.is_handle_parameter(index) =>
            {
                return Err(check
                    .abort_with(format_args!("parameter {index} takes an object, not a value")));
            }
            Argument::Value(bytes) => KernelArgument::Value(bytes.clone()),
            Argument::Local(size) => KernelArgument::Local(*size),
            Argument::Null(size) => match kernel.set_local(index, *size) {
                // Only a `local` parameter accepts every size.
                Err(error) if error.get_code() == Some(raw::CL_INVALID_ARG_SIZE) => {
                    KernelArgument::Local(size_of::<raw::cl_mem>())
                }
                result => result.map(|()| KernelArgument::Local(*size))?,
            },
            &Argument::Sampler(SamplerSpec { normalized_coords, addressing_mode, filter_mode }) => {
                let sampler =
                    Sampler::new(check.context, normalized_coords, addressing_mode, filter_mode);
                KernelArgument::Sampler(sampler?)
            }
            Argument::InputBuffer(bytes) => Buffer::with_data(check.context, bytes)?.into(),
            Argument::InputImage(layout, pixels) => KernelArgument::Image(
                create_image(check, raw::CL_MEM_READ_ONLY, *layout, pixels)?.image,
            ),
            Argument::OutputBuffer(spec) => {
                let ranges = spec.regions.iter().map(OutputRegion::get_byte_range).collect();
                let prefill =
                    |index: usize, bytes: &mut _| spec.regions[index].write_prefill(bytes);
                let output =
                    GuardedBuffer::with_regions(check.context, spec.size, ranges, prefill)?;
                let buffer = match spec.origin {
                    0 => output.buffer.clone(),
                    origin => output.buffer.create_sub_buffer(0, origin..spec.size)?,
                };
                outputs.push(Output::Buffer(output, spec));
                buffer.into()
            }
            Argument::OutputImage(layout, region) => {
                let mut pixels = vec![0; region.get_byte_range().len()];
                region.write_prefill(&mut pixels);
                let output = create_image(check, raw::CL_MEM_WRITE_ONLY, *layout, &pixels)?;
                let image = output.image.clone();
                outputs.push(Output::Image(output, region));
                KernelArgument::Image(image)
            }
            Argument::Alias(index) => match &arguments[*index] {
                KernelArgument::Buffer(buffer) => buffer.clone().into(),
                _ => unreachable!("argument {index} is not a buffer"),
            },
        });
    }
    Ok((arguments, outputs))
}

/// Skips the case if the device lacks the format.
fn create_image(
    check: &CheckContext,
    flags: u64,
    layout: ImageLayout,
    pixels: &[u8],
) -> CheckResult<Image2d> {
    let formats = check.context.list_image_formats(flags, raw::CL_MEM_OBJECT_IMAGE2D)?;
    let [order, data_type] = layout.format;
    check.skip_unless(
        formats.contains(&layout.format),
        format_args!("images of channel order {order:#x} and data type {data_type:#x}"),
    )?;
    Ok(Image2d::with_pixels(check.context, flags, layout, pixels)?)
}

fn verify_output(check: &CheckContext, output: &Output, expects_mismatch: bool) -> CheckResult {
    let record_failure = |Mismatch { mode, description }| {
        check.record_in_mode(mode, description);
    };
    let (bytes, regions, overrun) = match output {
        Output::Image(image, region) => {
            (image.read_pixels(check.queue)?, std::slice::from_ref(*region), None)
        }
        Output::Buffer(buffer, spec) => {
            let (bytes, guard_result) = buffer.read_contents(check.queue)?;
            let overrun = guard_result.err().map(|error| Mismatch {
                mode: FailureMode::new(Category::Overrun, &spec.subject),
                description: match spec.origin {
                    0 => format!("{}: {error}", spec.label),
                    origin => format!("{}, which starts at offset {origin}: {error}", spec.label),
                },
            });
            (bytes, &spec.regions[..], overrun)
        }
    };
    for region in regions {
        let mismatches = region.list_mismatches(&bytes[region.get_byte_range()]);
        match &region.parts[..] {
            _ if !expects_mismatch => mismatches.into_iter().for_each(record_failure),
            [part, ..] if mismatches.is_empty() => record_failure(Mismatch {
                mode: FailureMode::new(Category::Wrong, &part.subject),
                description: format!(
                    "{}: expected a mismatch, but every value matches {}",
                    region.label, part.location
                ),
            }),
            _ => {}
        }
    }
    overrun.into_iter().for_each(record_failure);
    Ok(())
}
