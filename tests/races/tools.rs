//! The tuner, the matrix check and bundles.

use cl_runtime::prelude::*;
use cl_runtime::tune::Outcome;
use cl_runtime::{Bundle, Matrix, Result, Tolerance};

use crate::support::fails_with;
use crate::{fresh_device, race_in, race_of};

kernel_variant! {
    struct Scatter {
        #[values(false, true)]
        peeks: bool = false,
    }
}

#[device]
impl Scatter {
    /// With `peeks`, each item also reads an element that another writes, and makes no use of it. So the
    /// output is right whoever wins the race.
    #[kernel]
    fn scatter(&self, places: &[u32], out: &mut [u32]) {
        let i = global_id(0);
        let bit = if self.peeks { out[i] >> 31 } else { 0 };
        out[places[i] as usize] = i as u32 + bit;
    }
}

fn scatter(variant: &Scatter, queue: &Queue) -> Result<Vec<u32>> {
    let mut out = queue.zeros(4)?;
    variant.scatter(queue, 4, &queue.upload(&[2, 3, 1, 0])?, &mut out)?;
    queue.download(&out)
}

#[test]
fn a_racing_variant_cannot_win_and_no_timed_run_is_watched() -> Result<()> {
    let device = fresh_device();
    let queue = device.queue()?;
    let (places, mut out) = (queue.upload(&[1, 0, 3, 2])?, queue.zeros(4)?);
    let mut runs = [0; 2];
    let tuner = Tuner::new(&device, Scatter::default(), 4).second_size(2);
    let tuning = tuner.run(&mut out, |variant, queue, len, out| {
        // A variant that is right by luck shows which of its runs are watched.
        let racing = Scatter { peeks: true };
        racing.scatter(queue, len, &places, &mut queue.zeros(4)?)?;
        runs[usize::from(race_of(queue.finish()).is_some())] += 1;
        variant.scatter(queue, len, &places, out)
    })?;
    assert!(!tuning.winner.peeks);
    let loser = tuning.trials.iter().find(|trial| trial.variant.peeks).unwrap();
    assert!(matches!(&loser.outcome, Outcome::Failed(why) if why.contains("a race on `out[")), "{loser:?}");
    // The winner is checked at two sizes, in the search and before the final race, and the loser once.
    assert!(runs[1] == 5 && runs[0] > runs[1], "{runs:?}");
    Ok(())
}

#[test]
fn the_matrix_check_watches_a_variant_that_was_launched_before() -> Result<()> {
    let device = fresh_device();
    let queue = device.queue()?;
    race_in(|| scatter(&Scatter { peeks: true }, &queue));
    let compared = Matrix::all(&device)
        .compare(&Scatter::default(), Tolerance::absolute(0.0), |variant| scatter(variant, &queue));
    fails_with(compared, &["1 of 2", "peeks=true", "a race on `out["]);
    Ok(())
}

#[test]
fn a_bundle_and_compile_cover_the_watched_form() -> Result<()> {
    let (racing, maker, mut bundle) = (Scatter { peeks: true }, fresh_device(), Bundle::new());
    racing.compile(&maker)?;
    let compiles = maker.cache_stats().compiles;
    bundle.add(&maker, &racing)?;
    race_in(|| scatter(&racing, &maker.queue()?));
    assert_eq!(maker.cache_stats().compiles, compiles);

    let user = fresh_device();
    // SAFETY: this process has just made the bundle.
    unsafe { user.load_bundle(&bundle) };
    race_in(|| scatter(&racing, &user.queue()?));
    assert_eq!(user.cache_stats().compiles, 0);
    Ok(())
}
