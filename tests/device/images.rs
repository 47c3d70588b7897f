//! Images and samplers.

use cl_runtime::prelude::*;
use cl_runtime::{Addressing, Error, Filter, Pixel, Result};

use crate::support::{device, fails_with, has, queue};

kernel_variant! {
    struct Pictures;

    unsafe extern "OpenCL" {
        safe fn sample(row: &Image2d<Float4>, sampler: Sampler, at: f32, out: &mut [f32]) {
            "if (out_len > 0) out[0] = read_imagef(row, sampler, (float2)(at, 0.5f)).x;"
        }

        safe fn number(line: &mut Image1d<Uint4>) {
            "int x = get_global_id(0); if (x >= 0 && x < get_image_width(line)) write_imageui(line, x, \
             (uint4)(x));"
        }

        safe fn invert(from: &Image2d<Normalized<Uchar4>>, to: &mut Image2d<Normalized<Uchar4>>) {
            r#"
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            if (all(at < min(get_image_dim(from), get_image_dim(to))))
                write_imagef(to, at, 1 - read_imagef(from, at));
            "#
        }

        safe fn pick(volume: &Image3d<Int4>, out: &mut [Int4]) {
            r#"
            const sampler_t nearest =
                CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
            if (out_len > 0) out[0] = read_imagei(volume, nearest, (int4)(1, 2, 3, 0));
            "#
        }
    }
}

#[test]
fn samplers_filter_and_address() -> Result<()> {
    if !has("images") {
        return Ok(());
    }
    let queue = queue();
    let (line, mut out) =
        (queue.upload_image([4, 1], &[1.0, 3.0, 5.0, 7.0].map(Float4::splat))?, queue.zeros(1)?);
    let mut sample = |sampler, at| {
        Pictures::default().sample(&queue, 1, &line, sampler, at, &mut out)?;
        Ok(queue.download(&out)?[0])
    };
    assert_eq!(sample(Sampler::default(), 9.0)?, 7.0);
    assert_eq!(sample(Sampler::new(Filter::Linear, Addressing::ClampToEdge), 1.0)?, 2.0);
    assert_eq!(sample(Sampler::new(Filter::Nearest, Addressing::Border), 9.0)?, 0.0);
    assert_eq!(sample(Sampler::normalized(Filter::Nearest, Addressing::Repeat), 1.3)?, 3.0);
    assert_eq!(sample(Sampler::normalized(Filter::Nearest, Addressing::MirroredRepeat), 1.3)?, 5.0);
    fails_with(sample(Sampler::new(Filter::Nearest, Addressing::Repeat), 0.0), &["Sampler::normalized"]);
    Ok(())
}

#[test]
fn images_are_read_and_written_with_x_fastest() -> Result<()> {
    if !has("images") {
        return Ok(());
    }
    let (queue, other) = (queue(), queue());
    let pixels =
        |invert: u8| (0..15).map(|n| Normalized(Uchar4::new(n, 2 * n, 0, 255).map(|c| c ^ invert))).collect();
    let [plain, inverted]: [Vec<_>; 2] = [0, 255].map(pixels);
    let mut to = queue.zeros_image([5, 3])?;
    Pictures::default().invert(&queue, [8, 8], &queue.upload_image([5, 3], &plain)?, &mut to)?;
    assert_eq!(other.download_image(&to)?, inverted);

    let mut line = queue.zeros_image([3])?;
    Pictures::default().number(&queue, 8, &mut line)?;
    assert_eq!(queue.download_image(&line)?, [0, 1, 2].map(Uint4::splat));

    let (voxels, mut out) = ((0..2 * 3 * 5).map(Int4::splat).collect::<Vec<_>>(), queue.zeros(1)?);
    Pictures::default().pick(&queue, 1, &queue.upload_image([2, 3, 5], &voxels)?, &mut out)?;
    assert_eq!(queue.download(&out)?, [Int4::splat(1 + 2 * 2 + 3 * 6)]);
    Ok(())
}

#[test]
fn a_format_works_or_is_named_as_unsupported() -> Result<()> {
    fn check<P: Pixel + PartialEq + std::fmt::Debug>(pixel: P) {
        match queue().upload_image([2, 2], &[pixel; 4]) {
            Ok(image) => assert_eq!(queue().download_image(&image), Ok(vec![pixel; 4])),
            refused => assert!(matches!(fails_with(refused, &["pixel format"]), Error::Unsupported { .. })),
        }
    }
    if !has("images") {
        return Ok(());
    }
    check(1.5f32);
    check(f16::ONE);
    check(Half2::splat(f16::ONE));
    check(Normalized(Char2::new(-3, 4)));
    check(Ushort4::new(1, 2, 3, 4));
    let (queue, widest) = (queue(), device().info().max_image2d_size[0]);
    fails_with(queue.zeros_image::<Float4, 2>([widest + 1, 1]), &["dimension 0", &widest.to_string()]);
    fails_with(queue.zeros_image::<Float4, 2>([0, 1]), &["empty"]);
    fails_with(queue.upload_image([2, 2], &[Float4::splat(0.0); 3]), &["3 elements", "has 4"]);
    Ok(())
}
