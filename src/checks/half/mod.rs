//! The `half` suite: `vload_half` and `vstore_half`, which do not require `cl_khr_fp16`.

use super::convert::{ROUNDING_MODES, with_conversion_inputs};
use crate::{
    config::WIDTHS,
    device::{
        Feature,
        Scalar::{self, Double, Float, Half, Uchar, Ushort},
    },
    framework::{
        Check, Requirement,
        value::{
            Binding, BuiltinOperation, InputStrategy, KernelBody, OperationBatch,
            format_vector_type,
        },
    },
    inputs::special,
    oracle::{
        AcceptedValues, AccuracyRule, FloatMode, conversion::Conversion,
        prefilter::with_constant_result,
    },
    program::template::fill_template,
    softfloat::Rounding,
    sweep::get_column_offsets,
};

const CLAUSE: &str = "OpenCL C, \"Vector Data Load and Store Functions\"";
const LOCAL_WORK_GROUP_SIZE: usize = 8;
const ALIGNED: &str = "__attribute__((aligned(32)))";
/// The value that the kernel writes to the bytes on both sides of each store.
const GUARD_BYTE: u64 = 0xa5;
/// The kernel's weighted sums of the guard bytes, if the store left them intact.
const GUARD_CHECKSUM: u64 = (GUARD_BYTE + 3 * GUARD_BYTE) % 0x100 * 0x101;
/// The number of vectors in the `__constant` table. It is far below the minimum
/// `CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE`.
const CONSTANT_SLOTS: usize = 4;

#[derive(Clone, Copy)]
struct AddressSpace {
    suffix: &'static str,
    qualifier: &'static str,
    slots: &'static str,
    max_work_group_size: Option<usize>,
}

const GLOBAL: AddressSpace = AddressSpace {
    suffix: "",
    qualifier: "__global",
    slots: include_str!("../../../kernels/half/global.cl"),
    max_work_group_size: None,
};
const LOCAL: AddressSpace = AddressSpace {
    suffix: "_local",
    qualifier: "__local",
    slots: include_str!("../../../kernels/half/local.cl"),
    max_work_group_size: Some(LOCAL_WORK_GROUP_SIZE),
};
const PRIVATE: AddressSpace = AddressSpace {
    suffix: "_private",
    qualifier: "__private",
    slots: include_str!("../../../kernels/half/private.cl"),
    // A CPU driver may allocate the private memory of a whole work-group on one thread's stack.
    max_work_group_size: Some(256),
};
const GENERIC: AddressSpace = AddressSpace { suffix: "_generic", qualifier: "", ..GLOBAL };

/// A `vload_half` or `vstore_half` function. The aligned forms (`vloada_`, `vstorea_`) have no
/// scalar version.
#[derive(Clone, Copy)]
struct HalfAccess {
    prefix: &'static str,
    is_aligned: bool,
    rounding_suffix: &'static str,
}

impl HalfAccess {
    fn get_function_name(self, width: usize) -> String {
        let (aligned, width) = (
            if self.is_aligned { "a" } else { "" },
            if width == 1 { String::new() } else { width.to_string() },
        );
        format!("{}{aligned}_half{width}{}", self.prefix, self.rounding_suffix)
    }

    /// Returns the distance between consecutive vectors, in `half` elements.
    fn get_stride(self, width: usize) -> usize {
        if self.is_aligned { width.next_power_of_two() } else { width }
    }

    fn get_widths(self) -> &'static [usize] {
        &WIDTHS[usize::from(self.is_aligned)..]
    }

    fn generate_kernel_body(
        self,
        template: &str,
        address_space: AddressSpace,
        results: &[Scalar],
        width: usize,
    ) -> KernelBody {
        let scratch = get_column_offsets(results)[results.len()].to_string();
        let slots = fill_template(address_space.slots, &[("SCRATCH", &scratch)]);
        let values = [
            ("SLOTS", &*slots),
            ("SPACE", address_space.qualifier),
            ("FUNCTION", &self.get_function_name(width)),
            ("WIDTH", &width.to_string()),
            ("STRIDE", &self.get_stride(width).to_string()),
            ("MARK", &GUARD_BYTE.to_string()),
            ("BYTES", &format_vector_type(Uchar, width)),
        ];
        let is_local = address_space.suffix == LOCAL.suffix;
        let local_slots = || {
            format!("    __local uchar local_slots[{LOCAL_WORK_GROUP_SIZE} * 3 * 32] {ALIGNED};\n")
        };
        KernelBody {
            declarations: is_local.then(local_slots).unwrap_or_default(),
            max_work_group_size: address_space.max_work_group_size,
            // The worst case is width 3: three slots of four `half` values for three inputs.
            scratch_bytes: if address_space.slots == GLOBAL.slots { 8 } else { 0 },
            ..KernelBody::from_statements(fill_template(template, &values))
        }
    }

    fn create_builtin(
        self,
        address_space: AddressSpace,
        scalar: Scalar,
        create_named: impl FnOnce(String) -> BuiltinOperation,
    ) -> BuiltinOperation {
        let builtin = create_named(format!(
            "half.{}{}.{scalar}",
            self.get_function_name(1),
            address_space.suffix
        ));
        let requirement = if address_space.suffix == GENERIC.suffix {
            Requirement::Feature(&Feature::GENERIC_ADDRESS_SPACE)
        } else {
            builtin.requirement
        };
        BuiltinOperation { types: vec![scalar], widths: self.get_widths(), requirement, ..builtin }
    }
}

fn create_load_rule(float_mode: &FloatMode) -> AccuracyRule {
    let conversion = Conversion { from: Half, to: Float, saturate: false, rounding: None };
    AccuracyRule { clause: CLAUSE, ..conversion.create_rule(&float_mode.to_half_storage_mode()) }
}

fn create_load(access: HalfAccess, address_space: AddressSpace) -> BuiltinOperation {
    let generate_body = move |width| KernelBody {
        operands: Some(Vec::new()),
        ..access.generate_kernel_body(
            include_str!("../../../kernels/half/load.cl"),
            address_space,
            &[Float],
            width,
        )
    };
    access.create_builtin(address_space, Float, |name| {
        BuiltinOperation::new(
            name,
            &[Half],
            |float_mode, _| create_load_rule(float_mode),
            generate_body,
        )
    })
}

/// Creates a load from `__constant` memory. The operand selects a vector in a table of special
/// values.
fn create_constant_load(access: HalfAccess) -> BuiltinOperation {
    let table = move |width| {
        special::list_values(Half)[..CONSTANT_SLOTS * access.get_stride(width)].to_vec()
    };
    let rule = move |float_mode: &FloatMode, width: usize| {
        let (rule, table) = (create_load_rule(float_mode), table(width));
        AccuracyRule::new(&[Uchar], &vec![Float; width], CLAUSE, move |bits| {
            let slot =
                &table[bits[0] as usize % CONSTANT_SLOTS * access.get_stride(width)..][..width];
            slot.iter().flat_map(|&half| rule.get_accepted_values(&[half])).collect()
        })
    };
    let generate_body = move |width| {
        let table =
            Vec::from_iter(table(width).iter().map(|bits| format!("{bits:#06x}"))).join(", ");
        let values = [
            ("WIDTH", &*width.to_string()),
            ("FUNCTION", &access.get_function_name(width)),
            ("SLOTS", &CONSTANT_SLOTS.to_string()),
        ];
        let body = fill_template(include_str!("../../../kernels/half/load_constant.cl"), &values);
        let declarations =
            format!("    __constant ushort table{width}[] {ALIGNED} = {{{table}}};\n");
        KernelBody { declarations, ..KernelBody::from_statements(body) }
            .with_bindings(vec![Binding::from_lanes(0, 1)], Binding::from_lanes(0, width))
    };
    let address_space = AddressSpace { suffix: "_constant", ..GLOBAL };
    access.create_builtin(address_space, Float, |name| {
        BuiltinOperation::new(name, &[Uchar], rule, generate_body)
            .with_cross_lane_widths(access.get_widths())
    })
}

/// Creates the rule for a store. The second result is the checksum of the guard bytes. Without a
/// `rounding` suffix the specification requires round to nearest even, but a device whose default
/// float mode is round toward zero may use that mode.
fn create_store_rule(
    from: Scalar,
    rounding: Option<Rounding>,
    float_mode: &FloatMode,
) -> AccuracyRule {
    let rule = |rounding| {
        Conversion { from, to: Half, saturate: false, rounding: Some(rounding) }
            .create_rule(&float_mode.to_half_storage_mode())
    };
    let mut specified_rule = rule(rounding.unwrap_or(Rounding::NearestEven));
    let device_rule = rule(rounding.unwrap_or(float_mode.get_arithmetic(Float).rounding));
    AccuracyRule {
        may_flush_operands: specified_rule.may_flush_operands,
        prefilter: specified_rule
            .prefilter
            .take()
            .map(|prefilter| with_constant_result(prefilter, GUARD_CHECKSUM)),
        ..AccuracyRule::new(&[from], &[Half, Ushort], CLAUSE, move |bits| {
            let accepted = (specified_rule.reference)(bits)
                .into_iter()
                .chain((device_rule.reference)(bits))
                .reduce(AcceptedValues::or);
            accepted
                .into_iter()
                .chain([AcceptedValues::from_bits(Ushort, GUARD_CHECKSUM)])
                .collect()
        })
    }
}

fn create_store(
    access: HalfAccess,
    address_space: AddressSpace,
    from: Scalar,
    rounding: Option<Rounding>,
) -> BuiltinOperation {
    let rule = move |float_mode: &FloatMode, _| create_store_rule(from, rounding, float_mode);
    let generate_body = move |width| KernelBody {
        results: Some(Vec::new()),
        ..access.generate_kernel_body(
            include_str!("../../../kernels/half/store.cl"),
            address_space,
            &[Half, Ushort],
            width,
        )
    };
    let builtin = access.create_builtin(address_space, from, |name| {
        with_conversion_inputs(BuiltinOperation::new(name, &[from], rule, generate_body), Half)
    });
    BuiltinOperation { standard_samples: 1 << 23, ..builtin }
}

pub fn create_checks() -> Vec<Check> {
    let mut checks = Vec::new();
    for is_aligned in [false, true] {
        let access = HalfAccess { prefix: "vload", is_aligned, rounding_suffix: "" };
        let loads = [GLOBAL, LOCAL, PRIVATE, GENERIC]
            .map(|address_space| create_load(access, address_space));
        checks.extend(
            OperationBatch::new(loads.into_iter().chain([create_constant_load(access)]))
                .create_checks(InputStrategy::Sweep),
        );
        for (address_space, from) in [GLOBAL, LOCAL, PRIVATE, GENERIC]
            .into_iter()
            .flat_map(|address_space| [(address_space, Float), (address_space, Double)])
        {
            let stores = ROUNDING_MODES.map(|(rounding_suffix, rounding)| {
                create_store(
                    HalfAccess { prefix: "vstore", is_aligned, rounding_suffix },
                    address_space,
                    from,
                    rounding,
                )
            });
            // The conversion of a literal does not depend on the address space, so it is checked
            // once.
            checks.extend(OperationBatch::new(stores).create_checks(
                if address_space.suffix == PRIVATE.suffix {
                    InputStrategy::Combined
                } else {
                    InputStrategy::Sweep
                },
            ));
        }
    }
    checks
}
