//! The table of OpenCL entry points, resolved at run time.

use super::call::{check_creation, entry_points, trace_call};
use crate::{
    cl::{
        argument_override::{ArgumentOverride, Overridable},
        cleanup_errors::CleanupErrors,
        error::{Error, Result, check_status},
        list::query_handles,
        raw,
    },
    log::Log,
};
use cl_sys::{
    cl_bool, cl_command_queue, cl_context, cl_context_properties, cl_device_id, cl_event,
    cl_image_desc, cl_image_format, cl_int, cl_kernel, cl_mem, cl_platform_id, cl_program,
    cl_sampler, cl_uint,
};
use std::{
    ffi::{CStr, c_char, c_void},
    mem,
    ptr::NonNull,
    sync::Arc,
};

/// The entry points of one OpenCL library. A missing one is an error only when it is called.
#[derive(Clone)]
pub struct Api {
    table: Table,
    log: Log,
    argument_override: ArgumentOverride,
    pub(in crate::cl) cleanup_errors: CleanupErrors,
    /// Whether calls go directly to a vendor's ICD, which may rely on a loader to reject null handles.
    pub bypasses_loader: bool,
    /// If `bypasses_loader`, the defects of the ICD's entry points for which a loader ignores it.
    pub(in crate::cl) icd_defects: Vec<&'static str>,
}

impl Api {
    /// # Safety
    /// `lookup` returns null or the OpenCL function of that name, which outlives the `Api`.
    pub unsafe fn from_lookup(lookup: &dyn Fn(&CStr) -> *mut c_void, log: Log) -> Self {
        // SAFETY: guaranteed by the caller.
        let table = unsafe { Table::new(lookup) };
        Self {
            table,
            log,
            argument_override: ArgumentOverride::NONE,
            cleanup_errors: CleanupErrors::default(),
            bypasses_loader: false,
            icd_defects: Vec::new(),
        }
    }

    pub fn get_log(&self) -> &Log {
        &self.log
    }

    pub(in crate::cl) fn list_platform_ids(&self) -> Result<Vec<NonNull<c_void>>> {
        // SAFETY: `query_handles` passes a list of `capacity` entries.
        query_handles("clGetPlatformIDs", |capacity, ids, count| unsafe {
            self.clGetPlatformIDs(capacity, ids, count)
        })
    }
}

impl Overridable for Arc<Api> {
    fn set_override(&mut self, argument_override: ArgumentOverride) {
        Arc::make_mut(self).argument_override = argument_override;
    }
}

type ContextNotifyFn = Option<extern "C" fn(*const c_char, *const c_void, usize, *mut c_void)>;
type NotifyFn = Option<extern "C" fn(*mut c_void, *mut c_void)>;
/// As `NotifyFn`, in the form that bindgen generates.
type UnsafeNotifyFn = Option<unsafe extern "C" fn(*mut c_void, *mut c_void)>;
type EventNotifyFn = Option<extern "C" fn(cl_event, cl_int, *mut c_void)>;
type SvmFreeFn =
    Option<extern "C" fn(cl_command_queue, cl_uint, *const *const c_void, *mut c_void)>;
type NativeKernelFn = Option<extern "C" fn(*mut c_void)>;

entry_points! {
    core {
        status clGetPlatformIDs(num_entries: cl_uint, platforms: *mut cl_platform_id, num_platforms: *mut cl_uint)
            nullable(num_entries, platforms, num_platforms);
        status clGetPlatformInfo(platform: cl_platform_id, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize);
        address clGetExtensionFunctionAddressForPlatform(platform: cl_platform_id, funcname: *const c_char);
        status clGetDeviceIDs(platform: cl_platform_id, device_type: u64, num_entries: cl_uint, devices: *mut cl_device_id, num_devices: *mut cl_uint)
            nullable(device_type, num_entries, devices, num_devices);
        status clGetDeviceInfo(device: cl_device_id, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize)
            nullable(device);
        status clCreateSubDevices(in_device: cl_device_id, properties: *const isize, num_devices: cl_uint, out_devices: *mut cl_device_id, num_devices_ret: *mut cl_uint);
        status clRetainDevice(device: cl_device_id)
            nullable(device);
        status clReleaseDevice(device: cl_device_id)
            nullable(device);
        status clGetDeviceAndHostTimer(device: cl_device_id, device_timestamp: *mut u64, host_timestamp: *mut u64)
            nullable(device_timestamp, host_timestamp);
        status clGetHostTimer(device: cl_device_id, host_timestamp: *mut u64)
            nullable(host_timestamp);
        status clUnloadPlatformCompiler(platform: cl_platform_id);

        create clCreateContext(properties: *const cl_context_properties, num_devices: cl_uint, devices: *const cl_device_id, pfn_notify: ContextNotifyFn, user_data: *mut c_void)
            nullable(properties, num_devices, devices, pfn_notify, user_data);
        create clCreateContextFromType(properties: *const cl_context_properties, device_type: u64, pfn_notify: ContextNotifyFn, user_data: *mut c_void)
            nullable(device_type, pfn_notify, user_data);
        status clGetContextInfo(context: cl_context, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize)
            nullable(context);
        status clSetContextDestructorCallback(context: cl_context, pfn_notify: UnsafeNotifyFn, user_data: *mut c_void)
            nullable(context, pfn_notify);
        status clRetainContext(context: cl_context)
            nullable(context);
        status clReleaseContext(context: cl_context)
            nullable(context);

        create clCreateCommandQueue(context: cl_context, device: cl_device_id, properties: u64)
            nullable(context, device);
        create clCreateCommandQueueWithProperties(context: cl_context, device: cl_device_id, properties: *const u64)
            nullable(context, properties);
        status clGetCommandQueueInfo(command_queue: cl_command_queue, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize)
            nullable(command_queue);
        status clSetCommandQueueProperty(command_queue: cl_command_queue, properties: u64, enable: cl_bool, old_properties: *mut u64);
        status clSetDefaultDeviceCommandQueue(context: cl_context, device: cl_device_id, command_queue: cl_command_queue);
        status clRetainCommandQueue(command_queue: cl_command_queue)
            nullable(command_queue);
        status clFlush(command_queue: cl_command_queue)
            nullable(command_queue);
        status clReleaseCommandQueue(command_queue: cl_command_queue)
            nullable(command_queue);
        status clFinish(command_queue: cl_command_queue)
            nullable(command_queue);

        create clCreateBuffer(context: cl_context, flags: u64, size: usize, host_ptr: *mut c_void)
            nullable(context, flags, size, host_ptr);
        create clCreateBufferWithProperties(context: cl_context, properties: *const u64, flags: u64, size: usize, host_ptr: *mut c_void);
        create clCreateSubBuffer(buffer: cl_mem, flags: u64, buffer_create_type: cl_uint, buffer_create_info: *const c_void)
            nullable(buffer_create_type, buffer_create_info);
        status clGetMemObjectInfo(memobj: cl_mem, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize)
            nullable(memobj);
        status clSetMemObjectDestructorCallback(memobj: cl_mem, pfn_notify: NotifyFn, user_data: *mut c_void)
            nullable(pfn_notify);
        status clRetainMemObject(memobj: cl_mem)
            nullable(memobj);
        status clReleaseMemObject(memobj: cl_mem)
            nullable(memobj);
        status clEnqueueReadBuffer(command_queue: cl_command_queue, buffer: cl_mem, blocking_read: cl_bool, offset: usize, size: usize, ptr: *mut c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event)
            nullable(ptr);
        status clEnqueueWriteBuffer(command_queue: cl_command_queue, buffer: cl_mem, blocking_write: cl_bool, offset: usize, size: usize, ptr: *const c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event)
            nullable(ptr);
        status clEnqueueCopyBuffer(command_queue: cl_command_queue, src_buffer: cl_mem, dst_buffer: cl_mem, src_offset: usize, dst_offset: usize, size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event)
            nullable(src_buffer, dst_buffer, num_events_in_wait_list, event_wait_list);
        status clEnqueueReadBufferRect(command_queue: cl_command_queue, buffer: cl_mem, blocking_read: cl_bool, buffer_origin: *const usize, host_origin: *const usize, region: *const usize, buffer_row_pitch: usize, buffer_slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize, ptr: *mut c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueWriteBufferRect(command_queue: cl_command_queue, buffer: cl_mem, blocking_write: cl_bool, buffer_origin: *const usize, host_origin: *const usize, region: *const usize, buffer_row_pitch: usize, buffer_slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize, ptr: *const c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueCopyBufferRect(command_queue: cl_command_queue, src_buffer: cl_mem, dst_buffer: cl_mem, src_origin: *const usize, dst_origin: *const usize, region: *const usize, src_row_pitch: usize, src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueFillBuffer(command_queue: cl_command_queue, buffer: cl_mem, pattern: *const c_void, pattern_size: usize, offset: usize, size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event)
            nullable(pattern, pattern_size);
        status clEnqueueMigrateMemObjects(command_queue: cl_command_queue, num_mem_objects: cl_uint, mem_objects: *const cl_mem, flags: u64, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event)
            nullable(num_mem_objects, mem_objects);
        create clEnqueueMapBuffer(command_queue: cl_command_queue, buffer: cl_mem, blocking_map: cl_bool, map_flags: u64, offset: usize, size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueUnmapMemObject(command_queue: cl_command_queue, memobj: cl_mem, mapped_ptr: *mut c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event)
            nullable(mapped_ptr);

        status clGetSupportedImageFormats(context: cl_context, flags: u64, image_type: cl_uint, num_entries: cl_uint, image_formats: *mut cl_image_format, num_image_formats: *mut cl_uint);
        create clCreateImage(context: cl_context, flags: u64, image_format: *const cl_image_format, image_desc: *const cl_image_desc, host_ptr: *mut c_void);
        create clCreateImage2D(context: cl_context, flags: u64, image_format: *mut cl_image_format, image_width: usize, image_height: usize, image_row_pitch: usize, host_ptr: *mut c_void);
        status clEnqueueReadImage(command_queue: cl_command_queue, image: cl_mem, blocking_read: cl_bool, origin: *const usize, region: *const usize, row_pitch: usize, slice_pitch: usize, ptr: *mut c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clGetImageInfo(image: cl_mem, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize);
        create clCreateSampler(context: cl_context, normalized_coords: cl_bool, addressing_mode: cl_uint, filter_mode: cl_uint);
        create clCreateSamplerWithProperties(context: cl_context, sampler_properties: *const u64)
            nullable(sampler_properties);
        status clGetSamplerInfo(sampler: cl_sampler, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize);
        status clRetainSampler(sampler: cl_sampler);
        status clReleaseSampler(sampler: cl_sampler);
        create clCreatePipe(context: cl_context, flags: u64, pipe_packet_size: cl_uint, pipe_max_packets: cl_uint, properties: *const isize);
        status clGetPipeInfo(pipe: cl_mem, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize);
        address clSVMAlloc(context: cl_context, flags: u64, size: usize, alignment: cl_uint);
        void clSVMFree(context: cl_context, svm_pointer: *mut c_void);
        status clEnqueueSVMFree(command_queue: cl_command_queue, num_svm_pointers: cl_uint, svm_pointers: *const *const c_void, pfn_free_func: SvmFreeFn, user_data: *mut c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueSVMMemcpy(command_queue: cl_command_queue, blocking_copy: cl_bool, dst_ptr: *mut c_void, src_ptr: *const c_void, size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueSVMMemFill(command_queue: cl_command_queue, svm_ptr: *mut c_void, pattern: *const c_void, pattern_size: usize, size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueSVMMap(command_queue: cl_command_queue, blocking_map: cl_bool, flags: u64, svm_ptr: *mut c_void, size: usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueSVMUnmap(command_queue: cl_command_queue, svm_ptr: *mut c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueSVMMigrateMem(command_queue: cl_command_queue, num_svm_pointers: cl_uint, svm_pointers: *const *const c_void, sizes: *const usize, flags: u64, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);

        create clCreateProgramWithSource(context: cl_context, count: cl_uint, strings: *const *const c_char, lengths: *const usize)
            nullable(context, count, strings);
        create clCreateProgramWithIL(context: cl_context, il: *const c_void, length: usize);
        create clCreateProgramWithBinary(context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id, lengths: *const usize, binaries: *const *const u8, binary_status: *mut cl_int)
            nullable(num_devices, device_list, lengths, binaries);
        status clSetProgramSpecializationConstant(program: cl_program, spec_id: cl_uint, spec_size: usize, spec_value: *const c_void)
            nullable(spec_value);
        status clSetProgramReleaseCallback(program: cl_program, pfn_notify: UnsafeNotifyFn, user_data: *mut c_void);
        status clBuildProgram(program: cl_program, num_devices: cl_uint, device_list: *const cl_device_id, options: *const c_char, pfn_notify: NotifyFn, user_data: *mut c_void)
            nullable(num_devices, device_list, options, pfn_notify);
        status clCompileProgram(program: cl_program, num_devices: cl_uint, device_list: *const cl_device_id, options: *const c_char, num_input_headers: cl_uint, input_headers: *const cl_program, header_include_names: *const *const c_char, pfn_notify: NotifyFn, user_data: *mut c_void)
            nullable(num_devices, device_list);
        address clLinkProgram(context: cl_context, num_devices: cl_uint, device_list: *const cl_device_id, options: *const c_char, num_input_programs: cl_uint, input_programs: *const cl_program, pfn_notify: NotifyFn, user_data: *mut c_void, errcode_ret: *mut cl_int)
            nullable(num_devices, device_list, num_input_programs, input_programs);
        status clGetProgramInfo(program: cl_program, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize)
            nullable(program);
        status clRetainProgram(program: cl_program)
            nullable(program);
        status clGetProgramBuildInfo(program: cl_program, device: cl_device_id, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize);
        status clReleaseProgram(program: cl_program)
            nullable(program);

        create clCreateKernel(program: cl_program, kernel_name: *const c_char)
            nullable(kernel_name);
        status clCreateKernelsInProgram(program: cl_program, num_kernels: cl_uint, kernels: *mut cl_kernel, num_kernels_ret: *mut cl_uint);
        create clCloneKernel(source_kernel: cl_kernel);
        status clSetKernelArg(kernel: cl_kernel, arg_index: cl_uint, arg_size: usize, arg_value: *const c_void)
            nullable(kernel, arg_value);
        status clSetKernelArgSVMPointer(kernel: cl_kernel, arg_index: cl_uint, arg_value: *const c_void);
        status clSetKernelExecInfo(kernel: cl_kernel, param_name: cl_uint, param_value_size: usize, param_value: *const c_void);
        status clGetKernelInfo(kernel: cl_kernel, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize)
            nullable(kernel);
        status clGetKernelArgInfo(kernel: cl_kernel, arg_index: cl_uint, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize);
        status clGetKernelSubGroupInfo(kernel: cl_kernel, device: cl_device_id, param_name: cl_uint, input_value_size: usize, input_value: *const c_void, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize);
        status clGetKernelWorkGroupInfo(kernel: cl_kernel, device: cl_device_id, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize);
        status clEnqueueNDRangeKernel(command_queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint, global_work_offset: *const usize, global_work_size: *const usize, local_work_size: *const usize, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event)
            nullable(kernel, work_dim, global_work_size);
        status clEnqueueTask(command_queue: cl_command_queue, kernel: cl_kernel, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clEnqueueNativeKernel(command_queue: cl_command_queue, user_func: NativeKernelFn, args: *mut c_void, cb_args: usize, num_mem_objects: cl_uint, mem_list: *const cl_mem, args_mem_loc: *const *const c_void, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event);
        status clRetainKernel(kernel: cl_kernel)
            nullable(kernel);
        status clReleaseKernel(kernel: cl_kernel)
            nullable(kernel);

        create clCreateUserEvent(context: cl_context);
        status clSetUserEventStatus(event: cl_event, execution_status: cl_int);
        status clSetEventCallback(event: cl_event, command_exec_callback_type: cl_int, pfn_notify: EventNotifyFn, user_data: *mut c_void)
            nullable(pfn_notify);
        status clWaitForEvents(num_events: cl_uint, event_list: *const cl_event)
            nullable(num_events, event_list);
        status clGetEventInfo(event: cl_event, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize)
            nullable(event);
        status clGetEventProfilingInfo(event: cl_event, param_name: cl_uint, param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize);
        status clRetainEvent(event: cl_event)
            nullable(event);
        status clReleaseEvent(event: cl_event)
            nullable(event);
        status clEnqueueMarkerWithWaitList(command_queue: cl_command_queue, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event)
            nullable(command_queue, num_events_in_wait_list, event_wait_list);
        status clEnqueueBarrierWithWaitList(command_queue: cl_command_queue, num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event, event: *mut cl_event)
            nullable(num_events_in_wait_list, event_wait_list);
        status clEnqueueMarker(command_queue: cl_command_queue, event: *mut cl_event);
        status clEnqueueBarrier(command_queue: cl_command_queue);
        status clEnqueueWaitForEvents(command_queue: cl_command_queue, num_events: cl_uint, event_list: *mut cl_event);
    }
    extensions {
        create clCreateCommandQueueWithPropertiesKHR(context: cl_context, device: cl_device_id, properties: *const u64);
        create clCreateProgramWithILKHR(context: cl_context, il: *const c_void, length: usize);
        status clGetKernelSuggestedLocalWorkSizeKHR(command_queue: cl_command_queue, kernel: cl_kernel, work_dim: cl_uint, global_work_offset: *const usize, global_work_size: *const usize, suggested_local_work_size: *mut usize);
    }
}
