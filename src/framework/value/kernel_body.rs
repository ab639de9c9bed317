//! Generates the statements of a value kernel: load the operands, compute, and store the results.

use crate::{
    device::{Scalar, ScalarValue},
    oracle::AccuracyRule,
    softfloat::Format,
    sweep::get_column_offsets,
};

const OPERAND_NAMES: [&str; 4] = ["x", "y", "z", "w"];
const RESULT_NAMES: [&str; 2] = ["r", "s"];

/// How a kernel variable maps to buffer columns, which are identified by index.
#[derive(Clone, Debug)]
pub enum Binding {
    /// A vector of consecutive values.
    Packed(usize),
    /// A scalar that all lanes share.
    Shared(usize),
    /// A vector with a lane from each column.
    Lanes(Vec<usize>),
}

#[derive(Clone, Debug, Default)]
pub struct KernelBody {
    /// The bindings of `x`, `y`, `z` and `w`. `None` binds each column as a packed vector.
    pub operands: Option<Vec<Binding>>,
    /// The bindings of `r` and `s`, with the same default.
    pub results: Option<Vec<Binding>>,
    /// Indices of the operands that are scalars at every width.
    pub scalar_operands: &'static [usize],
    /// Newline-terminated statements that assign the results.
    pub code: String,
    /// Newline-terminated declarations at kernel scope, shared by all cases.
    pub declarations: String,
    /// Set if the kernel has a fixed-size local array with one slot per work-item.
    pub max_work_group_size: Option<usize>,
    /// Bytes per input that the code may use after the last result column.
    pub scratch_bytes: usize,
}

/// Returns the OpenCL C type name, such as `float` or `float4`.
pub fn format_vector_type(scalar: Scalar, width: usize) -> String {
    if width == 1 { scalar.to_string() } else { format!("{scalar}{width}") }
}

/// Returns a constant expression with exactly the bits of `value`.
fn format_literal(value: ScalarValue) -> String {
    let scalar = value.scalar;
    match scalar.get_float_format() {
        Some(format) if format.get_magnitude(value.bits) < format.get_infinity_bits() => {
            format!("({scalar}){value}{}", if format == Format::DOUBLE { "" } else { "f" })
        }
        _ => format!("as_{scalar}(({}){})", scalar.to_integer_type(false), value.format_bits()),
    }
}

impl Binding {
    /// Binds a vector to `width` consecutive columns, starting at `first`.
    pub fn from_lanes(first: usize, width: usize) -> Self {
        Self::Lanes((first..first + width).collect())
    }

    fn get_type_name(&self, scalars: &[Scalar], width: usize) -> String {
        match self {
            Self::Packed(column) => format_vector_type(scalars[*column], width),
            Self::Shared(column) => format_vector_type(scalars[*column], 1),
            Self::Lanes(columns) => format_vector_type(scalars[columns[0]], columns.len()),
        }
    }

    /// Returns an expression that loads the variable or, if `inputs` is given, builds it from
    /// literals.
    fn generate_load(
        &self,
        scalars: &[Scalar],
        width: usize,
        inputs: Option<&[Vec<u64>]>,
    ) -> String {
        let (offsets, type_name) =
            (get_column_offsets(scalars), self.get_type_name(scalars, width));
        let constant = |input: &Vec<u64>, column: usize| {
            format_literal(scalars[column].with_bits(input[column]))
        };
        let lanes: Vec<String> = match (self, inputs) {
            (&Self::Packed(column), Some(inputs)) => {
                inputs.iter().map(|input| constant(input, column)).collect()
            }
            (&Self::Shared(column), Some(inputs)) => vec![constant(&inputs[0], column)],
            (Self::Lanes(columns), Some(inputs)) => {
                columns.iter().map(|&column| constant(&inputs[0], column)).collect()
            }
            (&Self::Packed(column), None) if width == 3 => {
                vec![format!("LOAD3({}, {})", scalars[column], offsets[column])]
            }
            (&Self::Packed(column), None) => {
                vec![format!("LOAD({type_name}, {})", offsets[column])]
            }
            (&Self::Shared(column), None) => {
                vec![format!("SHARED({type_name}, {}, {width})", offsets[column])]
            }
            (Self::Lanes(columns), None) => columns
                .iter()
                .map(|&column| format!("LOAD({}, {})", scalars[column], offsets[column]))
                .collect(),
        };
        if let [lane] = &lanes[..] {
            lane.clone()
        } else {
            format!("({type_name})({})", lanes.join(", "))
        }
    }

    fn generate_stores(&self, name: &str, scalars: &[Scalar], width: usize) -> Vec<String> {
        let offsets = get_column_offsets(scalars);
        match self {
            Self::Lanes(columns) if columns.len() > 1 => {
                let store = |(lane, &column): (usize, &usize)| {
                    format!("STORE({}, {}, {name}.s{lane:x})", scalars[column], offsets[column])
                };
                columns.iter().enumerate().map(store).collect()
            }
            &Self::Packed(column) if width == 3 => {
                vec![format!("STORE3({}, {}, {name})", scalars[column], offsets[column])]
            }
            _ => vec![format!(
                "STORE({}, {}, {name})",
                self.get_type_name(scalars, width),
                offsets[self.get_first_column()]
            )],
        }
    }

    pub(super) fn get_first_column(&self) -> usize {
        match self {
            Self::Packed(column) | Self::Shared(column) => *column,
            Self::Lanes(columns) => columns[0],
        }
    }
}

impl KernelBody {
    /// Assigns `expression` to `r`.
    pub fn from_expression(expression: &str) -> Self {
        Self::from_statements(format!("    r = {expression};\n"))
    }

    pub fn from_statements(code: String) -> Self {
        Self { code, ..Self::default() }
    }

    /// Assigns to `r` a call of `function` with the first `operand_count` operand variables.
    pub fn from_call(function: &str, operand_count: usize) -> Self {
        Self::from_expression(&format!("{function}({})", OPERAND_NAMES[..operand_count].join(", ")))
    }

    pub fn with_bindings(self, operands: Vec<Binding>, result: Binding) -> Self {
        Self { operands: Some(operands), results: Some(vec![result]), ..self }
    }

    /// Makes the operands at the given indices scalars at every width.
    pub fn with_scalar_operands(self, scalar_operands: &'static [usize]) -> Self {
        Self { scalar_operands, ..self }
    }

    /// Returns the code of one case. The operand columns in `literal_mask` are written as literals
    /// from `inputs`; the others are loaded.
    pub(super) fn generate_statements(
        &self,
        rule: &AccuracyRule,
        width: usize,
        literal_mask: u64,
        inputs: &[Vec<u64>],
    ) -> String {
        let or_packed = |bindings: &Option<Vec<Binding>>, count: usize| {
            bindings.clone().unwrap_or_else(|| (0..count).map(Binding::Packed).collect())
        };
        let mut operands = or_packed(&self.operands, rule.operands.len());
        self.scalar_operands.iter().for_each(|&column| operands[column] = Binding::Shared(column));
        let results = or_packed(&self.results, rule.results.len());
        let line = |statement: String| format!("    {statement};\n");
        let mut text = String::new();
        for (binding, name) in operands.iter().zip(OPERAND_NAMES) {
            let is_literal = literal_mask >> binding.get_first_column() & 1 == 1;
            let value = binding.generate_load(&rule.operands, width, is_literal.then_some(inputs));
            text += &line(format!(
                "const {} {name} = {value}",
                binding.get_type_name(&rule.operands, width)
            ));
        }
        for (binding, name) in results.iter().zip(RESULT_NAMES) {
            text += &line(format!("{} {name}", binding.get_type_name(&rule.results, width)));
        }
        text += &self.code;
        for (binding, name) in results.iter().zip(RESULT_NAMES) {
            text.extend(binding.generate_stores(name, &rule.results, width).into_iter().map(line));
        }
        text
    }
}
