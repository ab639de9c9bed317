//! Resolves the entry points of a vendor's static library that is linked into the program.

/// Defines `find_linked_function`, which returns the address of one of the given functions, or
/// null. The references are weak, so that an older library may lack some; stable Rust can express
/// that only in assembly.
macro_rules! define_linked_lookup {
    ($($name:ident)*) => {
        std::arch::global_asm!(
            ".pushsection .data.rel.ro.linked_opencl, \"aw\"",
            ".balign 8",
            ".globl linked_opencl",
            ".hidden linked_opencl",
            "linked_opencl:",
            $(concat!(".weak ", stringify!($name)), concat!(".dc.a ", stringify!($name)),)*
            ".popsection",
        );

        pub(super) fn find_linked_function(name: &std::ffi::CStr) -> *mut std::ffi::c_void {
            const NAMES: &[&str] = &[$(stringify!($name)),*];
            unsafe extern "C" {
                safe static linked_opencl: [*mut std::ffi::c_void; NAMES.len()];
            }
            let index = NAMES.iter().position(|linked| linked.as_bytes() == name.to_bytes());
            index.map_or(std::ptr::null_mut(), |index| linked_opencl[index])
        }
    };
}
pub(super) use define_linked_lookup;
