//! The macros' output relies on no name in the user's scope.

#![no_implicit_prelude]
#![allow(dead_code, non_camel_case_types, reason = "the shadowing names are the test")]

struct Option;
struct Result;
struct Vec;
struct String;
struct usize;
struct bool;
struct str;
mod core {}
mod std {}

#[derive(
    ::cl_runtime::ClEnum,
    ::core::clone::Clone,
    ::core::marker::Copy,
    ::core::fmt::Debug,
    ::core::cmp::PartialEq,
)]
enum Choice {
    Ok,
    Err,
}

#[derive(::cl_runtime::ClStruct, ::core::clone::Clone, ::core::marker::Copy)]
#[repr(C)]
struct Pair<R: ::cl_runtime::Real>(R, ::cl_runtime::Tag<Choice>);

::cl_runtime::assert_cl_layout!(Pair<f32>, size = 8, align = 4, { 1: 4 });

::cl_runtime::kernel_variant! {
    #[require(queue * 2 < device.max_work_group_size)]
    #[when(source == Choice::Ok, define(TWICE = queue * 2), flags("-w"), uses(Choice))]
    struct Bare<R: ::cl_runtime::Real> {
        #[values(1, 2..4)]
        queue: u32 = 1,
        source: Choice = Choice::Ok,
        r#type: R = 0.5,
        options: ::cl_runtime::Space,
    }

    unsafe extern "OpenCL" {
        #[work_group(queue)]
        safe fn run(#[space(options)] grid: &[Pair<R>], #[only_if(queue > 1)] args: Choice, queue: u32) { "" }
    }
}

#[::core::prelude::v1::test]
fn the_macros_expand_with_every_common_name_taken() {
    let variant: Bare<f32> = ::core::default::Default::default();
    let source = ::cl_runtime::Variant::source(&variant, &::core::default::Default::default()).unwrap();
    ::core::assert!(source.contains("#define TWICE 2") && source.contains("#define TYPE 0x1.0p-1f"));
}
