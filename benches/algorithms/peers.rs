//! The peers. All but `rayon` are programs in `benches/peers`, which time the tasks that they are sent.

use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;
use clap::ValueEnum;
use rayon::prelude::*;

use crate::tasks::{Contender, Task, four};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Peer {
    Cub,
    Pytorch,
    Boost,
    Pyopencl,
    Rayon,
    None,
}

impl Peer {
    /// `sources` is `benches/peers`. A program that is not yet in `built` is compiled into it.
    pub fn start(
        self,
        device: &Device,
        input: &[u32],
        sources: &Path,
        built: &Path,
    ) -> Result<Box<dyn Contender>> {
        let script = |name: &str| {
            let mut command = Command::new("python3");
            command.arg(sources.join(name));
            command
        };
        let program = |compiler: &str, name: &str, flag: &str| {
            let program = built.join(name).with_extension("");
            if !program.exists() {
                let mut build = Command::new(compiler);
                build.args(["-O3", "-std=c++17", "-o"]).arg(&program).arg(sources.join(name)).arg(flag);
                ensure!(
                    build.status().with_context(|| format!("cannot run {compiler}"))?.success(),
                    "{name} does not build"
                );
            }
            Ok(Command::new(program))
        };
        let mut command = match self {
            Self::Cub => program("nvcc", "cub.cu", "-arch=native")?,
            Self::Pytorch => script("torch_uniform.py"),
            Self::Boost => program("c++", "boost_compute.cpp", "-lOpenCL")?,
            Self::Pyopencl => script("pyopencl_algorithms.py"),
            Self::Rayon => return Ok(Box::new(Rayon::new(input))),
            Self::None => unreachable!("it is never started"),
        };
        command.arg(input.len().to_string()).arg(&device.info().name);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("it has no output")?);
        Ok(Box::new(Process { child, answers }))
    }
}

struct Process {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Contender for Process {
    fn best_of(&mut self, task: Task, runs: usize) -> Result<f64> {
        let task = if task == Task::Uniform4 { Task::Uniform } else { task };
        writeln!(self.child.stdin.as_ref().context("it has no input")?, "{task} {runs}")?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        answer.trim().parse().context("a peer has failed; leave it out of --peers")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // This closes its input first, which ends it.
        _ = self.child.wait();
    }
}

struct Rayon {
    input: Vec<u32>,
    keys: Vec<u32>,
    pairs: Vec<(u32, u32)>,
}

impl Rayon {
    fn new(input: &[u32]) -> Self {
        Self { input: input.to_vec(), keys: input.to_vec(), pairs: vec![(0, 0); input.len()] }
    }

    fn once(&mut self, task: Task) -> f64 {
        const CHUNK: usize = 1 << 16;
        let Self { input, keys, pairs } = self;
        match task {
            Task::Sort => keys.copy_from_slice(input),
            Task::Pairs => pairs.iter_mut().zip(&*input).for_each(|(pair, key)| *pair = (*key, *key)),
            _ => {}
        }
        let sum = |chunk: &[u32]| chunk.iter().fold(0, |sum: u32, x| sum.wrapping_add(*x));
        let scan = |first: u32, from: &[u32], to: &mut [u32]| {
            from.iter().zip(to).fold(first, |sum, (x, place)| {
                *place = sum;
                sum.wrapping_add(*x)
            });
        };
        let start = Instant::now();
        match task {
            Task::Sum => _ = black_box(input.par_chunks(CHUNK).map(sum).reduce(|| 0, u32::wrapping_add)),
            Task::Scan => {
                let sums: Vec<u32> = input.par_chunks(CHUNK).map(sum).collect();
                let mut firsts = sums.clone();
                scan(0, &sums, &mut firsts);
                let chunks = firsts.par_iter().zip(input.par_chunks(CHUNK)).zip(keys.par_chunks_mut(CHUNK));
                chunks.for_each(|((first, from), to)| scan(*first, from, to));
            }
            Task::Filter => {
                _ = black_box(input.par_iter().copied().filter(|x| x & 1 == 1).collect::<Vec<_>>())
            }
            Task::Sort => keys.par_sort_unstable(),
            Task::Pairs => pairs.par_sort_by_key(|pair| pair.0),
            Task::Uniform => {
                let draw = |i| Rng::new(1, i as u64).uniform::<f32>().to_bits();
                keys.par_iter_mut().enumerate().for_each(|(i, place)| *place = draw(i));
            }
            Task::Uniform4 => {
                let draw = |i| four(1, i).to_array().map(f32::to_bits);
                keys.par_chunks_exact_mut(4)
                    .enumerate()
                    .for_each(|(i, places)| places.copy_from_slice(&draw(i)));
            }
            Task::Dot | Task::Copy => return f64::INFINITY,
        }
        start.elapsed().as_secs_f64() * 1e3
    }
}

impl Contender for Rayon {
    fn best_of(&mut self, task: Task, runs: usize) -> Result<f64> {
        Ok((0..runs).map(|_| self.once(task)).fold(f64::INFINITY, f64::min))
    }
}
