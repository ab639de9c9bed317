//! Integration tests, one module per topic. They share one binary to minimize link time.

#[path = "../support/mod.rs"]
pub mod support;

mod baselines;
mod builds;
mod coverage;
mod device_profiles;
mod doctor;
mod drivers;
mod expect;
mod fault_injection;
mod harness;
mod isolation;
mod kernel_faults;
mod kernel_tests;
mod observed_faults;
mod offline;
mod parsers;
mod random_faults;
mod reports;
mod reproducer;
mod resume;
mod robustness;
mod runtime_verdicts;
mod shards;
mod stored_format;
mod transient_faults;
mod universal_faults;
mod usage;
mod value_modes;
mod values;
