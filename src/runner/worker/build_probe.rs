//! Compiles the shared programs of a check and executes none of its code. If that terminates the
//! worker, the fault is not in a check that passes in isolation.

use super::precompile::{BuildCallback, report_build};
use crate::{
    cl::Buffer,
    framework::{Check, Session},
    sweep::KernelVariant,
};

/// No kernel has a case with this number.
const NO_CASE: u32 = 0;

/// Ignores errors: only a crash or hang is of interest.
pub fn probe_build(session: &Session, Check { name, body }: &Check, on_build: &BuildCallback) {
    let Session { capabilities, settings, builder, .. } = session;
    for source in body.list_programs(capabilities, settings) {
        report_build(on_build, name, &source, || drop(builder.build_program(&source)));
    }
    let plans = body
        .as_value_check()
        .and_then(|value| value.create_plans(name, capabilities, settings, false).ok());
    let variants = plans.iter().flatten().flat_map(|plan| &plan.variants);
    for variant in variants.filter(|variant| variant.entry.case.is_some()) {
        report_build(on_build, name, &variant.source, || _ = launch_without_case(session, variant));
    }
}

/// Some drivers finish compiling a kernel only at its first launch.
fn launch_without_case(session: &Session, variant: &KernelVariant) -> Option<()> {
    let mut kernel = session
        .builder
        .build_program(&variant.source)
        .ok()?
        .create_kernel(&variant.entry.kernel)
        .ok()?;
    let unused = Buffer::new(session.get_context(), 1).ok()?;
    (0..2).try_for_each(|index| kernel.set_buffer(index, &unused)).ok()?;
    (2..4).try_for_each(|index| kernel.set_value(index, NO_CASE)).ok()?;
    session
        .queue
        .launch_kernel(&kernel, 1, None)
        .and_then(|()| session.queue.finish_commands())
        .ok()
}
