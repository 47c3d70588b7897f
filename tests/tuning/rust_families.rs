//! A family in Rust is known by what its user wrote, and the results of the first release are taken over.

use std::path::Path;

use cl_runtime::Result;
use cl_runtime::prelude::*;
use serde_json::Value;

use crate::shared::cached_in;
use crate::support::{LEN, device, file_names, ramp, results_file};

/// Each module has a family of the same name, as if one program had been edited.
macro_rules! version {
    ($module:ident, { $($items:item)* }, $c:tt, |$x:ident| $value:expr) => {
        #[allow(dead_code)]
        mod $module {
            use cl_runtime::prelude::*;

            kernel_variant! {
                pub struct Step {
                    #[values(1, 2)]
                    pub group: usize = 1,
                }
            }

            #[device]
            unsafe extern "OpenCL" {
                source!($c);
                safe fn in_c(x: u32) -> u32;
            }

            $($items)*

            #[device]
            impl Step {
                #[kernel]
                #[work_group(self.group)]
                pub fn step(&self, values: &mut [u32]) {
                    if let Some(value) = values.get_mut(global_id(0)) {
                        let $x = in_c(*value);
                        *value = $value;
                    }
                }
            }
        }
    };
}

macro_rules! versions {
    ($($module:ident: $a:literal $b:literal $wide:tt, $factor:tt, $op:tt, $c:tt, $last:tt;)*) => {$(
        version! {
            $module,
            {
                const A: u32 = $a;
                const B: u32 = $b;
                type Wide = $wide;
                #[device]
                fn helper(x: u32) -> u32 {
                    let mut sum = [A, B].iter().fold(x, |sum, term| inner(sum) + *term);
                    sum $op (x as Wide / 2) as u32;
                    assert!(sum != 77_777, "{x} is out of range");
                    sum
                }
                #[device]
                fn inner(x: u32) -> u32 {
                    x * $factor
                }
            },
            $c, |x| helper(x) + $last
        }
    )*};
}

versions! {
    original:          2 3 u64, 2, +=, "uint in_c(uint x) { return x; }", 1;
    kernel_edited:     2 3 u64, 2, +=, "uint in_c(uint x) { return x; }", 2;
    helper_edited:     2 3 u64, 2, ^=, "uint in_c(uint x) { return x; }", 1;
    inner_edited:      2 3 u64, 3, +=, "uint in_c(uint x) { return x; }", 1;
    constant_edited:   2 4 u64, 2, +=, "uint in_c(uint x) { return x; }", 1;
    constants_swapped: 3 2 u64, 2, +=, "uint in_c(uint x) { return x; }", 1;
    alias_edited:      2 3 u16, 2, +=, "uint in_c(uint x) { return x; }", 1;
    c_edited:          2 3 u64, 2, +=, "uint in_c(uint x) { return x + 1; }", 1;
}

// The original on other lines, in another order, with a comment and other white space.
version! {
    moved,
    {
        #[device]
        fn inner(x: u32) -> u32 { x*2 }
        type Wide = u64;
        #[device]
        fn helper(x: u32) -> u32 {
            // A comment.
            let mut sum = [A, B].iter().fold(x, |sum, term| inner(sum) + *term);

            sum += (x as Wide / 2) as u32;
            assert!(sum != 77_777, "{x} is out of range");
            sum
        }
        const B: u32 = 3;
        const A: u32 = 2;
    },
    "uint in_c(uint x) { return x; }", |x| helper(x) + 1
}

mod in_c {
    cl_runtime::kernel_variant! {
        pub struct Step {
            #[values(1, 2)]
            pub group: usize = 1,
        }

        unsafe extern "OpenCL" {
            #[work_group(group)]
            pub safe fn step(values: &mut [u32]) {
                "if (get_global_id(0) < values_len) values[get_global_id(0)] += 1;"
            }
        }
    }
}

/// Runs a search that only `group=2` can win, and gives whether it was stored already.
macro_rules! search {
    ($module:ident, $tuner:expr) => {{
        let tuner = $tuner.filter(|variant: &$module::Step| variant.group == 2);
        let mut values = ramp(&device(), LEN);
        tuner.run(&mut values, |variant, queue, _, values| variant.step(queue, LEN, values))?.is_stored
    }};
}

fn in_file<V: Variant>(path: &Path) -> Tuner<'static, V, usize> {
    Tuner::new(&device(), V::default(), LEN).file(path)
}

fn has_winner<V: Variant>(path: &Path) -> bool {
    in_file::<V>(path).stored_winner().unwrap().is_some()
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The file's last result as the first release would have stored it: with hashes that say nothing today.
fn as_first_release(path: &Path) -> Value {
    let mut result = read(path)["results"].as_array().unwrap().last().unwrap().clone();
    for place in ["/source", "/winner/source", "/trials/0/source"] {
        *result.pointer_mut(place).unwrap() = "0123456789abcdef".into();
    }
    result
}

fn write(path: &Path, results: &[Value]) {
    let file = serde_json::json!({ "format": "cl-runtime tuning", "version": 1, "results": results });
    std::fs::write(path, file.to_string()).unwrap();
}

#[test]
fn an_edit_invalidates_a_result_and_a_moved_line_does_not() -> Result<()> {
    let (_folder, path) = results_file();
    assert!(!search!(original, in_file(&path)));
    assert!(has_winner::<original::Step>(&path) && has_winner::<moved::Step>(&path));
    assert!(search!(moved, in_file(&path)));
    let edits = [
        has_winner::<kernel_edited::Step>,
        has_winner::<helper_edited::Step>,
        has_winner::<inner_edited::Step>,
        has_winner::<constant_edited::Step>,
        has_winner::<constants_swapped::Step>,
        has_winner::<alias_edited::Step>,
        has_winner::<c_edited::Step>,
        has_winner::<in_c::Step>,
    ];
    assert_eq!(edits.map(|has_winner| has_winner(&path)), [false; 8]);
    assert!(!search!(kernel_edited, in_file(&path)));
    Ok(())
}

#[test]
fn a_result_for_c_is_not_taken_over_by_the_same_family_in_rust() -> Result<()> {
    let (_folder, path) = results_file();
    search!(in_c, in_file(&path));
    assert!(has_winner::<in_c::Step>(&path) && !has_winner::<original::Step>(&path));
    Ok(())
}

#[test]
fn a_run_takes_over_the_latest_result_of_the_first_release_in_a_file() -> Result<()> {
    let (_folder, path) = results_file();
    search!(original, in_file(&path));
    let (mut older, latest) = (as_first_release(&path), as_first_release(&path));
    older["winner"]["options"] = "group=1".into();
    write(&path, &[older, latest]);

    let before = read(&path);
    assert_eq!(in_file::<original::Step>(&path).lookup()?.group, 2);
    assert_eq!(read(&path), before, "a lookup has changed the user's file");
    assert!(!has_winner::<in_c::Step>(&path));
    assert!(in_file::<original::Step>(&path).name("other").stored_winner()?.is_none());

    assert!(search!(original, in_file(&path)) && search!(original, in_file(&path)));
    assert!(has_winner::<original::Step>(&path) && !has_winner::<kernel_edited::Step>(&path));
    assert!(!search!(kernel_edited, in_file(&path)));
    Ok(())
}

#[test]
fn a_lookup_takes_over_a_result_of_the_first_release_in_the_cache() -> Result<()> {
    let (folder, path) = results_file();
    search!(original, in_file(&path));
    let cached = cached_in(&folder.path().join("cache"));
    let tuner = Tuner::new(&cached, original::Step::default(), LEN).filter(|variant| variant.group == 2);
    tuner.run(&mut ramp(&cached, LEN), |variant, queue, _, values| variant.step(queue, LEN, values))?;
    let results = folder.path().join("cache/tuning");
    let name = file_names(&results).into_iter().find(|name| name.ends_with(".json")).unwrap();
    write(&results.join(name), &[as_first_release(&path)]);

    assert_eq!(Tuner::new(&cached, original::Step::default(), LEN).lookup()?.group, 2);
    assert!(Tuner::new(&cached, kernel_edited::Step::default(), LEN).stored_winner()?.is_none());
    assert_eq!(Tuner::new(&cached, original::Step::default(), LEN).lookup()?.group, 2);
    Ok(())
}

/// Never edit this family: its hash stands for those in users' files. It uses what a release is likely to
/// rewrite.
mod pinned {
    use cl_runtime::prelude::*;

    #[derive(ClStruct, Clone, Copy, Default)]
    #[repr(C)]
    pub struct Cell {
        pub weight: f32,
        pub count: u32,
    }

    #[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
    #[repr(u32)]
    pub enum Mode {
        Plain,
        Doubled,
    }

    kernel_variant! {
        pub struct Pinned {
            #[values(1, 2)]
            pub group: usize = 2,
            pub mode: Mode = Mode::Doubled,
        }
    }

    const WEIGHTS: [f32; 3] = [0.25, 0.5, 1.0];

    #[device]
    fn weigh<T: Real>(x: T, weight: T) -> T {
        (x * weight).max(T::default())
    }

    #[device]
    impl Pinned {
        #[kernel]
        #[work_group(self.group)]
        pub fn step(&self, cells: &mut [Cell]) {
            let Some(cell) = cells.get_mut(global_id(0)) else { return };
            let mut sums = [0.0f32; 2];
            for (index, weight) in WEIGHTS.iter().enumerate() {
                sums[index % 2] += weigh(cell.count as f32 + 1.0, *weight).sqrt();
            }
            assert!(sums[0] >= 0.0, "{} is negative", sums[0]);
            *cell = match self.mode {
                Mode::Plain => Cell { weight: sums[0], ..*cell },
                Mode::Doubled => Cell { weight: sums.iter().sum(), count: 2 },
            };
        }
    }
}

#[test]
fn the_hash_of_a_rust_family_is_the_same_in_every_release() -> Result<()> {
    let (_folder, path) = results_file();
    let mut cells = device().queue()?.zeros::<pinned::Cell>(LEN)?;
    let tuner = in_file::<pinned::Pinned>(&path).max_trials(1);
    tuner.run(&mut cells, |variant, queue, len, cells| variant.step(queue, len, cells))?;
    assert_eq!(read(&path)["results"][0]["winner"]["source"], "06d37b3abb6d556c-rust");
    Ok(())
}
