//! Builds the programs of the next value checks on a background thread while one check runs.

use super::ActiveBuild;
use crate::{
    framework::{Check, Session},
    program::Source,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::HashMap,
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
};

/// Compilers recurse deeply, and expect the stack of a main thread.
pub const STACK_BYTES: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
pub enum BuildEvent {
    Started(ActiveBuild),
    Finished(ActiveBuild),
}

pub type BuildCallback = Arc<dyn Fn(BuildEvent) + Send + Sync>;

/// Runs `build`, and reports it as active for that long, so that a crash can be attributed to it.
pub fn report_build(on_build: &BuildCallback, check: &str, source: &Source, build: impl FnOnce()) {
    let active = ActiveBuild { check: check.into(), program: source.name.clone() };
    on_build(BuildEvent::Started(active.clone()));
    build();
    on_build(BuildEvent::Finished(active));
}

struct BuildRequest {
    check_name: String,
    source: Source,
}

pub struct Precompiler {
    session: Arc<Session>,
    on_build: BuildCallback,
    build_thread: Option<(mpsc::Sender<BuildRequest>, JoinHandle<()>)>,
    /// The checks whose programs have been listed, and whether any of those needed a build.
    visited_checks: HashMap<String, bool>,
}

impl Precompiler {
    pub fn new(session: Arc<Session>, on_build: BuildCallback) -> Self {
        Self { session, on_build, build_thread: None, visited_checks: HashMap::new() }
    }

    /// `checks` yields the check that is about to run and then those after it. Requests builds up
    /// to the first later check that needs one. Where it can request none, it waits for those that
    /// are pending.
    pub fn request_builds<'a>(&mut self, checks: impl Iterator<Item = &'a Check>) {
        let session = self.session.clone();
        let Session { capabilities, settings, builder, .. } = &*session;
        // Other checks call the compiler themselves, and need exclusive use of it. A compiler also
        // takes far more memory than a user who has set `--max-memory` would expect.
        let mut checks =
            checks.take_while(|check| check.body.as_value_check().is_some()).peekable();
        if settings.jobs == 1 || settings.max_memory.is_some() || checks.peek().is_none() {
            return self.wait_for_builds();
        }
        for (index, Check { name, body }) in checks.enumerate() {
            if !self.visited_checks.contains_key(name) {
                let mut sources = body.list_programs(capabilities, settings);
                sources.retain(|source| builder.reserve_slot(source));
                self.visited_checks.insert(name.clone(), !sources.is_empty());
                for source in sources {
                    self.send_request(BuildRequest { check_name: name.clone(), source });
                }
            }
            if index > 0 && self.visited_checks[name] {
                break;
            }
        }
    }

    /// If no thread can be spawned, the check builds the program itself.
    fn send_request(&mut self, request: BuildRequest) {
        self.build_thread = self.build_thread.take().or_else(|| {
            let (sender, requests) = mpsc::channel();
            let (session, on_build) = (self.session.clone(), self.on_build.clone());
            let build_all = move || {
                for BuildRequest { check_name, source } in requests {
                    // The builder caches an error, and returns it to the check.
                    report_build(&on_build, &check_name, &source, || {
                        drop(session.builder.build_program(&source))
                    });
                }
            };
            Some((sender, thread::Builder::new().stack_size(STACK_BYTES).spawn(build_all).ok()?))
        });
        if let Some((sender, _)) = &self.build_thread {
            let _ = sender.send(request);
        }
    }

    fn wait_for_builds(&mut self) {
        if let Some((sender, thread)) = self.build_thread.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

impl Drop for Precompiler {
    fn drop(&mut self) {
        self.wait_for_builds();
    }
}
