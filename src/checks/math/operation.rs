//! Implements `Operation` for a math function in one type and one variant.

use super::{
    function::{MathFunction, OperandKind, SamplingGrid},
    sampling::{constrain_integer_exponent, get_float_format},
};
use crate::{
    config::{Tier, WIDTHS},
    device::{Capabilities, Feature, Scalar, Version},
    framework::{
        Requirement,
        value::{BuiltinOperation, EdgeCaseMode, KernelBody, Operation, format_vector_type},
    },
    inputs::{
        BitRange, InputDomain, OperandDomain, Random, critical_points,
        special::{list_mixed_lanes, remove_duplicates, with_both_signs, with_neighbours},
    },
    oracle::{
        Accuracy, AccuracyRule, FloatMode, FloatRule, clause, integer::create_quiet_nan_rule,
    },
    outcome::EarlyExit,
    program::template::fill_template,
    softfloat::{Dyadic, Rounding},
    sweep::get_column_offsets,
};

/// One `double16` for each work-item then fills 1 KiB, the minimum `CL_DEVICE_LOCAL_MEM_SIZE`.
const LOCAL_WORK_GROUP_SIZE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressSpace {
    Private,
    Global,
    Local,
    Generic,
}

/// A way of calling or building a function that has a check of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MathVariant {
    Default,
    IntegerExponent,
    /// Built with `-cl-denorms-are-zero`.
    FlushToZero,
    /// The last operand is a scalar and the others are vectors.
    ScalarOperand,
    /// The second result is stored to this address space instead of private memory.
    Pointer(AddressSpace),
}

#[derive(Clone, Copy)]
pub struct MathOperation {
    pub function: &'static MathFunction,
    pub scalar: Scalar,
    pub variant: MathVariant,
}

impl MathOperation {
    pub fn create_float_rule(
        &self,
        float_mode: &FloatMode,
        edge_case_mode: EdgeCaseMode,
    ) -> FloatRule {
        let Self { function, scalar, variant } = *self;
        let mut arithmetic = float_mode.get_arithmetic(scalar);
        arithmetic.may_flush |= variant == MathVariant::FlushToZero || function.may_always_flush();
        let accuracy = function.get_accuracy(scalar, arithmetic.profile);
        let rounded_estimators =
            function.rounded_estimators.filter(|_| matches!(accuracy, Accuracy::Rounded));
        FloatRule {
            scalar,
            operands: OperandKind::to_scalars(function.operands, scalar),
            results: OperandKind::to_scalars(function.results, scalar),
            arithmetic,
            accuracy,
            family: function.family,
            returns_operand: function.returns_operand,
            is_lenient: false,
            has_exact_edge_cases: edge_case_mode == EdgeCaseMode::Exact,
            is_relaxed: false,
            domain: function.domain,
            reference: function.reference,
            estimators: rounded_estimators.unwrap_or(function.estimators),
        }
    }

    /// Wraps the operation as a single check called `name`, for suites that reuse `MathFunction`
    /// rows.
    pub fn to_builtin(self, name: String) -> BuiltinOperation {
        let rule = move |float_mode: &FloatMode, width| {
            self.create_rule(float_mode, width, EdgeCaseMode::Bounded)
        };
        let builtin = BuiltinOperation::new(name, &[self.scalar], rule, move |width| {
            self.generate_kernel_body(width)
        });
        BuiltinOperation { domain: Box::new(move || self.get_input_domain()), ..builtin }
    }

    /// Returns the zeros, poles and range thresholds of a unary function, and the inputs for which
    /// argument reduction is hardest.
    fn find_critical_points(&self) -> Vec<u64> {
        let format = get_float_format(self.scalar);
        if self.function.operands != [OperandKind::Real]
            || self.function.results[0] != OperandKind::Real
        {
            return Vec::new();
        }
        let rule = self.create_rule(&FloatMode::IEEE, 1, EdgeCaseMode::Exact);
        let grid = match self.function.grid {
            SamplingGrid::None => {
                return critical_points::find_thresholds(format, |x| {
                    rule.get_accepted_values(&[x])[0].correctly_rounded
                });
            }
            SamplingGrid::QuarterTurns => critical_points::find_half_pi_multiples(format),
            SamplingGrid::HalfIntegers => (1..=64)
                .map(|halves| Dyadic::new(halves, -1).to_bits(format, Rounding::NearestEven))
                .collect(),
        };
        let thresholds = if self.function.grid == SamplingGrid::HalfIntegers {
            critical_points::find_thresholds(format, |x| {
                rule.get_accepted_values(&[x])[0].correctly_rounded
            })
        } else {
            Vec::new()
        };
        remove_duplicates(with_both_signs(format, grid).into_iter().chain(thresholds))
    }

    fn generate_pointer_body(&self, address_space: AddressSpace, width: usize) -> KernelBody {
        let results = OperandKind::to_scalars(self.function.results, self.scalar);
        let template = match address_space {
            AddressSpace::Private => include_str!("../../../kernels/value/pointer_private.cl"),
            AddressSpace::Global => include_str!("../../../kernels/value/pointer_global.cl"),
            AddressSpace::Local => include_str!("../../../kernels/value/pointer_local.cl"),
            AddressSpace::Generic => include_str!("../../../kernels/value/pointer_generic.cl"),
        };
        let values = [
            ("FUNCTION", self.function.name),
            ("OPERANDS", if self.function.operands.len() == 1 { "x" } else { "x, y" }),
            ("SECOND", &format_vector_type(results[1], width)),
            ("SCRATCH", &get_column_offsets(&results)[2].to_string()),
        ];
        let is_local = address_space == AddressSpace::Local;
        let slots = || {
            format!(
                "    __local {} slots[{LOCAL_WORK_GROUP_SIZE}];\n",
                format_vector_type(results[1], 16)
            )
        };
        KernelBody {
            declarations: is_local.then(slots).unwrap_or_default(),
            max_work_group_size: is_local.then_some(LOCAL_WORK_GROUP_SIZE),
            // A 3-component vector occupies the size of 4 components.
            scratch_bytes: if address_space == AddressSpace::Global {
                2 * results[1].get_size()
            } else {
                0
            },
            ..KernelBody::from_statements(fill_template(template, &values))
        }
    }
}

impl Operation for MathOperation {
    fn get_name(&self) -> String {
        let suffix = match self.variant {
            MathVariant::Default => String::new(),
            MathVariant::IntegerExponent => ".integer_exponent".into(),
            MathVariant::FlushToZero => ".ftz".into(),
            MathVariant::ScalarOperand => ".scalar".into(),
            MathVariant::Pointer(address_space) => format!(".{address_space:?}").to_lowercase(),
        };
        format!("math.{}.{}{suffix}", self.function.name, self.scalar)
    }

    fn create_rule(
        &self,
        float_mode: &FloatMode,
        _: usize,
        edge_case_mode: EdgeCaseMode,
    ) -> AccuracyRule {
        match self.function.operands {
            [OperandKind::NanCode] => create_quiet_nan_rule(
                self.scalar.to_integer_type(false),
                self.scalar,
                clause::MATH_FUNCTIONS,
            ),
            _ => {
                let strict_rule = self.create_float_rule(float_mode, edge_case_mode);
                let Some(warning) = self.function.warning else { return strict_rule.into() };
                // The lenient rule of `mad` has no bound, so it has the estimators for that case.
                let estimators = self.function.estimators;
                AccuracyRule::from(FloatRule {
                    is_lenient: true,
                    estimators,
                    ..strict_rule.clone()
                })
                .with_advisory(strict_rule.into(), warning)
            }
        }
    }

    fn get_input_domain(&self) -> InputDomain {
        let function = self.function;
        let mut domain = InputDomain::new(&OperandKind::to_scalars(function.operands, self.scalar));
        let first = domain.operands[0].clone().with_binades(function.binades.clone());
        domain.operands[0] = OperandDomain {
            has_negative_samples: function.has_negative_samples,
            critical_points: self.find_critical_points(),
            ..first
        };
        if let [_, second] = &mut domain.operands[..] {
            second.shared_by_lanes = self.variant == MathVariant::ScalarOperand;
            if second.scalar == Scalar::Int {
                *second = second.clone().with_binades(
                    0..=get_float_format(self.scalar).get_max_exponent().ilog2() as i32 + 2,
                );
            }
        }
        domain.relation = function.relation;
        domain.constraint =
            (self.variant == MathVariant::IntegerExponent).then_some(constrain_integer_exponent);
        domain
    }

    fn generate_kernel_body(&self, width: usize) -> KernelBody {
        let function = self.function;
        let body = match (self.variant, function.expression) {
            (MathVariant::Pointer(address_space), _) => {
                self.generate_pointer_body(address_space, width)
            }
            _ if function.results.len() == 2 => {
                self.generate_pointer_body(AddressSpace::Private, width)
            }
            (_, Some(expression)) => KernelBody::from_expression(&fill_template(
                expression,
                &[("T", self.scalar.get_name())],
            )),
            (_, None) => KernelBody::from_call(function.name, function.operands.len()),
        };
        if self.variant == MathVariant::ScalarOperand {
            body.with_scalar_operands(&[1])
        } else {
            body
        }
    }

    fn is_large(&self) -> bool {
        true
    }

    fn get_widths(&self) -> &[usize] {
        &WIDTHS[usize::from(self.variant == MathVariant::ScalarOperand)..]
    }

    fn list_types(&self) -> Vec<Scalar> {
        [self.scalar]
            .into_iter()
            .chain(OperandKind::to_scalars(self.function.operands, self.scalar))
            .collect()
    }

    fn get_build_options(&self, capabilities: &Capabilities) -> Result<String, EarlyExit> {
        let mut options: Vec<String> = Vec::new();
        if matches!(self.function.name, "maxmag" | "minmag") {
            Requirement::LanguageVersion(Version(1, 1)).get_build_options(capabilities)?;
        }
        if self.function.requires_rounding_option() {
            if capabilities.single_fp_config & cl_sys::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT == 0 {
                return Err(EarlyExit::from_missing_capability(
                    "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT",
                ));
            }
            options.push("-cl-fp32-correctly-rounded-divide-sqrt".into());
        }
        match self.variant {
            MathVariant::FlushToZero => options.push("-cl-denorms-are-zero".into()),
            MathVariant::Pointer(AddressSpace::Generic) => options.push(
                Requirement::Feature(&Feature::GENERIC_ADDRESS_SPACE)
                    .get_build_options(capabilities)?,
            ),
            _ => {}
        }
        Ok(options.join(" "))
    }

    fn list_hard_cases(&self, domain: &InputDomain) -> Vec<Vec<u64>> {
        match (self.variant, &domain.operands[..]) {
            (_, [operand]) => {
                let values = operand
                    .special_values
                    .iter()
                    .copied()
                    .chain(with_neighbours(operand.scalar, operand.critical_points.clone()))
                    .chain(list_mixed_lanes(get_float_format(self.scalar)));
                values.map(|bits| vec![bits]).collect()
            }
            (MathVariant::Default | MathVariant::IntegerExponent, _) => Vec::new(),
            _ => domain.combine_special_values(1 << 12),
        }
    }

    /// Returns integers and half-integers from every binade that has them.
    fn list_edge_cases(&self, tier: Tier) -> Vec<Vec<u64>> {
        let format = get_float_format(self.scalar);
        let samples_per_binade = if self.function.grid != SamplingGrid::HalfIntegers {
            0
        } else if tier == Tier::Smoke {
            32
        } else {
            2048
        };
        let mut random = Random::new(0, self.function.name);
        let mut draw_sample = |exponent| {
            let halves = BitRange::from_binade(format, exponent, random.is_one_in(2))
                .keep_multiples(format, -1);
            vec![
                halves.base
                    + ((random.next_below(1 << halves.bit_count.min(30)) as u64) << halves.shift),
            ]
        };
        (0..format.fraction_bits as i32 + 3)
            .flat_map(|exponent| vec![exponent; samples_per_binade])
            .map(&mut draw_sample)
            .collect()
    }

    fn get_sample_count(&self, tier: Tier) -> u64 {
        match tier {
            _ if self.function.is_native() => 1 << 20,
            Tier::Full => 1 << 32,
            _ if self.scalar == Scalar::Half => 1 << 25,
            _ => 1 << 24,
        }
    }
}
