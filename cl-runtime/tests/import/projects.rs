//! Files, folders and macros as real projects have them.

use crate::command::{Project, assert_has, printed};

#[test]
fn files_are_read_as_editors_save_them() {
    let project = Project::new();
    project.add("my types/é.h", b"\xEF\xBB\xBF// caf\xE9\r\ntypedef struct { int x; } point;\r\n");
    project.add("k 1.cl", "\u{feff}#ifdef FAST\r\n#endif\r\nkernel void k(global point* p) {}");
    let mut command = project.command("--name A --out src/gpu/a.rs");
    let text = printed(command.arg(project.path("my types/é.h")).arg("k 1.cl"), true);
    assert_eq!(text, "wrote src/gpu/a.rs: 1 kernel, 1 struct, 1 option\n");
    let includes = "include!(\"../../my types/é.h\");\n        include!(\"../../k 1.cl\");";
    assert_has(&project.read("src/gpu/a.rs"), &[includes, "pub fast: bool", "p: &mut [Point]"]);
}

#[cfg(unix)]
#[test]
fn paths_lead_to_the_files_through_links() {
    let project = Project::new();
    project.add("vendor/deep/a.cl", "kernel void k(void) {}");
    project.add("build/generated/.keep", "");
    std::os::unix::fs::symlink("vendor/deep", project.path("kernels")).unwrap();
    std::os::unix::fs::symlink("build/generated", project.path("out")).unwrap();
    project.succeeds("kernels/a.cl --name A --out src/a.rs");
    assert_has(&project.read("src/a.rs"), &["include!(\"../kernels/a.cl\");"]);
    project.succeeds("kernels/a.cl --name A --out out/a.rs");
    assert_has(&project.read("out/a.rs"), &["include!(\"../../vendor/deep/a.cl\");"]);
}

#[test]
fn a_header_whose_name_is_pasted_together_brings_its_folder() {
    let project = Project::with("#define TEXT(x) #x\n#define PATH(x) TEXT(x)\n#include PATH(FOLDER/k.h)\n");
    project.add("parts/k.h", "kernel void k(void) {}");
    assert_has(&project.import("-D FOLDER=parts").1, &["include_dir!(\"parts\");", "pub fn k();"]);
}

#[test]
fn only_the_hosts_macros_are_options() {
    let (printed, _) = Project::with(
        "#ifndef GUARD_H\n#define GUARD_H 1\n#define OWN 2
        #if OWN > 'a' || LEVEL >= 0x1F || defined __NV_CL_C_VERSION || __has_include(<extra.h>) || \
        defined(_WIN32)
        #elif defined(FP_FAST_FMA) && __OPENCL_C_VERSION__ >= CL_VERSION_1_2 /* NOT_THIS */
        #  ifdef NESTED
        #  endif
        #endif
        #ifndef INLINE\n#define INLINE inline\n#endif
        kernel void k(void) {}\n#endif",
    )
    .import("--json");
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(report["options"], serde_json::json!(["LEVEL", "NESTED"]));
}

#[test]
fn a_value_that_an_option_would_change_stays_text() {
    let defines = "-D A=010 -D B=16u -D C=0.1 -D D=float -D E=-5000000000 -D device=1 -D EMPTY= -D OWN=1";
    let written = Project::with("#define OWN 2\nkernel void k(void) {}").import(defines).1;
    assert_has(&written, &["#define OWN 1"]);
    assert_has(
        &written,
        &["#define A 010", "#define B 16u", "#define C 0.1", "#define D float", "#define EMPTY \""],
    );
    assert_has(
        &written,
        &["pub e: i64 = -5000000000,", "#[cl(name = \"device\")]\n        pub device_: i32 = 1,"],
    );
}

#[test]
fn the_language_is_the_one_that_the_flags_name() {
    let project = Project::with(
        "typedef struct node { global struct node* next; atomic_int visits; float tail[]; } node;
        kernel void walk(global node* nodes, global atomic_uint* count, read_write image2d_t both) {}",
    );
    let (printed, written) = project.import("-- -cl-std=CL2.0");
    assert_has(&printed, &["field `tail` of `node` is left out"]);
    assert_has(&written, &["#[flags(\"-cl-std=CL2.0\")]", "pub next: DevicePtr<Node>,", "pub visits: i32,"]);
    assert_has(&written, &["#[cl(c_type = \"__global atomic_uint*\")] count: &mut [u32]"]);
    assert_has(&written, &["#[cl(read_write)] both: &mut Image2d<Float4>"]);
}
