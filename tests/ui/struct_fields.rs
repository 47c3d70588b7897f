use cl_runtime::prelude::*;

#[derive(ClStruct, Clone, Copy)]
struct Particle {
    count: usize,
    alive: bool,
    name: &'static str,
    pair: [(f32, f32); 2],
    local: f32,
    #[cl(nmae = "x")]
    x: f32,
}

#[derive(ClEnum, Clone, Copy)]
enum Shape {
    Point,
    Circle(f32),
}

// The mistakes above raise no more errors here.
fn upload(queue: &Queue, particles: &[Particle]) {
    let _ = queue.upload(particles);
}

fn main() {}
