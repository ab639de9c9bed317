//! ND-ranges with more work-items than a buffer has words.

use super::ranges::{EXECUTION_CLAUSE, clamp_local_size, pad_to_3d};
use crate::{
    cl::NdRange,
    config::Tier,
    framework::{
        Check, CheckSpec,
        context::{CheckContext, CheckResult, PREFILL_WORD},
        requirement::OPENCL_1_1,
    },
    program::Source,
};

const KERNEL_SOURCE: &str = include_str!("../../../kernels/large_range.cl");

/// A prime, so that IDs that are truncated to a number of bits select other counters.
const COUNTER_COUNT: u32 = 8191;

/// The requested local size for each `work_dim`, and the log2 of the number of work-items at the
/// full tier.
const SHAPES: [(&[usize], u32); 3] = [(&[64], 25), (&[16, 4], 28), (&[4, 4, 4], 30)];

pub fn create_checks() -> Vec<Check> {
    CheckSpec::create_checks_with_program(
        |_| Source::from_opencl_c("large-range", KERNEL_SOURCE.into(), ""),
        &[("kernel.range.large", EXECUTION_CLAUSE, &[OPENCL_1_1], check_large_ranges)],
    )
}

fn check_large_ranges(check: &CheckContext) -> CheckResult {
    let mut kernel = check.create_kernel("add_weights")?;
    kernel.set_value(2, COUNTER_COUNT)?;
    for (requested_local_size, full_exponent) in SHAPES {
        let exponent = match check.session.settings.tier {
            Tier::Smoke => 14,
            Tier::Standard => 24,
            Tier::Full => full_exponent,
        };
        let local = clamp_local_size(check, &kernel, requested_local_size)?;
        let work_dim = local.len() as u32;
        let side = 1usize << exponent.div_ceil(work_dim);
        let global = Vec::from_iter(local.iter().map(|size| (side / size + 1) * size));
        let [x, y, z] = pad_to_3d(&global, 1).map(|size| size as u32);
        kernel.set_value(1, [x, y, z, 0])?;
        let expected = Vec::from_iter((0..COUNTER_COUNT).map(|index| {
            let count = u64::from((x * y * z - index).div_ceil(COUNTER_COUNT));
            PREFILL_WORD.wrapping_add((count * (count + 1) / 2) as u32)
        }));
        for local in [&local[..], &[]] {
            check.send_heartbeat();
            let range = NdRange::new(&global, local);
            let actual = check.launch_and_read(&mut kernel, &range, expected.len())?;
            check.check_words(
                &format!("the counters of a {work_dim}D range [{range:?}]"),
                &actual,
                &expected,
            );
        }
    }
    Ok(())
}
