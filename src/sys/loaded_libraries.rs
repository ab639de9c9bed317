//! Identifies the shared libraries of this process, to tell one build of a driver from another.

use std::{
    collections::BTreeMap,
    ffi::{CStr, OsStr, c_int, c_void},
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::Path,
    slice,
};

const NT_GNU_BUILD_ID: u32 = 3;

type Identities = BTreeMap<String, String>;

/// Maps each library's file name to its build ID, or else to its size and modification time.
pub fn list_loaded_libraries() -> Identities {
    let mut identities = Identities::new();
    // SAFETY: the callback gets the pointer to `identities`, and only during this call.
    unsafe { libc::dl_iterate_phdr(Some(add_library), (&raw mut identities).cast()) };
    identities
}

unsafe extern "C" fn add_library(
    info: *mut libc::dl_phdr_info,
    _: usize,
    identities: *mut c_void,
) -> c_int {
    // SAFETY: the dynamic linker passes a valid description of an object that stays mapped during
    // the callback, note segments included. `identities` comes from `list_loaded_libraries`.
    let (path, build_id, identities) = unsafe {
        let info = &*info;
        if info.dlpi_name.is_null() || info.dlpi_phdr.is_null() {
            return 0;
        }
        let segments = slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
        let mut notes = segments.iter().filter(|segment| segment.p_type == libc::PT_NOTE);
        let build_id = notes.find_map(|segment| {
            let start = info.dlpi_addr.wrapping_add(segment.p_vaddr) as *const u8;
            find_build_id(slice::from_raw_parts(start, segment.p_memsz as usize))
        });
        let path = Path::new(OsStr::from_bytes(CStr::from_ptr(info.dlpi_name).to_bytes()));
        (path, build_id, &mut *identities.cast::<Identities>())
    };
    let describe_file =
        || path.metadata().ok().map(|file| format!("{} bytes at {}", file.len(), file.mtime()));
    if let Some((name, identity)) = path.file_name().zip(build_id.or_else(describe_file)) {
        identities.insert(name.to_string_lossy().into(), identity);
    }
    0
}

/// Each note has the sizes of its name and descriptor, its type, and then those two, padded to
/// four bytes.
fn find_build_id(mut notes: &[u8]) -> Option<String> {
    loop {
        let [name_size, descriptor_size, note_type]: [u32; 3] =
            bytemuck::pod_read_unaligned(notes.get(..12)?);
        let (name, rest) =
            notes[12..].split_at_checked(name_size.checked_next_multiple_of(4)? as usize)?;
        if note_type == NT_GNU_BUILD_ID && name == b"GNU\0" {
            return Some(
                rest.get(..descriptor_size as usize)?
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect(),
            );
        }
        notes = rest.get(descriptor_size.checked_next_multiple_of(4)? as usize..)?;
    }
}
