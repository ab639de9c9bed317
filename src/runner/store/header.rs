//! The first line of a stored run. The field names are the journal's keys.

use super::{Expectations, Record, Shard, Verdict};
use crate::{
    config::Options,
    framework::{
        Check,
        kernel_test::{TestFile, list_test_files},
    },
    outcome::Signature,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};

/// The configuration of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The version of clcheck that made the run.
    pub version: String,
    pub options: Options,
    pub selectors: Vec<String>,
    pub shard: Shard,
    pub expectations: Expectations,
    pub devices: Vec<DeviceLabel>,
    /// A build ID, or else the size and modification time, of each library that the driver loaded.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub driver_files: BTreeMap<String, String>,
    /// The selected kernel test files, by the names of their checks.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub test_files: BTreeMap<String, TestFileLabel>,
    /// The number of results in the complete run, not counting incidents.
    pub planned: usize,
}

/// Locates a kernel test file, and identifies its contents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestFileLabel {
    pub path: String,
    pub digest: String,
}

/// Identifies a device in results.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceLabel {
    pub platform_index: usize,
    /// The index among the devices of its platform.
    pub index: usize,
    pub platform: String,
    pub name: String,
    /// The device type, such as `gpu`.
    pub kind: String,
    pub vendor: String,
    pub version: String,
    pub driver_version: String,
}

impl fmt::Display for DeviceLabel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, platform, version, driver_version, .. } = self;
        write!(f, "{name} ({platform}, {version}, driver {driver_version})")
    }
}

impl Header {
    /// A header with no devices and no planned results.
    pub fn new(
        options: Options,
        selectors: Vec<String>,
        shard: Shard,
        expectations: Expectations,
    ) -> Self {
        let version = env!("CARGO_PKG_VERSION").into();
        let (devices, driver_files, test_files, planned) = Default::default();
        Self {
            version,
            options,
            selectors,
            shard,
            expectations,
            devices,
            driver_files,
            test_files,
            planned,
        }
    }

    /// Records the kernel test files among `checks`.
    pub fn with_test_files(self, checks: &[Check]) -> Self {
        let create_entry = |file: &TestFile| {
            (
                file.name.clone(),
                TestFileLabel { path: file.path.clone(), digest: file.compute_digest() },
            )
        };
        Self { test_files: list_test_files(checks).map(create_entry).collect(), ..self }
    }

    /// Compares `record` with the baseline and the lists of skips and flakes.
    pub fn classify_result(&self, record: &Record) -> Verdict {
        self.expectations.classify_result(record, &self.get_device_key(record))
    }

    /// The record's failure modes that the signature of its baseline entry does not list.
    pub fn list_new_modes(&self, record: &Record) -> Signature {
        self.expectations.list_new_modes(record, &self.get_device_key(record))
    }

    /// `NAME@PLATFORM.DEVICE`: the name of a baseline entry that applies to one device only.
    pub fn get_device_key(&self, record: &Record) -> String {
        let indices =
            self.devices.get(record.device).map(|label| (label.platform_index, label.index));
        let (platform_index, index) = indices.unwrap_or_default();
        format!("{}@{platform_index}.{index}", record.name)
    }

    /// Why the results of the two runs cannot be merged, in the form "this value, not that one".
    /// `compares_paths` includes the options that name files, which may differ between hosts.
    pub fn difference(&self, other: &Self, compares_paths: bool) -> Option<String> {
        if self.version != other.version {
            return Some(format!("clcheck {}, not {}", self.version, other.version));
        }
        if self.expectations != other.expectations {
            return Some("another baseline, or another list of skips or flakes".into());
        }
        let changed_file = self.test_files.iter().find(|&(name, file)| {
            other.test_files.get(name).is_some_and(|other_file| other_file.digest != file.digest)
        });
        if let Some((_, file)) = changed_file {
            return Some(format!("other contents of the kernel test {}", file.path));
        }
        let path_options = if compares_paths { Options::HOST_PATH_OPTIONS } else { &[] };
        Options::RESULT_OPTIONS.iter().chain(path_options).find_map(|name| {
            let [value, other_value] = [self, other].map(|header| {
                header.options.get_option(name).map_or("unset".into(), |value| format!("{value:?}"))
            });
            (value != other_value).then(|| format!("--{name} {value}, not {other_value}"))
        })
    }

    /// Why the `requested` run cannot continue this one.
    pub(crate) fn find_resume_conflict(&self, requested: &Self) -> Option<String> {
        let format_devices = |header: &Self| {
            Vec::from_iter(header.devices.iter().map(ToString::to_string)).join(" and ")
        };
        let changed_file = self.driver_files.iter().find(|&(name, identity)| {
            requested.driver_files.get(name).is_some_and(|other| other != identity)
        });
        let [removed_file, added_file] =
            [(self, requested), (requested, self)].map(|(header, other)| {
                let mut files = header.test_files.iter();
                files.find(|(name, _)| !other.test_files.contains_key(*name)).map(|(_, file)| file)
            });
        self.difference(requested, true).or_else(|| {
            Some(if self.devices != requested.devices {
                format!("the device {}, not {}", format_devices(self), format_devices(requested))
            } else if let Some((name, _)) = changed_file {
                format!("another build of the driver: {name} has changed")
            } else if self.shard != requested.shard {
                format!("--shard {}, not {}", self.shard, requested.shard)
            } else if self.selectors != requested.selectors {
                format!("the selectors {:?}, not {:?}", self.selectors, requested.selectors)
            } else if let Some(file) = removed_file {
                format!("the kernel test {}, which is no longer selected", file.path)
            } else if let Some(file) = added_file {
                format!("no kernel test {}", file.path)
            } else if self.planned != requested.planned {
                format!("{} checks, not {}", self.planned, requested.planned)
            } else {
                return None;
            })
        })
    }
}
