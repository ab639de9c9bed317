//! Expands the templates in `kernels/` and `spirv/`.

/// Replaces each `${NAME}` with its entry in `values`. Substituted text is not expanded again.
///
/// Panics if a name has no value: templates are compiled in, so that is a bug in clcheck.
pub fn fill_template(template: &str, values: &[(&str, &str)]) -> String {
    let mut segments = template.split("${");
    let mut text = segments.next().unwrap_or_default().to_owned();
    for segment in segments {
        let (name, rest) = segment.split_once('}').expect("an unclosed name in a template");
        let value = values.iter().find(|(key, _)| *key == name);
        text += value.unwrap_or_else(|| panic!("no value for {name} in a template")).1;
        text += rest;
    }
    text
}
