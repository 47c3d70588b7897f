//! `#[cfg]` inside a body. What it rules out need not be device code, or even compile.

use cl_runtime::prelude::*;

agree!(statements arms tails methods);

#[device]
fn statements(x: u32) -> u32 {
    #[cfg(test)]
    let mut y = x + 1;
    #[cfg(not(test))]
    let mut y = vec![missing];
    #[cfg(test)]
    #[cfg(target_endian = "big")]
    return 0;
    #[cfg(target_endian = "little")]
    if x > 2 {
        #[cfg(test)]
        {
            y *= 3;
        }
    }
    y
}

#[device]
fn arms(x: u32) -> u32 {
    match x % 3 {
        #[cfg(not(test))]
        0 => 100,
        #[cfg(test)]
        1 => 200,
        _ => x,
    }
}

#[device]
fn tails(x: u32) -> u32 {
    #[cfg(test)]
    {
        x + 5
    }
    #[cfg(not(test))]
    {
        x + 6
    }
}

#[device]
struct Counter(u32);

#[device]
impl Counter {
    fn add(&mut self, amount: u32) {
        self.0 += amount;
        #[cfg(not(test))]
        self.log();
    }
}

#[device]
fn methods(x: u32) -> u32 {
    let mut counter = Counter(7);
    counter.add(x);
    counter.0
}

/// The host's copy and the device's come from one split, so agreement alone would not show a wrong choice.
#[test]
fn the_code_that_stays_is_the_code_whose_condition_holds() {
    #[kernel]
    fn chosen(out: &mut [u32]) {
        #[cfg(test)]
        out.copy_from_slice(&[statements(3), arms(3), arms(4), tails(0)]);
        #[cfg(not(test))]
        out.fill(0);
    }

    let queue = crate::support::queue();
    let mut out = queue.zeros(4).unwrap();
    chosen(&queue, 1, &mut out).unwrap();
    assert_eq!(queue.download(&out).unwrap(), [12, 3, 200, 5]);
}
