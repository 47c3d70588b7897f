//! A free kernel, a shared struct with a method, and a variant with local memory.

#![forbid(unsafe_code)]

use cl_runtime::prelude::*;

use crate::support::queue;

#[kernel]
fn saxpy<R: Real>(a: R, x: &[R], y: &mut [R]) {
    let i = global_id(0);
    if i < y.len() {
        y[i] += a * x[i];
    }
}

#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
struct Body<R: Real> {
    position: Vector<R, 3>,
    mass: R,
}

#[device] // still an ordinary method: the host and its unit tests can call it
impl<R: Real> Body<R> {
    fn pull_on(&self, point: Vector<R, 3>) -> Vector<R, 3> {
        let apart = self.position - point;
        let squared = apart.dot(apart) + R::from_f64(1e-4);
        apart * (self.mass / (squared * squared.sqrt()))
    }
}

kernel_variant! {
    struct Gravity<R: Real> {
        #[values(64, 128, 256)]
        group: usize = 64,
    }
}

#[device]
impl<R: Real> Gravity<R> {
    #[kernel]
    #[work_group(self.group)]
    fn forces(&self, bodies: &[Body<R>], out: &mut [Vector<R, 3>]) {
        let tile = local_array::<Body<R>>(self.group);
        let (i, item) = (global_id(0), local_id(0));
        let point = bodies[i.min(bodies.len() - 1)].position;
        let mut sum = Vector::splat(R::ZERO);
        for start in (0..bodies.len()).step_by(self.group) {
            if start + item < bodies.len() {
                tile[item] = bodies[start + item];
            }
            barrier();
            for j in 0..self.group.min(bodies.len() - start) {
                sum += tile[j].pull_on(point);
            }
            barrier();
        }
        if i < out.len() {
            out[i] = sum;
        }
    }
}

#[test]
fn a_generic_free_kernel_runs() {
    let queue = queue();
    let (x, mut y) = (queue.upload(&[1.0f32; 100]).unwrap(), queue.zeros(100).unwrap());
    saxpy(&queue, 100, 2.0, &x, &mut y).unwrap();
    assert_eq!(queue.download(&y).unwrap(), [2.0; 100]);
}

#[test]
fn a_variants_kernel_gives_what_the_host_does() {
    let queue = queue();
    let pair = [0.0f32, 1.0].map(|x| Body { position: vec3(x, 0.0, 0.0), mass: 1.0 });
    let (bodies, mut out) = (queue.upload(&pair).unwrap(), queue.zeros(2).unwrap());
    Gravity::default().forces(&queue, 2, &bodies, &mut out).unwrap();
    let expected = pair.map(|body| pair.iter().map(|other| other.pull_on(body.position)).sum::<Float3>());
    assert_eq!(queue.download(&out).unwrap(), expected);
}
