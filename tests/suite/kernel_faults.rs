//! The checks for miscompiled kernels and for misordered launches detect injected faults.

use crate::support::{Driver, DriverConfig, assert_program_built};

/// Each row is a fault that changes a program's results, and the check that must fail.
#[track_caller]
fn assert_wrong_results_detected(driver: Driver, rows: &[(&str, &str)]) {
    DriverConfig::from_driver(driver).assert_detects(rows).iter().for_each(assert_program_built);
}

#[test]
fn detects_synchronization_faults() {
    assert_wrong_results_detected(
        Driver::Intel,
        &[
            ("rewrite=barrier(CLK_LOCAL_MEM_FENCE)~", "kernel.barrier.nested"),
            ("rewrite=barrier(fence)~", "kernel.barrier.group_sizes"),
            ("rewrite=count; stride; 0~GROUP; stride; 0", "kernel.async_copy.strides.float"),
        ],
    );
    // The Intel runtime fails this check without an injected fault.
    let fault = "rewrite=a = fma(c; difference; sum); b~sum = a = fma(c; difference; sum); b";
    assert_wrong_results_detected(Driver::Pocl, &[(fault, "kernel.barrier.private_values.double")]);
}

#[test]
fn detects_faults_that_affect_only_launches() {
    assert_wrong_results_detected(
        Driver::Intel,
        &[
            ("launch_without_wait_list", "event.launch.out_of_order.wait_list"),
            ("barrier_without_list", "event.launch.two_queues.barrier_list"),
            ("launch_without_wait_list", "event.launch.user_events"),
            ("launch_without_wait_list", "event.launch.callbacks"),
            ("finish_only_flushes", "event.launch.finish"),
        ],
    );
}

#[test]
fn detects_work_item_faults() {
    assert_wrong_results_detected(
        Driver::Intel,
        &[
            ("rewrite=if (n - id >= 0)~if ((uint)n >= id)", "kernel.control.local_id"),
            ("define=get_global_id(d) (get_global_id(d) & 0x3fff)", "kernel.range.large"),
            (
                "rewrite=get_num_sub_groups()~get_local_size(0) / 8",
                "kernel.sub_group.required_size",
            ),
            ("rewrite=get_sub_group_size()~get_local_size(0)", "kernel.sub_group.default_size"),
        ],
    );
}

#[test]
fn detects_expression_faults() {
    assert_wrong_results_detected(
        Driver::Intel,
        &[
            ("rewrite=low24 * low24 >> 32~(ulong)(uint)(low24 * low24) >> 32", "kernel.known_bits"),
            (
                "rewrite=* LOAD(3 * ID + 1; in)~* (LOAD(3 * ID + 1; in) & 0xffffffff)",
                "kernel.arithmetic.multiply_add",
            ),
            ("define=INFINITY MAXFLOAT", "kernel.constants.comparisons"),
            ("rewrite=vectors[1].s10~vectors[1].s01", "kernel.vector.component_stores"),
            ("rewrite=offset; memory + misalignment~offset; memory", "kernel.vstore.offsets.float"),
        ],
    );
}

#[test]
fn detects_layout_faults() {
    assert_wrong_results_detected(
        Driver::Intel,
        &[
            ("rewrite=__attribute__((packed))~", "kernel.layout.members"),
            (
                "rewrite=} padded~} __attribute__((packed; aligned(2))) padded",
                "kernel.alignment.aggregate",
            ),
            (
                "rewrite=local struct~local struct __attribute__((packed; aligned(2)))",
                "kernel.alignment.local_aggregate",
            ),
        ],
    );
}

/// The numbers are SPIR-V opcodes, as in `spirv/words.txt`.
#[test]
fn detects_spirv_instruction_faults() {
    assert_wrong_results_detected(
        Driver::Intel,
        &[
            ("change_instruction=129:131", "spirv.math.add.float"),
            ("change_instruction=136:133", "spirv.math.divide.double"),
            ("change_instruction=194:196", "spirv.control.both_branches"),
            ("change_instruction=200:126", "spirv.vector.every_lane"),
            ("change_instruction=236:237", "atomic.spirv.min.int"),
            ("change_instruction=232:233", "atomic.spirv.inc.uint"),
            ("swap_last_operands=231", "atomic.spirv.cmpxchg_weak.uint"),
            ("truncate_literal=12", "spirv.memory.copy_sized"),
            ("truncate_literal=0x05060708", "spirv.value.struct_stores"),
            ("truncate_literal=2047", "spirv.value.narrow"),
        ],
    );
}
