//! A queue's log: the buffer in which Rust kernels leave faults and prints, and the way it comes back to the host.
//!
//! Reading all of it at each wait would be slow. So a wait first *probes* it: it reads one word along with its own
//! command, and only if that is not zero the rest. Nothing is enqueued unless a kernel that can write to the log has
//! been launched since the last probe.

use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use super::context::Context;
use super::event::{Event, QueueHandle};
use super::loader::Raw;
use super::recipients::Recipients;
use super::storage::Mem;
use crate::error::Result;
use crate::source::{HEADER_WORDS, LOG_WORDS, LogContents, Messages};
use crate::sync::lock;

/// A write that does not block may read its source at any later time.
static EMPTY_HEADER: [u64; HEADER_WORDS] = [0; HEADER_WORDS];

pub(crate) struct Log {
    /// No other log of the process ever has it.
    id: u64,
    queue: Arc<QueueHandle>,
    /// Where each probe puts the log's first word. Once that is not zero it stays so until the log is emptied, so a
    /// later probe's answer serves an earlier one too. It is freed only when the queue is known to be finished.
    first_word: std::mem::ManuallyDrop<Box<AtomicU64>>,
    state: Mutex<State>,
}

struct State {
    /// `None` once the queue has retired.
    buffer: Option<Mem>,
    /// The kernels that have been launched since the log was last known to be empty.
    writers: Vec<Arc<Messages>>,
    has_unprobed_launches: bool,
    probe_count: u64,
    launch_count: u32,
    recipients: Recipients,
}

/// Keeps the log from being emptied while a kernel that writes to it is enqueued.
pub(crate) struct LogTurn<'a> {
    pub id: u64,
    state: MutexGuard<'a, State>,
}

/// A read of a log's first word, after some of the launches that write to it.
#[derive(Clone)]
pub(super) struct Probe {
    pub log: Arc<Log>,
    /// Later probes of a log have higher numbers.
    pub number: u64,
    pub event: Arc<Event>,
}

impl LogTurn<'_> {
    /// A number for the launch, which is never 0.
    pub fn next_launch(&mut self) -> u32 {
        self.state.launch_count = self.state.launch_count.checked_add(1).unwrap_or(1);
        self.state.launch_count
    }

    pub fn buffer(&self) -> Raw {
        self.state.buffer.as_ref().map_or(null_mut(), Mem::raw)
    }
}

impl Log {
    pub(super) fn new(context: &Context, queue: &Arc<QueueHandle>) -> Result<Arc<Self>> {
        static LOGS: AtomicU64 = AtomicU64::new(0);
        let buffer = context.allocate_object(LOG_WORDS * size_of::<u64>())?;
        clear(queue, &buffer)?;
        let state = State {
            buffer: Some(buffer),
            writers: Vec::new(),
            has_unprobed_launches: false,
            probe_count: 0,
            launch_count: 0,
            recipients: Recipients::default(),
        };
        let id = LOGS.fetch_add(1, Ordering::Relaxed);
        Ok(Arc::new(Self {
            id,
            queue: queue.clone(),
            first_word: Default::default(),
            state: Mutex::new(state),
        }))
    }

    #[inline]
    pub(super) fn turn_of(&self, writer: &Arc<Messages>) -> LogTurn<'_> {
        let mut state = lock(&self.state);
        state.has_unprobed_launches = true;
        state.recipients.note_launch();
        if !state.writers.iter().rev().any(|known| Arc::ptr_eq(known, writer)) {
            state.writers.push(writer.clone());
        }
        LogTurn { id: self.id, state }
    }

    /// Starts a probe, unless the last one covers every launch.
    pub(super) fn probe(self: &Arc<Self>) -> Result<Option<Probe>> {
        let mut state = lock(&self.state);
        let Some(buffer) = state.buffer.as_ref().filter(|_| state.has_unprobed_launches) else {
            return Ok(None);
        };
        let (queue, host) = (self.queue.raw(), self.first_word.as_ptr().cast());
        let event = Event::of(&self.queue, |event| {
            call!(clEnqueueReadBuffer(queue, buffer.raw(), 0, 0, size_of::<u64>(), host, 0, null(), event))
        })?;
        state.has_unprobed_launches = false;
        state.probe_count += 1;
        Ok(Some(Probe { log: self.clone(), number: state.probe_count, event: Arc::new(event) }))
    }

    /// Whether a wait on another thread has read a fault that this thread's launch may have left.
    pub(super) fn owes_this_thread(&self) -> bool {
        lock(&self.state).recipients.owes_this_thread()
    }

    pub(super) fn claim_fault(&self) -> Result<()> {
        lock(&self.state).recipients.claim().map_or(Ok(()), Err)
    }

    /// Frees the buffer of a queue that has finished for good. A fault is kept for whoever reads its results.
    pub(super) fn retire(&self) -> Result<()> {
        let mut state = lock(&self.state);
        let printed = self.empty(&mut state)?;
        state.buffer = None;
        drop(state);
        show(&printed);
        Ok(())
    }

    /// If a probe has found anything: waits for the whole queue, keeps the fault, and gives the text of the prints.
    fn empty(&self, state: &mut State) -> Result<String> {
        let Some(buffer) = state.buffer.as_ref().filter(|_| self.first_word.load(Ordering::Acquire) != 0)
        else {
            return Ok(String::new());
        };
        let read = |count: usize| {
            let mut words = vec![0u64; count];
            let (bytes, host) = (size_of_val(&words[..]), words.as_mut_ptr().cast());
            call!(clEnqueueReadBuffer(
                self.queue.raw(),
                buffer.raw(),
                1,
                0,
                bytes,
                host,
                0,
                null(),
                null_mut()
            ))
            .map(|()| words)
        };
        let header = read(HEADER_WORDS)?;
        let words = match (LogContents { words: &header, writers: &[] }).words_in_use() {
            HEADER_WORDS => header,
            more => read(more)?,
        };
        clear(&self.queue, buffer)?;
        self.first_word.store(0, Ordering::Release);
        let contents = LogContents { words: &words, writers: &state.writers };
        let (fault, printed) = (contents.fault(), contents.printed());
        state.recipients.settle(fault);
        state.has_unprobed_launches = false;
        state.writers.clear();
        Ok(printed)
    }
}

impl Probe {
    /// Waits for the probe, shows the prints, and returns the fault.
    pub fn collect(&self) -> Result<()> {
        self.event.wait()?;
        let mut state = lock(&self.log.state);
        let printed = self.log.empty(&mut state)?;
        if state.probe_count == self.number && !state.has_unprobed_launches {
            state.writers.clear();
            state.recipients.settle(None);
        }
        let fault = state.recipients.claim();
        drop(state);
        show(&printed);
        fault.map_or(Ok(()), Err)
    }
}

fn clear(queue: &QueueHandle, buffer: &Mem) -> Result<()> {
    let (bytes, zeros) = (size_of_val(&EMPTY_HEADER), EMPTY_HEADER.as_ptr().cast());
    call!(clEnqueueWriteBuffer(queue.raw(), buffer.raw(), 0, 0, bytes, zeros, 0, null(), null_mut()))
}

/// With `print!`, so that a test's harness captures it as it does the host's.
fn show(printed: &str) {
    if !printed.is_empty() {
        print!("{printed}");
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let state = lock(&self.state);
        if let Some(fault) = state.recipients.unclaimed() {
            tracing::error!(%fault, "a kernel faulted, and its queue was dropped before any call returned that");
        }
        if state.buffer.is_none() {
            // SAFETY: the queue has finished, so no probe will write to it, and this is its last use.
            unsafe { std::mem::ManuallyDrop::drop(&mut self.first_word) }
        }
    }
}
