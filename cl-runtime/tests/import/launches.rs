//! The written files pass the device's checks, and their arguments arrive where the C expects them.

use cl_runtime::prelude::*;
use cl_runtime::{Addressing, Filter};

use crate::written::heat::{Heat, Params};
use crate::written::images::Images;
use crate::written::layouts::{Body, Buffer_, Gaps, Layouts, Material, Shape, direction, finish};
use crate::written::options::Totals;
use crate::written::signatures::Signatures;

fn queue() -> Queue {
    let device = Device::best().unwrap();
    device.configure_cache(|cache| cache.directory = None);
    device.queue().unwrap()
}

#[test]
fn an_option_changes_the_result() {
    let queue = queue();
    let (before, mut after) = (queue.upload(&[8.0, 0.0, 0.0, 0.0]).unwrap(), queue.zeros(4).unwrap());
    for (periodic, expected) in [(false, [6.0, 2.0, 0.0, 0.0]), (true, [4.0, 2.0, 0.0, 2.0])] {
        let (heat, params) =
            (Heat::default().with_periodic(periodic), Params { diffusion: 0.5, cell_count: 4 });
        // SAFETY: both buffers have `cell_count` cells.
        unsafe { heat.step_heat(&queue, 4, &before, &mut after, params) }.unwrap();
        assert_eq!(queue.download(&after).unwrap(), expected);
    }
}

#[test]
fn every_field_is_where_the_c_has_it() {
    let queue = queue();
    let mut material = queue.upload(&[Material::default()]).unwrap();
    let mut buffers = queue.upload(&[Buffer_::default(); 2]).unwrap();
    let mut gaps = queue.upload(&[Gaps::default(); 2]).unwrap();
    let mut shapes = queue.upload(&[Shape::default(); 2]).unwrap();
    let (body, gloss) = (Body { position: Float3::new(1.0, 2.0, 3.0), mass_kg: 4.0 }, finish::FINISH_GLOSS);
    let way = queue.upload(&[direction::DOWN]).unwrap();
    // SAFETY: it writes one material, and the second element of the others.
    unsafe {
        Layouts::default().fill(
            &queue,
            1,
            &mut material,
            &mut buffers,
            &mut gaps,
            &mut shapes,
            body,
            gloss,
            &way,
        )
    }
    .unwrap();

    let material = queue.download(&material).unwrap()[0];
    assert_eq!((material.bodies[1].position, material.bodies[1].mass_kg), (body.position, 4.0));
    assert_eq!((material.finish, material.type_), (0x8000_0000, -1));
    assert_eq!((material.self_, material.is_lit, material.grid[1][39]), (-3, 1, 7));
    assert_eq!({ queue.download(&buffers).unwrap()[1].value }, 0x0102_0304);
    let gaps = queue.download(&gaps).unwrap()[1];
    assert_eq!((gaps.spaced, gaps.padding, i32::from_ne_bytes(gaps.tight)), (5, 6, 8));
    let shape = queue.download(&shapes).unwrap()[1];
    // SAFETY: the kernel wrote every byte of both.
    let (corner, bits) = unsafe { (shape.inner.corner, shape.raw.bits) };
    assert_eq!((corner, shape.range[1].high, bits), (Int2::new(9, 10), 11, 1f32.to_bits()));
}

#[test]
fn every_spelling_of_a_parameter_is_passed() {
    let queue = queue();
    let one = |value: i32| queue.upload(&[value]).unwrap();
    let (mut counter, mut rows) = (one(1), queue.upload(&[[0; 2]; 2]).unwrap());
    let (bytes, halves) = (queue.upload(&[8u8]).unwrap(), queue.upload(&[f16::from_f32(64.0)]).unwrap());
    let (input, table, fixed, local) = (one(2), one(4), one(5), Local::new(1));
    // SAFETY: it uses the first element of each argument, and the second row.
    unsafe {
        Signatures::default().qualifiers(
            &queue,
            1,
            &mut counter,
            &input,
            &table,
            &fixed,
            &bytes,
            &mut rows,
            local,
            local,
            -16,
            &halves,
        )
    }
    .unwrap();
    assert_eq!(queue.download(&counter).unwrap(), [1 + 2 + 4 + 8 - 16 + 64]);
    assert_eq!(queue.download(&rows).unwrap(), [[0, 0], [0, 5]]);
}

#[test]
fn kernels_that_macros_make_or_rust_cannot_name_are_launched() {
    let queue = queue();
    let (mut number, mut vector) = (queue.zeros(1).unwrap(), queue.zeros(1).unwrap());
    // SAFETY: each writes at most one element.
    unsafe {
        Signatures::default().put_float4(&queue, 1, &mut vector, Float4::splat(2.5)).unwrap();
        assert_eq!(queue.download(&vector).unwrap(), [Float4::splat(2.5)]);
        Signatures::default().put_int(&queue, 1, &mut number, 7).unwrap();
        Signatures::default().compile_(&queue, 1).unwrap();
        assert_eq!(queue.download(&number).unwrap(), [7]);
        Signatures::default().match_(&queue, 1, &mut number, 1, 2, 3, 4, 5).unwrap();
        assert_eq!(queue.download(&number).unwrap(), [12345]);
        Signatures::default().compile2(&queue, 1, &mut number).unwrap();
        assert_eq!(queue.download(&number).unwrap(), [2]);
    }
}

/// Every driver that the project tests on has images.
#[test]
fn an_image_has_the_channels_that_the_code_reads() {
    let queue = queue();
    let from = queue.upload_image([1, 1], &[Uint4::new(1, 2, 3, 4)]).unwrap();
    let (mut to, sampler) =
        (queue.zeros_image([1, 1]).unwrap(), Sampler::new(Filter::Nearest, Addressing::ClampToEdge));
    // SAFETY: it reads one pixel and writes one.
    unsafe { Images::default().convert(&queue, 1, &from, sampler, &mut to) }.unwrap();
    assert_eq!(queue.download_image(&to).unwrap(), [Float4::new(0.5, 1.0, 1.5, 2.0)]);

    let layers = queue.upload_image_array([1, 2], &[Int4::splat(1), Int4::splat(-2)]).unwrap();
    let mut out = queue.zeros(1).unwrap();
    // SAFETY: it reads one pixel and writes one element.
    unsafe { Images::default().second_layer(&queue, 1, &layers, sampler, &mut out) }.unwrap();
    assert_eq!(queue.download(&out).unwrap(), [Int4::splat(-2)]);
}

#[test]
fn parameters_come_and_go_with_the_options() {
    let queue = queue();
    let total = |variant: Totals, tens, ones, sign| {
        let mut out = queue.zeros(1).unwrap();
        // SAFETY: it writes one element.
        unsafe { variant.total(&queue, 1, &mut out, tens, ones, sign) }.unwrap();
        queue.download(&out).unwrap()[0]
    };
    assert_eq!(total(Totals::default(), None, None, Some(-1)), -21100);
    let all_changed = Totals {
        width: 20000,
        scale: 1.5,
        bias: Some(200),
        no_sign: Some(1),
        ones: true,
        with_tens: true,
        debug: false,
    };
    assert_eq!(total(all_changed, Some(5), Some(6), None), 43256);
}

#[test]
fn kernels_come_and_go_with_the_options_and_the_device() {
    let (queue, variant) = (queue(), Totals::default().with_debug(true));
    let (mut trace, mut number) = (queue.zeros(1).unwrap(), queue.zeros(1).unwrap());
    // SAFETY: each uses one element.
    unsafe {
        variant.trace(&queue, 1, &mut trace).unwrap();
        assert_eq!(queue.download(&trace).unwrap()[0].line, 1);
        for absent in [Totals::default().trace(&queue, 1, &mut trace), variant.never(&queue, 1, &mut number)]
        {
            let message = absent.unwrap_err().to_string();
            assert!(message.contains("#[only_if] does not hold"), "{message}");
        }
        let halved = queue.upload(&[3.0]).and_then(|mut values| {
            variant.halve(&queue, 1, &mut values)?;
            queue.download(&values)
        });
        assert_eq!(halved.ok(), queue.device().info().fp64.then(|| vec![1.5]));
    }
}
