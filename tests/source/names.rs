//! Names that would clash in C.

use cl_runtime::prelude::*;
use cl_runtime::{Layout, Result};

use crate::support::fails_with;

macro_rules! point_in {
    ($module:ident, $scalar:ty) => {
        mod $module {
            #[derive(cl_runtime::ClStruct, Clone, Copy)]
            #[repr(C)]
            pub struct Point {
                #[cl(name = "X")]
                x: $scalar,
            }
        }
    };
}

point_in!(screen, i32);
point_in!(world, f32);

fn render(source: Source) -> Result<String> {
    source.render(&DeviceInfo::default())
}

#[test]
fn two_types_under_one_name_get_their_modules_names() -> Result<()> {
    let (screen, world) = (Layout::of::<screen::Point>(), Layout::of::<world::Point>());
    let text = render(Source::new("p").alias("A", screen).alias("B", world))?;
    assert!(
        text.contains("} source_names_screen_Point;") && text.contains("} source_names_world_Point;"),
        "{text}"
    );
    // Neither is the likelier one, so code that says `Point` must not build.
    assert!(!text.contains("#define Point"), "{text}");
    Ok(())
}

#[test]
fn code_that_says_it_uses_two_namesakes_of_one_crate_is_told_to_rename_one() {
    let source = Source::new("p").uses(Layout::of::<screen::Point>()).uses(Layout::of::<world::Point>());
    fails_with(render(source), &["names::screen::Point", "names::world::Point", "#[cl(name"]);
}

#[test]
fn two_types_that_have_no_other_name_are_refused() -> Result<()> {
    let point = |field| Layout::structure("Point").field(field, Layout::of::<f32>()).finish();
    let source = Source::new("p").uses(point("x")?).uses(Layout::of::<world::Point>());
    assert!(render(source.clone())?.contains("} Point;"));
    fails_with(render(source.uses(point("y")?)), &["C type `Point`", "have this name"]);
    Ok(())
}

#[test]
fn an_option_may_not_take_another_things_name() {
    let defining =
        |name| render(Source::new("p").real::<f32>("R").uses(Layout::of::<world::Point>()).define(name, 1));
    assert!(defining("FREE").is_ok());
    for (name, clash) in [
        ("X", "a field of `Point`"),
        ("Point", "a type"),
        ("R4", "a type parameter"),
        ("R_MAX", "a macro of the type parameter"),
        ("M_PI", "built-in macro"),
        ("local", "keyword"),
        ("A 1\n#define B", "ASCII letters"),
    ] {
        fails_with(defining(name), &[clash]);
    }
}

#[test]
fn a_value_cannot_escape_its_define() {
    let defining = |text: &str| render(Source::new("p").define("A", text));
    for (text, problem) in
        [("1 /* open", "never closed"), ("1\n#undef B", "directive"), ("1 \\ /**/", "backslash")]
    {
        fails_with(defining(text), &["option `A`", problem]);
    }
}
