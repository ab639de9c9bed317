//! Repeats the checks of ordering, waiting and callbacks with kernel launches instead of copies,
//! because drivers often run the two on different engines.

use super::{callbacks, order, status};
use crate::{
    checks::buffer,
    cl::raw,
    framework::{
        Check, CheckSpec,
        context::api_clause,
        requirement::{OPENCL_1_1, OPENCL_1_2},
    },
};

const EVENT_CLAUSE: &str = api_clause!("Event Objects");
const FLUSH_CLAUSE: &str = api_clause!("Flush and Finish");

/// `CopyChain` launches a kernel if the check declares `buffer::create_source`.
#[rustfmt::skip]
pub fn create_checks() -> Vec<Check> {
    let checks = CheckSpec::create_checks_with_program(buffer::create_source, &[
        ("event.launch.flush", FLUSH_CLAUSE, &[], status::check_flush),
        ("event.launch.wait", EVENT_CLAUSE, &[OPENCL_1_1], status::check_wait),
        ("event.launch.finish", FLUSH_CLAUSE, &[OPENCL_1_1], status::check_finish),
        ("event.launch.released_early", EVENT_CLAUSE, &[OPENCL_1_1], status::check_early_release),
        ("event.launch.user_events", EVENT_CLAUSE, &[OPENCL_1_1], status::check_multiple_user_events),
        ("event.launch.callbacks", EVENT_CLAUSE, &[OPENCL_1_2], |check| callbacks::check_status_callbacks(check, &[raw::CL_SUBMITTED, raw::CL_RUNNING, raw::CL_COMPLETE])),
    ]);
        // The declared program is built for one device.
    let order_specs = order::create_specs("event.launch", |setup_name| setup_name != "two_devices");
    let order_checks = order_specs.into_iter().map(|spec| spec.with_program(buffer::create_source).into_check());
    checks.into_iter().chain(order_checks).collect()
}
