//! Launches that fault, copies and waits, at random over queues and threads, against a model of who must see
//! each fault.
//!
//! The threads take turns, so a seed always gives the same steps. Each fault is known by its bad index.

use std::collections::BTreeSet;
use std::sync::{Barrier, Mutex};

use cl_runtime::prelude::*;
use cl_runtime::{Error, Result, Transfer};

use crate::support::{device, queue};

const THREADS: usize = 3;
const QUEUES: usize = 3;
const BUFFERS: usize = 6;
const LEN: usize = 4;

type Faults = BTreeSet<usize>;

/// The index comes from memory, so that good launches keep the check too.
#[kernel]
fn pick(index: u32, from: &[u32], out: &mut [u32]) {
    out[0] = from[(index + from[1]) as usize];
}

/// A read that has been started.
struct Read {
    buffer: usize,
    is_whole: bool,
    spoiled_by: Faults,
    /// Those of them that its thread had not been told of.
    news: Faults,
    /// No later fault may be blamed on it.
    last_fault: usize,
}

/// A fault that a wait for its queue must still return, on any thread or only on the one that launched it.
struct Due {
    queue: usize,
    launcher: usize,
    is_due_to_all: bool,
}

#[derive(Default)]
struct Model {
    last_fault: usize,
    spoiled_by: [Faults; BUFFERS],
    /// The faults whose results the host has read. They pass to no further buffer.
    read: Faults,
    /// By thread: the faults that it has been given as errors.
    returned: [Faults; THREADS],
    /// By thread: the faults that need not fail its reads any more.
    told: [Faults; THREADS],
    due: Vec<Due>,
    /// How many reads had to fail although some call had returned their fault before.
    second_tellings: usize,
}

fn fault_in<T>(outcome: Result<T>) -> Option<usize> {
    match outcome {
        Ok(_) => None,
        Err(Error::Fault(fault)) => fault.index,
        Err(other) => panic!("{other}"),
    }
}

impl Model {
    fn spread(&mut self, from: usize, to: usize) {
        let spreading = &self.spoiled_by[from] - &self.read;
        self.spoiled_by[to].extend(spreading);
    }

    fn start_read(&self, thread: usize, buffer: usize, is_whole: bool) -> Read {
        let spoiled_by = self.spoiled_by[buffer].clone();
        let news = &spoiled_by - &self.told[thread];
        Read { buffer, is_whole, spoiled_by, news, last_fault: self.last_fault }
    }

    fn end_read(&mut self, thread: usize, read: Read, got: Option<usize>) {
        if read.news.is_empty() {
            assert!(got.is_none_or(|fault| fault <= read.last_fault), "a later launch's fault: {got:?}");
            self.end_wait(thread, got);
        } else {
            let fault = got.filter(|fault| read.news.contains(fault));
            let fault = fault.unwrap_or_else(|| panic!("{got:?} from a read that {:?} spoil", read.news));
            self.second_tellings += usize::from(self.returned.iter().any(|faults| faults.contains(&fault)));
            self.note_error(thread, fault);
            self.told[thread].extend(&read.news);
        }
        self.read.extend(&read.spoiled_by);
        if read.is_whole {
            self.spoiled_by[read.buffer].retain(|fault| !read.spoiled_by.contains(fault));
        }
    }

    fn end_finish(&mut self, thread: usize, queue: usize, got: Option<usize>) {
        let is_due = |due: &Due| due.queue == queue && (due.is_due_to_all || due.launcher == thread);
        assert!(got.is_some() || !self.due.iter().any(is_due), "a wait for a queue missed its fault");
        self.end_wait(thread, got);
        self.told[thread].extend(got);
    }

    fn end_wait(&mut self, thread: usize, got: Option<usize>) {
        let Some(fault) = got else { return };
        assert!(!self.returned[thread].contains(&fault), "fault {fault} came twice to one thread");
        self.note_error(thread, fault);
    }

    /// One error may stand for every fault so far, except to the other threads that have launched one.
    fn note_error(&mut self, thread: usize, fault: usize) {
        self.returned[thread].insert(fault);
        self.due.retain(|due| due.launcher != thread);
        self.due.iter_mut().for_each(|due| due.is_due_to_all = false);
    }
}

struct World {
    random: fastrand::Rng,
    queues: [Queue; QUEUES],
    /// They hold zeros throughout.
    buffers: Vec<Buffer<u32>>,
    transfers: Vec<(Transfer<Vec<u32>>, Read)>,
    model: Model,
}

impl World {
    fn step(&mut self, thread: usize) -> Result<()> {
        let Self { random, queues, buffers, transfers, model } = self;
        // Now and then a queue of its own, which ends at once.
        let (which, from) = (random.usize(..=QUEUES), random.usize(..BUFFERS));
        let (queue, to) =
            (queues.get(which).cloned().unwrap_or_else(queue), (from + random.usize(1..BUFFERS)) % BUFFERS);
        let [source, target] = buffers.get_disjoint_mut([from, to]).unwrap();
        match random.u8(..16) {
            0..3 => {
                pick(&queue, 1, 0, source, target)?;
                model.spread(from, to);
            }
            3 | 4 => {
                model.last_fault = model.last_fault.max(LEN) + 1;
                pick(&queue, 1, model.last_fault as u32, source, target)?;
                model.spread(from, to);
                model.spoiled_by[to].insert(model.last_fault);
                model.due.extend((which < QUEUES).then_some(Due {
                    queue: which,
                    launcher: thread,
                    is_due_to_all: true,
                }));
            }
            5 => {
                queue.copy(source, target)?;
                model.spoiled_by[to].clear();
                model.spread(from, to);
            }
            6 => {
                queue.fill(target, 0)?;
                model.spoiled_by[to].clear();
            }
            7 => model.end_wait(thread, fault_in(queue.upload(&[0u32]))),
            8 => model.end_finish(thread, which, fault_in(queue.finish())),
            9 => {
                model.end_read(thread, model.start_read(thread, from, true), fault_in(queue.download(source)))
            }
            10 => {
                let got = fault_in(queue.map(&source.slice(..1)?));
                model.end_read(thread, model.start_read(thread, from, false), got);
            }
            11 | 12 => transfers.push((queue.download_async(source)?, model.start_read(thread, from, true))),
            _ if transfers.is_empty() => {}
            13 => drop(transfers.swap_remove(random.usize(..transfers.len()))),
            _ => {
                let (transfer, read) = transfers.swap_remove(random.usize(..transfers.len()));
                model.end_read(thread, read, fault_in(transfer.wait()));
            }
        }
        Ok(())
    }
}

fn run(seed: u64, steps: usize) -> Result<Model> {
    let queues = [(); QUEUES].map(|()| queue());
    let buffers = (0..BUFFERS).map(|_| queues[0].zeros(LEN)).collect::<Result<_>>()?;
    let random = fastrand::Rng::with_seed(seed);
    let world = Mutex::new(World { random, queues, buffers, transfers: Vec::new(), model: Model::default() });
    let turn = Barrier::new(THREADS);
    std::thread::scope(|scope| {
        for thread in 0..THREADS {
            let (world, turn, mut whose) = (&world, &turn, fastrand::Rng::with_seed(!seed));
            scope.spawn(move || {
                for _ in 0..steps {
                    if whose.usize(..THREADS) == thread {
                        // A failure poisons the lock, which ends the steps. This thread must still meet the
                        // others.
                        _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                            _ = world.lock().map(|mut world| world.step(thread).unwrap());
                        }));
                    }
                    turn.wait();
                }
            });
        }
    });
    let world = world.into_inner().unwrap_or_else(|_| panic!("seed {seed} failed, as shown above"));
    Ok(world.model)
}

#[test]
fn each_fault_reaches_whoever_must_see_it_and_nobody_twice() -> Result<()> {
    let seeds = if device().info().vendor == Vendor::Oclgrind { 2 } else { 12 };
    let first = std::env::var("CL_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut second_tellings = 0;
    for seed in first..first + seeds {
        second_tellings += run(seed, 400)?.second_tellings;
    }
    assert!(second_tellings > 0, "the steps never came to the case that matters most");
    Ok(())
}
