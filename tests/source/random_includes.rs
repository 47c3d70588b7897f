//! Random trees of headers give the tokens that a real C preprocessor gives, from text in step with the
//! input.
//!
//! `CL_TEST_TREES` and `CL_TEST_SEED` set how many trees there are, and which.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use cl_runtime::Fragment;
use cl_runtime::prelude::*;
use fastrand::Rng;

use crate::support::offers;

/// Each folder of headers, and the way to it from anywhere. `app/inc` is a link to `vendor/inc`.
const FOLDERS: [(&str, &[&str]); 3] =
    [("app", &["app"]), ("vendor", &["vendor", "app/inc/.."]), ("vendor/inc", &["vendor/inc", "app/inc"])];

/// Macros that only the preprocessor is told of, as a driver's would be.
const DRIVERS: [&[&str]; 2] = [&[], &["-Dcl_khr_fp64", "-D__OPENCL_VERSION__=300"]];

const CONDITIONS: [&str; 12] = [
    "#ifdef SWITCH",
    "#ifndef SWITCH",
    "#ifndef NEVER_DEFINED",
    "#if LEVEL > 1",
    "#if defined(SWITCH) || LEVEL * 2 == 2",
    "#if 0",
    "#ifdef cl_khr_fp64",
    "#if !defined(cl_khr_fp64)",
    "#if __OPENCL_VERSION__ >= 200",
    "#if __has_include(\"config.h\")",
    "#if __has_include(PROBED)",
    "#if FROM_FLAG",
];

struct Tree {
    root: PathBuf,
    random: Rng,
    /// The index in `FOLDERS` of each header.
    homes: Vec<usize>,
    /// Whether every header is guarded and includes several others under conditions, so that paths multiply.
    is_lattice: bool,
    bytes: usize,
}

impl Tree {
    fn grow(root: &Path, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let is_lattice = seed.is_multiple_of(6);
        let count = if is_lattice { random.usize(20..30) } else { random.usize(2..8) };
        let homes = (0..count).map(|_| random.usize(..FOLDERS.len())).collect();
        let mut tree = Self { root: root.into(), random, homes, is_lattice, bytes: 0 };
        FOLDERS.iter().for_each(|(folder, _)| fs::create_dir_all(root.join(folder)).unwrap());
        symlink("../vendor/inc", root.join("app/inc")).unwrap();
        tree.write("app/config.h", "config_of_app\n");
        tree.write("vendor/config.h", "config_of_vendor\n");
        for index in 0..count {
            let (folder, text) = (FOLDERS[tree.homes[index]].0, tree.header(index));
            tree.write(&format!("{folder}/h{index}.h"), &text);
            symlink(format!("h{index}.h"), root.join(format!("{folder}/soft{index}.h"))).unwrap();
            fs::hard_link(
                root.join(format!("{folder}/h{index}.h")),
                root.join(format!("{folder}/hard{index}.h")),
            )
            .unwrap();
        }
        let includes: String = (0..4).map(|_| tree.statement(0, count, 0)).collect();
        let last = tree.include(0, count - 1);
        tree.write("app/main.cl", &format!("#define QUOTE(x) #x\n#define PROBED \"h0.h\"\n{last}{includes}"));
        tree
    }

    fn write(&mut self, path: &str, text: &str) {
        self.bytes += text.len();
        fs::write(self.root.join(path), text).unwrap();
    }

    fn header(&mut self, index: usize) -> String {
        let home = self.homes[index];
        let mut body: String = (0..self.random.usize(1..4)).map(|_| self.statement(home, index, 0)).collect();
        if self.is_lattice {
            for target in index.saturating_sub(3)..index {
                body += &format!("{}\n{}#endif\n", self.condition(target), self.include(home, target));
            }
        }
        let style = self.random.usize(..if self.is_lattice { 4 } else { 6 });
        // Only a guard lets a header include a later one, which may include it again.
        if style < 4 && !self.is_lattice && self.random.bool() {
            let target = self.random.usize(..self.homes.len());
            body += &self.include(home, target);
        }
        body += &format!("header_{index} {}\n", "padding ".repeat(40));
        match style {
            0 | 1 => format!("/* a licence */\n#ifndef H{index}\n#define H{index}\n{body}#endif\n"),
            2 => format!("#if !defined(H{index})\n#define H{index} 1\n{body}#endif\nafter_{index}\n"),
            3 => format!("#pragma once\n{body}"),
            4 => format!("{}\n#pragma once\n#endif\n{body}", self.condition(index)),
            _ => body,
        }
    }

    fn condition(&mut self, header: usize) -> String {
        match self.random.usize(..CONDITIONS.len() + 4) {
            index if index < CONDITIONS.len() => CONDITIONS[index].to_owned(),
            _ => format!("#ifndef H{header}"),
        }
    }

    /// Lines for a file in the folder `home`, which may include the headers before `limit`.
    fn statement(&mut self, home: usize, limit: usize, depth: usize) -> String {
        let target = self.random.usize(..limit.max(1));
        match self.random.u8(..14) {
            0..4 if limit > 0 => self.include(home, target),
            4..8 if depth < 2 => {
                let [first, second, third] = [(); 3].map(|()| self.statement(home, limit, depth + 1));
                let rest = [
                    String::new(),
                    format!("#else\n{second}"),
                    format!("#elif LEVEL == 1\n{second}#else\n{third}"),
                ];
                format!("{}\n{first}{}#endif\n", self.condition(target), rest[self.random.usize(..3)])
            }
            8 => ["#define SWITCH\n", "#undef SWITCH\n"][self.random.usize(..2)].to_owned(),
            9 => format!("#undef LEVEL\n#define LEVEL {}\n", self.random.u8(..3)),
            10 if !self.is_lattice => format!("#undef H{target}\n"),
            11 if home == 2 => "#include \"../config.h\"\n".to_owned(),
            _ => format!("token_{} LEVEL\n", self.random.u32(..)),
        }
    }

    fn include(&mut self, home: usize, target: usize) -> String {
        let (up, ways) = ("../".repeat(FOLDERS[home].0.split('/').count()), FOLDERS[self.homes[target]].1);
        let name = format!("{}{target}.h", ["h", "h", "soft", "hard"][self.random.usize(..4)]);
        let path = format!("{up}{}/{name}", ways[self.random.usize(..ways.len())]);
        match self.random.u8(..6) {
            0 if self.homes[target] == 2 => format!("#include <{name}>\n"),
            1 => format!("#include QUOTE({path})\n"),
            2 => format!("#undef NEXT_{target}\n#define NEXT_{target} \"{path}\"\n#include NEXT_{target}\n"),
            _ => format!("#include \"{path}\"\n"),
        }
    }
}

/// The tokens, or `None` if the preprocessor refuses the file.
fn preprocess(file: &Path, flags: &[&str]) -> Option<Vec<String>> {
    let mut cpp = Command::new("cpp");
    let output = cpp
        .args(["-P", "-w", "-undef", "-nostdinc", "-Wfatal-errors", "-DFROM_FLAG"])
        .args(flags)
        .arg(file)
        .output()
        .unwrap();
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).split_whitespace().map(str::to_owned).collect())
}

#[test]
fn random_trees_give_the_tokens_of_a_real_preprocessor() {
    let version = Command::new("cpp").arg("--version").output();
    if !offers("cpp", version.is_ok_and(|version| version.stdout.starts_with(b"cpp"))) {
        return;
    }
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (trees, first_seed, mut compared) = (setting("CL_TEST_TREES", 60), setting("CL_TEST_SEED", 1), 0);
    for seed in first_seed..first_seed + trees {
        let folder = tempfile::tempdir().unwrap();
        let tree = Tree::grow(folder.path(), seed);
        let [main, searched, pasted] =
            ["app/main.cl", "app/inc", "pasted.cl"].map(|path| folder.path().join(path));
        let depth = if tree.is_lattice { "-fmax-include-depth=200" } else { "-fmax-include-depth=15" };
        let reference = |driver: &[&str]| {
            preprocess(&main, &[driver, &[depth, "-I", searched.to_str().unwrap()]].concat())
        };
        // An `#undef` of a guard can make a cycle endless.
        let [Some(first), Some(second)] = DRIVERS.map(reference) else { continue };
        let source =
            Source::new("tree").flags("-DFROM_FLAG").include_dir(&searched).fragment(Fragment::file(&main));
        let text =
            source.render(&DeviceInfo::default()).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(
            text.len() < 32 * tree.bytes + (128 << 10),
            "seed {seed}: {} bytes from {}",
            text.len(),
            tree.bytes
        );
        fs::write(&pasted, text).unwrap();
        for (driver, expected) in DRIVERS.into_iter().zip([first, second]) {
            assert!(preprocess(&pasted, driver) == Some(expected), "seed {seed} with {driver:?}");
        }
        compared += 1;
    }
    assert!(compared > trees / 2, "only {compared} of {trees} trees were valid");
}
