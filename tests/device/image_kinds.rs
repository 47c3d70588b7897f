//! Arrays of images, read-write images, and copies between images and buffers.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result};

use crate::support::{device, fails_with, has, memory_kinds, offers, queue};

kernel_variant! {
    struct Layers;

    unsafe extern "OpenCL" {
        /// Layer `n` of `rows` becomes row 1 of layer `n` of `sheets`.
        fn cut(sheets: &Image2dArray<Int4>, rows: &mut Image1dArray<Int4>) {
            r#"
            int x = get_global_id(0), layer = get_global_id(1);
            write_imagei(rows, (int2)(x, layer), read_imagei(sheets, (int4)(x, 1, layer, 0)));
            "#
        }

        safe fn ignore(volume: &Image3d<Int4>) { "" }
    }
}

kernel_variant! {
    struct InPlace;

    unsafe extern "OpenCL" {
        fn double_all(#[cl(read_write)] image: &mut Image2d<Float4>) {
            "int2 at = (int2)(get_global_id(0), get_global_id(1)); write_imagef(image, at, \
             2 * read_imagef(image, at));"
        }
    }
}

#[test]
fn an_image_array_has_its_layers_last() -> Result<()> {
    if !has("images") {
        return Ok(());
    }
    let (queue, pixels) = (queue(), (0..2 * 4 * 3).map(Int4::splat).collect::<Vec<_>>());
    let (sheets, mut rows) =
        (queue.upload_image_array([2, 4, 3], &pixels)?, queue.zeros_image_array([2, 3])?);
    // SAFETY: the grid is the size of `rows`, and `sheets` is as wide and has as many layers.
    unsafe { Layers::default().cut(&queue, rows.size(), &sheets, &mut rows) }?;
    assert_eq!(queue.download_image(&rows)?, [2, 3, 10, 11, 18, 19].map(Int4::splat));
    assert_eq!(queue.download_image(&sheets)?, pixels);

    fails_with(Layers::default().ignore(&queue, 1, &sheets), &["`volume`", "given an array of images"]);
    let too_many = fails_with(queue.zeros_image_array::<Int4, 2>([1, 1 << 20]), &["dimension 1"]);
    assert!(matches!(too_many, Error::Limit { .. }));
    Ok(())
}

#[test]
fn a_read_write_image_changes_in_place_or_is_named_as_unsupported() -> Result<()> {
    if !has("images") {
        return Ok(());
    }
    let (queue, built) = (queue(), InPlace::default().compile(device()));
    if !offers("read-write-images", built.is_ok()) {
        assert!(matches!(fails_with(built, &["`image`", "read-write images"]), Error::Unsupported { .. }));
        return Ok(());
    }
    let mut image = queue.upload_image([2, 2], &[1.0, 2.0, 3.0, 4.0].map(Float4::splat))?;
    // SAFETY: the grid is the image's size.
    unsafe { InPlace::default().double_all(&queue, image.size(), &mut image) }?;
    assert_eq!(queue.download_image(&image)?, [2.0, 4.0, 6.0, 8.0].map(Float4::splat));
    Ok(())
}

#[test]
fn images_are_copied_to_and_from_views() -> Result<()> {
    if !has("images") {
        return Ok(());
    }
    let (queue, other, pixels) = (queue(), queue(), (0..7).map(Uint4::splat).collect::<Vec<_>>());
    for kind in memory_kinds() {
        let (source, mut target) = (queue.upload_in(kind, &pixels)?, queue.zeros_in(kind, 8)?);
        let (mut image, mut array) = (queue.zeros_image([3, 2])?, queue.zeros_image_array([2, 1, 3])?);
        queue.copy_buffer_to_image(&source.slice(1..)?, &mut image)?;
        other.copy_image_to_buffer(&image, &mut target.slice_mut(2..)?)?;
        queue.copy_buffer_to_image(&target.slice(2..)?, &mut array)?;
        assert_eq!(queue.download(&target)?, [0, 0, 1, 2, 3, 4, 5, 6].map(Uint4::splat), "{kind:?}");
        assert_eq!(queue.download_image(&array)?, pixels[1..], "{kind:?}");
        fails_with(queue.copy_image_to_buffer(&image, &mut target), &["6 elements", "has 8"]);
        fails_with(queue.copy_buffer_to_image(&source, &mut image), &["7 elements", "has 6"]);
    }
    Ok(())
}
