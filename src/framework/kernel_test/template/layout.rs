//! Lays out the outputs of a kernel test's instances in one buffer, and evaluates their expected
//! values.

use super::{
    OutputSpec, ParseError, ParseErrorKind, TemplateTest,
    definition::Instance,
    expression::{Expression, Symbol},
};
use crate::{
    device::Scalar,
    framework::{kernel_test::model::Expected, launch::GUARD_SIZE},
};

/// The limit on the outputs of all instances of one check.
const MAX_OUTPUT_COUNT: usize = 1 << 22;

/// The limit on the operands and operators that are evaluated for those outputs.
const MAX_OPERATION_COUNT: usize = 1 << 28;

/// The values of `KEEP` and `ANY`, which no 64-bit output can have.
const UNMODIFIED: i128 = i128::MIN;
const UNSPECIFIED: i128 = i128::MAX;

/// The offsets are those for the test's maximum work-group size, so that the program does not depend
/// on the size that the built kernel supports.
pub struct OutputLayout<'a> {
    pub test: &'a TemplateTest,
    pub address_bits: u32,
    pub regions: Vec<InstanceRegion<'a>>,
    /// In bytes, with a guard before and after each region.
    pub buffer_size: usize,
}

/// The outputs of one instance.
pub struct InstanceRegion<'a> {
    pub instance: Instance<'a>,
    /// In bytes.
    pub offset: usize,
    /// The `COUNT` of each `OutputSpec`, at the maximum work-group size.
    pub max_counts: Vec<usize>,
}

/// The expected outputs of one instance.
#[derive(Default)]
pub struct InstanceOutputs {
    pub values: Vec<Expected>,
    /// How many of the values each `OutputSpec` gives.
    pub counts: Vec<usize>,
}

impl<'a> OutputLayout<'a> {
    pub fn new(
        test: &'a TemplateTest,
        instances: &[Instance<'a>],
        address_bits: u32,
    ) -> Result<Self, ParseError> {
        let (mut regions, mut buffer_size) = (Vec::new(), GUARD_SIZE);
        let (mut remaining_count, mut operation_count) = (MAX_OUTPUT_COUNT, 0usize);
        for &instance in instances {
            let work_group_size = test.max_work_group_size;
            let context =
                EvaluationContext { test, instance, address_bits, work_group_size, input: &[] };
            let (mut max_counts, mut output_count) = (Vec::new(), 0);
            for spec in &test.outputs {
                let max_count = (remaining_count - output_count) / spec.values.len();
                let count = context.evaluate_count(spec, max_count)?;
                output_count += count * spec.values.len();
                max_counts.push(count);
                let length = spec.values.iter().map(Expression::count_instructions).sum();
                operation_count = operation_count.saturating_add(count.saturating_mul(length));
                if operation_count > MAX_OPERATION_COUNT {
                    let (quantity, limit) = ("operations to evaluate", MAX_OPERATION_COUNT);
                    return Err(context
                        .create_error(spec, ParseErrorKind::LimitExceeded { quantity, limit }));
                }
            }
            remaining_count -= output_count;
            regions.push(InstanceRegion { instance, offset: buffer_size, max_counts });
            let region_size = output_count * instance.output_scalar.get_size();
            buffer_size += region_size.next_multiple_of(GUARD_SIZE) + GUARD_SIZE;
        }
        Ok(Self { test, address_bits, regions, buffer_size })
    }

    /// Returns the expected outputs of each region.
    pub fn evaluate_outputs(
        &self,
        input: &[u8],
        work_group_size: usize,
    ) -> Result<Vec<InstanceOutputs>, ParseError> {
        let Self { test, address_bits, .. } = *self;
        let evaluate_region =
            |&InstanceRegion { instance, ref max_counts, .. }: &InstanceRegion| {
                let context =
                    EvaluationContext { test, instance, address_bits, work_group_size, input };
                let mut outputs = InstanceOutputs::default();
                for (spec, &max_count) in test.outputs.iter().zip(max_counts) {
                    let count = context.evaluate_count(spec, max_count)?;
                    outputs.counts.push(count * spec.values.len());
                    for repeat_index in 0..count {
                        for expression in &spec.values {
                            let value =
                                context.evaluate_expression(spec, expression, repeat_index)?;
                            outputs.values.push(match value {
                                UNMODIFIED => Expected::Unmodified,
                                UNSPECIFIED => Expected::Any,
                                _ => Expected::Bits(value as u64),
                            });
                        }
                    }
                }
                Ok(outputs)
            };
        self.regions.iter().map(evaluate_region).collect()
    }
}

/// The values of the symbols in the expressions of one instance.
struct EvaluationContext<'a> {
    test: &'a TemplateTest,
    instance: Instance<'a>,
    address_bits: u32,
    work_group_size: usize,
    input: &'a [u8],
}

impl EvaluationContext<'_> {
    fn evaluate_count(&self, spec: &OutputSpec, max_count: usize) -> Result<usize, ParseError> {
        let count = self.evaluate_expression(spec, &spec.count, 0)?;
        let valid_count = usize::try_from(count).ok().filter(|&count| count <= max_count);
        valid_count.ok_or_else(|| {
            self.create_error(spec, ParseErrorKind::CountOutOfRange { count, max_count })
        })
    }

    fn evaluate_expression(
        &self,
        spec: &OutputSpec,
        expression: &Expression,
        repeat_index: usize,
    ) -> Result<i128, ParseError> {
        expression
            .evaluate_with(|symbol, argument| self.resolve_symbol(symbol, argument, repeat_index))
            .ok_or_else(|| self.create_error(spec, ParseErrorKind::UndefinedValue))
    }

    fn create_error(&self, spec: &OutputSpec, kind: ParseErrorKind) -> ParseError {
        ParseError { path: self.test.path.clone(), line_number: spec.line_number, kind }
    }

    fn resolve_symbol(&self, symbol: Symbol, argument: i128, repeat_index: usize) -> Option<i128> {
        let Instance { scalar, width, output_scalar, .. } = self.instance;
        Some(match symbol {
            Symbol::InputElement => self.read_input(scalar, argument)?,
            Symbol::InputWord => self.read_input(Scalar::Uint, argument)?,
            Symbol::InputByte => self.read_input(Scalar::Uchar, argument)?,
            Symbol::EncodeInteger => encode_exactly(output_scalar, argument)?.into(),
            Symbol::ToSigned => scalar.to_integer_type(true).decode_integer(argument as u64),
            Symbol::RepeatIndex => repeat_index as i128,
            Symbol::Unmodified => UNMODIFIED,
            Symbol::Unspecified => UNSPECIFIED,
            Symbol::Width => width as i128,
            Symbol::StorageWidth => self.instance.get_storage_width() as i128,
            Symbol::ScalarSize => scalar.get_size() as i128,
            Symbol::PointerSize => (self.address_bits / 8).into(),
            Symbol::WorkGroupSize => self.work_group_size as i128,
            Symbol::GlobalSize => (self.work_group_size * self.test.work_group_count) as i128,
        })
    }

    /// Returns `None` if `index` is outside the input.
    fn read_input(&self, scalar: Scalar, index: i128) -> Option<i128> {
        let bytes = self.input.chunks_exact(scalar.get_size()).nth(index.try_into().ok()?)?;
        Some(scalar.decode_integer(scalar.unpack_values(bytes)[0]))
    }
}

/// Returns the bits of `number` in `scalar`. A floating-point type must represent it exactly.
fn encode_exactly(scalar: Scalar, number: i128) -> Option<u64> {
    if let Some(format) = scalar.get_float_format().filter(|_| number != 0) {
        let exponent = u64::try_from(number.unsigned_abs()).ok()?.ilog2();
        if exponent - number.trailing_zeros() > format.fraction_bits
            || exponent as i32 > format.get_max_exponent()
        {
            return None;
        }
    }
    Some(scalar.encode_integer(number))
}

#[cfg(test)]
mod tests {
    use super::{super::parse_template_test, *};

    /// Evaluates `lines`, which start at line 3, with the input bytes 0 to 7 and work-groups of 2.
    fn evaluate_lines(lines: &str) -> Result<Vec<Option<u64>>, String> {
        let text = format!("// clause: none\n// group: 4\n{lines}");
        let test = parse_template_test("test.cl".as_ref(), &text).unwrap();
        let outputs = OutputLayout::new(&test, &test.list_instances(&test.scalar_types), 64)
            .and_then(|layout| layout.evaluate_outputs(&[0, 1, 2, 3, 4, 5, 6, 7], 2))
            .map_err(|error| error.to_string())?;
        let get_bits =
            |value: &Expected| if let Expected::Bits(bits) = *value { Some(bits) } else { None };
        Ok(outputs[0].values.iter().map(get_bits).collect())
    }

    #[test]
    fn values_repeat_for_each_index() {
        let actual = evaluate_lines("// GROUP => byte[i + 4], ANY\n// => POINTER, i ? in[9] : 1");
        assert_eq!(actual.unwrap(), [Some(4), None, Some(5), None, Some(8), Some(1)]);
        assert_eq!(evaluate_lines("// => whole(-2048)\n// types: half").unwrap(), [Some(0xe800)]);
    }

    #[test]
    fn evaluation_errors_name_the_line() {
        for (lines, cause) in [
            ("// => 1 / byte[0]", "the value is undefined"),
            ("// => in[2]", "the value is undefined"),
            ("// => whole(2049)\n// types: half", "the value is undefined"),
            ("// => whole(65536)\n// types: half", "the value is undefined"),
            ("// -1 => 0", "COUNT: expected 0 to 4194304, actual -1"),
            ("// 1 << 22 => 0, 0", "COUNT: expected 0 to 2097152"),
            (&format!("// 1 << 22 => {}1", "1 + ".repeat(40)), "more than 268435456 operations"),
            ("// 4 / GROUP => 0", "COUNT: expected 0 to 1, actual 2"),
        ] {
            let message = evaluate_lines(lines).unwrap_err();
            assert!(message.starts_with(&format!("test.cl:3: {cause}")), "{message}");
        }
    }
}
