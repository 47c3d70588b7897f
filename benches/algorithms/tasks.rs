//! The tasks, as a user of this crate writes them, and their right answers.

use std::fmt;
use std::time::Instant;

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use clap::ValueEnum;
use rayon::prelude::*;

use crate::device_time::Marks;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Task {
    Sum,
    Scan,
    Filter,
    Sort,
    Pairs,
    /// One stream for each number
    Uniform,
    /// One stream for four numbers, as the peers have it
    Uniform4,
    /// `zip`, `map` and `sum`, which moves as many bytes as the copy
    Dot,
    Copy,
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

pub trait Contender {
    /// The least milliseconds of some runs; infinite for a task that it does not have.
    fn best_of(&mut self, task: Task, runs: usize) -> Result<f64>;
}

#[kernel]
#[work_group(256)]
fn copy(from: &[Vector<u32, 4>], to: &mut [Vector<u32, 4>]) {
    if let (Some(value), Some(place)) = (from.get(global_id(0)), to.get_mut(global_id(0))) {
        *place = *value;
    }
}

#[device]
pub fn four(seed: u64, stream: usize) -> Vector<f32, 4> {
    let mut random = Rng::new(seed, stream as u64);
    vec4(random.uniform::<f32>(), random.uniform::<f32>(), random.uniform::<f32>(), random.uniform::<f32>())
}

struct Arrays {
    input: Buffer<u32>,
    keys: Buffer<u32>,
    values: Buffer<u32>,
    noise: Buffer<f32>,
}

impl Arrays {
    fn prepare(&mut self, queue: &Queue, task: Task) -> cl_runtime::Result<()> {
        if matches!(task, Task::Sort | Task::Pairs) {
            queue.copy(&self.input, &mut self.keys)?;
        }
        queue.finish()
    }

    fn run(&mut self, queue: &Queue, task: Task) -> cl_runtime::Result<()> {
        let (Self { input, keys, values, noise }, seed) = (self, 1);
        match task {
            Task::Sum => queue.iter(input).sum_to(&mut *keys.slice_mut(..1)?)?,
            Task::Scan => _ = queue.iter(input).exclusive_scan(0, device_fn!(|a, b| a + b)).write_to(keys)?,
            Task::Filter => _ = queue.iter(input).filter(device_fn!(|x| *x & 1 == 1)).write_to(keys)?,
            Task::Sort => queue.sort(keys)?,
            Task::Pairs => queue.sort_pairs(keys, values)?,
            Task::Uniform => {
                let draw = device_fn!(|i: usize| Rng::new(seed, i as u64).uniform::<f32>());
                queue.range(0..noise.len()).map(draw).write_to(noise)?;
            }
            Task::Uniform4 => {
                let mut fours = noise.cast_mut()?;
                queue.range(0..fours.len()).map(device_fn!(|i| four(seed, i))).write_to(&mut fours)?;
            }
            Task::Dot => {
                let products = queue.iter(input).zip(&*values).map(device_fn!(|(x, y)| x * y));
                products.sum_to(&mut *keys.slice_mut(..1)?)?;
            }
            Task::Copy => copy(queue, input.len() / 4, &input.cast()?, &mut keys.cast_mut()?)?,
        }
        Ok(())
    }
}

pub struct Ours {
    queue: Queue,
    marks: Marks,
    arrays: Arrays,
    /// The commands of the last run.
    pub profile: cl_runtime::Profile,
}

impl Ours {
    pub fn new(device: &Device, input: &[u32]) -> Result<Self> {
        let (queue, len) = (device.profiling_queue()?, input.len());
        let (input, keys, values, noise) =
            (queue.upload(input)?, queue.zeros(len)?, queue.zeros(len)?, queue.zeros(len)?);
        let arrays = Arrays { input, keys, values, noise };
        Ok(Self { marks: Marks::new(&queue)?, queue, arrays, profile: Default::default() })
    }

    /// On a CPU, the wall clock's time. On a GPU it is from the start of the first command to the end of the
    /// last kernel, or between two marks, whichever adds less.
    fn once(&mut self, task: Task) -> Result<f64> {
        let (queue, plain) = (&self.queue, &self.marks.plain);
        self.arrays.prepare(queue, task)?;
        queue.take_profile()?;
        let start = Instant::now();
        self.arrays.run(queue, task)?;
        queue.finish()?;
        let mut time = start.elapsed();
        self.profile = queue.take_profile()?;
        let commands = self.profile.entries();
        if let Some(last) = commands.iter().rfind(|command| command.variant.is_some())
            && queue.device().info().is_gpu()
        {
            self.arrays.prepare(plain, task)?;
            let marked = self.marks.around(|plain| self.arrays.run(plain, task))?;
            time = marked.min(last.start + last.duration - commands[0].start);
        }
        Ok(time.as_secs_f64() * 1e3)
    }

    pub fn check(&mut self, task: Task, input: &[u32]) -> Result<()> {
        let numbers: Vec<u32> = (0..input.len() as u32).collect();
        self.queue.write(&mut self.arrays.values, &numbers)?;
        self.arrays.prepare(&self.queue, task)?;
        self.arrays.run(&self.queue, task)?;
        let (keys, values) =
            (self.queue.download(&self.arrays.keys)?, self.queue.download(&self.arrays.values)?);
        let add = |sum: u32, x: &u32| sum.wrapping_add(*x);
        let is_right = match task {
            Task::Sum => keys[0] == input.iter().fold(0, add),
            Task::Scan => {
                keys[0] == 0 && keys.windows(2).zip(input).all(|(pair, x)| pair[1] == add(pair[0], x))
            }
            Task::Filter => input.iter().filter(|x| *x & 1 == 1).zip(&keys).all(|(a, b)| a == b),
            Task::Sort => {
                let mut sorted = input.to_vec();
                sorted.par_sort_unstable();
                keys == sorted
            }
            // Rising strictly, the pairs are all different, so each of the input's is there once.
            Task::Pairs => {
                let pairs = || keys.iter().zip(&values);
                pairs().is_sorted_by(|a, b| a < b)
                    && keys
                        .par_iter()
                        .zip(&values)
                        .all(|(key, value)| input.get(*value as usize) == Some(key))
            }
            Task::Uniform => {
                let noise = self.queue.download(&self.arrays.noise)?;
                noise.par_iter().enumerate().all(|(i, x)| *x == Rng::new(1, i as u64).uniform::<f32>())
            }
            Task::Uniform4 => {
                let noise = self.queue.download(&*self.arrays.noise.cast()?)?;
                noise.par_iter().enumerate().all(|(i, x): (_, &Vector<f32, 4>)| *x == four(1, i))
            }
            Task::Dot => {
                keys[0] == input.iter().zip(&values).fold(0, |sum, (x, y)| add(sum, &x.wrapping_mul(*y)))
            }
            Task::Copy => keys == input,
        };
        ensure!(is_right, "{task} gives a wrong result");
        Ok(())
    }
}

impl Contender for Ours {
    fn best_of(&mut self, task: Task, runs: usize) -> Result<f64> {
        (0..runs).try_fold(f64::INFINITY, |least, _| Ok(least.min(self.once(task)?)))
    }
}
