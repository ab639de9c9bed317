use super::{
    definition::{ArgumentSpec, ArrayData, Contents, PiglitTest},
    *,
};
use crate::{
    cl::raw,
    device::{Scalar, Version},
    framework::kernel_test::{
        ParseError,
        model::{SamplerSpec, Tolerance},
        normalize_text,
    },
    inputs::Random,
    softfloat::Dyadic,
};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use std::io;

const VALID_TEXT: &str = "\
# Every key.
[config]
name: All keys
clc_version_min: 11
clc_version_max: 20
platform_regex: ^(A|B)+
device_regex: [[:digit:]]{2}
require_platform_extensions: cl_a cl_b
require_device_extensions: cl_c
need_image_support: true
build_options: -D A=1 # Not an option.
expect_build_fail: false
program_source_file: \"program.inc\"
kernel_name: first
dimensions: 2
global_size: 4 2 0
local_size: 2 1 0
[test]
name: buffers
global_offset: 0x10 1 0
arg_in: 0 buffer uchar[32] random
arg_out: 0 buffer int3[2] repeat -1 \\ # A comment.
    0x10 tolerance 2
arg_in: 1 float2 -0.0 0x1.8p1
arg_in: 2 buffer long[3] NULL
[test]
kernel_name: second
expect_test_fail: 1
local_size: NULL
arg_out: 0 image half2 1 nan inf -2 \\
    image_type 2d image_width 1 image_height 2 \\
    image_channel_order RG image_channel_data_type HALF_FLOAT tolerance 1.5 ulp \\

arg_in: 1 sampler normalized_coords 1 addressing_mode REPEAT filter_mode LINEAR
";

fn parse_file(text: &str, is_source_file: bool) -> Result<PiglitTest, ParseError> {
    let mut read_program = |path: &str, _| match path {
        "program.inc" => Ok(b"source".into()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    parse_piglit_test("test".as_ref(), &normalize_text(text), is_source_file, &mut read_program)
}

fn parse_text(text: &str) -> Result<PiglitTest, ParseError> {
    parse_file(text, false)
}

fn get_output(test: &PiglitTest, sub_test_index: usize) -> &ArrayData {
    test.sub_tests[sub_test_index].arguments[&0].output.as_ref().unwrap().get_data().unwrap()
}

#[test]
fn every_key_is_parsed() {
    let test = parse_text(VALID_TEXT).unwrap();
    assert_eq!([test.min_version, test.max_version], [Version(1, 1), Version(2, 0)].map(Some));
    assert_eq!(test.platform_regex.as_deref(), Some("^(A|B)+"));
    assert_eq!(test.device_regex.as_deref(), Some("[[:digit:]]{2}"));
    assert_eq!(test.platform_extensions, ["cl_a", "cl_b"]);
    assert_eq!(test.device_extensions, ["cl_c"]);
    assert!(test.needs_images && !test.expects_build_failure && !test.is_binary);
    assert_eq!((&*test.build_options, &*test.program), ("-D A=1", &b"source"[..]));

    let [first, second] = &test.sub_tests[..] else { panic!("{:?}", test.sub_tests) };
    assert_eq!(
        [&first.name, &first.kernel_name, &second.kernel_name],
        ["buffers", "first", "second"]
    );
    assert_eq!([&first.global_offset, &first.global_size], [&[16, 1, 0], &[4, 2, 0]]);
    assert_eq!((&*first.local_size, second.local_size.len()), (&[2, 1, 0][..], 0));
    assert_eq!([first.expects_mismatch, second.expects_mismatch], [false, true]);
    let inputs = first.arguments.values().map(|pair| pair.input.as_ref().unwrap());
    assert_eq!(
        Vec::from_iter(inputs.map(|spec| spec.get_data().unwrap().contents.clone())),
        [Contents::Random, Contents::Values(vec![0x8000_0000, 0x4040_0000]), Contents::Null]
    );
    let sampler = SamplerSpec {
        normalized_coords: true,
        addressing_mode: raw::CL_ADDRESS_REPEAT,
        filter_mode: raw::CL_FILTER_LINEAR,
    };
    assert_eq!(second.arguments[&1].input, Some(ArgumentSpec::Sampler(sampler)));

    let (buffer, image) = (get_output(&test, 0), get_output(&test, 1));
    let (a, b) = (Some(0xffff_ffff), Some(16));
    assert_eq!(Vec::from_iter((0..8).map(|i| buffer.get_bits(i))), [a, b, a, None, b, a, b, None]);
    assert_eq!(buffer.tolerance, Tolerance::Absolute(Dyadic::from_integer(2)));
    assert_eq!(image.contents, Contents::Values(vec![0x3c00, 0x7e00, 0x7c00, 0xc000]));
    assert_eq!(image.tolerance, Tolerance::Ulps(Dyadic::from_f64(1.5)));
}

#[test]
fn program_is_the_file_or_a_section() {
    let source = "/*! Doxygen */\n/*!\n[config]\n!*/\n#define A\n";
    assert!(has_config_comment(source) && !has_config_comment("/*! Doxygen */"));
    assert_eq!(parse_file(source, true).unwrap().program, source.as_bytes());
    let error = parse_file(&source.replace("!*/", "*/"), true).unwrap_err().to_string();
    assert_eq!(error, "test:2: the comment has no terminator \"!*/\"");
    let error = parse_file(&source.replace("[config]", "[config]\nkey: 1"), true).unwrap_err();
    assert_eq!(error.line_number, 4);

    let test = parse_text("[program binary]\n#a \\\n[b]\n[config]\nname: c").unwrap();
    assert_eq!((test.is_binary, &*test.program), (true, &b"#a \\\n[b]\n"[..]));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (valid, invalid, line_number, cause) in [
        ("# Every key.", "name: a", 1, "expected [config]"),
        ("name: All", "nmae: All", 3, "unknown key \"nmae\""),
        ("name: All keys", "name:", 3, "name: expected"),
        ("name: All keys", "[config]", 3, "second [config]"),
        ("name: All keys", "[tests]", 3, "actual \"[tests]\""),
        ("name: All keys", "arg_in: 0 int 1", 3, "unknown key \"arg_in\""),
        ("min: 11", "min: 1.1", 4, "such as 12"),
        ("min: 11", "min: 30", 2, "above clc_version_max"),
        ("(A|B)", "(A|B", 6, "POSIX"),
        ("{2}", "{200}{200}", 7, "repetition counts"),
        ("cl_a cl_b", "cl_a,cl_b", 8, "separated by spaces"),
        ("support: true", "support: yes", 10, "actual \"yes\""),
        ("fail: false", "fail: true", 18, "cannot have a [test]"),
        ("program.inc", "absent.inc", 13, "\"absent.inc\" cannot be read"),
        ("program_source_file", "# ", 2, "no program"),
        ("kernel_name: first", "program_binary_file: program.inc", 14, "more than one program"),
        ("kernel_name: first", "", 18, "kernel_name"),
        ("dimensions: 2", "dimensions: 4", 15, "one of 1, 2, 3"),
        ("4 2 0", "4", 18, "global_size: expected a value for each of 2 dimensions"),
        ("4 2 0", "4 -2 0", 16, "unsigned integers"),
        ("2 1 0", "2 0 0", 18, "local_size is 0"),
        ("name: buffers", "build_options: -w", 19, "unknown key"),
        ("name: buffers", &"[test]\n".repeat(4096), 4114, "more than 4096 [test] sections"),
        ("uchar[32]", "uchar[24]", 22, "differ in size"),
        ("uchar[32]", "uchar5[32]", 21, "actual \"uchar5\""),
        ("uchar[32]", "uchar[0]", 21, "a size from 1"),
        ("uchar[32]", "long16[99999999]", 21, "at most 2097152 elements"),
        ("long[3]", "char[268435456]", 18, "more than 268435456 bytes"),
        ("random", "NULL", 22, "NULL buffer"),
        ("random", "repeat 1 tolerance 1", 21, "the end of the argument"),
        ("repeat -1", "-1", 22, "expected 6 values, actual \"2\""),
        ("repeat -1", "repeat 1.5", 22, "a value of type int"),
        ("repeat -1", "random", 22, "a value of type int"),
        ("repeat -1", "repeat 0x10000000000000000", 22, "a value of type int"),
        ("tolerance 2", "tolerance 2 ulp", 22, "absolute tolerance"),
        ("tolerance 2", "tolerance nan", 22, "finite tolerance"),
        ("tolerance 2", "tolerance -1", 22, "not negative"),
        ("-0.0 0x1.8p1", "0,5 1,5", 24, "actual \"0,5\""),
        ("arg_in: 1 float2", "arg_out: 1 float2", 24, "\"buffer\" or \"image\""),
        ("arg_in: 2", "arg_in: 1", 25, "not yet defined"),
        ("arg_in: 2", "arg_in: 3", 18, "the index 2"),
        ("2d", "3d", 30, "actual \"3d\""),
        ("order RG", "order RGBA", 30, "a type of 8 bytes"),
        ("order RG", "order RGB", 30, "packed data type"),
        ("arg_in: 1 sampler", "arg_in: 0 sampler", 34, "only a buffer"),
        ("LINEAR", "CUBIC", 34, "one of NEAREST, LINEAR"),
    ] {
        let message = parse_text(&VALID_TEXT.replace(valid, invalid)).unwrap_err().to_string();
        let location = format!("test:{line_number}: ");
        assert!(message.starts_with(&location) && message.contains(cause), "{invalid}: {message}");
    }
    let text =
        "[config]\nprogram_source_file: program.inc\n[test]\nkernel_name: k\narg_in: 0 int 1";
    assert!(
        parse_text(text).unwrap_err().to_string().starts_with("test:3: the test verifies nothing")
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whitespace_and_line_endings_make_no_difference(
        indent in "[ \t]{0,2}",
        trailer in "[ \t]{0,2}",
        separator in "[ \t]{0,1}:[ \t]{0,2}",
        line_ending in select(&["\n", "\r\n", "\r"][..]),
        prefix in select(&["", "\u{feff}"][..]),
    ) {
        let lines = VALID_TEXT.lines().map(|line| {
            format!("{indent}{}{trailer}{line_ending}", line.replacen(": ", &separator, 1))
        });
        prop_assert_eq!(parse_text(&(prefix.to_owned() + &String::from_iter(lines))), parse_text(VALID_TEXT));
    }

    /// The bytes of an input hold the listed values, in the layout that an output expects.
    #[test]
    fn listed_values_round_trip(
        scalar in select(&Scalar::ALL[..]),
        width in select(&["", "2", "3", "16"][..]),
        element_count in 1..5usize,
        patterns in vec(any::<u64>(), 1..6),
    ) {
        let values = Vec::from_iter(patterns.iter().map(|&bits| scalar.with_bits(bits).to_string()));
        let test = parse_text(&format!(
            "[config]\nprogram_source_file: program.inc\n[test]\nkernel_name: k\n\
             arg_out: 0 buffer {scalar}{width}[{element_count}] repeat {}",
            values.join(" ")
        )).unwrap();
        let data = get_output(&test, 0);
        let stored = scalar.unpack_values(&data.create_bytes(Random::new(0, "")));
        let lanes = stored.chunks(data.get_storage_width()).flat_map(|element| &element[..data.width]);
        let actual = Vec::from_iter(lanes.map(|&bits| scalar.with_bits(bits).to_string()));
        prop_assert_eq!(actual, Vec::from_iter(values.into_iter().cycle().take(element_count * data.width)));
    }

    /// A corrupted file is either refused at one of its lines, or has data of the declared sizes.
    #[test]
    fn corrupted_files_never_panic(
        position: Index,
        removed_count in 0..6usize,
        inserted in "(\\[test\\]|!\\*/|/\\*!|repeat|NULL|e9999|[0-9:#\\\\\\[\\]{+x.\\-\n\r é]){0,3}",
        is_source_file: bool,
    ) {
        let source = format!("/*!{}!*/", VALID_TEXT.replace("program_source_file", "#"));
        let mut characters = Vec::from_iter(if is_source_file { &source } else { VALID_TEXT }.chars());
        let start = position.index(characters.len() - removed_count);
        characters.splice(start..start + removed_count, inserted.chars());
        let text = normalize_text(&String::from_iter(characters));
        match parse_file(&text, is_source_file) {
            Err(error) => prop_assert!((1..=text.lines().count()).contains(&error.line_number), "{}", error),
            Ok(test) => {
                let pairs = test.sub_tests.iter().flat_map(|sub_test| sub_test.arguments.values());
                for data in pairs.flat_map(|pair| pair.input.iter().chain(&pair.output)).filter_map(ArgumentSpec::get_data) {
                    prop_assert_eq!(data.create_bytes(Random::new(0, "")).len(), data.get_size());
                }
            }
        }
    }
}
