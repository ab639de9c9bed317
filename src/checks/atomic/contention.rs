//! Launches a kernel whose work-items contend for a location, and verifies the values that it returns.

use super::{
    linearizability::find_linearizability_error,
    operation::{AtomicOperation, CALLS_PER_WORK_ITEM},
};
use crate::{
    cl::{Buffer, Kernel, NdRange},
    config::Tier,
    device::Scalar,
    framework::{
        context::{CheckContext, CheckResult},
        launch::{GuardedBuffer, KernelLaunch},
    },
    inputs::Random,
};

/// An operation on one location in global memory, or on one for each work-group in local memory.
#[derive(Clone, Copy)]
pub struct Contention {
    pub scalar: Scalar,
    pub operation: &'static AtomicOperation,
    pub is_local: bool,
    /// At most `CALLS_PER_WORK_ITEM`.
    pub calls_per_work_item: usize,
}

impl Contention {
    /// The first arguments of `kernel` are the returned values, the locations and the operands.
    pub fn check_kernel(
        self,
        check: &CheckContext,
        kernel: &mut Kernel,
        function_name: &str,
        random: &mut Random,
    ) -> CheckResult {
        let Self { scalar, operation, is_local, calls_per_work_item } = self;
        // Two 64-bit operands for each call. The buffers and the host's histories are within 12 times that.
        const BYTES_PER_WORK_ITEM: usize = CALLS_PER_WORK_ITEM * 16;
        let requested_size =
            if check.session.settings.tier == Tier::Smoke { 1 << 11 } else { 1 << 16 };
        let max_global_size =
            check.clamp_buffer_size(requested_size * BYTES_PER_WORK_ITEM, 12) / BYTES_PER_WORK_ITEM;
        let local_size = check.clamp_work_group_size(kernel, 64)?;
        let group_count = (max_global_size / local_size).max(1);
        let global_size = local_size * group_count;
        let range = NdRange::new(&[global_size], &[local_size]);
        let call_count = global_size * calls_per_work_item;
        let location_count = if is_local { group_count } else { 1 };

        let create_output = |bits, count| {
            let bytes = scalar.pack_values(&[bits]).repeat(count);
            GuardedBuffer::with_contents(check.context, bytes.len(), |region| {
                region.copy_from_slice(&bytes);
            })
        };
        let read_output = |output: &GuardedBuffer<u8>| -> CheckResult<_> {
            let (bytes, guard_result) = output.read_contents(check.queue)?;
            guard_result
                .unwrap_or_else(|error| check.record_early_exit(check.abort_on_guard(error)));
            Ok(scalar.unpack_values(&bytes))
        };

        let (initial_value, operands) = operation.generate_inputs(random, scalar, call_count);
        let returned_values = create_output(random.next_u64(), call_count)?;
        let locations = create_output(initial_value, location_count)?;
        KernelLaunch::new(kernel, &range)
            .with_argument(&returned_values)
            .with_argument(&locations)
            .with_argument(Buffer::with_data(check.context, &scalar.pack_values(&operands))?)
            .enqueue_on(check.queue)?;

        let mut histories = vec![Vec::new(); location_count];
        for (call_index, old) in read_output(&returned_values)?.into_iter().enumerate() {
            let [a, b] = [0, 1].map(|k| scalar.decode_integer(operands[2 * call_index + k]));
            let new = (operation.update)(scalar.decode_integer(old), a, b);
            let group_index = call_index % global_size / local_size;
            histories[group_index % location_count].push((old, new as u64 & scalar.get_mask()));
        }
        let final_values = read_output(&locations)?;
        if let Some(error) =
            histories.iter().zip(final_values).find_map(|(history, final_value)| {
                find_linearizability_error(scalar, initial_value, history, final_value)
            })
        {
            check.record_failure(
                function_name,
                format_args!(
                    "{function_name} in {group_count} work-groups of {local_size} is not \
                     linearizable: {error}"
                ),
            );
        }
        Ok(())
    }
}
