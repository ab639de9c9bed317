//! Buffers: seeded sequences of every command that accesses them, compared with a model on the host.

mod errors;
mod flags;
mod generator;
mod model_executor;
mod rect_defaults;

use crate::{
    cl::raw,
    config::Tier,
    device::{Capabilities, Version},
    framework::{
        Check, CheckSpec, Requirement,
        context::{CheckContext, CheckResult, api_clause},
        requirement::OPENCL_1_1,
        shrink::shrink_sequence,
    },
    program::Source,
};
use generator::{OperationGenerator, OperationKind};
use model_executor::{AllocationMode, BufferLayout, Operation, SequenceError, run_sequence};

pub const PROGRAM_NAME: &str = "buffer";
const KERNEL_SOURCE: &str = include_str!("../../../kernels/buffer.cl");

const BUFFERS_CLAUSE: &str = api_clause!("Buffer Objects");
const CREATE_CLAUSE: &str = api_clause!("Creating Buffer Objects");
const TRANSFER_CLAUSE: &str = api_clause!("Reading, Writing and Copying Buffer Objects");
const FILL_CLAUSE: &str = api_clause!("Filling Buffer Objects");
const MAP_CLAUSE: &str = api_clause!("Mapping Buffer Objects");
const MIGRATE_CLAUSE: &str = api_clause!("Migrating Memory Objects");

const ALLOCATION_MODES: [AllocationMode; 5] = [
    AllocationMode::new("no CL_MEM_*_HOST_PTR flag", 0),
    AllocationMode::new("CL_MEM_COPY_HOST_PTR", raw::CL_MEM_COPY_HOST_PTR),
    AllocationMode::new("CL_MEM_ALLOC_HOST_PTR", raw::CL_MEM_ALLOC_HOST_PTR),
    AllocationMode::new(
        "CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR",
        raw::CL_MEM_ALLOC_HOST_PTR | raw::CL_MEM_COPY_HOST_PTR,
    ),
    AllocationMode::new("CL_MEM_USE_HOST_PTR", raw::CL_MEM_USE_HOST_PTR),
];

/// `host_ptr` need only be aligned for the types that kernels access in it.
const UNALIGNED_MODE: AllocationMode = AllocationMode {
    description: "CL_MEM_USE_HOST_PTR and host_ptr 16 bytes after a page boundary",
    flags: raw::CL_MEM_USE_HOST_PTR,
    page_offset: 16,
};

/// The buffers on which a sequence runs.
#[derive(Clone, Copy, PartialEq)]
enum BufferConfig {
    Small,
    Large,
    SubBuffers,
    /// As `SubBuffers`, allocated with `UNALIGNED_MODE`.
    Unaligned,
}

/// Creates the checks that build no program.
pub fn create_checks() -> Vec<Check> {
    use {
        BufferConfig::{Large, Small, SubBuffers},
        OperationKind::{
            Copy, CopyRect, Fill, MapRead, MapWrite, Migrate, Read, ReadRect, Write, WriteRect,
        },
    };
    let transfers = &[Read, Write, Copy, MapRead, MapWrite];
    let specs = [
        create_sequence_spec("read", TRANSFER_CLAUSE, Small, &[Read]),
        create_sequence_spec("write", TRANSFER_CLAUSE, Small, &[Write]),
        create_sequence_spec("copy", TRANSFER_CLAUSE, Small, &[Copy]),
        create_sequence_spec("fill", FILL_CLAUSE, Small, &[Fill]),
        create_sequence_spec("map_read", MAP_CLAUSE, Small, &[MapRead]),
        create_sequence_spec("map_write", MAP_CLAUSE, Small, &[MapWrite]),
        create_sequence_spec("read_rect", TRANSFER_CLAUSE, Small, &[ReadRect]),
        create_sequence_spec("write_rect", TRANSFER_CLAUSE, Small, &[WriteRect]),
        create_sequence_spec("copy_rect", TRANSFER_CLAUSE, Small, &[CopyRect]),
        CheckSpec::new(
            "buffer.default_pitches",
            TRANSFER_CLAUSE,
            rect_defaults::check_default_pitches,
        )
        .with_requirements([OPENCL_1_1]),
        create_sequence_spec("migrate", MIGRATE_CLAUSE, Small, &[Migrate, Write, Read]),
        create_sequence_spec("large", BUFFERS_CLAUSE, Large, transfers),
        create_sequence_spec("sub_buffer", CREATE_CLAUSE, SubBuffers, transfers),
    ];
    let checks = specs.into_iter().map(CheckSpec::into_check);
    checks.chain(flags::create_checks()).chain(errors::create_checks()).collect()
}

/// Creates the checks that launch a kernel.
pub fn create_kernel_checks() -> Vec<Check> {
    use {
        BufferConfig::{Small, SubBuffers, Unaligned},
        OperationKind::{Launch, MapRead, MapWrite, Read, Write},
    };
    let (host_and_kernel, all) = (&[Launch, Read, Write, MapRead, MapWrite], &OperationKind::ALL);
    let specs = [
        create_sequence_spec("kernel_access", BUFFERS_CLAUSE, Small, host_and_kernel),
        CheckSpec::new("buffer.flags.kernel_access", CREATE_CLAUSE, flags::check_kernel_access),
        create_sequence_spec("sequence", BUFFERS_CLAUSE, SubBuffers, all),
        create_sequence_spec("skewed_host_memory", BUFFERS_CLAUSE, Unaligned, all),
    ];
    specs.map(|spec| spec.with_program(create_source).into_check()).into()
}

pub fn create_source(_: &Capabilities) -> Source {
    Source::from_opencl_c(PROGRAM_NAME, KERNEL_SOURCE.into(), "")
}

/// The check requires the first of `kinds`, and omits any other that the device lacks.
fn create_sequence_spec(
    name: &str,
    clause: &'static str,
    config: BufferConfig,
    kinds: &'static [OperationKind],
) -> CheckSpec {
    let has_sub_buffers = matches!(config, BufferConfig::SubBuffers | BufferConfig::Unaligned);
    CheckSpec::new(format!("buffer.{name}"), clause, move |check| {
        check_sequences(check, config, kinds)
    })
    .with_requirements([Requirement::ApiVersion(kinds[0].get_min_version())])
    .with_requirements(has_sub_buffers.then_some(OPENCL_1_1))
}

fn check_sequences(
    check: &CheckContext,
    config: BufferConfig,
    kinds: &[OperationKind],
) -> CheckResult {
    let has_launch = kinds.contains(&OperationKind::Launch);
    let mut kernel = has_launch.then(|| check.create_kernel("transform_bytes")).transpose()?;
    let (layout, operation_count) = match config {
        BufferConfig::Small => (BufferLayout::new(4099), 48),
        // The model, the buffers and each pending transfer all take memory.
        BufferConfig::Large => {
            (BufferLayout::new(check.clamp_buffer_size((4 << 20) + 3, 24).max(64)), 6)
        }
        BufferConfig::SubBuffers | BufferConfig::Unaligned => {
            (BufferLayout::with_sub_buffers(check.get_sub_buffer_alignment()?), 96)
        }
    };
    let version = check.capabilities.version;
    let mut generator = OperationGenerator {
        random: check.create_random(),
        layout: &layout,
        kinds: kinds.iter().copied().filter(|kind| kind.get_min_version() <= version).collect(),
        supports_invalidate: version >= Version(1, 2),
    };
    let round_count = match check.session.settings.tier {
        Tier::Smoke => 1,
        Tier::Standard => 20,
        Tier::Full => 200,
    };
    let modes =
        if config == BufferConfig::Unaligned { &[UNALIGNED_MODE][..] } else { &ALLOCATION_MODES };
    let mut reported_modes = Vec::new();
    for &mode in modes.iter().cycle().take(round_count * ALLOCATION_MODES.len()) {
        let mut run = |operations: &[Operation]| {
            check.send_heartbeat();
            run_sequence(check.queue, &layout, mode, kernel.as_mut(), operations)
        };
        let operations = generator.generate_sequence(operation_count);
        let Err(error) = run(&operations) else { continue };
        let format_message = |error: &SequenceError, operations: &[Operation]| {
            let lines: String =
                operations.iter().map(|operation| format!("\n  {operation:?}")).collect();
            format!("{error}, with {}, {layout}, after:{lines}", mode.description)
        };
        let failure_mode = error.get_mode();
        if reported_modes.contains(&failure_mode) {
            continue;
        }
        // A shorter sequence may fail in another way, which must not replace this one.
        let (shrunk, error) = shrink_sequence(operations, error, |operations| {
            run(operations).or_else(|other| {
                if other.get_mode() == failure_mode {
                    return Err(other);
                }
                check.record_in_mode(other.get_mode(), format_message(&other, operations));
                Ok(())
            })
        });
        check.record_in_mode(failure_mode.clone(), format_message(&error, &shrunk));
        reported_modes.push(failure_mode);
    }
    Ok(())
}
