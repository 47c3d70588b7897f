//! A simulation's results, as a table and as JSON.

use std::fmt;
use std::time::Duration;

use serde_json::{Value, json};

use super::kernel::MOST_STEPS;
use super::published::Case;
use super::totals::Totals;

pub struct Report {
    pub case: Option<Case>,
    pub totals: Totals,
    pub elapsed: Duration,
    /// Each device, with how many photons it simulated.
    pub shares: Vec<(String, u64)>,
}

impl Report {
    pub fn to_json(&self) -> Value {
        let totals = &self.totals;
        let devices = self.shares.iter().map(|(name, photons)| json!({ "name": name, "photons": photons }));
        let mut object = json!({
            "photons": totals.photons(),
            "abandoned": totals.abandoned(),
            "reflectance": totals.reflectance().value,
            "reflectance_error": totals.reflectance().error,
            "transmittance": totals.transmittance().value,
            "transmittance_error": totals.transmittance().error,
            "absorptance": totals.absorptance().value,
            "absorptance_error": totals.absorptance().error,
            "seconds": self.elapsed.as_secs_f64(),
            "photons_per_second": self.speed(),
            "devices": devices.collect::<Value>(),
        });
        if let Some(case) = self.case {
            object["published"] = json!({
                "name": case.name(),
                "reflectance": case.reflectance(),
                "transmittance": case.transmittance(),
                "agrees": case.agrees_with(totals),
            });
        }
        object
    }

    fn speed(&self) -> f64 {
        self.totals.photons() as f64 / self.elapsed.as_secs_f64()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { case, totals, elapsed, shares } = self;
        let (photons, speed) = (totals.photons() as f64, self.speed());
        if let Some(case) = case {
            write!(f, "{}: ", case.name())?;
        }
        writeln!(f, "{photons:.2e} photons in {elapsed:.2?}, {speed:.2e} a second")?;
        for (device, share) in shares {
            writeln!(f, "  {:.0}% on {device}", 100.0 * *share as f64 / photons)?;
        }
        for (name, found, published) in [
            ("reflectance", totals.reflectance(), case.map(Case::reflectance)),
            ("transmittance", totals.transmittance(), case.map(Case::transmittance)),
            ("absorptance", totals.absorptance(), None),
        ] {
            let published = published.map(|value| format!("   published {value:.5}")).unwrap_or_default();
            writeln!(f, "  {name:<14} {:.6} ± {:.6}{published}", found.value, found.error)?;
        }
        if totals.abandoned() > 0 {
            let count = totals.abandoned();
            writeln!(
                f,
                "  {count} photons were abandoned after {MOST_STEPS} steps; their weight is in no total"
            )?;
        }
        Ok(())
    }
}
