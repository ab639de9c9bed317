//! Platforms and devices.

use super::{
    Api, ArgumentOverride, Error, Info, Object, Overridable, Reference, Result,
    info::impl_info,
    list::{query_handles, terminate_properties},
    raw,
};
use cl_sys::{CL_DEVICE_NOT_FOUND, CL_DEVICE_PLATFORM, CL_DEVICE_TYPE_ALL};
use std::{
    ffi::{CStr, c_void},
    ptr::NonNull,
    sync::Arc,
};

#[derive(Clone)]
pub struct Platform {
    api: Arc<Api>,
    address: usize,
}

#[derive(Clone)]
pub struct Device {
    pub(super) api: Arc<Api>,
    address: usize,
    /// `None` for a root device, which has no reference count.
    _reference: Option<Arc<Reference>>,
}

impl_info!(Platform, clGetPlatformInfo, |this| this.api, this.as_raw());
impl_info!(Device, clGetDeviceInfo, |this| this.api, this.as_raw());

/// The queries of `cl_khr_spirv_queries` that return an array of pointers to strings.
#[derive(Clone, Copy)]
pub enum SpirvNameQuery {
    InstructionSets,
    Extensions,
}

impl Platform {
    pub fn list_platforms(api: &Arc<Api>) -> Result<Vec<Self>> {
        let ids = api.list_platform_ids()?.into_iter();
        Ok(ids.map(|id| Self { api: api.clone(), address: id.as_ptr() as usize }).collect())
    }

    pub fn list_devices(&self) -> Result<Vec<Device>> {
        self.list_devices_of_type(CL_DEVICE_TYPE_ALL)
    }

    /// Returns an empty list for `CL_DEVICE_NOT_FOUND`.
    pub fn list_devices_of_type(&self, device_type: u64) -> Result<Vec<Device>> {
        match self.query_devices(device_type) {
            Err(error) if error.get_code() == Some(CL_DEVICE_NOT_FOUND) => Ok(Vec::new()),
            devices => devices,
        }
    }

    /// Calls `clGetDeviceIDs`, and returns any error as it is.
    pub fn query_devices(&self, device_type: u64) -> Result<Vec<Device>> {
        // SAFETY: `query_handles` passes a list of `capacity` entries. Root devices are never freed.
        unsafe {
            let ids = query_handles("clGetDeviceIDs", |capacity, ids, count| {
                self.api.clGetDeviceIDs(self.as_raw(), device_type, capacity, ids, count)
            })?;
            Ok(ids.iter().map(|id| Device::from_raw(&self.api, id.as_ptr())).collect())
        }
    }

    /// The reasons, from `cl_khr_icd`, for which a loader would ignore this platform.
    pub fn list_icd_defects(&self) -> Vec<&'static str> {
        const CL_PLATFORM_ICD_SUFFIX_KHR: u32 = 0x0920;
        let extensions = self.get_info_text(cl_sys::CL_PLATFORM_EXTENSIONS).unwrap_or_default();
        let mut defects = self.api.icd_defects.clone();
        if !extensions.split(' ').any(|name| name == "cl_khr_icd") {
            defects.push("CL_PLATFORM_EXTENSIONS does not list cl_khr_icd");
        }
        if self.get_info_text(CL_PLATFORM_ICD_SUFFIX_KHR).is_err() {
            defects.push("clGetPlatformInfo(CL_PLATFORM_ICD_SUFFIX_KHR) fails");
        }
        defects
    }

    pub fn unload_compiler(&self) -> Result<()> {
        // SAFETY: the platform is valid.
        unsafe { self.api.clUnloadPlatformCompiler(self.as_raw()) }
    }

    pub fn get_api(&self) -> &Arc<Api> {
        &self.api
    }

    /// Returns the handle as an integer, for comparison with the result of a query.
    pub fn get_address(&self) -> usize {
        self.address
    }

    pub(super) fn as_raw(&self) -> *mut c_void {
        self.address as _
    }
}

impl Device {
    /// # Safety
    /// `raw` is a device of `api` that outlives the wrapper.
    pub unsafe fn from_raw(api: &Arc<Api>, raw: *mut c_void) -> Self {
        Self { api: api.clone(), address: raw as usize, _reference: None }
    }

    /// `properties` is the partition scheme, without the terminator.
    pub fn create_sub_devices(&self, properties: &[isize]) -> Result<Vec<Self>> {
        let (api, properties) = (&self.api, terminate_properties(properties));
        // SAFETY: the properties are terminated, `query_handles` passes a list of `capacity`
        // entries, and each sub-device is a new reference.
        unsafe {
            let ids = query_handles("clCreateSubDevices", |capacity, ids, count| {
                api.clCreateSubDevices(self.as_raw(), properties.as_ptr(), capacity, ids, count)
            })?;
            let wrap = |id: NonNull<c_void>| {
                let reference = Reference::from_owned_raw(api, id, Api::clReleaseDevice, None);
                Self { _reference: Some(Arc::new(reference)), ..Self::from_raw(api, id.as_ptr()) }
            };
            Ok(ids.into_iter().map(wrap).collect())
        }
    }

    /// Returns `device_timestamp` and `host_timestamp`.
    pub fn get_device_and_host_timer(&self) -> Result<(u64, u64)> {
        let (mut device, mut host) = (0, 0);
        // SAFETY: both outputs are writable.
        unsafe { self.api.clGetDeviceAndHostTimer(self.as_raw(), &mut device, &mut host) }?;
        Ok((device, host))
    }

    pub fn get_host_timer(&self) -> Result<u64> {
        let mut host = 0;
        // SAFETY: the output is writable.
        unsafe { self.api.clGetHostTimer(self.as_raw(), &mut host) }?;
        Ok(host)
    }

    pub fn list_spirv_names(&self, query: SpirvNameQuery) -> Result<Vec<String>> {
        let pointers = self.get_info_list::<usize>(match query {
            SpirvNameQuery::InstructionSets => raw::CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR,
            SpirvNameQuery::Extensions => raw::CL_DEVICE_SPIRV_EXTENSIONS_KHR,
        })?;
        // SAFETY: both queries return terminated strings that live as long as the device.
        let read = |pointer| unsafe { CStr::from_ptr(pointer as _) }.to_string_lossy().into_owned();
        Ok(pointers.into_iter().filter(|&pointer| pointer != 0).map(read).collect())
    }

    pub fn get_platform(&self) -> Result<Platform> {
        Ok(Platform { api: self.api.clone(), address: self.get_info(CL_DEVICE_PLATFORM)? })
    }

    pub(super) fn as_raw(&self) -> *mut c_void {
        self.address as _
    }
}

impl Overridable for Platform {
    fn set_override(&mut self, argument_override: ArgumentOverride) {
        self.api.set_override(argument_override);
    }
}

impl Overridable for Device {
    fn set_override(&mut self, argument_override: ArgumentOverride) {
        self.api.set_override(argument_override);
    }
}

impl Object for Device {
    fn get_address(&self) -> usize {
        self.address
    }

    fn retain_reference(&self) -> Result<Reference> {
        let raw =
            NonNull::new(self.as_raw()).ok_or_else(|| Error::from_null_result("clGetDeviceIDs"))?;
        // SAFETY: the device is alive, and the result owns the added reference.
        unsafe {
            self.api.clRetainDevice(raw.as_ptr())?;
            Ok(Reference::from_owned_raw(&self.api, raw, Api::clReleaseDevice, None))
        }
    }
}
