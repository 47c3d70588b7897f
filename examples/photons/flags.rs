//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Parser, ValueEnum};

use crate::transport::budget::{Budget, parse_photons};
use crate::transport::profile::Profile;
use crate::transport::published::Case;
use crate::transport::stack::{Layer, Stack};
use crate::transport::{Experiment, Precision, Scattering};

/// Simulates a beam of light that enters a stack of plane layers, with air above and below.
///
/// Without --layer or --case it runs both published cases. CL_RUNTIME_DEVICE chooses the device.
#[derive(Debug, Parser)]
#[command(name = "photons", group = ArgGroup::new("one_stack").args(["layer", "case"]))]
pub struct Flags {
    /// A layer; repeat from the top down. Refractive index, absorption and scattering per cm, anisotropy, and
    /// thickness in cm or inf
    #[arg(long, value_name = "n,mua,mus,g,d", allow_hyphen_values = true)]
    layer: Vec<Layer>,

    /// One of the published cases
    #[arg(long)]
    case: Option<Case>,

    /// How many photons to simulate, such as 1000000 or 1e9
    #[arg(long, value_name = "N", value_parser = parse_photons, allow_negative_numbers = true)]
    photons: Option<u64>,

    /// How long to simulate each stack, without --photons
    #[arg(
        long, default_value = "1", value_parser = parse_positive, allow_negative_numbers = true,
        conflicts_with = "photons"
    )]
    seconds: f64,

    /// The same seed and --photons give the same result on the same kind of device
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// The phase function
    #[arg(long, default_value = "henyey-greenstein")]
    phase: PhaseName,

    /// A measured phase function for all layers, in place of their g: lines of degrees,intensity from 0 to
    /// 180
    #[arg(long, value_name = "FILE", requires = "layer", conflicts_with_all = ["phase", "case"])]
    profile: Option<PathBuf>,

    /// The precision of the device's arithmetic
    #[arg(long, default_value = "f32")]
    precision: Precision,

    /// The kernel's options, such as table=global,vendor_tweaks=false,group=128
    #[arg(long, value_name = "OPTIONS")]
    variant: Option<String>,

    /// Draw absorption by radius and depth, as a PNG
    #[arg(long, value_name = "FILE", requires = "one_stack")]
    pub map: Option<PathBuf>,

    /// The depth and radius of the map [default: as deep as the light goes]
    #[arg(
        long, value_name = "CM", requires = "map", value_parser = parse_positive,
        allow_negative_numbers = true
    )]
    extent: Option<f64>,

    /// Share the work among all of this machine's devices
    #[arg(long)]
    pub all_devices: bool,

    /// Print JSON: an object for one stack, an array for both published cases
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PhaseName {
    /// The usual model of tissue, with each layer's g
    HenyeyGreenstein,
    /// Every direction alike; g must be 0
    Isotropic,
    /// Henyey-Greenstein, looked up in a table as --profile is
    Table,
}

impl Flags {
    /// Each thing to simulate, with the published case that it is, if any.
    pub fn experiments(&self) -> Result<Vec<(Option<Case>, Experiment)>> {
        if !self.layer.is_empty() {
            return Ok(vec![(None, self.experiment(Stack::new(self.layer.clone())?)?)]);
        }
        let cases = self.case.map_or(Case::ALL.to_vec(), |case| vec![case]);
        cases.into_iter().map(|case| Ok((Some(case), self.experiment(case.stack())?))).collect()
    }

    pub fn budget(&self) -> Budget {
        match self.photons {
            Some(photons) => Budget::Photons(0..photons),
            None => Budget::Time(Duration::from_secs_f64(self.seconds)),
        }
    }

    fn experiment(&self, stack: Stack) -> Result<Experiment> {
        let scattering = match (&self.profile, self.phase) {
            (Some(path), _) => Scattering::Table(Some(Profile::read(path)?)),
            (None, PhaseName::Table) => Scattering::Table(None),
            (None, PhaseName::Isotropic) => Scattering::Isotropic,
            (None, PhaseName::HenyeyGreenstein) => Scattering::HenyeyGreenstein,
        };
        Ok(Experiment {
            scattering,
            precision: self.precision,
            options: self.variant.clone().unwrap_or_default(),
            map_extent: self.map.is_some().then(|| self.extent.unwrap_or(stack.lit_depth())),
            seed: self.seed,
            ..Experiment::new(stack)
        })
    }
}

fn parse_positive(text: &str) -> Result<f64> {
    let number = text.parse().ok().context("it is not a number")?;
    ensure!((1e-9..=1e9).contains(&number), "it must be from 1e-9 to 1e9");
    Ok(number)
}
