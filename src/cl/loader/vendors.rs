//! Lists the vendors' libraries that an ICD loader would try, by the rules of the Khronos loader
//! and of ocl-icd.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

const DEFAULT_DIRECTORY: &str = if cfg!(target_os = "android") {
    "/system/vendor/Khronos/OpenCL/vendors"
} else {
    "/etc/OpenCL/vendors"
};

/// Whether the environment or a registered vendor tells a loader which driver to use.
pub(super) fn is_loader_configured() -> bool {
    ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"].iter().any(|name| env::var_os(name).is_some())
        || !list_registered_vendors().is_empty()
}

/// Pairs the `.icd` file or environment variable that registers each library with its name.
pub fn list_registered_vendors() -> Vec<(PathBuf, String)> {
    let read_variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let names = read_variable("OCL_ICD_FILENAMES").unwrap_or_default();
    let names = names.split_terminator(':').map(|name| ("OCL_ICD_FILENAMES".into(), name.into()));
    // Only ocl-icd reads OPENCL_VENDOR_PATH, or takes anything but a directory in OCL_ICD_VENDORS.
    let directory =
        PathBuf::from(read_variable("OPENCL_VENDOR_PATH").unwrap_or(DEFAULT_DIRECTORY.into()));
    let vendors = match read_variable("OCL_ICD_VENDORS") {
        None => read_directory(&directory),
        Some(path) if Path::new(&path).is_dir() => read_directory(path.as_ref()),
        Some(file) if file.ends_with(".icd") => {
            let registered = Some(directory.join(&file)).filter(|_| !file.contains('/'));
            Vec::from_iter(
                registered.and_then(read_icd_file).or_else(|| read_icd_file(file.into())),
            )
        }
        Some(library) => vec![("OCL_ICD_VENDORS".into(), library)],
    };
    names.chain(vendors).collect()
}

fn read_directory(directory: &Path) -> Vec<(PathBuf, String)> {
    let files = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "icd"));
    files.filter_map(read_icd_file).collect()
}

/// Loaders remove one newline, so a carriage return or a space becomes part of the name.
fn read_icd_file(file: PathBuf) -> Option<(PathBuf, String)> {
    let text = fs::read_to_string(&file).ok()?;
    Some((file, text.strip_suffix('\n').unwrap_or(&text).into()))
}
