use cl_runtime::Lanes;
use cl_runtime::prelude::*;

use super::{pairs, same};
use crate::support::{fails_with, has, queue};

#[device]
fn of_any_lanes<T: Number + Lanes<N>, const N: usize>(a: Vector<T, N>, b: Vector<T, N>) -> [Vector<T, N>; 8]
where
    i16: Lanes<N>,
{
    let mut reversed = a.to_array();
    reversed.reverse();
    [
        a.abs(),
        a.min(b),
        a.max(b),
        a.clamp(Vector::splat(T::from_number(2)), Vector::splat(T::from_number(50))),
        Vector::splat(a.sum()) - a.dot(b),
        a.cast::<i16>().cast(),
        a.map(|lane| lane.wrapping_mul(lane)),
        Vector::from_array(reversed),
    ]
}

#[device]
fn of_integer_lanes<I: Integer + Lanes<N>, const N: usize>(
    a: Vector<I, N>,
    b: Vector<I, N>,
) -> [Vector<I, N>; 8]
where
    u32: Lanes<N>,
{
    let by = u32::from_number(b[1]);
    [
        a.reverse_bits() + b.swap_bytes(),
        a.wrapping_add(b).wrapping_mul(a).wrapping_sub(b),
        a.saturating_add(b),
        a.saturating_sub(b),
        a.saturating_mul(b),
        a.wrapping_shl(by) + b.wrapping_shr(by),
        a.rotate_left(by) + b.rotate_right(by),
        (a.count_ones() + a.leading_zeros() * 3 + a.trailing_zeros() * 7).cast(),
    ]
}

#[kernel]
fn integer_vectors<I: Integer + Lanes<N>, const N: usize>(numbers: &[I], out: &mut [[[Vector<I, N>; 8]; 2]])
where
    i16: Lanes<N>,
    u32: Lanes<N>,
{
    let (a, b) = (Vector::load(numbers, global_id(0)), Vector::load(numbers, global_id(0) + N));
    out[global_id(0)] = [of_any_lanes(a, b), of_integer_lanes(a, b)];
}

fn check_integers<I: Integer + Lanes<N>, const N: usize>()
where
    i16: Lanes<N>,
    u32: Lanes<N>,
{
    let (queue, numbers) = (queue(), pairs::<I>(40).concat());
    let count = numbers.len() + 1 - 2 * N;
    let mut out = queue.zeros(count).unwrap();
    integer_vectors::<I, N>(&queue, count, &queue.upload(&numbers).unwrap(), &mut out).unwrap();
    for (start, found) in queue.download(&out).unwrap().into_iter().enumerate() {
        let (a, b) = (Vector::load(&numbers, start), Vector::load(&numbers, start + N));
        assert_eq!(found, [of_any_lanes(a, b), of_integer_lanes(a, b)], "{a:?} and {b:?}");
    }
}

#[test]
fn integer_vectors_give_the_hosts_bits() {
    check_integers::<i8, 4>();
    check_integers::<u32, 3>();
    check_integers::<i64, 2>();
}

#[device]
fn geometry<R: Real>(a: Vector<R, 3>, b: Vector<R, 3>) -> [Vector<R, 3>; 8] {
    let flat = vec2(a.x, b.y).normalize();
    let wide = vec4(a.z, b.x, b.z, R::ONE).length();
    [
        a.cross(b),
        a.normalize(),
        vec3(flat.x, flat.y, wide),
        Vector::<R, 3>::new(a.length(), a.dot(b), b[2]),
        a.floor() + b.ceil() * a.round() - a.trunc() * b.fract(),
        a.abs().sqrt().copysign(b) + a.signum(),
        a * b + a,
        a.powi(3) + b.recip(),
    ]
}

#[device]
fn curves<R: Real>(a: Vector<R, 3>, b: Vector<R, 3>) -> [Vector<R, 3>; 8] {
    let small = a.abs() / R::from_f64(200.0);
    [
        small.exp(),
        small.ln(),
        small.sin(),
        small.tanh(),
        small.rsqrt(),
        small.powf(small).mul_add(small, small),
        a.hypot(b),
        a.atan2(b),
    ]
}

#[kernel]
fn real_vectors<R: Real>(numbers: &[R], out: &mut [[[Vector<R, 3>; 8]; 3]]) {
    let (a, b) = (Vector::load(numbers, global_id(0)), Vector::load(numbers, global_id(0) + 3));
    out[global_id(0)] = [of_any_lanes(a, b), geometry(a, b), curves(a, b)];
}

fn check_reals<R: Real>() {
    let mut random = fastrand::Rng::with_seed(3);
    let (queue, numbers) = (queue(), [(); 65].map(|()| R::from_f64(200.0 * random.f64() - 100.0)));
    let mut out = queue.zeros(60).unwrap();
    real_vectors(&queue, 60, &queue.upload(&numbers).unwrap(), &mut out).unwrap();
    let lanes = |vectors: [Vector<R, 3>; 8]| vectors.into_iter().flat_map(Vector::to_array);
    for (start, [any, found, curved]) in queue.download(&out).unwrap().into_iter().enumerate() {
        let (a, b) = (Vector::load(&numbers, start), Vector::load(&numbers, start + 3));
        for (found, expected) in [(any, of_any_lanes(a, b)), (found, geometry(a, b))] {
            assert!(lanes(found).zip(lanes(expected)).all(|(x, y)| same(x, y)), "\n{found:?}\n{expected:?}");
        }
        for (x, y) in lanes(curved).zip(lanes(curves(a, b))) {
            assert!(
                (x - y).abs() <= R::from_f64(16.0) * R::EPSILON * y.abs(),
                "{a:?} and {b:?}: {x}, not {y}"
            );
        }
    }
}

#[test]
fn geometry_gives_the_hosts_bits() {
    check_reals::<f32>();
    if has("fp64") {
        check_reals::<f64>();
    }
}

#[test]
fn on_the_host_geometry_is_the_usual_one() {
    let (a, b) = (vec3(1.0, 2.0, 2.0), vec3(3.0, -1.0, 5.0));
    assert_eq!((a.dot(b), a.length(), a.sum(), a.cross(b)), (11.0, 3.0, 5.0, vec3(12.0, 1.0, -7.0)));
    assert_eq!(vec2(0.0, -4.0).normalize(), vec2(0.0, -1.0));
    assert_eq!(vec4(-1.5f32, 300.0, f32::NAN, 7.9).cast::<u8>(), vec4(0, 255, 0, 7));
}

#[kernel]
fn copy_eight(from: usize, to: usize, source: &[u16], target: &mut [u16]) {
    (Ushort8::load(source, from) + Ushort8::new(0, 0, 0, 0, 0, 0, 0, 100)).store(target, to);
}

#[test]
fn loads_and_stores_need_no_alignment_and_stay_in_bounds() {
    let queue = queue();
    let (source, mut target) =
        (queue.upload(&[0, 1, 2, 3, 4, 5, 6, 7, 8]).unwrap(), queue.zeros(12).unwrap());
    for (from, to) in [(2, 0), (0, 5), (usize::MAX - 3, 0), (0, usize::MAX - 3)] {
        copy_eight(&queue, 1, from, to, &source, &mut target).unwrap();
        fails_with(queue.finish(), &[file!()]);
    }
    copy_eight(&queue, 1, 1, 3, &source, &mut target).unwrap();
    assert_eq!(queue.download(&target).unwrap(), [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 108, 0]);
}
