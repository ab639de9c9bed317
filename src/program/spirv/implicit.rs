//! Generates declarations for the types and constants that templates use without declaring them.

use crate::device::Scalar;

const STORAGE_CLASSES: [(&str, &str); 4] = [
    ("global_", "CrossWorkgroup"),
    ("private_", "Function"),
    ("constant_", "UniformConstant"),
    ("input_", "Input"),
];

/// Separates the parts of a function type's name: `fn__result__parameter__parameter`.
pub const TYPE_SEPARATOR: &str = "__";

/// Returns the innermost pointee type of `id`, or `id` itself if it is not a pointer type.
pub fn strip_pointer_prefixes(id: &str) -> &str {
    STORAGE_CLASSES
        .iter()
        .find_map(|(prefix, _)| id.strip_prefix(prefix))
        .map_or(id, strip_pointer_prefixes)
}

/// Returns the instructions that declare `id`, if it follows the naming scheme. They may refer to
/// further implicit ids.
pub fn generate_declaration(id: &str) -> Option<String> {
    let declare = |definition: String| Some(format!("%{id} = {definition}"));
    if let Some(types) = id.strip_prefix("fn__") {
        return declare(format!("OpTypeFunction %{}", types.replace(TYPE_SEPARATOR, " %")));
    }
    for (prefix, storage_class) in STORAGE_CLASSES {
        if let Some(target) = id.strip_prefix(prefix) {
            return declare(format!("OpTypePointer {storage_class} %{target}"));
        }
    }
    match id {
        "void" => return declare("OpTypeVoid".into()),
        "bool" => return declare("OpTypeBool".into()),
        "true" => return declare("OpConstantTrue %bool".into()),
        "false" => return declare("OpConstantFalse %bool".into()),
        _ => {}
    }
    let scalar = Scalar::iter_all()
        .find(|scalar| !scalar.is_signed_integer() && id.starts_with(scalar.get_name()))?;
    let (rest, bits) = (&id[scalar.get_name().len()..], scalar.get_bit_width());
    if let Some(value) = rest.strip_prefix('_') {
        declare(format!("OpConstant %{scalar} {value}"))
    } else if let Some((width, value)) = rest.split_once('_') {
        let lanes = format!(" %{scalar}_{value}").repeat(width.parse().ok()?);
        declare(format!("OpConstantComposite %{scalar}{width}{lanes}"))
    } else if !rest.is_empty() {
        let capability = if rest.parse::<u32>().ok()? > 4 { "\nOpCapability Vector16" } else { "" };
        declare(format!("OpTypeVector %{scalar} {rest}{capability}"))
    } else {
        let (kind, sign) =
            if scalar.get_float_format().is_some() { ("Float", "") } else { ("Int", " 0") };
        let capability =
            if bits == 32 { String::new() } else { format!("\nOpCapability {kind}{bits}") };
        declare(format!("OpType{kind} {bits}{sign}{capability}"))
    }
}
