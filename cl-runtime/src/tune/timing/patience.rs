//! How long a variant may run before it is taken to be endless.

use std::time::Duration;

/// A variant this many times slower than another cannot win, even with the cost of counting its turns taken
/// off.
const HOPELESS_FACTOR: u32 = 100;
const SHORTEST_STOP: Duration = Duration::from_secs(1);
/// Giving up ends the search, and a first launch may include a compile, so this is far more generous.
const SHORTEST_WAIT: Duration = Duration::from_secs(10);
const USUAL_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub(in crate::tune) struct Patience {
    time_limit: Duration,
    /// The first run of a variant that was right: on the device, and by the host's clock.
    baseline: Option<(Duration, Duration)>,
}

impl Patience {
    pub fn new(time_limit: Option<Duration>) -> Self {
        Self { time_limit: time_limit.unwrap_or(USUAL_WAIT), baseline: None }
    }

    /// Only the first counts. A reference that is not a variant says nothing about how long variants take.
    pub(super) fn note_right_variant(&mut self, on_device: Duration, on_host: Duration) {
        self.baseline.get_or_insert((on_device, on_host));
    }

    /// A kernel that can be stopped has failed if it is still in its loops after this long.
    pub(super) fn until_stopping(&self) -> Duration {
        match self.baseline {
            Some((on_device, _)) => SHORTEST_STOP.max(on_device * HOPELESS_FACTOR),
            None => self.until_giving_up(),
        }
    }

    /// How long to wait for a kernel that cannot be stopped.
    pub(super) fn until_giving_up(&self) -> Duration {
        match self.baseline {
            Some((on_device, on_host)) => {
                let by_limit = (self.time_limit / 6).max(SHORTEST_WAIT);
                by_limit.max(on_device * HOPELESS_FACTOR).max(on_host * 10)
            }
            None => self.time_limit.max(USUAL_WAIT),
        }
    }
}
