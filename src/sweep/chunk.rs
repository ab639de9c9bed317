//! Runs every kernel variant on one chunk of inputs and verifies the results.

use super::{
    KernelVariant, SweepPlan,
    buffer_set::{BufferSet, LaunchParameters, PREFILL_BYTES},
    generator::DeviceInputGenerator,
    plan::get_bytes_per_input,
    relaunch::verify_both_launches,
    sizes::{pad_launch_size, select_work_group_size},
    verifier::{Exemptions, ResultView, Verifier},
};
use crate::{
    cl::{self, Kernel, Program},
    oracle::{Column, prefilter::BLOCK_SIZE},
    outcome::{Category, EarlyExit, Failure},
};
use bytemuck::{cast_slice, cast_slice_mut};
use std::{ops::Range, sync::Arc};

/// Inputs verified at a time, chosen so that they and their results fit in the L2 cache.
const SLICE_SIZE: usize = 16 * BLOCK_SIZE;

/// One thread's kernel object for a variant.
pub struct VariantKernel {
    kernel: Kernel,
    max_work_group_size: usize,
}

impl VariantKernel {
    pub fn new(
        variant: &KernelVariant,
        program: &Program,
        device_limit: usize,
    ) -> cl::Result<Self> {
        let mut kernel = program.create_kernel(&variant.entry.kernel)?;
        if let Some(case) = variant.entry.case {
            kernel.set_value(3, case)?;
        }
        let kernel_limit = kernel.get_max_work_group_size()?;
        if kernel_limit == 0 {
            let description = "CL_KERNEL_WORK_GROUP_SIZE is 0".into();
            return Err(cl::Error::InvalidOutput { call: "clGetKernelWorkGroupInfo", description });
        }
        let limit =
            kernel_limit.min(device_limit).min(variant.max_work_group_size.unwrap_or(usize::MAX));
        Ok(Self { kernel, max_work_group_size: 1 << limit.max(1).ilog2() })
    }
}

/// Converts the error of an OpenCL call for `variant`.
pub fn describe_call_error(variant: &KernelVariant, error: cl::Error) -> EarlyExit {
    let mode = variant.create_mode(Category::Call, error.get_call_name());
    EarlyExit::from(error).with_mode(mode)
}

/// The per-thread state of a sweep.
pub struct ChunkExecutor<'a> {
    pub plan: &'a SweepPlan,
    /// Maximum number of inputs in a chunk.
    pub capacity: usize,
    pub buffers: BufferSet,
    /// `None` for a variant whose build or one of whose calls failed.
    pub kernels: Vec<Option<VariantKernel>>,
    pub verifier: Verifier,
    /// Replaces input uploads until it generates a wrong input.
    pub generator: Option<DeviceInputGenerator>,
    /// First index of the chunk whose inputs are already in the host buffer.
    pub prepared_chunk_start: Option<u64>,
    /// The results before a relaunch; stored to reuse the allocation.
    pub first_results: Vec<u64>,
}

/// The launch of one variant on one chunk.
#[derive(Clone, Copy)]
struct VariantLaunch {
    variant: usize,
    start: u64,
    /// Number of inputs to verify; the rest pad the launch.
    valid_count: usize,
    parameters: LaunchParameters,
}

impl ChunkExecutor<'_> {
    /// Runs and verifies `inputs`. `next` is the following chunk, if known, whose inputs are
    /// prepared in the same pass.
    pub fn run_chunk(&mut self, inputs: Range<u64>, next: Option<Range<u64>>) -> cl::Result<()> {
        let (start, valid_count) = (inputs.start, (inputs.end - inputs.start) as usize);
        // Column offsets depend on the input count, so only a chunk of equal size can be prepared.
        let next =
            next.filter(|next| next.end - next.start == valid_count as u64).map(|next| next.start);
        let snapshot = self.generator.is_some().then(|| self.verifier.accumulator.clone());
        self.verifier.suspect_blocks.clear();
        self.run_variants(start, valid_count, next)?;
        if let Some((generator, snapshot)) = self.generator.as_mut().zip(snapshot) {
            let is_suspect = !self.verifier.suspect_blocks.is_empty();
            let chunk = (start, pad_launch_size(valid_count, self.capacity));
            let inputs = &self.plan.inputs;
            if let Some(failure) =
                generator.verify_inputs(&self.buffers, inputs, chunk, is_suspect)?
            {
                // Results for wrong inputs say nothing about the operation.
                self.verifier.accumulator.restore_results(snapshot);
                self.verifier.accumulator.add_failure(failure);
                self.generator = None;
                self.run_variants(start, valid_count, next)?;
            }
        }
        Ok(())
    }

    /// Launches and verifies each variant in order.
    fn run_variants(
        &mut self,
        start: u64,
        valid_count: usize,
        next: Option<u64>,
    ) -> cl::Result<()> {
        let (variants, count) = (&self.plan.variants, pad_launch_size(valid_count, self.capacity));
        let missing_count = if self.prepared_chunk_start.take() == Some(start) { 0 } else { count };
        self.load_inputs(start, count, missing_count)?;
        let work_group_size = select_work_group_size(count, self.capacity, self.plan.inputs.count);
        let mut baseline_rule = None;
        for (variant, definition @ KernelVariant { rule, layout, .. }) in
            variants.iter().enumerate()
        {
            let Some(mut kernel) = self.kernels[variant].take() else { continue };
            let work_item_count = layout.count_work_items(count);
            let has_baseline = baseline_rule.is_some_and(|other| Arc::ptr_eq(rule, other));
            let parameters = LaunchParameters {
                input_count: count,
                work_item_count,
                work_group_size: work_group_size
                    .min(kernel.max_work_group_size)
                    .min(work_item_count),
                output_index: has_baseline.into(),
                result_bytes: count * definition.get_output_bytes_per_input(),
                prefill: PREFILL_BYTES[0],
            };
            let launch = VariantLaunch { variant, start, valid_count, parameters };
            let next = next.filter(|_| variant + 1 == variants.len());
            match self.run_variant(&mut kernel.kernel, launch, next) {
                Ok(()) => (self.kernels[variant], baseline_rule) = (Some(kernel), Some(rule)),
                // The other variants still run, provided that the queue does.
                Err(error) => {
                    self.verifier.accumulator.add_error(describe_call_error(definition, error));
                    self.buffers.queue.finish_commands()?;
                }
            }
        }
        Ok(())
    }

    fn run_variant(
        &mut self,
        kernel: &mut Kernel,
        launch: VariantLaunch,
        next: Option<u64>,
    ) -> cl::Result<()> {
        self.launch_and_check_guards(kernel, launch, PREFILL_BYTES[0])?;
        if !self.verify_fast_path(launch, next)? {
            self.verify_with_relaunch(kernel, launch)?;
        }
        Ok(())
    }

    fn launch_and_check_guards(
        &mut self,
        kernel: &mut Kernel,
        launch: VariantLaunch,
        prefill: u8,
    ) -> cl::Result<()> {
        if !self.buffers.run_kernel(kernel, LaunchParameters { prefill, ..launch.parameters })? {
            let variant = &self.plan.variants[launch.variant];
            let description = format!(
                "the guard bytes around the output of kernel {} were overwritten",
                variant.entry.kernel
            );
            let failure = Failure::new(description, variant.rule.get_definition_clause());
            let mode = variant.create_mode(Category::Overrun, "");
            self.verifier.accumulator.add_failure(failure.with_mode(mode));
        }
        Ok(())
    }

    /// Generates the first `missing_count` of `count` inputs on the host, then makes all `count`
    /// available to the device.
    fn load_inputs(&mut self, start: u64, count: usize, missing_count: usize) -> cl::Result<()> {
        let Self { plan: SweepPlan { inputs, .. }, buffers, generator, .. } = self;
        inputs.fill_columns(start, count, 0..missing_count, buffers.input.get_host_bytes_mut()?);
        match generator {
            Some(generator) => generator.enqueue_generation(buffers, start, count),
            None => {
                buffers.input.enqueue_upload(count * get_bytes_per_input(&inputs.get_scalars()))
            }
        }
    }

    /// Verifies the results in one pass, or returns false at the first that equals the prefill. The
    /// inputs of chunk `next` overwrite each verified slice while it is still in the cache.
    fn verify_fast_path(&mut self, launch: VariantLaunch, next: Option<u64>) -> cl::Result<bool> {
        let count = launch.parameters.input_count;
        // The padding's values are not verified, but a launch that omits them is incomplete.
        let padding = launch.valid_count..count;
        if !padding.is_empty()
            && self
                .with_results(launch, padding, |_, view, _| view.contains_prefill(PREFILL_BYTES[0]))
        {
            return Ok(false);
        }
        for slice_start in (0..launch.valid_count).step_by(SLICE_SIZE) {
            let range = slice_start..count.min(slice_start + SLICE_SIZE);
            let is_verified =
                self.with_results(launch, range.clone(), |verifier, results, baseline| {
                    verifier.verify_results(
                        results,
                        Exemptions { baseline, is_unwritten: &[] },
                        Some(PREFILL_BYTES[0]),
                    )
                });
            if !is_verified {
                if next.is_some() && slice_start > 0 {
                    self.load_inputs(launch.start, count, slice_start)?;
                }
                return Ok(false);
            }
            if let Some(next) = next {
                let bytes = self.buffers.input.get_host_bytes_mut()?;
                self.plan.inputs.fill_columns(next, count, range, bytes);
            }
        }
        self.prepared_chunk_start = next;
        Ok(true)
    }

    /// Relaunches with `PREFILL_BYTES[1]`, because a result equals `PREFILL_BYTES[0]`, and verifies
    /// the results of both launches.
    fn verify_with_relaunch(
        &mut self,
        kernel: &mut Kernel,
        launch: VariantLaunch,
    ) -> cl::Result<()> {
        let LaunchParameters { input_count, output_index, .. } = launch.parameters;
        let scalars = &self.plan.variants[launch.variant].rule.results;
        let size = input_count * get_bytes_per_input(scalars);
        let mut first_results = std::mem::take(&mut self.first_results);
        first_results.resize(size / size_of::<u64>(), 0);
        cast_slice_mut(&mut first_results)
            .copy_from_slice(&self.buffers.get_result_bytes(output_index)[..size]);
        self.launch_and_check_guards(kernel, launch, PREFILL_BYTES[1])?;
        let first_columns = Column::split_bytes(scalars, cast_slice(&first_results), input_count);
        self.with_results(launch, 0..input_count, |verifier, second, baseline| {
            let first = ResultView { results: &first_columns, ..second };
            verify_both_launches(verifier, [first, second], baseline);
        });
        self.first_results = first_results;
        Ok(())
    }

    /// Calls `action` with the results in `range` and, if an earlier variant has the same rule,
    /// with that variant's results as the baseline.
    fn with_results<T>(
        &mut self,
        VariantLaunch { variant, start, valid_count, parameters }: VariantLaunch,
        range: Range<usize>,
        action: impl FnOnce(&mut Verifier, ResultView, Option<&[Column]>) -> T,
    ) -> T {
        let KernelVariant { rule, layout, .. } = &self.plan.variants[variant];
        let columns = |scalars, bytes| {
            let full_columns =
                Column::split_bytes(scalars, bytes, parameters.input_count).into_iter();
            Vec::from_iter(full_columns.map(|column| column.get_range(range.start, range.len())))
        };
        let results = ResultView {
            rule,
            layout,
            variant,
            inputs: Some(&self.plan.inputs),
            first_index: start + range.start as u64,
            valid_count: valid_count.min(range.end) - range.start,
            operands: &columns(&rule.operands, self.buffers.input.get_host_bytes()),
            results: &columns(
                &rule.results,
                self.buffers.get_result_bytes(parameters.output_index),
            ),
        };
        let baseline = (parameters.output_index > 0)
            .then(|| columns(&rule.results, self.buffers.get_result_bytes(0)));
        action(&mut self.verifier, results, baseline.as_deref())
    }
}
