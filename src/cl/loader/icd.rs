//! Calls a vendor's ICD without a loader, as `cl_khr_icd` specifies.

use super::{call::trace_call, error::IcdError};
use crate::{
    cl::{error::check_status, info::parse_version},
    log::Log,
};
use cl_sys::{CL_PLATFORM_VERSION, cl_int, cl_platform_id, cl_uint};
use std::{
    ffi::{CStr, c_char, c_void},
    mem, ptr,
};

/// The slots of the dispatch table, without the `cl` prefix, grouped by the version that added
/// them. An older driver's table may end early. A dash is the slot of an extension function.
#[rustfmt::skip]
const SLOTS: [((u8, u8), &str); 7] = [
    ((1, 1), "\
        GetPlatformIDs GetPlatformInfo GetDeviceIDs GetDeviceInfo CreateContext \
        CreateContextFromType RetainContext ReleaseContext GetContextInfo CreateCommandQueue \
        RetainCommandQueue ReleaseCommandQueue GetCommandQueueInfo SetCommandQueueProperty \
        CreateBuffer CreateImage2D CreateImage3D RetainMemObject ReleaseMemObject \
        GetSupportedImageFormats GetMemObjectInfo GetImageInfo CreateSampler RetainSampler \
        ReleaseSampler GetSamplerInfo CreateProgramWithSource CreateProgramWithBinary \
        RetainProgram ReleaseProgram BuildProgram UnloadCompiler GetProgramInfo \
        GetProgramBuildInfo CreateKernel CreateKernelsInProgram RetainKernel ReleaseKernel \
        SetKernelArg GetKernelInfo GetKernelWorkGroupInfo WaitForEvents GetEventInfo RetainEvent \
        ReleaseEvent GetEventProfilingInfo Flush Finish EnqueueReadBuffer EnqueueWriteBuffer \
        EnqueueCopyBuffer EnqueueReadImage EnqueueWriteImage EnqueueCopyImage \
        EnqueueCopyImageToBuffer EnqueueCopyBufferToImage EnqueueMapBuffer EnqueueMapImage \
        EnqueueUnmapMemObject EnqueueNDRangeKernel EnqueueTask EnqueueNativeKernel EnqueueMarker \
        EnqueueWaitForEvents EnqueueBarrier GetExtensionFunctionAddress - - - - - - - - - - - - \
        - - - SetEventCallback CreateSubBuffer SetMemObjectDestructorCallback CreateUserEvent \
        SetUserEventStatus EnqueueReadBufferRect EnqueueWriteBufferRect EnqueueCopyBufferRect - \
        - - -"),
    ((1, 2), "\
        CreateSubDevices RetainDevice ReleaseDevice CreateImage CreateProgramWithBuiltInKernels \
        CompileProgram LinkProgram UnloadPlatformCompiler GetKernelArgInfo EnqueueFillBuffer \
        EnqueueFillImage EnqueueMigrateMemObjects EnqueueMarkerWithWaitList \
        EnqueueBarrierWithWaitList GetExtensionFunctionAddressForPlatform - - - - - - - - - - - \
        - - - -"),
    ((2, 0), "\
        CreateCommandQueueWithProperties CreatePipe GetPipeInfo SVMAlloc SVMFree EnqueueSVMFree \
        EnqueueSVMMemcpy EnqueueSVMMemFill EnqueueSVMMap EnqueueSVMUnmap \
        CreateSamplerWithProperties SetKernelArgSVMPointer SetKernelExecInfo -"),
    ((2, 1), "\
        CloneKernel CreateProgramWithIL EnqueueSVMMigrateMem GetDeviceAndHostTimer GetHostTimer \
        GetKernelSubGroupInfo SetDefaultDeviceCommandQueue"),
    ((2, 2), "\
        SetProgramReleaseCallback SetProgramSpecializationConstant"),
    ((3, 0), "\
        CreateBufferWithProperties CreateImageWithProperties SetContextDestructorCallback"),
    ((3, 1), "\
        GetKernelSuggestedLocalWorkSize"),
];

/// The slot of `clUnloadCompiler`, which holds the second `ICD2_TAG`.
const SECOND_TAG_SLOT: usize = 31;

/// The value of the first slot in the table of a version 2 ICD.
#[cfg(target_pointer_width = "64")]
const ICD2_TAG: usize = 0x4F50_454E_434C_3331;
#[cfg(target_pointer_width = "32")]
const ICD2_TAG: usize = 0x434C_3331;

type Address = *mut c_void;
type GetAddressFn = unsafe extern "system" fn(*const c_char) -> Address;
type GetPlatformAddressFn = unsafe extern "system" fn(cl_platform_id, *const c_char) -> Address;
type GetPlatformIdsFn =
    unsafe extern "system" fn(cl_uint, *mut cl_platform_id, *mut cl_uint) -> cl_int;
type GetPlatformInfoFn =
    unsafe extern "system" fn(cl_platform_id, cl_uint, usize, Address, *mut usize) -> cl_int;

enum Dispatch {
    Table { table: *const Address, version: (u8, u8) },
    ByName(GetPlatformAddressFn),
}

/// The functions of an ICD's first platform, which are used for all its platforms.
pub(super) struct Icd<'a> {
    get_platform_ids: GetPlatformIdsFn,
    platform: cl_platform_id,
    dispatch: Dispatch,
    log: &'a Log,
    /// What a loader requires and this library lacks, though it can be called directly.
    pub defects: Vec<&'static str>,
}

const GET_ADDRESS: &str = "clIcdGetFunctionAddressForPlatformKHR";

impl<'a> Icd<'a> {
    /// # Safety
    /// `find_export` returns the symbols of a vendor's ICD that stays loaded.
    pub unsafe fn new(
        find_export: &dyn Fn(&CStr) -> Address,
        log: &'a Log,
    ) -> Result<Self, IcdError> {
        // SAFETY: each function has the signature that the extension gives its name, and a
        // platform begins with the address of its dispatch table.
        unsafe {
            let get_address = find_export(c"clGetExtensionFunctionAddress");
            let get_address = mem::transmute::<Address, Option<GetAddressFn>>(get_address);
            let find_function = |name: &CStr| {
                let address = get_address.map(|get_address| {
                    trace_call(log, "clGetExtensionFunctionAddress", &[&name], || {
                        get_address(name.as_ptr())
                    })
                });
                address.filter(|address| !address.is_null()).unwrap_or_else(|| find_export(name))
            };
            let call = "clIcdGetPlatformIDsKHR";
            let address = find_function(c"clIcdGetPlatformIDsKHR");
            let get_platform_ids = mem::transmute::<Address, Option<GetPlatformIdsFn>>(address)
                .ok_or(IcdError::MissingPlatformQuery)?;
            let (mut platform, mut count) = (ptr::null_mut(), 0);
            let code =
                trace_call(log, call, &[&1], || get_platform_ids(1, &mut platform, &mut count));
            check_status(call, code).map_err(IcdError::Driver)?;
            let table = platform.cast::<*const Address>().as_ref().copied();
            let table = table.filter(|table| !table.is_null()).ok_or(IcdError::NoPlatform)?;
            let [is_icd2, has_second_tag] =
                [0, SECOND_TAG_SLOT].map(|slot| table.add(slot).read() as usize == ICD2_TAG);
            let defects = [
                (
                    get_address.is_none(),
                    "the library does not export clGetExtensionFunctionAddress",
                ),
                (
                    is_icd2 != has_second_tag,
                    "CL_ICD2_TAG_KHR is in only one of its two dispatch table slots",
                ),
                (
                    is_icd2 && find_function(c"clIcdSetPlatformDispatchDataKHR").is_null(),
                    "the ICD 2 library has no clIcdSetPlatformDispatchDataKHR",
                ),
            ];
            let defects = defects
                .iter()
                .filter(|(is_present, _)| *is_present)
                .map(|(_, text)| *text)
                .collect();
            let dispatch = if is_icd2 {
                let address = find_function(c"clIcdGetFunctionAddressForPlatformKHR");
                let function = mem::transmute::<Address, Option<GetPlatformAddressFn>>(address);
                Dispatch::ByName(function.ok_or(IcdError::MissingAddressQuery)?)
            } else {
                let version = query_version(table, platform, log).unwrap_or_default();
                Dispatch::Table { table, version: version.max(SLOTS[0].0) }
            };
            Ok(Self { get_platform_ids, platform, dispatch, log, defects })
        }
    }

    /// Returns the address of the OpenCL function `name`, or null.
    pub fn find_function(&self, name: &CStr) -> Address {
        match self.dispatch {
            _ if name == c"clGetPlatformIDs" => self.get_platform_ids as Address,
            Dispatch::ByName(get_address) => {
                // SAFETY: the platform belongs to this ICD, and the name is terminated.
                let invoke = || unsafe { get_address(self.platform, name.as_ptr()) };
                trace_call(self.log, GET_ADDRESS, &[&self.platform, &name], invoke)
            }
            Dispatch::Table { table, version } => {
                let groups = SLOTS.iter().filter(|(since, _)| *since <= version);
                let mut slots = groups.flat_map(|(_, names)| names.split(' '));
                let index = slots
                    .position(|slot| name.to_bytes().strip_prefix(b"cl") == Some(slot.as_bytes()));
                // SAFETY: a table has every slot of its platform's version.
                index.map_or(ptr::null_mut(), |index| unsafe { table.add(index).read() })
            }
        }
    }
}

/// # Safety
/// `table` is the dispatch table of `platform`.
unsafe fn query_version(
    table: *const Address,
    platform: cl_platform_id,
    log: &Log,
) -> Option<(u8, u8)> {
    let mut text = [0; 1024];
    let (name, size, value) = (CL_PLATFORM_VERSION, text.len(), text.as_mut_ptr().cast());
    // SAFETY: the second slot is `clGetPlatformInfo`, and `value` has `size` bytes.
    unsafe {
        let get_info = mem::transmute::<Address, Option<GetPlatformInfoFn>>(table.add(1).read())?;
        trace_call(log, "clGetPlatformInfo", &[&platform, &name, &size, &value], || {
            get_info(platform, name, size, value, ptr::null_mut())
        });
    }
    parse_version(&text)
}
