//! The atomic operations of OpenCL C 1.x: their semantics, requirements and inputs, and the program
//! that calls them.

use crate::{
    device::{Capabilities, Scalar, Version},
    framework::Requirement,
    inputs::Random,
    program::{Source, template::fill_template},
};

const KERNEL_TEMPLATE: &str = include_str!("../../../kernels/atomic.cl");
pub const CALLS_PER_WORK_ITEM: usize = 4;

/// The version that added the 32-bit `atomic_` functions.
const CORE_VERSION: Version = Version(1, 1);

/// Computes the new value from the old value and the operands `a` and `b`.
type UpdateFn = fn(i128, i128, i128) -> i128;

pub struct AtomicOperation {
    pub name: &'static str,
    /// The text of the arguments after the pointer.
    arguments: &'static str,
    /// Whether its `atom_` form is in the `extended` extensions, and not in the `base` ones.
    is_extended: bool,
    pub update: UpdateFn,
}

#[rustfmt::skip]
static OPERATIONS: [AtomicOperation; 11] = [
    AtomicOperation::new("xchg", ", a", false, |_, a, _| a),
    AtomicOperation::new("add", ", a", false, |old, a, _| old + a),
    AtomicOperation::new("sub", ", a", false, |old, a, _| old - a),
    AtomicOperation::new("inc", "", false, |old, _, _| old + 1),
    AtomicOperation::new("dec", "", false, |old, _, _| old - 1),
    AtomicOperation::new("cmpxchg", ", a, b", false, |old, a, b| if old == a { b } else { old }),
    AtomicOperation::new("min", ", a", true, |old, a, _| old.min(a)),
    AtomicOperation::new("max", ", a", true, |old, a, _| old.max(a)),
    AtomicOperation::new("and", ", a", true, |old, a, _| old & a),
    AtomicOperation::new("or", ", a", true, |old, a, _| old | a),
    AtomicOperation::new("xor", ", a", true, |old, a, _| old ^ a),
];

/// `float` has only `xchg`.
pub fn list_operations(scalar: Scalar) -> &'static [AtomicOperation] {
    if scalar == Scalar::Float { &OPERATIONS[..1] } else { &OPERATIONS }
}

/// Lists the extensions that together provide the `atom_` functions of `scalar`.
fn list_extensions(scalar: Scalar, is_extended: bool) -> &'static [&'static str] {
    match (scalar.get_bit_width(), is_extended) {
        (64, false) => &["cl_khr_int64_base_atomics"],
        (64, true) => &["cl_khr_int64_extended_atomics"],
        (_, false) => &["cl_khr_global_int32_base_atomics", "cl_khr_local_int32_base_atomics"],
        (_, true) => {
            &["cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_extended_atomics"]
        }
    }
}

impl AtomicOperation {
    const fn new(
        name: &'static str,
        arguments: &'static str,
        is_extended: bool,
        update: UpdateFn,
    ) -> Self {
        Self { name, arguments, is_extended, update }
    }

    /// Lists what a device needs to have the `atomic_` or the `atom_` form for `scalar`.
    pub fn list_requirements(&self, scalar: Scalar) -> Vec<Requirement> {
        let extensions = list_extensions(scalar, self.is_extended).iter();
        let mut requirements = vec![Requirement::ScalarType(scalar)];
        match scalar {
            Scalar::Float => requirements.push(Requirement::ApiVersion(CORE_VERSION)),
            Scalar::Long | Scalar::Ulong => {
                requirements.extend(extensions.map(|name| Requirement::Extension(name)));
            }
            _ => requirements
                .extend(extensions.map(|name| Requirement::VersionOrExtension(CORE_VERSION, name))),
        }
        requirements
    }

    /// Generates the initial value, and two operands for each of `call_count` calls. They are chosen
    /// so that the value keeps changing.
    pub fn generate_inputs(
        &self,
        random: &mut Random,
        scalar: Scalar,
        call_count: usize,
    ) -> (u64, Vec<u64>) {
        let (bit_width, mask) = (scalar.get_bit_width(), scalar.get_mask());
        let (base, sign_bit) = (random.next_u64(), 1 << (bit_width - 1));
        let comparands = [base, base ^ 1, base ^ sign_bit, !base];
        let generate_operand = |_| {
            let (bits, single_bit) =
                (random.next_u64(), 1 << random.next_below(bit_width as usize));
            let sparse_bits = if random.is_one_in(16) { single_bit } else { 0 };
            mask & match self.name {
                _ if scalar == Scalar::Float => scalar.encode_integer((bits >> 41).into()),
                "cmpxchg" => random.choose_from(&comparands),
                "and" => !sparse_bits,
                "or" => sparse_bits,
                _ => bits,
            }
        };
        let operands: Vec<u64> = (0..2 * call_count).map(generate_operand).collect();
        let initial_value = match self.name {
            "and" => u64::MAX,
            "or" => 0,
            // The carry or borrow crosses between the low and the high half.
            "inc" => (mask >> (bit_width / 2)) - 2,
            "dec" => (1 << (bit_width / 2)) + 2,
            _ => operands[1],
        };
        (initial_value & mask, operands)
    }
}

/// Lists the prefix and operation of each function that the device has for `scalar`. The index of a
/// function selects its case in the kernel.
pub fn list_functions(
    capabilities: &Capabilities,
    scalar: Scalar,
) -> Vec<(&'static str, &'static AtomicOperation)> {
    let mut functions = Vec::new();
    for operation in list_operations(scalar) {
        if scalar.get_bit_width() == 32 && capabilities.version >= CORE_VERSION {
            functions.push(("atomic", operation));
        }
        let mut extensions = list_extensions(scalar, operation.is_extended).iter();
        if scalar != Scalar::Float && extensions.all(|name| capabilities.has_extension(name)) {
            functions.push(("atom", operation));
        }
    }
    functions
}

pub fn create_source(capabilities: &Capabilities, scalar: Scalar) -> Source {
    let pragmas: String = [false, true]
        .into_iter()
        .flat_map(|is_extended| list_extensions(scalar, is_extended))
        .filter(|name| capabilities.has_extension(name))
        .map(|name| format!("#pragma OPENCL EXTENSION {name} : enable\n"))
        .collect();
    let mut cases = String::new();
    for (index, (prefix, operation)) in list_functions(capabilities, scalar).iter().enumerate() {
        let AtomicOperation { name, arguments, .. } = operation;
        cases += &format!(
            "        case {index}: olds[k] = is_local ? {prefix}_{name}(&shared{arguments}) \
             : {prefix}_{name}(cells{arguments}); break;\n"
        );
    }
    let text = fill_template(
        KERNEL_TEMPLATE,
        &[
            ("PRAGMAS", &pragmas),
            ("T", scalar.get_name()),
            ("ROUNDS", &CALLS_PER_WORK_ITEM.to_string()),
            ("CASES", &cases),
        ],
    );
    Source::from_opencl_c(format!("atomic-{scalar}"), text, "")
}
