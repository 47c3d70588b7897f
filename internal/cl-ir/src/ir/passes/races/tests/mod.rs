//! The proof against an exact record of the accesses, on random kernels, and its cost on large ones.
//!
//! `tests/kernels/proofs/races` has the everyday patterns, in Rust.

mod generator;
mod record;

use generator::{Random, random_kernel};
use record::{Launch, racing_arrays};

use super::{Races, Verdict};
use crate::ir::builder::{Kernel, id, n};
use crate::ir::passes::uniformity::Uniformity;
use crate::ir::{Expr, Program, Scalar, validate};

const LAUNCHES_PER_KERNEL: usize = 8;

fn random_launch(program: &Program, random: &mut Random) -> Launch {
    let is_flat = !random.one_in(5);
    let side = |axis, random: &mut Random| match (axis, is_flat) {
        (0, _) => random.pick(&[1, 2, 3, 4, 4, 8]),
        (1, false) => random.pick(&[1, 2, 3]),
        _ => 1,
    };
    let group = program.work_group.unwrap_or_else(|| [0, 1, 2].map(|axis| side(axis, random)));
    let groups =
        [random.pick(&[1, 2, 2, 3]), if is_flat { 1 } else { 2 }, 1 + usize::from(random.one_in(40))];
    let offset = [if random.one_in(8) { random.pick(&[1, 5, 250]) } else { 0 }, 0, 0];
    let mut argument = || match random.below(24) {
        0 => random.pick(&[u32::MAX as usize, usize::MAX, usize::MAX / 2 + 1, 255, 1 << 31]),
        1..6 => group[0] * groups[0] + random.below(3) - 1,
        6..10 => group[0],
        _ => random.below(10),
    };
    let args = program.inputs.iter().map(|_| argument()).collect();
    Launch { group, groups, offset, args, seed: random.below(1 << 30) as u64 }
}

/// `CL_TEST_RACES=0..12500` makes it 100,000 launches.
#[test]
fn no_random_launch_that_races_is_proved() {
    let seeds = std::env::var("CL_TEST_RACES").unwrap_or("0..60".to_owned());
    let (start, end) = seeds.split_once("..").expect("CL_TEST_RACES is START..END");
    let (mut launches, mut kept, [mut racing, mut free, mut proved]) = (0, 0, [0; 3]);
    for seed in start.parse::<u64>().unwrap()..end.parse().unwrap() {
        let mut random = Random(seed);
        let (program, races) = loop {
            let program = random_kernel(&mut random);
            validate(&program).unwrap_or_else(|invalid| panic!("{invalid}\n{program}"));
            if Uniformity::of(&program).divergence(&program).is_none() {
                break (program.clone(), Races::of(&program));
            }
        };
        let mut verdicts: Vec<Verdict> = Vec::new();
        for _ in 0..LAUNCHES_PER_KERNEL {
            let launch = random_launch(&program, &mut random);
            let (written, found) = racing_arrays(&program, &launch);
            launches += 1;
            let Some(races) = &races else {
                assert!(found.is_empty(), "kernel {seed} races in {launch:?}\n{program}");
                continue;
            };
            let mut values: Vec<_> =
                races.quantities().iter().map(|quantity| launch.value(*quantity)).collect();
            verdicts.push(races.verdict(&values, true));
            assert!(verdicts.last().unwrap().covers(&mut values), "kernel {seed}, {launch:?}");
            let is_listed = |verdict: &Verdict, id: usize| {
                verdict.unproved.iter().flat_map(|all| all.iter()).any(|unproved| unproved.array == id)
            };
            // An earlier launch's verdict must be as right for this one, if it says that it covers it.
            for verdict in verdicts.iter().filter(|verdict| verdict.covers(&mut values)) {
                let missed = found.iter().find(|id| !is_listed(verdict, **id));
                assert!(
                    missed.is_none(),
                    "kernel {seed}: variable {missed:?} races in {launch:?}\n{program}"
                );
                kept += 1;
            }
            kept -= 1;
            racing += found.len();
            for id in written.difference(&found) {
                free += 1;
                proved += usize::from(!is_listed(verdicts.last().unwrap(), *id));
            }
        }
    }
    println!(
        "{launches} launches, {kept} kept verdicts; arrays: {racing} race, {free} do not, {proved} are proved"
    );
    let is_telling = racing > launches / 4 && proved > free / 2 && kept > launches / 8;
    assert!(is_telling || launches < 1000, "the test has lost its edge");
}

/// How many steps the prover takes for a kernel of so many writes, and whether it proves them.
fn cost_of(writes: usize, index: impl Fn(usize) -> Expr) -> (usize, bool) {
    let mut kernel = Kernel::default();
    let out = kernel.pointer("out", Scalar::Usize, true);
    (0..writes).for_each(|write| kernel.assign(&out.clone().index(index(write)), n(write)));
    let races = Races::of(&kernel.program()).unwrap();
    let launch = Launch { group: [1; 3], groups: [64, 1, 1], offset: [0; 3], args: vec![0], seed: 0 };
    let values: Vec<_> = races.quantities().iter().map(|quantity| launch.value(*quantity)).collect();
    let (trace, mut prover) =
        super::trace(&races.subject, &races.scope, &values, super::Purpose::Races).unwrap();
    let is_proved = super::arrays::prove(out.as_variable().unwrap().id, false, &trace, &mut prover).is_ok();
    (prover.steps, is_proved)
}

#[test]
fn the_cost_grows_in_step_with_the_kernel() {
    let (steps, is_proved) = cost_of(2000, |write| id().times(n(2000)).plus(n(write)));
    assert!(is_proved && steps < 4 * 2000, "{steps}");
    // No two of these differ by a constant, so there are 500,000 pairs, and it gives up.
    let unlike = |write| id().times(n(write + 1)).plus(n(write << 20));
    let (steps, is_proved) = cost_of(1000, unlike);
    assert!(!is_proved && steps < 100 * 1000, "{steps}");
    assert!(cost_of(20, unlike).1);
}
