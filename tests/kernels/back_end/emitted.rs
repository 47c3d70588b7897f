//! The OpenCL C that Rust kernels become: how it reads, and the places where C's rules are not Rust's.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{fails_with, queue};

#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Particle {
    position: Float4,
    history: [i32; 3],
    mass: f32,
}

const WEIGHTS: [f32; 3] = [0.25, 0.5, 0.25];

#[device]
fn smoothed(values: &[f32], centre: usize) -> f32 {
    let mut sum = 0.0;
    for tap in 0..3 {
        sum += WEIGHTS[tap] * values[centre + tap - 1];
    }
    sum
}

#[device]
fn length(particle: &Particle) -> f32 {
    if particle.mass > 0.0 { particle.position.length() } else { 0.0 }
}

kernel_variant! {
    struct Sample {
        group: usize = 64,
    }
}

#[device]
impl Sample {
    #[kernel]
    fn advance(&self, values: &[f32], particles: &mut [Particle]) {
        let i = global_id(0);
        if i < particles.len() {
            let particle = &mut particles[i];
            particle.mass += smoothed(values, i + 1);
            particle.history = [length(particle) as i32, particle.history[0] * 2 + 1, 0];
        }
    }

    #[kernel]
    #[work_group(self.group)]
    fn reverse(&self, rounds: u32, values: &mut [f32]) {
        let tile = local_array::<f32>(self.group);
        for _ in 0..rounds {
            tile[local_id(0)] = values[global_id(0)];
            barrier();
            values[global_id(0)] = tile[self.group - 1 - local_id(0)];
            barrier();
        }
    }

    #[kernel(fast_math)]
    fn fade(&self, rate: f32, values: &mut [f32]) {
        for value in values.iter_mut().skip(global_id(0)).step_by(global_size(0)) {
            *value = (-rate / *value).exp() * 2.0 + 1.0;
        }
    }
}

#[test]
#[cfg_attr(not(target_pointer_width = "64"), ignore = "the snapshot has sizes of 64 bits")]
fn it_reads_like_handwritten_c() -> Result<()> {
    let source = Sample::default().source(&DeviceInfo::default())?;
    insta::assert_snapshot!(&source[source.find("typedef struct Particle").unwrap()..]);
    Ok(())
}

#[test]
fn fast_maths_is_still_close() -> Result<()> {
    let (queue, start) = (queue(), [0.5f32, 1.0, 2.0, 4.0, 8.0]);
    let mut values = queue.upload(&start)?;
    Sample::default().fade(&queue, 2, 3.0, &mut values)?;
    for (found, value) in queue.download(&values)?.into_iter().zip(start) {
        assert!((found - ((-3.0 / value).exp() * 2.0 + 1.0)).abs() < 1e-3, "{found} from {value}");
    }
    Ok(())
}

#[kernel]
fn roundings(values: &[[f32; 3]], out: &mut [[f32; 3]]) {
    let [a, b, c] = values[global_id(0)];
    out[global_id(0)] = [a * b - c, a / b, a.sqrt()];
}

#[test]
fn otherwise_nothing_is_fused_and_division_is_exact() -> Result<()> {
    let (queue, mut random) = (queue(), fastrand::Rng::with_seed(1));
    let values: Vec<[f32; 3]> = (0..64).map(|_| [(); 3].map(|()| random.f32() + 0.5)).collect();
    let mut out = queue.zeros(values.len())?;
    roundings(&queue, values.len(), &queue.upload(&values)?, &mut out)?;
    let out = queue.download(&out)?;
    for ([a, b, c], [unfused, quotient, root]) in values.into_iter().zip(out) {
        assert_eq!(unfused, a * b - c);
        assert_eq!((quotient, root), (a / b, a.sqrt()));
    }
    Ok(())
}

/// Each name means something else in C, or in the generated code.
#[kernel]
fn kernel(global: u32, half: &[u32], größe: &mut [u32]) {
    let (min, fault, float4, _, get_global_id) = (global + 1, half[0], half[1], 0, half[2]);
    let (barrier, r#static, half_len) = (min.min(fault), float4 + get_global_id, half.len() as u32);
    größe[global_id(0)] = barrier * 100 + r#static * 10 + half_len;
}

#[test]
fn any_rust_name_will_do() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(1)?;
    kernel(&queue, 1, 1, &queue.upload(&[7, 4, 5])?, &mut out)?;
    assert_eq!(queue.download(&out)?, [293]);
    Ok(())
}

#[device]
fn turned(rows: [[i32; 3]; 2], flips: bool) -> ([[i32; 3]; 2], i32) {
    let [first, second] = rows;
    (if flips { [second, first] } else { rows }, first[0])
}

#[device]
fn shuffle(particle: &mut Particle, lane: usize) {
    let mut rows = [particle.history, [particle.history[2]; 3]];
    let corner;
    (rows, corner) = turned(rows, lane > 1);
    // The row that is copied is chosen by an element that the copy overwrites.
    rows[0] = rows[rows[0][0] as usize % 2];
    let mut position = particle.position;
    position[lane] = corner as f32;
    *particle = Particle { position, history: rows[0], mass: position[3 - lane] };
    particle.position[0] += 0.5;
}

#[kernel]
fn shuffle_all(particles: &mut [Particle]) {
    shuffle(&mut particles[global_id(0)], global_id(0));
}

#[test]
fn arrays_are_values_and_lanes_are_places() -> Result<()> {
    let start = Particle { position: vec4(1.0, 2.0, 3.0, 4.0), history: [4, 5, 7], mass: 0.0 };
    let (queue, mut expected) = (queue(), [start; 4]);
    let mut particles = queue.upload(&expected)?;
    shuffle_all(&queue, 4, &mut particles)?;
    expected.iter_mut().enumerate().for_each(|(lane, particle)| shuffle(particle, lane));
    assert_eq!(queue.download(&particles)?, expected);
    Ok(())
}

#[device]
fn count_steps(start: u32, end: u32, step: usize) -> u32 {
    let mut count = 0;
    'rows: for row in (start..end).step_by(step) {
        for column in (0..u8::MAX).step_by(100) {
            if row % 2 == 1 && column > 0 {
                continue 'rows;
            }
            count += 1;
        }
    }
    count
}

#[kernel]
fn steps(start: u32, end: u32, step: usize, out: &mut u32) {
    *out = count_steps(start, end, step);
}

#[test]
fn a_counter_ends_its_loop_where_the_next_step_would_wrap() -> Result<()> {
    let queue = queue();
    let mut out = queue.zeros(1)?;
    for (start, end, step) in [(u32::MAX - 20, u32::MAX, 7), (0, 10, 3), (1, u32::MAX, 1 << 31)] {
        steps(&queue, 1, start, end, step, &mut out)?;
        assert_eq!(queue.download(&out)?, [count_steps(start, end, step)]);
    }
    Ok(())
}

kernel_variant! {
    struct Widths {
        adds_halves: bool = false,
        uses_doubles: bool = false,
    }
}

#[device]
impl Widths {
    #[kernel]
    fn double(&self, values: &mut [f16]) {
        let value = values[global_id(0)];
        values[global_id(0)] = if self.adds_halves {
            value + value
        } else if self.uses_doubles {
            f16::from_f64(value.to_f64() * 2.0)
        } else {
            f16::from_f32(value.to_f32() * 2.0)
        };
    }
}

#[test]
fn doubles_are_needed_only_where_they_are_computed_with() -> Result<()> {
    let mut device = DeviceInfo::default();
    (device.fp16, device.fp64) = (false, false);
    assert!(!Widths { adds_halves: true, uses_doubles: false }.source(&device)?.contains("EXTENSION"));
    fails_with(Widths { adds_halves: false, uses_doubles: true }.source(&device), &["cl_khr_fp64"]);
    assert!(!Widths::default().source(&device)?.contains("EXTENSION"));
    let queue = queue();
    let mut values = queue.upload(&[1.5, -0.1, 40_000.0].map(f16::from_f32))?;
    Widths::default().double(&queue, 3, &mut values)?;
    assert_eq!(queue.download(&values)?, [3.0, -0.2, f32::INFINITY].map(f16::from_f32));
    Ok(())
}
