//! Sets the link arguments, and lists the built-in kernel tests.
//!
//! `cl-sys` forces `-lOpenCL`, but the driver is loaded at run time. An empty archive of that
//! name satisfies the linker and leaves no dependency behind.

use std::{env, error::Error, fs, path::PathBuf};

const ARCHIVE_VARIABLE: &str = "CLCHECK_OPENCL_ARCHIVE";

fn main() -> Result<(), Box<dyn Error>> {
    let output_directory = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(output_directory.join("libOpenCL.a"), "!<arch>\n")?;
    // Some linkers take only a shared library, or a linker script instead.
    fs::write(output_directory.join("libOpenCL.so"), "/* Nothing to link. */\n")?;
    // A link argument reaches only this package's own targets. A search path would pass on to
    // dependents and shadow their real library.
    println!("cargo::rustc-link-arg=-L{}", output_directory.display());
    println!("cargo::rerun-if-env-changed={ARCHIVE_VARIABLE}");
    if env::var_os("CARGO_FEATURE_STATIC_OPENCL").is_some() {
        let archive = env::var(ARCHIVE_VARIABLE)
            .map_err(|_| format!("static-opencl needs {ARCHIVE_VARIABLE}"))?;
        println!("cargo::rerun-if-changed={archive}");
        let vendor_directory = output_directory.join("vendor");
        fs::create_dir_all(&vendor_directory)?;
        fs::write(vendor_directory.join("libvendor.a"), fs::read(archive)?)?;
        // The references to the entry points are weak, so they extract no archive member.
        println!("cargo::rustc-link-search={}", vendor_directory.display());
        println!("cargo::rustc-link-lib=static:+whole-archive=vendor");
    }
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libclcheck.so.1");
    println!("cargo::rustc-env=TARGET={}", env::var("TARGET")?);
    println!("cargo::rerun-if-changed=build.rs");

    let mut entries = String::new();
    for (suite, directory) in KERNEL_TEST_DIRECTORIES {
        println!("cargo::rerun-if-changed={directory}");
        entries += &list_kernel_tests(suite, directory)?;
    }
    fs::write(output_directory.join("kernel_tests.rs"), format!("[{entries}]"))?;
    Ok(())
}

/// Each file in one of these directories is a kernel test of that suite.
const KERNEL_TEST_DIRECTORIES: [(&str, &str); 3] = [
    ("compiler", "kernels/examples/compiler"),
    ("kernel", "kernels/examples/kernel"),
    ("spirv", "spirv/examples"),
];

/// Generates array entries of the form `(check name, relative path, text)`, sorted by name.
fn list_kernel_tests(suite: &str, directory: &str) -> Result<String, Box<dyn Error>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "cl" || extension == "spvasm") {
            let name = format!("{suite}.{}", path.file_stem().unwrap_or_default().display());
            let absolute_path = path.canonicalize()?;
            entries.push(format!("({name:?}, {path:?}, include_str!({absolute_path:?})),\n"));
        }
    }
    entries.sort();
    Ok(entries.concat())
}
