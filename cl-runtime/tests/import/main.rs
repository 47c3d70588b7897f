//! `cl-runtime import`, run as a process.
//!
//! The files in `written` are its output for those in `kernels`. One test shows that they still are, and the
//! others compile them and launch their kernels. To write them again, run the tests with `CL_TEST_REWRITE=1`.

mod command;
mod launches;
mod mistakes;
mod projects;

mod written {
    pub mod heat;
    pub mod images;
    pub mod layouts;
    pub mod options;
    pub mod signatures;
}

use std::fs;
use std::path::Path;

use command::Project;

/// Each file's name, the variant's, and the other arguments.
const IMPORTS: [(&str, &str, &str); 5] = [
    ("heat", "Heat", "-D TIME_STEP=0.5f"),
    ("images", "Images", ""),
    ("layouts", "Layouts", ""),
    ("options", "Totals", "-DWIDTH=9 -D WIDTH=10000 -D SCALE=0.5f -D TWICE(x)=(2*(x)) -- -cl-mad-enable"),
    ("signatures", "Signatures", "-I kernels/headers -I ."),
];

#[test]
fn the_written_files_are_what_the_command_writes() {
    let (home, project) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/import"), Project::new());
    let copy = |name: &str| project.add(name, fs::read(home.join(name)).unwrap());
    copy("kernels/headers/signature.h");
    for (file, name, rest) in IMPORTS {
        let (source, out) = (format!("kernels/{file}.cl"), format!("written/{file}.rs"));
        copy(&source);
        let printed = project.succeeds(&format!("{source} --name {name} --out {out} {rest}"));
        assert_eq!(printed.matches("warning").count(), usize::from(file == "layouts"), "{printed}");
        if std::env::var_os("CL_TEST_REWRITE").is_some() {
            fs::write(home.join(&out), project.read(&out)).unwrap();
        }
        assert_eq!(project.read(&out), fs::read_to_string(home.join(&out)).unwrap(), "{out}");
    }
}

#[test]
fn the_manual_quotes_the_port_as_it_is() {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/migrating.md")).unwrap();
    assert!(manual.contains(include_str!("kernels/heat.cl")));
    assert!(manual.contains(include_str!("written/heat.rs")));
}
