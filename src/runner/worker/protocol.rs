//! The messages between a client and its server, one JSON object a line. The server responds to
//! each request with any number of notifications, and then `Reply` or `Failed`.

use super::{AttemptRequest, ProbeRequest, precompile::BuildEvent};
use crate::{
    config::Options,
    framework::kernel_test::TestFile,
    outcome::{Outcome, ResultDetails},
    runner::{DeviceLabel, DoctorEvent, LogRecord, Record},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    io::{self, Write},
};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Loads the library and selects devices. The reply is an `OpenReply`.
    Open(Options, Vec<TestFile>),
    /// The reply is an `AttemptReply`.
    Attempt(AttemptRequest),
    Probe(ProbeRequest),
    /// Takes the steps of `clcheck doctor`, and fails at the first that is broken.
    Doctor(Options),
    /// Writes the programs of the named checks to the cache directory. The reply is the paths.
    Export {
        device: usize,
        names: Vec<String>,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// An OpenCL call has returned since the previous heartbeat.
    Heartbeat,
    Progress {
        name: String,
        partial: ResultDetails,
        total: u64,
    },
    Incident(Box<Record>),
    Build(BuildEvent),
    Log(LogRecord),
    Doctor(DoctorEvent),
    Reply(Value),
    Failed(String),
    /// May come from any thread of the server, at any time.
    Panicked(String),
}

#[derive(Serialize, Deserialize)]
pub struct OpenReply {
    pub devices: Vec<DeviceLabel>,
    /// See `Header::driver_files`.
    pub driver_files: BTreeMap<String, String>,
    /// See `DeviceSelection`.
    pub unselected_devices: Vec<DeviceLabel>,
    pub platform_errors: Vec<(usize, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct AttemptReply {
    pub outcome: Outcome,
    /// If false, the next check needs a new context.
    pub is_context_usable: bool,
}

/// One write for each message: `serde_json::to_writer` would make one for each token.
pub fn write_message(mut channel: impl Write, message: &impl Serialize) -> io::Result<()> {
    channel.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}
