//! The decorations SaturatedConversion and FPRoundingMode, as value checks.

use super::module::{BASE_VERSION, INVOCATION_FRAME, SPIRV};
use crate::{
    cl::IlEntryPoint,
    config::Tier,
    device::{Capabilities, Scalar},
    framework::{
        Check,
        context::environment_clause,
        requirement::KHR_IL_PROGRAM,
        value::{
            EdgeCaseMode, InputStrategy, KernelBody, Operation, OperationBatch, format_vector_type,
        },
    },
    inputs::{InputDomain, critical_points::list_conversion_edges},
    oracle::{AccuracyRule, FloatMode, conversion::Conversion},
    outcome::EarlyExit,
    program::{
        Code, Source,
        spirv::{self, Module},
        template::fill_template,
    },
    softfloat::Rounding,
    sweep::GUARD_BYTES,
    sys::lock_ignoring_poison,
};
use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex},
};

const KERNEL_TEMPLATE: &str = include_str!("../../../spirv/conversion.spvasm");

const ROUNDING_MODES: [(Rounding, &str); 4] = [
    (Rounding::NearestEven, "RTE"),
    (Rounding::TowardZero, "RTZ"),
    (Rounding::Up, "RTP"),
    (Rounding::Down, "RTN"),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct DecoratedConversion {
    from: Scalar,
    to: Scalar,
    /// The mode and its SPIR-V name, or `None` for a saturated conversion.
    rounding_mode: Option<(Rounding, &'static str)>,
    uses_khr_entry: bool,
}

pub fn create_checks(uses_khr_entry: bool) -> Vec<Check> {
    let families = [false, true].into_iter().flat_map(|is_rounding| {
        Scalar::iter_all().map(move |from| list_conversions(from, is_rounding, uses_khr_entry))
    });
    families
        .flat_map(|family| OperationBatch::new(family).create_checks(InputStrategy::Sweep))
        .collect()
}

/// Lists the conversions that share a module.
fn list_conversions(
    from: Scalar,
    is_rounding: bool,
    uses_khr_entry: bool,
) -> Vec<DecoratedConversion> {
    let create =
        |to, rounding_mode| DecoratedConversion { from, to, rounding_mode, uses_khr_entry };
    let targets = Scalar::iter_all().filter(|&to| to != from);
    if !is_rounding {
        return targets
            .filter(|to| to.get_float_format().is_none())
            .map(|to| create(to, None))
            .collect();
    }
    let targets = targets.filter(|to| from.get_float_format().or(to.get_float_format()).is_some());
    targets
        .flat_map(|to| ROUNDING_MODES.map(|rounding_mode| create(to, Some(rounding_mode))))
        .collect()
}

fn compose_module(conversions: &[DecoratedConversion], width: usize, address_bits: u32) -> Module {
    Module::new(
        INVOCATION_FRAME,
        &Vec::from_iter(conversions.iter().map(|conversion| conversion.generate_fragment(width))),
        address_bits,
        BASE_VERSION,
    )
}

/// Assembles each module once per process, as dozens of checks share it.
fn assemble_cached(
    conversions: Vec<DecoratedConversion>,
    width: usize,
    address_bits: u32,
) -> Vec<u32> {
    type Key = (Vec<DecoratedConversion>, usize, u32);
    static ASSEMBLED: LazyLock<Mutex<HashMap<Key, Vec<u32>>>> = LazyLock::new(Mutex::default);
    let mut assembled = lock_ignoring_poison(&ASSEMBLED);
    let entry = assembled.entry((conversions, width, address_bits));
    entry
        .or_insert_with_key(|(conversions, ..)| {
            compose_module(conversions, width, address_bits).assemble_words()
        })
        .clone()
}

impl DecoratedConversion {
    fn get_kernel_name(self) -> String {
        format!("to_{}_{}", self.to, self.rounding_mode.map_or("sat", |(_, name)| name))
    }

    /// Whether the instruction is `OpSatConvert*`, which must not be decorated.
    fn is_implicitly_saturated(self) -> bool {
        self.from.get_float_format().or(self.to.get_float_format()).is_none()
            && self.from.is_signed_integer() != self.to.is_signed_integer()
    }

    fn generate_fragment(self, width: usize) -> String {
        let (from, to) = (self.from, self.to);
        let sign = |scalar: Scalar| if scalar.is_signed_integer() { "S" } else { "U" };
        let instruction = match (from.get_float_format(), to.get_float_format()) {
            (Some(_), Some(_)) => "OpFConvert".into(),
            (Some(_), None) => format!("OpConvertFTo{}", sign(to)),
            (None, Some(_)) => format!("OpConvert{}ToF", sign(from)),
            (None, None) if sign(from) == sign(to) => format!("Op{}Convert", sign(from)),
            (None, None) => format!("OpSatConvert{}To{}", sign(from), sign(to)),
        };
        let decoration = match self.rounding_mode {
            Some((_, name)) => format!("OpDecorate %result FPRoundingMode {name}"),
            None if self.is_implicitly_saturated() => String::new(),
            None => "OpDecorate %result SaturatedConversion".into(),
        };
        // Integer types have no signedness in SPIR-V for OpenCL.
        let format_type = |scalar: Scalar| {
            format_vector_type(
                if scalar.is_signed_integer() { scalar.to_integer_type(false) } else { scalar },
                width,
            )
        };
        fill_template(
            KERNEL_TEMPLATE,
            &[
                ("NAME", &self.get_kernel_name()),
                ("DECORATION", &decoration),
                ("INSTRUCTION", &instruction),
                ("FROM", &format_type(from)),
                ("TO", &format_type(to)),
                ("GUARD", &(GUARD_BYTES / (to.get_size() * width)).to_string()),
            ],
        )
    }
}

impl Operation for DecoratedConversion {
    fn get_name(&self) -> String {
        let kind = self
            .rounding_mode
            .map_or("saturated".into(), |(_, name)| format!("rounding.{}", name.to_lowercase()));
        let entry = if self.uses_khr_entry { "khr." } else { "" };
        format!("spirv.decorate.{entry}{kind}.{}.{}", self.to, self.from)
    }

    fn create_rule(&self, float_mode: &FloatMode, _: usize, _: EdgeCaseMode) -> AccuracyRule {
        let rounding = self.rounding_mode.map(|(rounding, _)| rounding);
        let conversion =
            Conversion { from: self.from, to: self.to, saturate: rounding.is_none(), rounding };
        let clause = match rounding {
            Some(_) => environment_clause!("Rounding Modes for Conversions"),
            None if self.is_implicitly_saturated() => "SPIR-V, \"Conversion Instructions\"",
            None => "SPIR-V, \"Decoration\", SaturatedConversion",
        };
        // SPIR-V has always converted a saturated NaN to 0.
        let mut float_mode = *float_mode;
        float_mode.saturates_nan_to_zero = true;
        conversion.create_rule(&float_mode).with_only_clause(clause)
    }

    fn get_input_domain(&self) -> InputDomain {
        InputDomain::new(&[self.from])
    }

    fn generate_kernel_body(&self, _: usize) -> KernelBody {
        KernelBody::default()
    }

    fn generate_program(
        &self,
        capabilities: &Capabilities,
        width: usize,
    ) -> Option<(Source, String)> {
        let mut conversions =
            list_conversions(self.from, self.rounding_mode.is_some(), self.uses_khr_entry);
        conversions
            .retain(|conversion| capabilities.get_missing_extension(conversion.to).is_none());
        let name = format!(
            "spirv-{}-{}",
            if self.rounding_mode.is_some() { "rounding" } else { "saturated" },
            format_vector_type(self.from, width)
        );
        let entry = if self.uses_khr_entry {
            IlEntryPoint::Khr
        } else {
            spirv::get_default_il_entry(capabilities)
        };
        let code = Code::Spirv {
            words: assemble_cached(conversions, width, capabilities.address_bits),
            entry,
        };
        Some((Source { name, code, options: String::new() }, self.get_kernel_name()))
    }

    /// The entry point only loads the module, so scalars suffice for `clCreateProgramWithILKHR`.
    fn get_widths(&self) -> &[usize] {
        if self.uses_khr_entry { &[1] } else { &[1, 4] }
    }

    fn list_types(&self) -> Vec<Scalar> {
        vec![self.from, self.to]
    }

    fn get_build_options(&self, capabilities: &Capabilities) -> Result<String, EarlyExit> {
        SPIRV.check_capabilities(capabilities)?;
        if self.uses_khr_entry {
            KHR_IL_PROGRAM.check_capabilities(capabilities)?;
        }
        Ok(String::new())
    }

    fn list_hard_cases(&self, domain: &InputDomain) -> Vec<Vec<u64>> {
        let specials = domain.operands[0].special_values.iter().copied();
        list_conversion_edges(self.from, self.to)
            .into_iter()
            .chain(specials)
            .map(|bits| vec![bits])
            .collect()
    }

    fn get_sample_count(&self, tier: Tier) -> u64 {
        if tier == Tier::Full { 1 << 32 } else { 1 << 20 }
    }
}

#[cfg(test)]
#[test]
fn modules_are_valid() {
    for from in Scalar::iter_all() {
        for (is_rounding, width) in [(false, 1), (false, 4), (true, 1), (true, 4)] {
            spirv::assert_valid(|address_bits| {
                compose_module(&list_conversions(from, is_rounding, false), width, address_bits)
            });
        }
    }
}
