//! The log in which Rust kernels leave faults and prints for the host: a buffer of `ulong`s for each queue.
//!
//! Only this file knows its layout: it writes the C that fills the log, and reads the result. A record holds numbers
//! alone. Its tag says which kernel wrote it and its site which check or print, and the host has the text of those.
//! The high half of a tag is the launch's number, for the kernels that need one.
//!
//! | Words | Hold |
//! | --- | --- |
//! | 0 | two `uint`s: whether a fault has been claimed, and how many words the prints have taken |
//! | 1 | two `uint`s: how many prints had no room, and the number of the last launch that faulted |
//! | 2 to 6 | the first fault's tag, its site, and its work-item's three ids |
//! | from 7 | that fault's numbers |
//! | after the header | prints, each as its tag, its site, the count of its numbers, and those numbers |

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::{Error, Fault};
use crate::translate::LONGEST_MESSAGE;
use crate::translate::message::{Site, SiteKind};

const FAULT_START: usize = 2;
const FAULT_NUMBERS_START: usize = FAULT_START + 5;
const PRINT_HEAD_WORDS: usize = 3;

/// A print may start anywhere in this many words.
const PRINT_WORDS: usize = 1 << 17;

/// How many words a log must start with as zeros. The first is zero for as long as there is nothing to read.
pub(crate) const HEADER_WORDS: usize = FAULT_NUMBERS_START + LONGEST_MESSAGE;

/// The last print has room to end, so that the prints have no gaps.
pub(crate) const LOG_WORDS: usize = HEADER_WORDS + PRINT_WORDS + PRINT_HEAD_WORDS + LONGEST_MESSAGE;

/// What a function that writes to the log takes, and what it is given.
pub(super) const LOG_PARAMETERS: &str = "__global ulong* clrs_log, ulong clrs_tag";
pub(super) const LOG_ARGUMENTS: &str = "clrs_log, clrs_tag";

/// The type `clrs_fault`, with room for `numbers`, and `clrs_report`, which logs one unless another came first.
///
/// With padding in it, NVIDIA would keep the struct in memory.
pub(super) fn fault_definitions(numbers: usize) -> String {
    let numbers = numbers.max(1);
    let head = ["clrs_tag", "fault->site - 1", "get_global_id(0)", "get_global_id(1)", "get_global_id(2)"];
    let words = head
        .map(str::to_owned)
        .into_iter()
        .chain((0..numbers).map(|index| format!("fault->numbers[{index}]")));
    let stores: String =
        (FAULT_START..).zip(words).map(|(at, word)| format!("    clrs_log[{at}] = {word};\n")).collect();
    format!(
        "typedef struct {{ ulong site; ulong numbers[{numbers}]; }} clrs_fault;

static void clrs_report({LOG_PARAMETERS}, const clrs_fault* fault)
{{
    uint was_claimed = atomic_xchg((__global uint*)clrs_log, 1u);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg((__global uint*)clrs_log + 3, (uint)(clrs_tag >> 32));
    if (was_claimed) return;
{stores}}}"
    )
}

/// The function that tells whether the item's own launch has faulted.
pub(super) fn question_function(name: &str) -> String {
    format!(
        "static bool {name}({LOG_PARAMETERS})
{{
    return atomic_or((__global uint*)clrs_log + 3, 0u) == (uint)(clrs_tag >> 32);
}}"
    )
}

/// The function that starts a print's record, and gives the place for its numbers, or null if the log is full.
pub(super) fn print_function(name: &str) -> String {
    format!(
        "static __global ulong* {name}({LOG_PARAMETERS}, uint site, uint count)
{{
    __global uint* taken = (__global uint*)clrs_log + 1;
    uint start = atomic_add(taken, {PRINT_HEAD_WORDS} + count);
    if (start >= {PRINT_WORDS}) {{
        atomic_min(taken, {PRINT_WORDS}u);
        atomic_inc(taken + 1);
        return 0;
    }}
    __global ulong* record = clrs_log + {HEADER_WORDS} + start;
    record[0] = clrs_tag;
    record[1] = site;
    record[2] = count;
    return record + {PRINT_HEAD_WORDS};
}}"
    )
}

/// The texts of one kernel's checks and prints.
#[derive(Debug)]
pub(crate) struct Messages {
    /// What the kernel's launches sign their records with. No other kernel of the process has it.
    tag: u32,
    kernel: String,
    program: String,
    pub sites: Vec<Site>,
}

impl Messages {
    pub(super) fn new(kernel: &str, program: &str, sites: Vec<Site>) -> Self {
        static TAGS: AtomicU32 = AtomicU32::new(1);
        let tag = TAGS.fetch_add(1, Ordering::Relaxed);
        Self { tag, kernel: kernel.to_owned(), program: program.to_owned(), sites }
    }

    pub(super) fn tag(&self, launch: u32) -> u64 {
        u64::from(launch) << 32 | u64::from(self.tag)
    }
}

/// A copy of a log, or of its start, with the kernels that may have written to it.
pub(crate) struct LogContents<'a> {
    pub words: &'a [u64],
    pub writers: &'a [Arc<Messages>],
}

impl LogContents<'_> {
    fn counters(&self) -> &[u32] {
        bytemuck::cast_slice(&self.words[..FAULT_START])
    }

    /// How much of the log is in use, which the header alone shows.
    pub fn words_in_use(&self) -> usize {
        match self.counters()[1] as usize {
            taken @ ..PRINT_WORDS => HEADER_WORDS + taken,
            _ => LOG_WORDS,
        }
    }

    fn site(&self, tag: u64, site: u64) -> Option<(&Messages, &Site)> {
        let writer = self.writers.iter().find(|writer| writer.tag == tag as u32)?;
        Some((writer, writer.sites.get(site as usize)?))
    }

    pub fn fault(&self) -> Option<Error> {
        let (head, numbers) = self.words[FAULT_START..HEADER_WORDS].split_first_chunk()?;
        let [tag, site, item @ ..]: [u64; FAULT_NUMBERS_START - FAULT_START] = *head;
        let (writer, site) = self.site(tag, site).filter(|_| self.counters()[0] != 0)?;
        let is_bounds = site.kind == SiteKind::Bounds;
        Some(Error::Fault(Box::new(Fault {
            kernel: writer.kernel.clone(),
            program: writer.program.clone(),
            file: site.line.file.to_owned(),
            line: site.line.number,
            work_item: item.map(|id| id as usize),
            message: site.message(&mut numbers.iter().copied()),
            index: is_bounds.then_some(numbers[0] as usize),
            len: is_bounds.then_some(numbers[1] as usize),
        })))
    }

    /// The text of the prints, in the order in which they were started.
    pub fn printed(&self) -> String {
        let (records, mut text, mut start) = (&self.words[HEADER_WORDS..], String::new(), 0);
        while let Some(&[tag, site, count, ref numbers @ ..]) =
            records.get(start..).filter(|_| start < PRINT_WORDS)
            && let Some((_, site)) = self.site(tag, site)
        {
            text += &site.message(&mut numbers.iter().copied());
            start += PRINT_HEAD_WORDS + (count as usize).min(LONGEST_MESSAGE);
        }
        match self.counters()[2] {
            0 => text,
            lost => format!(
                "{text}({lost} more prints had no room; wait for the queue more often, or print less)\n"
            ),
        }
    }
}
