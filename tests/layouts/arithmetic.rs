//! Random attribute expressions agree with exact arithmetic, or are refused. CI runs this with overflow
//! checks on, as in a debug build, and off, as in a release build.

use cl_runtime::Error;
use cl_runtime::prelude::*;
use generated::{CASES, Random};

#[allow(unused, clippy::all, reason = "it is generated")]
mod generated {
    use std::convert::identity;

    use super::*;

    include!(concat!(env!("OUT_DIR"), "/expressions.rs"));
}

/// A twin gives `None` for an expression that has no value.
struct Case {
    number: &'static str,
    value: fn(&Random) -> Option<i128>,
    condition: &'static str,
    holds: fn(&Random) -> Option<bool>,
}

fn fit<T: TryFrom<i128>>(value: i128) -> Option<i128> {
    T::try_from(value).ok().map(|_| value)
}

/// The operand of a cast must fit its own type or the cast's.
fn cast<Own: TryFrom<i128>, Target: TryFrom<i128>>(value: i128) -> Option<i128> {
    fit::<Own>(value).or(fit::<Target>(value))
}

/// Small numbers, and those at which a type or its square wraps.
fn variants() -> impl Iterator<Item = (&'static Case, Random)> {
    const EDGES: [i128; 14] =
        [0, 1, 2, 3, 7, 16, 255, 65536, -1, -5, -(1 << 31), (1 << 31) - 1, 1 << 32, i64::MIN as i128];
    let mut state = 1usize;
    let mut edge = move || {
        state = state * 48271 % 0x7fff_ffff;
        EDGES[state % EDGES.len()]
    };
    (0..40 * CASES.len()).map(move |round| {
        let case = round % CASES.len();
        let (of_u8, of_i32, of_u32) = (edge() as u8, edge() as i32, edge() as u32);
        (
            &CASES[case],
            Random {
                case,
                is_requirement: false,
                of_u8,
                of_i32,
                of_u32,
                of_i64: edge() as i64,
                of_u64: edge() as u64,
            },
        )
    })
}

#[test]
fn a_define_is_exact_or_refused() {
    let mut outcomes = [0; 2];
    for (case, variant) in variants() {
        let options = variant.options(&DeviceInfo::default()).ok();
        let text = options.as_ref().map(|options| options.get("VALUE").unwrap().trim_end_matches("UL"));
        let value =
            text.map(|text| if text.starts_with('(') { i64::MIN.into() } else { text.parse().unwrap() });
        assert_eq!(
            value,
            (case.value)(&variant).and_then(cast::<i64, u64>),
            "{} with {variant}",
            case.number
        );
        outcomes[usize::from(value.is_some())] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 200), "{outcomes:?}");
}

#[test]
fn a_requirement_holds_only_if_it_does_exactly() {
    let mut outcomes = [0; 2];
    for (case, variant) in variants() {
        let holds = match variant.clone().with_is_requirement(true).options(&DeviceInfo::default()) {
            Ok(_) => true,
            Err(Error::Requirement { .. }) => false,
            Err(other) => panic!("{other}"),
        };
        assert_eq!(holds, (case.holds)(&variant) == Some(true), "{} with {variant}", case.condition);
        outcomes[usize::from(holds)] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 200), "{outcomes:?}");
}
