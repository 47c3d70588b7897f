//! Mistakes that do not compile, with their messages.
//!
//! The folders of `tests/ui` have a file for each message of the macros. The files beside them show that
//! several mistakes are reported together, and what Rust itself refuses. One `cargo check` goes through them
//! all.

mod support;

/// The compiler whose wording the `.stderr` files have.
const COMPILER: &str = "rustc 1.95.";

#[test]
fn each_mistake_gets_its_message() {
    let version = std::process::Command::new("rustc").arg("--version").output().unwrap().stdout;
    if support::offers("messages", version.starts_with(COMPILER.as_bytes())) {
        trybuild::TestCases::new().compile_fail("tests/ui/**/*.rs");
    }
}

/// rustc finds this only as it generates code, which `cargo check` does not.
#[test]
fn calls_that_nest_beyond_the_recursion_limit_say_what_to_do() {
    let functions = (1..40).map(|n| format!("#[device] fn step{n}(x: u32) -> u32 {{ step{}(x) }}\n", n - 1));
    let program = format!(
        "use cl_runtime::prelude::*;
        #[device] fn step0(x: u32) -> u32 {{ x }}
        {}
        #[kernel] fn deep(x: &mut u32) {{ *x = step39(*x); }}
        pub fn launch(queue: &Queue, x: &mut Buffer<u32>) {{ deep(queue, 1, x).unwrap(); }}",
        String::from_iter(functions)
    );
    let (folder, this_program) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    let libraries =
        std::fs::read_dir(this_program.parent().unwrap()).unwrap().map(|file| file.unwrap().path());
    let is_ours = |name: &str| name.starts_with("libcl_runtime-") && name.ends_with(".rlib");
    let ours = libraries.filter(|path| is_ours(&path.file_name().unwrap().to_string_lossy()));
    let library = ours.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap();
    let errors = |limit: u32| {
        let file = folder.path().join("deep.rs");
        std::fs::write(&file, format!("#![recursion_limit = \"{limit}\"]\n{program}")).unwrap();
        let mut rustc = std::process::Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=lib", "--out-dir"]).arg(folder.path()).arg(file);
        rustc
            .arg("-L")
            .arg(library.parent().unwrap())
            .arg(format!("--extern=cl_runtime={}", library.display()));
        String::from_utf8(rustc.output().unwrap().stderr).unwrap()
    };
    assert!(errors(32).contains("raise_the_crates_recursion_limit"));
    assert_eq!(errors(64), "");
}
