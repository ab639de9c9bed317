//! Usage errors, and machines with no usable driver.

use crate::support::{CommandResult, Driver, DriverConfig};

#[test]
fn usage_errors_are_reported() {
    for (arguments, message) in [
        ("", "Usage"),
        ("frobnicate", "no command"),
        ("run --frobnicate", "--frobnicate"),
        ("run --tier huge", "smoke, standard or full"),
        ("run --widths 5", "1, 2, 3, 4, 8 or 16"),
        ("run --jobs 0", "--jobs"),
        ("run --max-memory lots", "--max-memory"),
        ("run math.pow.float --input 1,x", "--input"),
        ("run math.pow.float --input 1", "--input"),
        ("run device --input 1", "no selected check takes an input"),
        ("run --shard 3/2", "from 1 to 2"),
        ("run --resume", "needs --out"),
        ("list pow.flaot", "the nearest is math.pow.float"),
        ("run no.such.check", "matches no check"),
    ] {
        CommandResult::from_command(
            &mut DriverConfig::from_driver(Driver::Intel).create_clcheck_command(arguments),
        )
        .assert_exit(2, message);
    }
}

#[test]
fn missing_driver_or_device_is_reported() {
    let intel = DriverConfig::from_driver(Driver::Intel);
    intel.run_checks("--library /no/such/library.so").assert_exit(3, "/no/such/library.so");
    intel.run_checks("--device 9").assert_exit(3, "no device matches");
    DriverConfig::from_faults("drop_launches")
        .run_checks("--platform nobody")
        .assert_exit(3, "no device matches");
}
