use super::{
    super::{
        super::builtin::BUILTIN_FILES, layout::OutputLayout, render::render_opencl_c_instances,
    },
    *,
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

const VALID_TEXT: &str = "\
// clause: OpenCL C, \"Vector Components\"
// See https://example.org: a comment with a colon.
// types: float integers
// checks: one for each type
// widths: 4 2
// variants: , a b
// output: bits
// group: 8
// groups: 3
// launches: 2
// version: 1.2
// needs: cl_khr_fp16 pipes CL_FP_INF_NAN
// options: -DA=1
CHECK {
    // Note: not a key.
    PUT(${VARIANT}); // N => in[i], 2
    *out = 1; // => 1
}
";

fn parse_text(text: &str) -> Result<TemplateTest, ParseError> {
    parse_template_test(Path::new("test.cl"), text)
}

#[test]
fn every_key_is_parsed() {
    let test = parse_text(VALID_TEXT).unwrap();
    assert_eq!(test.clause, "OpenCL C, \"Vector Components\"");
    assert_eq!(test.scalar_types, [&Scalar::INTEGERS[..], &[Scalar::Float]].concat());
    assert!(test.has_check_per_type);
    assert_eq!(test.widths, [2, 4]);
    assert_eq!(test.variants, ["", "a b"]);
    assert_eq!(test.output_type, OutputType::InputBits);
    assert_eq!((test.max_work_group_size, test.work_group_count, test.launch_count), (8, 3, 2));
    assert_eq!((test.version, &*test.build_options), (Version(1, 2), "-DA=1"));
    assert!(matches!(
        test.requirements[..],
        [Requirement::Extension("cl_khr_fp16"), Requirement::Feature(feature), Requirement::Capability(..)]
            if feature.name == "pipes"
    ));
    let outputs = test.outputs.iter().map(|output| (output.line_number, output.values.len()));
    assert_eq!(Vec::from_iter(outputs), [(16, 2), (17, 1)]);
    assert_eq!(test.arguments, OPENCL_C_ARGUMENTS);
}

#[test]
fn file_extension_selects_the_language() {
    let text = "; clause: c\n; types: integers\nOutput %uint_1 ; => 1";
    let test = parse_template_test(Path::new("a.SPVASM"), text).unwrap();
    assert_eq!(test.scalar_types, [Scalar::Uchar, Scalar::Ushort, Scalar::Uint, Scalar::Ulong]);
    assert_eq!(test.arguments, SPIRV_ARGUMENTS);
    let error = parse_template_test(Path::new("a.spvasm"), &text.replace("integers", "int"));
    assert!(error.unwrap_err().to_string().starts_with("a.spvasm:2: types: expected"));
    let error = parse_template_test(Path::new("a.txt"), text).unwrap_err();
    assert_eq!(error.kind, ParseErrorKind::UnknownFileExtension);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (valid, invalid, line_number, cause) in [
        ("types:", "tpyes:", 3, "unknown key \"tpyes\""),
        ("float integers", "flaot integers", 3, "actual \"flaot\""),
        ("float integers", "", 3, "types: expected"),
        ("one for each type", "no", 4, "checks: expected"),
        ("4 2", "4 5", 5, "actual \"5\""),
        ("bits", "bit", 7, "actual \"bit\""),
        ("group: 8", "group: 6", 8, "a power of two"),
        ("groups: 3", "groups: 0", 9, "actual \"0\""),
        ("launches: 2", "group: 2", 10, "already set at line 8"),
        ("1.2", "1.2x", 11, "actual \"1.2x\""),
        ("pipes", "pipe", 12, "actual \"pipe\""),
        ("${VARIANT}", "${T}", 16, "unknown placeholder \"T\""),
        ("${VARIANT}", "${VARIANT", 16, "unknown placeholder"),
        ("N =>", "in[0] =>", 16, "COUNT must be"),
        ("N =>", "1, 2 =>", 16, "COUNT must be"),
        ("=> 1", "=> 1 +", 17, "expected an operand"),
        (", a b", &",".repeat(300), 1, "more than 4096 combinations"),
        ("=> 1", &"=> 1\n//".repeat(4096), 1, "more than 4096 comments"),
        ("not a key", &" ".repeat(2 << 20), 1, "more than 67108864 bytes"),
        ("=>", "is", 1, "verifies nothing"),
    ] {
        let message = parse_text(&VALID_TEXT.replace(valid, invalid)).unwrap_err().to_string();
        let location = format!("test.cl:{line_number}: ");
        assert!(message.starts_with(&location) && message.contains(cause), "{invalid}: {message}");
    }
}

#[test]
fn letter_case_and_separators_make_no_difference() {
    let parse_header = |text: &str| {
        format!("{:?}", TemplateTest { source: String::new(), ..parse_text(text).unwrap() })
    };
    let text = VALID_TEXT.replace("// types: float integers", "\t//Types :FLOAT,\tIntegers  ");
    assert_eq!(parse_header(&text), parse_header(VALID_TEXT));
}

#[test]
fn line_endings_and_byte_order_mark_make_no_difference() {
    for (_, path, text) in BUILTIN_FILES {
        let [expected, actual] =
            [text.to_string(), format!("\u{feff}{}", text.replace('\n', "\r\n"))]
                .map(|text| format!("{:?}", parse_template_test(Path::new(path), &text).unwrap()));
        assert_eq!(actual, expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A corrupted file is either refused at one of its lines, or can be evaluated and rendered.
    #[test]
    fn corrupted_files_never_panic(
        file_index: Index,
        position: Index,
        removed_count in 0..4usize,
        inserted in "(=>|\\$\\{|//|whole|[0-9:;,()/<\\-\n\r é]){0,3}",
    ) {
        let (_, path, text) = file_index.get(BUILTIN_FILES);
        let mut characters = Vec::from_iter(text.chars());
        let start = position.index(characters.len() - removed_count);
        characters.splice(start..start + removed_count, inserted.chars());
        let text = String::from_iter(characters);
        let evaluate_test = |test: TemplateTest| {
            let instances = test.list_instances(&test.scalar_types[..1]);
            let layout = OutputLayout::new(&test, &instances[..1], 64)?;
            if test.language == SourceLanguage::OpenClC {
                render_opencl_c_instances(&layout);
            }
            layout.evaluate_outputs(&[0x3c; 64], 1).map(drop)
        };
        if let Err(error) = parse_template_test(Path::new(path), &text).and_then(evaluate_test) {
            prop_assert!((1..=text.lines().count()).contains(&error.line_number), "{}", error);
        }
    }
}
