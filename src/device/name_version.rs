//! Decodes the `cl_name_version` arrays that OpenCL 3.0's versioned queries return.

use super::Version;
use crate::cl::{self, Info};

/// The size of a `cl_name_version` in bytes.
pub const NAME_VERSION_SIZE: usize = 68;

pub struct NameVersion {
    pub name: String,
    pub version: Version,
}

impl NameVersion {
    pub fn query_list(object: &impl Info, query: u32) -> cl::Result<Vec<Self>> {
        let bytes = object.get_info_bytes(query)?;
        let parse_entry = |entry: &[u8]| {
            let (version, name) = entry.split_first_chunk()?;
            let name = String::from_utf8_lossy(name.split(|&byte| byte == 0).next()?).into_owned();
            Some(Self { name, version: Version::from_packed(u32::from_ne_bytes(*version)) })
        };
        Ok(bytes.chunks_exact(NAME_VERSION_SIZE).filter_map(parse_entry).collect())
    }
}
