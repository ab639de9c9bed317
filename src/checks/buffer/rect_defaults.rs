//! The rectangular transfers with every combination of default and explicit pitches.

use super::{
    ALLOCATION_MODES,
    model_executor::{BufferLayout, Operation, run_sequence},
};
use crate::{
    cl::{BlockingMode::Blocking, RectLayout, TransferRegion},
    framework::context::{CheckContext, CheckResult},
};

const REGION: [usize; 3] = [5, 3, 2];

/// Lists the four layouts of `REGION`. An explicit pitch has `padding` more bytes or rows than the default.
fn list_layouts(padding: usize) -> [RectLayout; 4] {
    [(0, 0), (padding, 0), (0, padding), (padding, padding)].map(|(row_padding, slice_padding)| {
        let row_pitch = REGION[0] + row_padding;
        let slice_pitch = row_pitch * (REGION[1] + slice_padding);
        RectLayout {
            origin: [row_padding, slice_padding, 1],
            row_pitch: if row_padding == 0 { 0 } else { row_pitch },
            slice_pitch: if slice_padding == 0 { 0 } else { slice_pitch },
        }
    })
}

pub fn check_default_pitches(check: &CheckContext) -> CheckResult {
    let layout = BufferLayout::new(256);
    for (from, to) in
        list_layouts(1).into_iter().flat_map(|from| list_layouts(2).map(|to| (from, to)))
    {
        let region = TransferRegion::Rect { from, to, region: REGION };
        for (name, operation) in [
            ("read", Operation::Read { buffer: 0, region, mode: Blocking }),
            ("write", Operation::Write { buffer: 0, region, mode: Blocking, seed: 7 }),
            ("copy", Operation::Copy { source: 0, target: 1, region }),
        ] {
            check.run_subtest(format_args!("{name} [{region:?}]"), || {
                run_sequence(check.queue, &layout, ALLOCATION_MODES[1], None, &[operation])
                    .map_err(|error| check.abort_with(&error).with_mode(error.get_mode()))
            });
        }
    }
    Ok(())
}
