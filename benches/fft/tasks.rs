//! The transforms that are timed, and our side of the race.

use std::time::Duration;

use cl_numerics::prelude::*;
use cl_runtime::Result;
use cl_runtime::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numbers {
    Complex32,
    Complex64,
    Real32,
}

/// A batch of forward transforms, out of place.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub numbers: Numbers,
    /// The lengths of one transform, of which the first may be 1.
    pub lens: [usize; 3],
    pub batch: usize,
}

/// Each has about `points` numbers in all, unless one transform has more.
pub fn all(points: usize) -> Vec<Task> {
    let batch = |numbers, len: usize| Task { numbers, lens: [1, 1, len], batch: (points / len).max(1) };
    let mut tasks = Vec::from([31, 256, 1000, 4096].map(|len| batch(Numbers::Complex32, len)));
    tasks.extend([Numbers::Real32, Numbers::Complex64].map(|numbers| batch(numbers, 4096)));
    tasks.extend([1009, 1 << 16, 1 << 20, 1 << 24].map(|len| batch(Numbers::Complex32, len)));
    tasks.extend([[1, 4096, 4096], [256; 3]].map(|lens| Task {
        numbers: Numbers::Complex32,
        lens,
        batch: 1,
    }));
    tasks
}

/// Queues the work once.
pub type Launch = Box<dyn FnMut() -> Result<()>>;

impl Task {
    /// The lengths that are not 1.
    pub fn lens(&self) -> &[usize] {
        &self.lens[self.lens.iter().take_while(|len| **len == 1).count()..]
    }

    pub fn points(&self) -> usize {
        self.batch * self.lens.iter().product::<usize>()
    }

    pub fn name(&self) -> String {
        let lens: Vec<_> = self.lens().iter().map(usize::to_string).collect();
        let numbers = match self.numbers {
            Numbers::Complex32 => "",
            Numbers::Complex64 => ", f64",
            Numbers::Real32 => ", real",
        };
        format!("{} of {}{numbers}", self.batch, lens.join(" x "))
    }

    pub fn ours(&self, queue: &Queue) -> Result<Launch> {
        match self.numbers {
            Numbers::Complex32 => self.complex::<f32>(queue.clone()),
            Numbers::Complex64 => self.complex::<f64>(queue.clone()),
            Numbers::Real32 => {
                let (queue, batch, len) = (queue.clone(), self.batch, self.lens[2]);
                let signal = noise::<f32>(&queue, batch * len)?.into_shape([batch, len])?;
                let mut spectrum = queue.zeros_shaped([batch, len / 2 + 1])?;
                Ok(Box::new(move || queue.rfft(&signal, &mut spectrum, [1])))
            }
        }
    }

    fn complex<R: Real>(&self, queue: Queue) -> Result<Launch> {
        let shape = [self.batch, self.lens[0], self.lens[1], self.lens[2]];
        let signal = noise::<R>(&queue, 2 * self.points())?;
        let mut spectrum = queue.zeros(self.points())?.into_shape(shape)?;
        Ok(Box::new(move || {
            queue.fft(&signal.cast::<Complex<R>>()?.shaped(shape)?, &mut spectrum, [3, 2, 1])
        }))
    }
}

#[kernel]
fn fill_with_noise<R: Real>(values: &mut [R]) {
    values[global_id(0)] = R::from_number(Rng::new(1, global_id(0) as u64).uniform::<f32>() - 0.5);
}

pub fn noise<R: Real>(queue: &Queue, len: usize) -> Result<Buffer<R>> {
    let mut values = queue.zeros(len)?;
    fill_with_noise(queue, len, &mut values).map(|()| values)
}

/// So many calls in a row make one measurement on a GPU, so that waiting for the last hardly counts.
pub const CALLS: u32 = 20;

pub const ROUNDS: usize = 5;

/// The least time for one of `calls` in a row, after a warm-up.
pub fn least_time(
    calls: u32,
    mut launch: impl FnMut() -> Result<()>,
    clock: impl Fn(&mut dyn FnMut() -> Result<()>) -> Result<Duration>,
) -> Result<Duration> {
    launch()?;
    let round = |_| clock(&mut || (0..calls).try_for_each(|_| launch()));
    let times = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
    Ok(times.into_iter().min().unwrap_or_default() / calls)
}
