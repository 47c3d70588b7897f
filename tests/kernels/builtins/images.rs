use cl_runtime::prelude::*;
use cl_runtime::{Addressing, Filter, Image, Pixel};

use crate::support::{fails_with, has, queue};

#[kernel]
fn mirror<P: Pixel>(source: &Image2d<P>, target: &mut Image2d<P>) {
    let ([width, _], x, y) = (target.size(), global_id(0), global_id(1));
    target.write([width - 1 - x, y], source.read([x, y]));
}

fn check_mirror<P: Pixel + PartialEq + std::fmt::Debug>(pixel: impl Fn(u8) -> P) {
    let queue = queue();
    let source = queue.upload_image([3, 2], &[1, 2, 3, 4, 5, 6].map(&pixel)).unwrap();
    let mut target = queue.zeros_image([3, 2]).unwrap();
    mirror(&queue, [3, 2], &source, &mut target).unwrap();
    assert_eq!(queue.download_image(&target).unwrap(), [3, 2, 1, 6, 5, 4].map(&pixel));
}

#[test]
fn each_kind_of_pixel_is_read_and_written() {
    if has("images") {
        check_mirror(f32::from);
        check_mirror(|n| Short4::new(-1, 2, 3, 4) * i16::from(n));
        check_mirror(|n| Uint4::splat(u32::MAX - u32::from(n)));
        check_mirror(|n| Normalized(Uchar4::new(n, 0, 255, 40 * n)));
    }
}

#[kernel]
fn read_at(at: Uint3, volume: &Image3d<Float4>, line: &Image1d<Float4>, out: &mut [Float4]) {
    let [x, y, z] = at.to_array().map(|n| n as usize);
    let size = volume.size().map(|n| n as u32);
    out[0] = volume.read([x, y, z]) + line.read([x]);
    out[1] = vec4(size[0], size[1], size[2], line.size()[0] as u32).cast();
}

#[test]
fn a_pixel_outside_the_image_is_a_fault() {
    if !has("images") {
        return;
    }
    let (queue, pixels) = (queue(), std::array::from_fn::<_, 24, _>(|i| Float4::splat(i as f32)));
    let volume: Image<_, 3> = queue.upload_image([4, 3, 2], &pixels).unwrap();
    let (line, mut out) = (queue.upload_image([24], &pixels).unwrap(), queue.zeros(2).unwrap());
    read_at(&queue, 1, vec3(3, 1, 1), &volume, &line, &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [Float4::splat(19.0 + 3.0), vec4(4.0, 3.0, 2.0, 24.0)]);
    read_at(&queue, 1, vec3(0, 3, 0), &volume, &line, &mut out).unwrap();
    fails_with(queue.finish(), &["the size is 3 but the position is 3", file!()]);
}

#[kernel]
fn sample_at(image: &Image2d<Float4>, sampler: Sampler, places: &[[f32; 2]], out: &mut [f32]) {
    out[global_id(0)] = image.sample(sampler, places[global_id(0)]).x;
}

#[test]
fn a_sampler_reads_between_and_beyond_the_pixels() {
    if !has("images") {
        return;
    }
    let queue = queue();
    let image = queue.upload_image([2, 2], &[1.0, 2.0, 3.0, 4.0].map(Float4::splat)).unwrap();
    let (places, mut out) =
        (queue.upload(&[[0.5, 1.5], [1.0, 1.0], [9.5, 0.5]]).unwrap(), queue.zeros(3).unwrap());
    for (addressing, outside) in [(Addressing::ClampToEdge, 2.0), (Addressing::Border, 0.0)] {
        sample_at(&queue, 3, &image, Sampler::new(Filter::Linear, addressing), &places, &mut out).unwrap();
        assert_eq!(queue.download(&out).unwrap(), [3.0, 2.5, outside]);
    }
}
