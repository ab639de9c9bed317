//! Builds programs, with a least-recently-used cache for the checks that share them.

use super::{
    BuildError, Code, CompileConfig, CompileMode, OfflineCache, OfflineError, Source, spirv,
};
use crate::{
    cl::{self, Context, IlEntryPoint, Program},
    device::Capabilities,
    log::Level,
    sys::lock_ignoring_poison,
};
use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
    time::Instant,
};

/// Each built program uses megabytes of driver memory.
const MAX_CACHED_PROGRAMS: usize = 24;

/// Serialises builds and cache evictions. Some compilers corrupt their memory when a build overlaps
/// another build or the release of a program, which would crash an unrelated check.
static COMPILER_LOCK: Mutex<()> = Mutex::new(());

/// Holds the result of a build once it has finished.
type BuildSlot = Arc<OnceLock<Result<Program, BuildError>>>;

pub struct ProgramBuilder {
    context: Context,
    extra_options: String,
    has_compiler: bool,
    /// The entry point for SPIR-V modules, if the device supports them.
    il_entry: Option<IlEntryPoint>,
    offline_cache: OfflineCache,
    cached_programs: Mutex<VecDeque<(Source, BuildSlot)>>,
}

impl ProgramBuilder {
    pub fn new(
        context: &Context,
        capabilities: &Capabilities,
        extra_options: &str,
        compile_config: &CompileConfig,
    ) -> Self {
        Self {
            context: context.clone(),
            extra_options: extra_options.into(),
            has_compiler: capabilities.has_compiler,
            il_entry: (!capabilities.spirv_versions.is_empty())
                .then(|| spirv::get_default_il_entry(capabilities)),
            offline_cache: OfflineCache::new(compile_config, capabilities),
            cached_programs: Mutex::default(),
        }
    }

    /// Builds `source`, or returns the cached result. Concurrent calls for one source share one
    /// build.
    pub fn build_program(&self, source: &Source) -> Result<Program, BuildError> {
        let create_program = || self.create_program(source, &self.get_build_options(source));
        self.get_or_insert_slot(source)
            .0
            .get_or_init(|| self.build_uncached(source, create_program))
            .clone()
    }

    /// As `build_program`, and then creates and builds a second program from the first one's binary.
    pub fn reload_program(&self, source: &Source) -> Result<Program, BuildError> {
        let original = self.build_program(source)?;
        let key = Source { name: format!("the binary of {}", source.name), ..source.clone() };
        let create_program = || match original.get_binary() {
            Ok(binary) if binary.is_empty() => Err(BuildError::Unsupported("program binaries")),
            binary => Ok((
                key.name.clone(),
                binary.and_then(|binary| Program::from_binary(&self.context, &binary)),
            )),
        };
        self.get_or_insert_slot(&key)
            .0
            .get_or_init(|| self.build_uncached(source, create_program))
            .clone()
    }

    /// Adds an empty cache entry for `source`. Returns false if it already has an entry.
    pub fn reserve_slot(&self, source: &Source) -> bool {
        self.get_or_insert_slot(source).1
    }

    /// The source's own options, followed by `--build-options`.
    pub fn get_build_options(&self, source: &Source) -> String {
        format!("{} {}", source.options, self.extra_options).trim().into()
    }

    /// Writes the program's source to the cache directory, for compiling it on another machine.
    pub fn export_source(&self, source: &Source) -> Result<PathBuf, OfflineError> {
        self.offline_cache.export_source(source, &self.get_build_options(source))
    }

    /// Marks the entry of `source` as most recently used, and returns it and whether it is new.
    fn get_or_insert_slot(&self, source: &Source) -> (BuildSlot, bool) {
        let mut cached_programs = lock_ignoring_poison(&self.cached_programs);
        let position = cached_programs.iter().position(|(key, _)| key == source);
        let entry = position.and_then(|index| cached_programs.remove(index));
        let entry = entry.unwrap_or_else(|| (source.clone(), BuildSlot::default()));
        let slot = entry.1.clone();
        cached_programs.push_front(entry);
        (slot, position.is_none())
    }

    fn build_uncached(
        &self,
        source: &Source,
        create_program: impl FnOnce() -> Result<(String, cl::Result<Program>), BuildError>,
    ) -> Result<Program, BuildError> {
        let _guard = lock_ignoring_poison(&COMPILER_LOCK);
        lock_ignoring_poison(&self.cached_programs).truncate(MAX_CACHED_PROGRAMS);
        let (start_time, options) = (Instant::now(), self.get_build_options(source));
        let (name, result) = create_program()?;
        let to_build_error = |error, log| BuildError::Driver { program: name.clone(), error, log };
        let program = result.map_err(|error| to_build_error(error, String::new()))?;
        let log = || program.get_build_log().unwrap_or_else(|error| error.to_string());
        program.build_executable(&options).map_err(|error| to_build_error(error, log()))?;
        let line = format_args!("built {name} in {:.1?}", start_time.elapsed());
        self.context.get_log().write_line(Level::Debug, line);
        Ok(program)
    }

    /// Creates the unbuilt program object. Also returns the name or file path to use in messages.
    fn create_program(
        &self,
        source: &Source,
        options: &str,
    ) -> Result<(String, cl::Result<Program>), BuildError> {
        let (context, name) = (&self.context, source.name.clone());
        let load_cached = || {
            let (path, bytes) =
                self.offline_cache.load_or_compile(source, options).map_err(BuildError::Offline)?;
            Ok((path.display().to_string(), bytes))
        };
        match (&source.code, self.offline_cache.get_mode()) {
            (Code::OpenClC(_), CompileMode::Binary) => {
                load_cached().map(|(file, binary)| (file, Program::from_binary(context, &binary)))
            }
            (Code::OpenClC(_), _) if !self.has_compiler => {
                Err(BuildError::Unsupported("a compiler, or --compilation-mode binary"))
            }
            (Code::Spirv { .. }, _) if !self.has_compiler => {
                Err(BuildError::Unsupported("a compiler"))
            }
            (Code::Spirv { words, entry }, _) => {
                Ok((name, Program::from_il(context, words, *entry)))
            }
            (Code::OpenClC(text), CompileMode::Online) => {
                Ok((name, Program::from_source(context, text)))
            }
            (Code::OpenClC(_), CompileMode::Spirv) => {
                let entry = self.il_entry.ok_or(BuildError::Unsupported("SPIR-V"))?;
                let (file, module) = load_cached()?;
                let mut words = vec![0; module.len().div_ceil(4)];
                bytemuck::cast_slice_mut::<u32, u8>(&mut words)[..module.len()]
                    .copy_from_slice(&module);
                Ok((file, Program::from_il(context, &words, entry)))
            }
        }
    }
}
