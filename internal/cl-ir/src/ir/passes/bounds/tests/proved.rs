//! Asks what a launch can prove of a kernel.

use crate::ir::builder::Kernel;
use crate::ir::passes::bounds::{Obligations, Quantity, proved_form};
use crate::ir::passes::tidy::tidy;
use crate::ir::{Program, StmtKind, walk};

impl Kernel {
    pub fn prove(self) -> Proved {
        let checked = self.program();
        let Some((mut program, obligations)) = proved_form(&checked, false) else {
            return Proved { program: checked, obligations: None };
        };
        tidy(&mut program);
        Proved { program, obligations: Some(obligations) }
    }
}

pub struct Proved {
    pub program: Program,
    pub obligations: Option<Obligations>,
}

impl Proved {
    /// The sites of the checks that the proved form keeps.
    pub fn kept(&self) -> Vec<usize> {
        let mut sites = Vec::new();
        for function in self.program.all_functions() {
            walk(&function.body, &mut |stmt| {
                if let StmtKind::Check { site, .. } = stmt.kind {
                    sites.push(site);
                }
            });
        }
        sites
    }

    /// The quantities of a launch over these global ids, in groups of a size that the driver chooses.
    pub fn values(&self, ids: std::ops::Range<i128>, args: &[i128]) -> Vec<i128> {
        let value = |quantity: &Quantity| match *quantity {
            Quantity::GridOffset(_) => ids.start,
            Quantity::GridSize(_) | Quantity::LargestGroup(_) => ids.end - ids.start,
            Quantity::SmallestGroup(_) | Quantity::Presence(_) => 1,
            Quantity::Length(argument) | Quantity::Integer { argument, .. } => args[argument],
        };
        self.obligations.as_ref().unwrap().quantities().iter().map(value).collect()
    }

    pub fn holds(&self, items: i128, args: &[i128]) -> bool {
        self.obligations.as_ref().unwrap().verdict(&self.values(0..items, args)).is_proved
    }

    /// That no check is kept, and that the launch is proved, but not if its first argument is one less.
    #[track_caller]
    pub fn assert_just_fits(&self, items: i128, args: &[i128]) {
        assert_eq!(self.kept(), [0usize; 0]);
        let verdict = self.obligations.as_ref().unwrap().verdict(&self.values(0..items, args));
        assert!(verdict.is_proved, "{verdict:?}");
        let too_short = [&[args[0] - 1], &args[1..]].concat();
        assert!(!self.holds(items, &too_short));
        assert!(!verdict.covers(&mut self.values(0..items, &too_short)));
    }
}
