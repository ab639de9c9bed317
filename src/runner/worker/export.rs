//! Writes the programs and reproducers of `clcheck export`.

use super::reproducer::generate_reproducer;
use crate::{
    framework::{Check, Session},
    runner::{DeviceLabel, store::StoreError},
    sweep::SweepPlan,
};
use std::{collections::HashSet, error::Error, fs};

/// Each result takes about 250 bytes of a reproducer.
const MAX_REPRODUCER_RESULTS: u64 = 1 << 16;

/// Writes to the session's cache directory, and returns the paths.
pub fn export_programs(
    session: &Session,
    checks: &[&Check],
    device: &DeviceLabel,
) -> Result<Vec<String>, Box<dyn Error>> {
    let Session { capabilities, settings, builder, .. } = session;
    let (mut exported, mut paths) = (HashSet::new(), Vec::new());
    for Check { name, body } in checks {
        for source in body.list_programs(capabilities, settings) {
            if exported.insert(source.clone()) {
                paths.push(builder.export_source(&source)?);
            }
        }
        // A fault that depends on adjacent inputs or kernels shows only in the whole check.
        let has_input = settings.input.is_some();
        let value_check = body
            .as_value_check()
            .filter(|check| has_input || (checks.len() == 1 && !check.is_search()));
        let count_results =
            |plan: &SweepPlan| plan.inputs.count.saturating_mul(plan.variants.len() as u64);
        if let Some(value_check) = value_check
            && let Ok(plans) = value_check.create_plans(name, capabilities, settings, has_input)
            && plans.iter().all(|plan| count_results(plan) <= MAX_REPRODUCER_RESULTS)
        {
            let path = settings.compilation.cache_directory.join(format!("{name}.c"));
            fs::write(&path, generate_reproducer(name, &plans, session, device))
                .map_err(|cause| StoreError::from_write(&path, cause))?;
            paths.push(path);
        }
    }
    Ok(paths.iter().map(|path| path.display().to_string()).collect())
}
