//! Enumerates devices, and selects those that `--platform` and `--device` request.

use crate::{
    cl::{self, Api, Info, Object, Platform},
    config::Options,
    runner::DeviceLabel,
};
use cl_sys as raw;
use std::{fmt, mem, sync::Arc};

const DEVICE_TYPES: [(&str, u64); 4] = [
    ("cpu", raw::CL_DEVICE_TYPE_CPU),
    ("gpu", raw::CL_DEVICE_TYPE_GPU),
    ("accelerator", raw::CL_DEVICE_TYPE_ACCELERATOR),
    ("custom", raw::CL_DEVICE_TYPE_CUSTOM),
];

/// Some drivers pad a string to the size of their whole buffer.
const MAX_TEXT_CHARS: usize = 200;

#[derive(Debug)]
pub enum DeviceError {
    NoPlatform(cl::Error),
    /// In both variants, `listing` has a line for each device and each platform that failed.
    NoDevice {
        platform_count: usize,
        listing: String,
    },
    NoMatch {
        listing: String,
    },
}

impl fmt::Display for DeviceError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoPlatform(error) => write!(f, "no OpenCL platform: {error}"),
            Self::NoDevice { platform_count, listing } => {
                write!(f, "no OpenCL device on {platform_count} platforms{listing}")
            }
            Self::NoMatch { listing } => write!(f, "no device matches; there are:{listing}"),
        }
    }
}

impl std::error::Error for DeviceError {}

pub struct EnumeratedDevice {
    pub label: DeviceLabel,
    pub device: cl::Device,
}

/// Returns the error as the text if the query fails: the `device` suite reports that.
pub fn query_text(object: &impl Info, name: u32) -> String {
    let text = object.get_info_text(name).unwrap_or_else(|error| format!("[{error}]"));
    text.trim().chars().take(MAX_TEXT_CHARS).collect()
}

pub fn enumerate_devices(
    platform_index: usize,
    platform: &Platform,
) -> cl::Result<Vec<EnumeratedDevice>> {
    let devices = platform.list_devices()?.into_iter().enumerate().map(|(index, device)| {
        let bits: u64 = device.get_info(raw::CL_DEVICE_TYPE).unwrap_or_default();
        let kind = DEVICE_TYPES.iter().find(|(_, bit)| bits & bit != 0);
        let label = DeviceLabel {
            platform_index,
            index,
            platform: query_text(platform, raw::CL_PLATFORM_NAME),
            name: query_text(&device, raw::CL_DEVICE_NAME),
            kind: kind.map_or("unknown", |(name, _)| name).into(),
            vendor: query_text(&device, raw::CL_DEVICE_VENDOR),
            version: query_text(&device, raw::CL_DEVICE_VERSION),
            driver_version: query_text(&device, raw::CL_DRIVER_VERSION),
        };
        EnumeratedDevice { label, device }
    });
    Ok(devices.collect())
}

/// `None` for a sub-device.
pub fn find_label(device: &cl::Device) -> Option<DeviceLabel> {
    let platform = device.get_platform().ok()?;
    let platforms = Platform::list_platforms(platform.get_api()).ok()?;
    let index = platforms.iter().position(|other| other.get_address() == platform.get_address())?;
    let mut devices = enumerate_devices(index, &platform).ok()?.into_iter();
    devices
        .find(|other| other.device.get_address() == device.get_address())
        .map(|other| other.label)
}

pub struct DeviceSelection {
    /// At least one.
    pub selected: Vec<EnumeratedDevice>,
    /// The other devices that `--platform` allows.
    pub unselected: Vec<DeviceLabel>,
    /// The index and the error of each platform that `--platform` allows and that cannot list its
    /// devices.
    pub platform_errors: Vec<(usize, String)>,
}

pub fn select_devices(api: &Arc<Api>, options: &Options) -> Result<DeviceSelection, DeviceError> {
    let platforms = Platform::list_platforms(api).map_err(DeviceError::NoPlatform)?;
    let (mut candidates, mut platform_errors) = (Vec::new(), Vec::new());
    let (mut listing, mut device_count) = (String::new(), 0);
    for (index, platform) in platforms.iter().enumerate() {
        let is_requested =
            options.platform.as_ref().is_none_or(|requested| match requested.parse() {
                Ok::<usize, _>(requested_index) => index == requested_index,
                Err(_) => {
                    contains_ignoring_case(&query_text(platform, raw::CL_PLATFORM_NAME), requested)
                }
            });
        // One broken platform must not hide the others.
        match enumerate_devices(index, platform) {
            Ok(devices) => {
                device_count += devices.len();
                listing.extend(devices.iter().map(|device| format_listing_line(&device.label)));
                candidates.extend(devices.into_iter().filter(|_| is_requested));
            }
            Err(error) => {
                listing += &format!("\n  platform {index}: {error}");
                platform_errors.extend(is_requested.then(|| (index, error.to_string())));
            }
        }
    }
    if device_count == 0 {
        return Err(DeviceError::NoDevice { platform_count: platforms.len(), listing });
    }
    let selected = match options.device.as_deref().unwrap_or("0") {
        all if all.eq_ignore_ascii_case("all") => mem::take(&mut candidates),
        requested => {
            let index = find_device(&candidates, requested);
            Vec::from_iter(index.map(|index| candidates.remove(index)))
        }
    };
    if selected.is_empty() {
        return Err(DeviceError::NoMatch { listing });
    }
    let unselected = candidates.into_iter().map(|device| device.label).collect();
    Ok(DeviceSelection { selected, unselected, platform_errors })
}

/// A new line with the device, after the options that select it.
pub fn format_listing_line(label: &DeviceLabel) -> String {
    format!("\n  --platform {} --device {}: {label}", label.platform_index, label.index)
}

/// `N`, `TEXT` or `TEXT:N`, where the text is a type, `default` or part of a name.
fn find_device(devices: &[EnumeratedDevice], requested: &str) -> Option<usize> {
    let (text, index) = requested.rsplit_once(':').unwrap_or(("", requested));
    let (text, index) = index.parse().map_or((requested, 0), |index| (text, index));
    let is_type = DEVICE_TYPES.iter().any(|(name, _)| name.eq_ignore_ascii_case(text));
    let is_match = |EnumeratedDevice { label, device }: &EnumeratedDevice| match text
        .eq_ignore_ascii_case("default")
    {
        true => is_default_device(device).unwrap_or(false),
        false => contains_ignoring_case(if is_type { &label.kind } else { &label.name }, text),
    };
    (0..devices.len()).filter(|&candidate| is_match(&devices[candidate])).nth(index)
}

fn is_default_device(device: &cl::Device) -> cl::Result<bool> {
    let defaults = device.get_platform()?.list_devices_of_type(raw::CL_DEVICE_TYPE_DEFAULT)?;
    Ok(defaults.iter().any(|default| default.get_address() == device.get_address()))
}

fn contains_ignoring_case(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.to_lowercase())
}
