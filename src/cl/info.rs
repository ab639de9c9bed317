//! The protocol of the `clGet*Info` calls, for every type of object.

use super::error::{Error, Result};
use bytemuck::Pod;
use cl_sys::CL_PROGRAM_BINARIES;
use std::{ffi::c_void, ptr};

/// Bounds the allocation for a size that the driver reports.
const MAX_VALUE_SIZE: usize = 64 << 20;

/// An object with a `clGet*Info` entry point.
pub trait Info {
    /// The name of the entry point.
    const CALL_NAME: &'static str;

    /// # Safety
    /// `param_value` is null or has `param_value_size` writable bytes, and any pointer in those
    /// that the query writes through is null or valid. `param_value_size_ret` is null or writable.
    unsafe fn query_raw(
        &self,
        param_name: u32,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> Result<()>;

    /// Queries the size of the value, and then the value.
    fn get_info_bytes(&self, param_name: u32) -> Result<Vec<u8>> {
        let mut size = 0;
        // SAFETY: `param_value` is null.
        unsafe { self.query_raw(param_name, 0, ptr::null_mut(), &mut size) }?;
        if size > MAX_VALUE_SIZE {
            return Err(create_size_error(Self::CALL_NAME, param_name, size));
        }
        let mut bytes = vec![0; size];
        if size > 0 {
            // SAFETY: `bytes` holds `size` zeros.
            unsafe {
                self.query_raw(param_name, size, bytes.as_mut_ptr().cast(), ptr::null_mut())
            }?;
        }
        Ok(bytes)
    }

    /// Passes `buffer` as `param_value` and `size` as `param_value_size`, and returns
    /// `param_value_size_ret`.
    fn get_info_into(&self, param_name: u32, buffer: &mut [u8], size: usize) -> Result<usize> {
        let length = buffer.len();
        assert!(size <= length, "param_value_size {size} exceeds the buffer length {length}");
        assert!(param_name != CL_PROGRAM_BINARIES, "CL_PROGRAM_BINARIES takes pointers as input");
        let mut size_ret = 0;
        // SAFETY: `buffer` has `size` bytes, and this query reads no pointers from it.
        unsafe { self.query_raw(param_name, size, buffer.as_mut_ptr().cast(), &mut size_ret) }?;
        Ok(size_ret)
    }

    /// Passes a null `param_value`, with which the driver must ignore `size`, and `size_ret` or null.
    fn query_without_value(
        &self,
        param_name: u32,
        size: usize,
        size_ret: Option<&mut usize>,
    ) -> Result<()> {
        let size_ret = size_ret.map_or(ptr::null_mut(), ptr::from_mut);
        // SAFETY: `param_value` is null, and `size_ret` is null or writable.
        unsafe { self.query_raw(param_name, size, ptr::null_mut(), size_ret) }
    }

    /// Queries a value whose size is that of `T`.
    fn get_info<T: Pod>(&self, param_name: u32) -> Result<T> {
        let mut value = T::zeroed();
        let param_value = (&raw mut value).cast();
        // SAFETY: `value` is zeroed, has that size, and is valid with any bit pattern.
        unsafe { self.query_raw(param_name, size_of::<T>(), param_value, ptr::null_mut()) }?;
        Ok(value)
    }

    /// Queries an array. Bytes after the last complete element are ignored.
    fn get_info_list<T: Pod>(&self, param_name: u32) -> Result<Vec<T>> {
        let bytes = self.get_info_bytes(param_name)?;
        Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }

    /// Queries an unsigned integer of 32 or 64 bits.
    fn get_info_number(&self, param_name: u32) -> Result<u64> {
        let bytes = self.get_info_bytes(param_name)?;
        match bytes.len() {
            4 => Ok(bytemuck::pod_read_unaligned::<u32>(&bytes).into()),
            8 => Ok(bytemuck::pod_read_unaligned(&bytes)),
            size => Err(create_size_error(Self::CALL_NAME, param_name, size)),
        }
    }

    /// Queries a string, up to its NUL terminator if it has one.
    fn get_info_text(&self, param_name: u32) -> Result<String> {
        let bytes = self.get_info_bytes(param_name)?;
        let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(String::from_utf8_lossy(text).into_owned())
    }
}

fn create_size_error(call: &'static str, param_name: u32, size: usize) -> Error {
    let description = format!("returned a size of {size} bytes for param_name {param_name:#x}");
    Error::InvalidOutput { call, description }
}

/// Parses the major and minor version in a `CL_PLATFORM_VERSION` or `CL_DEVICE_VERSION`.
pub(super) fn parse_version(text: &[u8]) -> Option<(u8, u8)> {
    match text.strip_prefix(b"OpenCL ")? {
        [major @ b'0'..=b'9', b'.', minor @ b'0'..=b'9', ..] => Some((major - b'0', minor - b'0')),
        _ => None,
    }
}

/// Implements `Info` through the entry point `$call`, whose leading arguments are `$object`.
macro_rules! impl_info {
    ($type:ty, $call:ident, |$this:ident| $api:expr, $($object:expr),+) => {
        impl $crate::cl::Info for $type {
            const CALL_NAME: &'static str = stringify!($call);

            unsafe fn query_raw(
                &self,
                param_name: u32,
                size: usize,
                value: *mut std::ffi::c_void,
                size_ret: *mut usize,
            ) -> $crate::cl::Result<()> {
                let $this = self;
                // SAFETY: the object is alive, and the caller guarantees the pointers.
                unsafe { $api.$call($($object,)+ param_name, size, value, size_ret) }
            }
        }
    };
}
pub(super) use impl_info;
