//! Finds and opens an OpenCL library: a loader, a vendor's ICD, or a library without ICD support.

#[cfg(feature = "static-opencl")]
use super::api::find_linked_function;
use super::{api::Api, error::LoadError, icd::Icd, vendors::is_loader_configured};
use crate::log::Log;
use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};
use std::{
    ffi::{CStr, OsStr, c_int, c_void},
    mem,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    ptr,
    sync::Arc,
};

/// The system's loader, followed by vendors' libraries.
const DEFAULT_NAMES: [&str; 7] = [
    "libOpenCL.so.1",
    "libOpenCL.so",
    "libGLES_mali.so",
    "libmali.so",
    "libPVROCL.so",
    "libRusticlOpenCL.so.1",
    "libnvidia-opencl.so.1",
];

pub struct LoadedLibrary {
    pub api: Arc<Api>,
    /// The path that the dynamic linker resolved.
    pub file: PathBuf,
    /// The type of library, for display after its path.
    pub description: &'static str,
}

/// Opens `path`. Without one, returns the statically linked library, or else the first default
/// library that has a platform.
pub fn find_library(path: Option<&Path>, log: &Log) -> Result<LoadedLibrary, LoadError> {
    if let Some(path) = path {
        return open_library(path, log);
    }
    #[cfg(feature = "static-opencl")]
    if !find_linked_function(c"clGetPlatformIDs").is_null() {
        // SAFETY: the linker has resolved each name to that function or to null.
        let api = Arc::new(unsafe { Api::from_lookup(&find_linked_function, log.clone()) });
        let file = std::env::current_exe().unwrap_or_default();
        return Ok(LoadedLibrary { api, file, description: "linked in" });
    }
    // If the loader is configured, a fallback could test a driver that the user did not intend.
    let is_loader_configured = is_loader_configured();
    let mut errors = Vec::new();
    for name in DEFAULT_NAMES {
        match open_library(Path::new(name), log) {
            Ok(library) => {
                let error = match library.api.list_platform_ids() {
                    Ok(platforms) if !platforms.is_empty() => return Ok(library),
                    result => result.err(),
                };
                errors.push(LoadError::NoPlatform { path: library.file, error });
                if is_loader_configured {
                    break;
                }
            }
            Err(error) => errors.push(error),
        }
    }
    errors.dedup();
    Err(LoadError::NotFound(errors))
}

pub fn open_library(path: &Path, log: &Log) -> Result<LoadedLibrary, LoadError> {
    let library = load_permanently(path, RTLD_LAZY)?;
    let find_export = |name: &CStr| find_symbol(library, name);
    let find_file = |name| find_defining_file(find_export(name));
    let icd_file =
        find_file(c"clIcdGetPlatformIDsKHR").or(find_file(c"clGetExtensionFunctionAddress"));
    // `dlsym` also searches dependencies, and an ICD may depend on the loader.
    let api_file = find_file(c"clGetPlatformIDs")
        .and(find_file(c"clCreateContext"))
        .filter(|file| icd_file.as_ref().is_none_or(|icd_file| icd_file == file));
    // SAFETY: the library exports OpenCL's functions under their names, and is never closed.
    let (api, file, description) = unsafe {
        match (api_file, icd_file) {
            (Some(file), _) => {
                (Api::from_lookup(&find_export, log.clone()), file, "which exports the API")
            }
            (None, Some(file)) => {
                let icd = Icd::new(&find_export, log)
                    .map_err(|error| LoadError::Icd { path: file.clone(), error })?;
                let mut api = Api::from_lookup(&|name| icd.find_function(name), log.clone());
                (api.bypasses_loader, api.icd_defects) = (true, icd.defects.clone());
                (api, file, "a vendor's ICD")
            }
            (None, None) => return Err(LoadError::NotOpenCl { path: path.into() }),
        }
    };
    Ok(LoadedLibrary { api: Arc::new(api), file: file.canonicalize().unwrap_or(file), description })
}

/// Returns the OpenCL library that the process has already loaded, which owns the caller's handles.
pub fn find_loaded_api(log: &Log) -> Option<Arc<Api>> {
    let process = Library::this();
    let library = if find_symbol(&process, c"clCreateCommandQueue").is_null() {
        load_permanently(Path::new(DEFAULT_NAMES[0]), RTLD_LAZY | libc::RTLD_NOLOAD).ok()?
    } else {
        &process
    };
    // SAFETY: the library exports OpenCL's functions under their names, and stays loaded.
    Some(Arc::new(unsafe { Api::from_lookup(&|name| find_symbol(library, name), log.clone()) }))
}

/// The library is never closed, because drivers leave threads and exit handlers running.
fn load_permanently(path: &Path, flags: c_int) -> Result<&'static Library, LoadError> {
    // SAFETY: the library's initialisers are part of the driver, which is trusted.
    match unsafe { Library::open(Some(path), flags | RTLD_LOCAL) } {
        Ok(library) => Ok(Box::leak(Box::new(library))),
        Err(error) => Err(LoadError::Dlopen { path: path.into(), message: error.to_string() }),
    }
}

fn find_symbol(library: &Library, name: &CStr) -> *mut c_void {
    // SAFETY: only the symbol's address is read.
    let symbol = unsafe { library.get::<*mut c_void>(name.to_bytes_with_nul()) };
    symbol.map_or(ptr::null_mut(), |symbol| *symbol)
}

fn find_defining_file(address: *mut c_void) -> Option<PathBuf> {
    // SAFETY: `dladdr` accepts any address, and on success returns a terminated file name.
    unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        let is_found = libc::dladdr(address, &mut info) != 0 && !info.dli_fname.is_null();
        is_found.then(|| OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()).into())
    }
}

/// Describes an undefined function that the library references. With lazy binding, that aborts the
/// process only when it is called. The library must not be loaded yet.
pub fn find_unresolved_symbol(path: &Path) -> Option<String> {
    let error = load_permanently(path, RTLD_NOW).err().filter(LoadError::is_undefined_symbol)?;
    Some(error.to_string())
}
