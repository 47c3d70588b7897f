//! What all the Rust kernels of one program share: helpers, tables, functions and the names at file scope.

use std::collections::{BTreeSet, HashMap};

use super::names::Namer;
use crate::info::DeviceInfo;
use crate::ir::Line;
use crate::source::emit::type_names::TypeNames;

/// Lines of C, each with the user's line that it stands for.
pub(super) type Lines = Vec<(Line, String)>;

pub(super) struct Unit<'a> {
    pub device: &'a DeviceInfo,
    pub names: Namer,
    pub type_names: &'a TypeNames,
    pub extensions: BTreeSet<&'static str>,
    /// The back end's own functions, by name, each after those that it calls.
    pub helpers: Vec<(String, String)>,
    /// Tables, functions and kernels, each after those that it uses.
    pub items: Vec<Lines>,
    /// The name of each table and function, by its text without that name.
    pub known: HashMap<String, String>,
    /// The most numbers in the message of one fault; `None` if no check is written.
    pub longest_fault: Option<usize>,
    /// The first thing that the code needs and the device lacks.
    pub missing: Option<&'static str>,
}

impl<'a> Unit<'a> {
    pub fn new(device: &'a DeviceInfo, names: Namer, type_names: &'a TypeNames) -> Self {
        Self {
            device,
            names,
            type_names,
            extensions: BTreeSet::new(),
            helpers: Vec::new(),
            items: Vec::new(),
            known: HashMap::new(),
            longest_fault: None,
            missing: None,
        }
    }

    /// The name of a helper. `define` is given that name, and is called only the first time.
    pub fn helper(&mut self, job: &str, define: impl FnOnce(&mut Self, &str) -> String) -> String {
        let name = format!("clrs_{job}");
        if self.helpers.iter().all(|(known, _)| *known != name) {
            let text = define(self, &name);
            self.helpers.push((name.clone(), text));
        }
        name
    }

    /// Enables an extension that the code cannot do without.
    pub fn require(&mut self, extension: &'static str) {
        if self.device.has_extension(extension) {
            self.extensions.insert(extension);
        } else {
            self.missing.get_or_insert(extension);
        }
    }
}

/// The text of a helper.
pub(super) fn static_function(head: &str, statements: &[impl AsRef<str>]) -> String {
    let body: String = statements.iter().map(|line| format!("    {}\n", line.as_ref())).collect();
    format!("static {head}\n{{\n{body}}}")
}
