//! Random kernels with bad indices, on views between guard values.
//!
//! A variant's `plan` chooses each of four stages: an access, and the control flow around it. Only what it
//! chooses is translated, so each plan is another kernel. A table gives each item an offset for each stage,
//! and any but 0 is bad.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::faults::fault_of;
use crate::support::queue;

const GROUP: usize = 8;
const ITEMS: usize = 3 * GROUP;
const STAGES: usize = 4;
const ROUNDS: u32 = 2;
const GUARD: u32 = 0xdead_beef;

/// What the kernels may read or write is below this, and a guard is not.
const MODULUS: u32 = 1 << 16;

kernel_variant! {
    struct Stray {
        plan: u32 = 0,
        has_barriers: bool = false,
    }
}

#[device]
struct Data<'a> {
    input: &'a [u32],
    out: &'a mut [u32],
    offset: usize,
    value: u32,
}

#[device]
fn pair(values: &[u32], at: usize) -> (u32, u32) {
    (values[at], values[0])
}

#[device]
impl Stray {
    #[kernel]
    #[work_group(GROUP)]
    fn run(&self, rounds: u32, offsets: &[u64], input: &[u32], out: &mut [u32]) {
        let mut data = Data { input, out, offset: 0, value: 1 };
        self.stage(0, rounds, offsets, &mut data);
        self.stage(1, rounds, offsets, &mut data);
        self.stage(2, rounds, offsets, &mut data);
        self.stage(3, rounds, offsets, &mut data);
        data.out[global_id(0)] = data.value;
    }

    fn stage(&self, number: usize, rounds: u32, offsets: &[u64], data: &mut Data<'_>) {
        data.offset = offsets[number * ITEMS + global_id(0)] as usize;
        let choices = (self.plan >> (8 * number)) & 255;
        let kind = choices & 15;
        match (choices >> 4) % 6 {
            0 => self.access(kind, data),
            1 => {
                for _ in 0..rounds {
                    self.access(kind, data);
                }
            }
            2 => {
                // Only a fault ends this loop: the item's own, or if there is a barrier in it, any in the
                // group.
                let meets = self.has_barriers && kind % 10 >= 6;
                let mut is_bad = false;
                for item in 0..GROUP {
                    is_bad |= offsets[number * ITEMS + group_id(0) * GROUP + item] != 0;
                }
                loop {
                    self.access(kind, data);
                    if !(if meets { is_bad } else { data.offset != 0 }) {
                        break;
                    }
                }
            }
            3 => {
                for round in 0..rounds {
                    self.access(kind, data);
                    if (local_id(0) as u32 + round) % 3 == 1 {
                        continue;
                    }
                    data.value ^= 1;
                }
            }
            4 => {
                self.access(kind, data);
                if rounds > 100 {
                    return;
                }
                self.access(kind + 1, data);
                if local_id(0) % 2 == 1 {
                    return;
                }
                data.value ^= 2;
            }
            _ => {
                if group_id(0) % 2 != 1 {
                    self.access(kind, data);
                } else {
                    self.access(kind + 5, data);
                }
            }
        }
    }

    fn access(&self, kind: u32, data: &mut Data<'_>) {
        let (at, near) = (global_id(0).wrapping_add(data.offset), local_id(0).wrapping_add(data.offset));
        let found = match kind % if self.has_barriers { 10 } else { 6 } {
            0 => data.input[at],
            1 => {
                data.out[at] = data.value;
                0
            }
            2 => atomic_xor(&mut data.out[at], 1),
            3 => data.input[at..][0],
            4 => pair(data.input, at).0,
            5 => {
                let mut own = [data.value; GROUP];
                own[near] += 1;
                own[data.value as usize % GROUP]
            }
            6 | 7 => {
                let tile = local_array::<u32>(GROUP);
                tile[near] = data.value;
                barrier();
                tile[GROUP - 1 - local_id(0)]
            }
            8 => {
                let before = data.input[at];
                barrier();
                before
            }
            _ => {
                barrier();
                data.input[at]
            }
        };
        assert!(found <= MODULUS, "a guard was read");
        data.value = (data.value * 31 + found) % MODULUS;
    }
}

/// What one group leaves in `out` when no offset is bad, worked out with its items in step.
fn expected(variant: &Stray, group: usize) -> [u32; GROUP] {
    let ids: [u32; GROUP] = std::array::from_fn(|item| (group * GROUP + item) as u32);
    let (mut values, mut out) = ([1; GROUP], ids);
    let mut access = |values: &mut [u32; GROUP], kind: u32| {
        let before = *values;
        for (item, value) in values.iter_mut().enumerate() {
            let found = match kind % if variant.has_barriers { 10 } else { 6 } {
                1 => {
                    out[item] = *value;
                    0
                }
                2 => atomic_xor(&mut out[item], 1),
                5 => *value + u32::from(*value as usize % GROUP == item),
                6 | 7 => before[GROUP - 1 - item],
                _ => ids[item],
            };
            *value = (*value * 31 + found) % MODULUS;
        }
    };
    let flip = |values: &mut [u32; GROUP], bit, is_flipped: &dyn Fn(usize) -> bool| {
        (0..GROUP).filter(|item| is_flipped(*item)).for_each(|item| values[item] ^= bit);
    };
    for choices in variant.plan.to_le_bytes().map(u32::from) {
        let (kind, flow) = (choices & 15, (choices >> 4) % 6);
        for round in 0..if matches!(flow, 1 | 3 | 4) { ROUNDS } else { 1 } {
            let shift = if flow == 4 {
                round
            } else if flow == 5 {
                5 * (group as u32 % 2)
            } else {
                0
            };
            access(&mut values, kind + shift);
            flip(&mut values, 1, &|item| flow == 3 && (item as u32 + round) % 3 != 1);
        }
        flip(&mut values, 2, &|item| flow == 4 && item % 2 != 1);
    }
    values
}

fn try_plan(queue: &Queue, variant: &Stray, random: &mut fastrand::Rng) -> Result<()> {
    let guarded = [[GUARD; ITEMS], std::array::from_fn(|i| i as u32), [GUARD; ITEMS]].concat();
    let input = queue.upload(&guarded)?;
    for bad_count in [0, 1, 1, 1, 5, ITEMS * STAGES] {
        let mut offsets = [0u64; ITEMS * STAGES];
        for _ in 0..bad_count {
            let at = random.usize(..offsets.len());
            let item = (at % ITEMS) as u64;
            let just_past = ITEMS as u64 - item;
            offsets[at] = [
                just_past,
                just_past + random.u64(..9),
                !item,
                1 << (usize::BITS / 2),
                1 << (usize::BITS - 2),
            ][random.usize(..5)];
        }
        let (table, mut out) = (queue.upload(&offsets)?, queue.upload(&guarded)?);
        let middle = ITEMS..2 * ITEMS;
        variant.run(
            queue,
            ITEMS,
            ROUNDS,
            &table,
            &input.slice(middle.clone())?,
            &mut out.slice_mut(middle)?,
        )?;
        let outcome = queue.finish();
        if bad_count == 0 {
            assert_eq!(outcome, Ok(()), "{variant}");
            let groups = [0, 1, 2].map(|group| expected(variant, group));
            assert_eq!(queue.download(&out)?[ITEMS..2 * ITEMS], groups.concat(), "{variant}");
        } else {
            assert!(outcome.is_err(), "{variant} has no fault with {offsets:?}");
            let fault = fault_of(outcome);
            let is_to_blame =
                offsets.iter().skip(fault.work_item[0]).step_by(ITEMS).any(|offset| *offset != 0);
            assert!(is_to_blame && fault.index >= fault.len && fault.len.is_some(), "{fault}");
        }
        let out = queue.download(&out)?;
        assert_eq!([&out[..ITEMS], &out[2 * ITEMS..]], [[GUARD; ITEMS]; 2], "{variant}");
    }
    Ok(())
}

/// `CL_TEST_PLANS` asks for a longer run.
fn try_plans(has_barriers: bool) -> Result<()> {
    let count = std::env::var("CL_TEST_PLANS").map_or(5, |count| count.parse().unwrap());
    let (queue, mut random) = (queue(), fastrand::Rng::with_seed(has_barriers.into()));
    (0..count).try_for_each(|_| try_plan(&queue, &Stray { plan: random.u32(..), has_barriers }, &mut random))
}

#[test]
fn without_barriers_a_bad_index_faults_and_touches_nothing() -> Result<()> {
    try_plans(false)
}

#[test]
fn with_barriers_it_also_leaves_no_item_waiting() -> Result<()> {
    try_plans(true)
}
