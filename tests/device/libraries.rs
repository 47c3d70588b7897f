//! Libraries that know nothing of each other, or of their user, work in one program.

use cl_runtime::prelude::*;
use cl_runtime::{Result, Snippet};

use crate::support::queue;

/// A component with no data to speak of, whose function `apply` takes and gives an `int`.
macro_rules! component {
    ($name:ident, |$source:ident| $contribution:expr) => {
        #[derive(ClStruct, Clone, Copy)]
        #[cl(component)]
        #[repr(C)]
        pub struct $name(pub i32);

        // SAFETY: the code touches no memory.
        unsafe impl Component for $name {
            fn contribute($source: Source, _: &DeviceInfo) -> Source {
                $contribution
            }
        }
    };
}

kernel_variant! {
    /// A library's kernel, with an option and a helper that have short names.
    struct Three<A: Component, B: Component, C: Component> { k: u32 = 5 }

    unsafe extern "OpenCL" {
        source!("static int twice(int x) { return 2 * x; }");

        safe fn run(out: &mut [i32]) {
            "if (out_len > 3) { out[0] = A_apply(3); out[1] = B_apply(3); out[2] = C_apply(3); \
             out[3] = twice(K); }"
        }
    }
}

fn three<A: Component, B: Component, C: Component>() -> Result<Vec<i32>> {
    let queue = queue();
    let mut out = queue.zeros(4)?;
    Three::<A, B, C>::default().run(&queue, 1, &mut out)?;
    queue.download(&out)
}

component!(Declares, |source| source
    .fragment(cl_source!("int SELF(apply)(int x) { const float K = 7; return K * x; }")));
component!(Reads, |source| source.fragment(cl_source!("int SELF(apply)(int x) { return K * x; }")));

#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct Spring {
    #[cl(name = "K")]
    stiffness: i32,
}

// SAFETY: the code touches no memory.
unsafe impl Component for Spring {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source.fragment(cl_source!("int SELF(apply)(int x) { Self spring = { 9 }; return spring.K * x; }"))
    }
}

#[test]
fn a_librarys_option_leaves_the_users_variable_and_field_alone() -> Result<()> {
    assert_eq!(three::<Declares, Reads, Spring>()?, [21, 15, 27, 10]);
    Ok(())
}

component!(WithOptions, |source| source
    .define("K", 2)
    .define("N", 10)
    .define("T", 100)
    .fragment(cl_source!("#define M 1000\nint SELF(apply)(int x) { return K * x + N + T + M; }")));

kernel_variant! {
    struct User<T: Component>;

    unsafe extern "OpenCL" {
        source!("__constant float K = 7; int less(int M) { return M - 1; }");

        safe fn run(#[cl(name = "N")] n: i32, out: &mut [i32]) {
            "if (out_len > 1) { out[0] = T_apply(3); out[1] = K * less(N) + sizeof(T); }"
        }
    }
}

#[test]
fn a_components_macros_leave_the_programs_names_alone() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(2)?;
    User::<WithOptions>::default().run(&queue, 1, 4, &mut out)?;
    assert_eq!(queue.download(&out)?, [1116, 25]);
    Ok(())
}

kernel_variant! {
    struct Shaped { k: u32 = 5, shape: Snippet = "int shape(int x) { const int K = 7; return K * x; }" }

    unsafe extern "OpenCL" {
        source!(shape);

        safe fn run(out: &mut [i32]) { "if (out_len > 0) out[0] = shape(K);" }
    }
}

#[test]
fn a_snippet_may_declare_the_name_of_an_option() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(1)?;
    Shaped::default().run(&queue, 1, &mut out)?;
    assert_eq!(queue.download(&out)?, [35]);
    Ok(())
}

/// Every kind of name that C has at file scope.
#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct Helped<I: Integer, const STEP: usize>([I; STEP]);

// SAFETY: the code reads only its own table.
unsafe impl<I: Integer, const STEP: usize> Component for Helped<I, STEP> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source.integer::<I>("I").fragment(cl_source!(
            r#"
            typedef I number;
            typedef struct Pair { number a, b; } Pair;
            enum { BYTES = sizeof(Self) };
            __constant int weights[] = { 1, sizeof(number) };
            static int sq(int x) { return x * x * BYTES; }
            inline __attribute__((always_inline)) static int twice(int x) { return x + x + sizeof(Pair); }
            int SELF(apply)(int x) { return sq(x) + 100 * twice(weights[1]); }
            "#
        ))
    }
}

#[test]
fn components_may_have_helpers_of_one_name() -> Result<()> {
    assert_eq!(three::<Helped<u8, 1>, Helped<u8, 3>, Helped<i32, 2>>()?, [409, 427, 1672, 10]);
    Ok(())
}

component!(First, |source| source
    .fragment(cl_source!("#include \"kernels/shared.h\"\nint SELF(apply)(int x) { return sq(x); }")));
component!(Own, |source| source
    .fragment(cl_source!("static int sq(int x) { return -x; }\nint SELF(apply)(int x) { return sq(x); }")));
component!(Second, |source| source
    .fragment(cl_source!("#include \"kernels/shared.h\"\nint SELF(apply)(int x) { return sq(x) + K; }")));

#[test]
fn components_that_share_a_guarded_header_share_its_names() -> Result<()> {
    assert_eq!(three::<First, Own, Second>()?, [9, -3, 109, 10]);
    Ok(())
}

/// What two crates might each have.
macro_rules! library {
    ($module:ident, $number:ty, $fast:literal) => {
        mod $module {
            use cl_runtime::prelude::*;

            #[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
            pub enum Mode {
                Fast = $fast,
            }

            #[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
            #[repr(C)]
            pub struct Point {
                pub x: $number,
            }

            #[derive(ClStruct, Clone, Copy)]
            #[cl(component)]
            #[repr(C)]
            pub struct Camera {
                pub eye: Point,
                pub mode: Tag<Mode>,
            }

            // SAFETY: the code touches no memory.
            unsafe impl Component for Camera {
                fn contribute(source: Source, _: &DeviceInfo) -> Source {
                    source.fragment(cl_source!(
                        "int SELF(apply)(int x) { return x * sizeof(Point) + 100 * MODE_FAST; }"
                    ))
                }
            }
        }
    };
}

library!(screen, i16, 1);
library!(world, i64, 2);

#[test]
fn each_library_means_its_own_type_by_a_shared_name() -> Result<()> {
    assert_eq!(three::<screen::Camera, world::Camera, Reads>()?, [106, 224, 15, 10]);
    Ok(())
}

kernel_variant! {
    #[uses(screen::Camera)]
    struct Projection<Other: Component>;

    unsafe extern "OpenCL" {
        safe fn run(from: world::Point, to: &mut [screen::Point]) {
            r#"
            const device_libraries_screen_Point moved = {
                from.x + Camera_apply(0) + Other_apply(0) + MODE_FAST
            };
            if (to_len > 0) to[0] = moved;
            "#
        }
    }
}

#[test]
fn a_kernel_takes_two_types_of_one_name() -> Result<()> {
    let queue = queue();
    let mut to = queue.zeros(1)?;
    Projection::<world::Camera>::default().run(&queue, 1, world::Point { x: 7 }, &mut to)?;
    assert_eq!(queue.download(&to)?, [screen::Point { x: 308 }]);
    Ok(())
}
