//! Values cross to the device and back.

use std::fmt::Debug;

use cl_runtime::prelude::*;
use cl_runtime::{Error, Lanes, Result};

use crate::support::{device, fails_with, has, queue};

#[derive(ClStruct, Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Widths<T: Lanes<2> + Lanes<3> + Lanes<4> + Lanes<8> + Lanes<16>> {
    one: T,
    two: Vector<T, 2>,
    three: Vector<T, 3>,
    four: Vector<T, 4>,
    eight: Vector<T, 8>,
    sixteen: Vector<T, 16>,
}

kernel_variant! {
    struct Reverse<T: Lanes<2> + Lanes<3> + Lanes<4> + Lanes<8> + Lanes<16>>;

    unsafe extern "OpenCL" {
        safe fn reverse(given: Widths<T>, three: Vector<T, 3>, out: &mut [Widths<T>]) {
            r#"
            if (out_len < 2) return;
            out[1].one = given.one;
            out[1].two = given.two.yx;
            out[1].three = three.zyx;
            out[1].four = given.four.wzyx;
            out[1].eight = given.eight.s76543210;
            for (int i = 0; i < 16; i++) ((__global T*)&out[1].sixteen)[i] = ((T*)&given.sixteen)[15 - i];
            "#
        }
    }
}

fn reverses_every_width<T>(number: fn(u8) -> T) -> Result<()>
where
    T: Lanes<2> + Lanes<3> + Lanes<4> + Lanes<8> + Lanes<16>,
{
    fn ramp<T: Lanes<N>, const N: usize>(number: fn(u8) -> T, is_reversed: bool) -> Vector<T, N> {
        std::array::from_fn(|lane| number((N + if is_reversed { N - 1 - lane } else { lane }) as u8)).into()
    }
    let widths = |is_reversed| Widths {
        one: number(1),
        two: ramp(number, is_reversed),
        three: ramp(number, is_reversed),
        four: ramp(number, is_reversed),
        eight: ramp(number, is_reversed),
        sixteen: ramp(number, is_reversed),
    };
    let queue = queue();
    let mut out = queue.zeros(2)?;
    Reverse::<T>::default().reverse(&queue, 1, widths(false), widths(false).three, &mut out)?;
    assert_eq!(queue.download(&out)?, [Widths::default(), widths(true)]);
    Ok(())
}

#[test]
fn every_scalar_crosses_at_every_width() -> Result<()> {
    reverses_every_width(|n| -(n as i8))?;
    reverses_every_width(|n| n + 200)?;
    reverses_every_width(|n| -300 * i16::from(n))?;
    reverses_every_width(|n| u16::MAX - u16::from(n))?;
    reverses_every_width(|n| i32::MIN + i32::from(n))?;
    reverses_every_width(|n| u32::MAX - u32::from(n))?;
    reverses_every_width(|n| i64::MIN + i64::from(n))?;
    reverses_every_width(|n| u64::MAX - u64::from(n))?;
    reverses_every_width(|n| f32::from(n) / 3.0)?;
    if has("fp64") {
        reverses_every_width(|n| f64::from(n) / 3.0)?;
    }
    if has("fp16") {
        reverses_every_width(f16::from)?;
    }
    Ok(())
}

#[derive(ClEnum, Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
enum Surface {
    Matte = 1,
    HalfMirror = 200,
}

#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Hit {
    surface: Tag<Surface>,
    lit: ClBool,
}

#[derive(ClStruct, Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
struct Ray {
    origin: Float3,
    direction: Float3,
    length: f32,
}

assert_cl_layout!(Ray, size = 48, align = 16, { origin: 0, direction: 16, length: 32 });

#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Stored {
    one: f16,
    four: Half4,
}

kernel_variant! {
    struct Fields;

    unsafe extern "OpenCL" {
        safe fn classify(surface: Surface, hits: &mut [Hit]) {
            r#"
            if (hits_len < 2) return;
            hits[0].surface = surface == SURFACE_HALF_MIRROR ? SURFACE_MATTE : 0;
            hits[1].surface = 7;
            hits[1].lit = 7;
            "#
        }

        safe fn trace(rays: &[Ray], ends: &mut [Float3]) {
            r#"
            size_t i = get_global_id(0);
            if (i < rays_len && i < ends_len) ends[i] = rays[i].origin + rays[i].direction * rays[i].length;
            "#
        }

        safe fn widen(halves: &[f16], stored: &[Stored], out: &mut [f32]) {
            r#"
            if (halves_len < 2 || stored_len < 2 || out_len < 3) return;
            out[0] = vload_half(1, halves);
            out[1] = vload_half(0, (__global const half*)&stored[1].one);
            out[2] = vload_half4(0, (__global const half*)&stored[1].four).w;
            "#
        }
    }
}

#[test]
fn any_bits_in_an_enum_or_boolean_are_a_valid_value() -> Result<()> {
    let queue = queue();
    let mut hits = queue.zeros::<Hit>(2)?;
    Fields::default().classify(&queue, 1, Surface::HalfMirror, &mut hits)?;
    let hits = queue.download(&hits)?;
    assert_eq!((hits[0].surface.get(), hits[0].lit.get()), (Some(Surface::Matte), false));
    assert_eq!((hits[1].surface.get(), hits[1].surface.raw(), hits[1].lit), (None, 7, true.into()));
    Ok(())
}

#[test]
fn a_struct_of_48_bytes_fills_a_buffer() -> Result<()> {
    let queue = queue();
    let (mut rays, mut ends) = (queue.zeros(300)?, queue.zeros(300)?);
    queue
        .fill(&mut rays, Ray { origin: vec3(1.0, 2.0, 3.0), direction: vec3(0.0, 1.0, -1.0), length: 2.0 })?;
    Fields::default().trace(&queue, 300, &rays, &mut ends)?;
    assert_eq!(queue.download(&ends)?, [vec3(1.0, 4.0, 1.0); 300]);
    Ok(())
}

#[test]
fn halves_can_be_stored_on_every_device() -> Result<()> {
    let (queue, half) = (queue(), f16::from_f32);
    let stored = [0.0, 1.5].map(|x| Stored { one: half(x), four: vec4(0.0, 0.0, 0.0, -x).map(half) });
    let (halves, mut out) = (queue.upload(&[half(0.0), half(0.25)])?, queue.zeros(3)?);
    Fields::default().widen(&queue, 1, &halves, &queue.upload(&stored)?, &mut out)?;
    assert_eq!(queue.download(&out)?, [0.25, 1.5, -1.5]);
    Ok(())
}

kernel_variant! {
    struct Limits<R: Real, I: Integer>;

    unsafe extern "OpenCL" {
        safe fn limits(scale: R::Arg, reals: &mut [R], integers: &mut [I]) {
            r#"
            if (reals_len < 4 || integers_len < 3) return;
            R4 all = (R4)(R_EPSILON, R_MAX, R_LIT(0.1), (R)scale * R_BITS);
            vstore4(all, 0, reals);
            vstore3((I3)(I_MIN, I_MAX, I_BITS), 0, integers);
            "#
        }
    }
}

fn limits_match_rusts<R: Real, I: Integer>() -> Result<()> {
    let queue = queue();
    let (mut reals, mut integers) = (queue.zeros::<R>(4)?, queue.zeros::<I>(3)?);
    Limits::default().limits(&queue, 1, R::from_f64(0.5).to_arg(), &mut reals, &mut integers)?;
    let half_the_bits = R::from_f64(f64::from(R::BITS) / 2.0);
    assert_eq!(queue.download(&reals)?, [R::EPSILON, R::MAX, R::from_f64(0.1), half_the_bits]);
    let integers: Vec<i128> = queue.download(&integers)?.into_iter().map(Into::into).collect();
    assert_eq!(integers, [I::MIN.into(), I::MAX.into(), I::BITS.into()]);
    Ok(())
}

#[test]
fn type_parameters_bring_their_limits() -> Result<()> {
    limits_match_rusts::<f32, i64>()?;
    limits_match_rusts::<f32, u8>()?;
    if has("fp64") {
        limits_match_rusts::<f64, u64>()?;
    }
    if device().info().fp16 {
        return limits_match_rusts::<f16, i16>();
    }
    let error = fails_with(limits_match_rusts::<f16, i16>(), &["cl_khr_fp16", "unsupported"]);
    assert!(matches!(error, Error::Unsupported { .. }));
    Ok(())
}
