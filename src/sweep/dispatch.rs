//! Distributes a sweep's chunks among threads and merges their results.

use super::{
    BufferSetPool, GUARD_BYTES, KernelVariant, LaneLayout, ProgressObserver, SweepPartition,
    SweepPlan,
    accumulator::Accumulator,
    buffer_set::BufferSizes,
    chunk::{ChunkExecutor, VariantKernel, describe_call_error},
    generator::{DeviceInputGenerator, GENERATOR_SUBJECT},
    plan::get_bytes_per_input,
    sizes::{
        INITIAL_CHUNK_SIZE, adapt_chunk_size, get_partition_range, pad_launch_size,
        round_down_chunk_size,
    },
    verifier::Verifier,
};
use crate::{
    cl::{self, Program},
    config::Settings,
    device::Capabilities,
    inputs::ErrorSample,
    oracle::prefilter::COLUMN_GRANULARITY,
    outcome::{Category, EarlyExit, FailureMode, ResultDetails},
    program::{BuildError, CompileMode, ProgramBuilder},
    sys::lock_ignoring_poison,
};
use std::{
    ops::Range,
    sync::{Mutex, MutexGuard, OnceLock},
    thread,
    time::{Duration, Instant},
};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// Below this input count, uploading is faster than building the generator kernel.
const MIN_INPUTS_FOR_DEVICE_GENERATION: u64 = 1 << 26;

/// Why a sweep has no result. The driver's other faults are failures in the result.
#[derive(Debug)]
pub enum SweepError {
    /// The names and failures of programs that have a fallback and did not build. No input was run.
    SharedBuilds(Vec<(String, EarlyExit)>),
    /// The device does not have the named capability.
    Unsupported(&'static str),
    /// The memory limit is too low for the smallest launch.
    InsufficientMemory,
    Cancelled,
}

/// The device resources and settings with which plans are run.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub capabilities: &'a Capabilities,
    pub builder: &'a ProgramBuilder,
    pub buffer_pool: &'a BufferSetPool,
    pub settings: &'a Settings,
    pub observer: &'a dyn ProgressObserver,
}

impl Sweep<'_> {
    /// Verifies the inputs of `partition`. A variant that does not build or launch is reported, and
    /// the others run.
    pub fn run_plan(
        &self,
        plan: &SweepPlan,
        partition: &SweepPartition,
    ) -> Result<ResultDetails, SweepError> {
        Ok(self.verify_partition(plan, partition, u64::MAX)?.0)
    }

    /// Verifies all inputs, and also returns the maximum error and its operands for each
    /// consecutive `region_size` inputs. There are none after `MAX_STORED_FAILURES` failures, as
    /// they would depend on timing.
    pub fn run_by_region(
        &self,
        plan: &SweepPlan,
        region_size: u64,
    ) -> Result<(ResultDetails, Vec<ErrorSample>), SweepError> {
        let (details, accumulator) =
            self.verify_partition(plan, &SweepPartition::default(), region_size)?;
        let is_complete = !accumulator.is_full();
        let samples = accumulator.max_errors.into_values().filter(|_| is_complete);
        Ok((details, samples.map(|sample| (sample.error, sample.operands)).collect()))
    }

    fn verify_partition(
        &self,
        plan: &SweepPlan,
        partition: &SweepPartition,
        region_size: u64,
    ) -> Result<(ResultDetails, Accumulator), SweepError> {
        let range = get_partition_range(plan.inputs.count, partition);
        let start = (range.start + partition.checkpoint.inputs).min(range.end);

        let input_bytes = get_bytes_per_input(&plan.inputs.get_scalars());
        let output_bytes =
            plan.variants.iter().map(KernelVariant::get_output_bytes_per_input).max().unwrap_or(0);
        let max_chunk_size = self.buffer_pool.max_chunk_bytes.saturating_sub(2 * GUARD_BYTES)
            / (input_bytes + output_bytes);
        let is_single_item =
            plan.variants.iter().any(|variant| matches!(variant.layout, LaneLayout::SingleItem(_)));
        if max_chunk_size < COLUMN_GRANULARITY
            || (is_single_item
                && (round_down_chunk_size(max_chunk_size) as u64) < plan.inputs.count)
        {
            return Err(SweepError::InsufficientMemory);
        }
        let required_size =
            usize::try_from(range.end - start).unwrap_or(usize::MAX).min(max_chunk_size);
        let capacity = pad_launch_size(required_size.max(1), round_down_chunk_size(max_chunk_size));
        let sizes = BufferSizes {
            input: capacity * input_bytes,
            output: capacity * output_bytes + 2 * GUARD_BYTES,
            output_count: plan.variants.len().min(2),
        };
        let thread_count = (range.end - start)
            .div_ceil(8 * INITIAL_CHUNK_SIZE as u64)
            .min(self.buffer_pool.max_threads as u64);

        let state = SharedState {
            next_index: start,
            active_chunks: Vec::new(),
            accumulator: Accumulator::default(),
            error: None,
            is_aborted: false,
            last_report: Instant::now(),
        };
        let job = SweepJob {
            sweep: self,
            plan,
            programs: OnceLock::new(),
            generator_program: OnceLock::new(),
            partition,
            inputs: start..range.end,
            region_size,
            capacity,
            state: Mutex::new(state),
        };
        let thread_body = || {
            if let Err(error) = job.run_thread(sizes) {
                let mut state = job.lock_state();
                state.accumulator.add_error(error.into());
                state.is_aborted = true;
            }
        };
        thread::scope(|scope| {
            // If a thread cannot be spawned, the others take its chunks.
            (1..thread_count)
                .for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, thread_body)));
            // The other threads allocate their buffers during the build.
            job.build_programs();
            thread_body();
        });
        let mut state = job.lock_state();
        let details = job.collect_details(&state);
        match state.error.take() {
            Some(error) if !(matches!(error, SweepError::Cancelled) && details.has_failures()) => {
                Err(error)
            }
            _ => Ok((details, std::mem::take(&mut state.accumulator))),
        }
    }
}

struct SharedState {
    /// First index of the next unreserved chunk.
    next_index: u64,
    /// First index of each chunk in progress.
    active_chunks: Vec<u64>,
    accumulator: Accumulator,
    error: Option<SweepError>,
    /// Set by a failed call that all variants depend on.
    is_aborted: bool,
    last_report: Instant,
}

/// One run of a plan, shared by its threads.
struct SweepJob<'a> {
    sweep: &'a Sweep<'a>,
    plan: &'a SweepPlan,
    /// One per variant; `None` if its build failed.
    programs: OnceLock<Vec<Option<Program>>>,
    /// Set before `programs`, if inputs are generated on the device.
    generator_program: OnceLock<Program>,
    partition: &'a SweepPartition,
    inputs: Range<u64>,
    region_size: u64,
    capacity: usize,
    state: Mutex<SharedState>,
}

impl SweepJob<'_> {
    fn lock_state(&self) -> MutexGuard<'_, SharedState> {
        lock_ignoring_poison(&self.state)
    }

    /// Returns the details so far. `inputs` counts only the contiguous verified prefix, so a
    /// resumed sweep skips no input.
    fn collect_details(&self, state: &SharedState) -> ResultDetails {
        let end = state.active_chunks.iter().copied().min().unwrap_or(state.next_index);
        let mut details = state.accumulator.to_details(self.plan, end - self.inputs.start);
        details.merge_from(self.partition.checkpoint.clone());
        details
    }

    /// Merges a thread's results, and marks the chunk at `verified_start` as verified.
    fn merge_results(&self, verifier: &Verifier, verified_start: Option<u64>) {
        let mut state = self.lock_state();
        state.active_chunks.retain(|&start| Some(start) != verified_start);
        state.accumulator.merge_from(verifier.accumulator.clone());
    }

    /// Reserves the next chunk of up to `size` inputs. Returns `None` when the sweep is over.
    fn take_chunk(&self, size: usize, verifier: &mut Verifier) -> Option<Range<u64>> {
        let mut state = self.lock_state();
        if state.is_aborted || state.error.is_some() || state.next_index == self.inputs.end {
            return None;
        }
        if self.sweep.observer.is_cancelled() {
            state.error = Some(SweepError::Cancelled);
            return None;
        }
        if state.last_report.elapsed() >= PROGRESS_INTERVAL {
            let total = self.partition.checkpoint.inputs + (self.inputs.end - self.inputs.start);
            self.sweep.observer.report_progress(&self.collect_details(&state), total);
            state.last_report = Instant::now();
        }
        let chunk = state.next_index..self.inputs.end.min(state.next_index + size as u64);
        state.next_index = chunk.end;
        state.active_chunks.push(chunk.start);
        // Sharing the maximum error raises the thread's threshold, which avoids most soft-float
        // evaluations.
        let region = chunk.start / self.region_size;
        if let Some(sample) = state.accumulator.max_errors.get(&region) {
            verifier.accumulator.add_max_error(region, sample.clone());
        }
        Some(chunk)
    }

    fn build_programs(&self) {
        let Sweep { capabilities, settings, builder, .. } = self.sweep;
        let (mut programs, mut shared_failures) = (Vec::new(), Vec::new());
        for variant in &self.plan.variants {
            let result = builder.build_program(&variant.source);
            programs.push(result.as_ref().ok().cloned());
            match result {
                Ok(_) => {}
                Err(BuildError::Unsupported(capability)) => {
                    self.lock_state().error = Some(SweepError::Unsupported(capability));
                }
                Err(error) if variant.has_fallback => {
                    shared_failures.push((variant.source.name.clone(), error.into()));
                }
                Err(error) => {
                    let error = EarlyExit::from(error).with_mode(variant.get_build_mode());
                    self.lock_state().accumulator.add_error(error);
                }
            }
        }
        shared_failures.dedup_by(|a, b| a.0 == b.0);
        if !shared_failures.is_empty() {
            self.lock_state().error = Some(SweepError::SharedBuilds(shared_failures));
        } else if !capabilities.has_unified_memory
            // Offline caches omit the generator, because uploading needs no program.
            && settings.compilation.mode == CompileMode::Online
            && programs.iter().any(Option::is_some)
            && self.plan.inputs.is_exhaustive_32_bit()
            && self.inputs.end - self.inputs.start >= MIN_INPUTS_FOR_DEVICE_GENERATION
        {
            match builder.build_program(&DeviceInputGenerator::create_source()) {
                Ok(program) => drop(self.generator_program.set(program)),
                Err(error) => {
                    let mode = FailureMode::new(Category::Build, GENERATOR_SUBJECT);
                    self.lock_state().accumulator.add_error(EarlyExit::from(error).with_mode(mode));
                }
            }
        }
        self.programs.get_or_init(|| programs);
    }

    /// Waits for the builds, and creates a thread's kernels.
    fn create_kernels(&self) -> Vec<Option<VariantKernel>> {
        let device_limit = self.sweep.capabilities.max_work_item_size;
        let create_kernel = |(variant, program): (&KernelVariant, &Option<Program>)| {
            let report_error = |error| {
                self.lock_state().accumulator.add_error(describe_call_error(variant, error));
            };
            VariantKernel::new(variant, program.as_ref()?, device_limit).map_err(report_error).ok()
        };
        self.plan.variants.iter().zip(self.programs.wait()).map(create_kernel).collect()
    }

    fn run_thread(&self, sizes: BufferSizes) -> cl::Result<()> {
        let Sweep { settings, buffer_pool: pool, .. } = self.sweep;
        let (plan, capacity) = (self.plan, self.capacity);
        let mut executor = ChunkExecutor {
            plan,
            capacity,
            buffers: pool.acquire_buffers(sizes)?,
            kernels: self.create_kernels(),
            verifier: Verifier::new(self.region_size, settings.exact),
            generator: self.generator_program.get().map(DeviceInputGenerator::new).transpose()?,
            prepared_chunk_start: None,
            first_results: Vec::new(),
        };
        let (mut size, mut next) = (INITIAL_CHUNK_SIZE.min(capacity), None);
        while executor.kernels.iter().any(Option::is_some)
            && let Some(inputs) = next.or_else(|| self.take_chunk(size, &mut executor.verifier))
        {
            // Near the end, reserving a chunk early could leave another thread idle.
            let is_early =
                self.inputs.end - inputs.end > 4 * pool.max_threads as u64 * capacity as u64;
            let prefetches = is_early && size == capacity;
            next = prefetches.then(|| self.take_chunk(size, &mut executor.verifier)).flatten();
            let (chunk_start, started) = (inputs.start, Instant::now());
            let result = executor.run_chunk(inputs, next.clone());
            let is_verified = result.is_ok() && executor.kernels.iter().any(Option::is_some);
            self.merge_results(&executor.verifier, is_verified.then_some(chunk_start));
            result?;
            size = adapt_chunk_size(size, started.elapsed() / plan.variants.len() as u32)
                .min(capacity);
        }
        pool.release_buffers(executor.buffers);
        Ok(())
    }
}
