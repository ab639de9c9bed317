//! Validates generated modules with Khronos SPIRV-Tools, in tests.

use super::Module;
use std::{fs, process::Command};

/// Asserts, for both address widths, that `spirv-as` assembles the text to the same words and that
/// `spirv-val` accepts them.
pub fn assert_valid(module: impl Fn(u32) -> Module) {
    for module in [32, 64].map(module) {
        let directory = tempfile::tempdir().unwrap();
        let run = |command: &str| {
            let mut words = command.split(' ');
            let output = Command::new(words.next().unwrap())
                .args(words)
                .current_dir(&directory)
                .output()
                .unwrap();
            assert!(
                output.status.success(),
                "{}\n{}",
                module.text,
                String::from_utf8_lossy(&output.stderr)
            );
        };
        let actual = module.assemble_words();
        fs::write(directory.path().join("text"), &module.text).unwrap();
        fs::write(directory.path().join("actual.spv"), bytemuck::cast_slice(&actual)).unwrap();
        run(&format!("spirv-as --target-env spv{} text -o reference.spv", module.version));
        let bytes = fs::read(directory.path().join("reference.spv")).unwrap();
        let mut reference =
            Vec::from_iter(bytes.chunks(4).map(bytemuck::pod_read_unaligned::<u32>));
        // The third word is the generator's id, which differs by design.
        reference[2] = 0;
        assert!(actual == reference, "spirv-as disagrees on\n{}", module.text);
        run(&format!("spirv-val --target-env spv{} actual.spv", module.version));
        // spirv-val's OpenCL environments support SPIR-V up to 1.2, and no extensions.
        if module.version.1 <= 2
            && !["OpExtension", "Float16"].iter().any(|word| module.text.contains(word))
        {
            run("spirv-val --target-env opencl2.2 actual.spv");
        }
    }
}
