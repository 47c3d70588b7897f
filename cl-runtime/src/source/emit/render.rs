//! Turns a description into one self-contained OpenCL C text.

use std::collections::{BTreeSet, HashMap};

use super::namespace;
use super::signature;
use super::spelling::{ASSERTION_MACROS, Spelling};
use super::type_set::{Contribution, TypeSet, is_late};
use super::typedefs;
use crate::error::{Error, Result};
use crate::info::{DeviceInfo, Vendor};
use crate::source::Options;
use crate::source::Source;
use crate::source::describe::aliases::{Alias, AliasKind, component_functions};
use crate::source::describe::kernel::{Kernel, Mutability, ParamKind};
use crate::source::diagnostics::text::Text;
use crate::source::preprocess::files::Files;
use crate::source::preprocess::includes::Includer;
use crate::types::Layout;

/// Where embedded files are read from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    Embedded,
    /// Their originals, for hot reload.
    #[cfg_attr(not(feature = "hot-reload"), expect(dead_code))]
    FromDisk,
}

/// All that the driver is given, and what it takes to explain its answer.
pub(crate) struct Rendered {
    pub name: String,
    pub label: String,
    pub text: Text,
    pub flags: String,
    pub kernels: Vec<Kernel>,
}

impl Rendered {
    /// Equal only for programs that build and launch alike. It means nothing outside this process.
    pub fn fingerprint(&self) -> [u128; 2] {
        let declarations = format!("{:?}", (&self.label, &self.flags, &self.kernels));
        let hash = blake3::Hasher::new()
            .update(declarations.as_bytes())
            .update(self.text.as_str().as_bytes())
            .finalize();
        bytemuck::cast(*hash.as_bytes())
    }
}

impl Source {
    /// Every option, those of components too.
    pub(crate) fn all_options(&self, device: &DeviceInfo) -> Result<Options> {
        Ok(Plan::new(self, device)?.options)
    }

    pub(crate) fn rendered(&self, device: &DeviceInfo, reading: Reading) -> Result<Rendered> {
        let plan = Plan::new(self, device)?;
        self.kernels.iter().try_for_each(|kernel| signature::check(kernel, &self.label, device))?;
        plan.check_features()?;
        let flags = plan.flags()?;
        // Computed includes need marks before them in the text, so finding a new one takes another pass.
        let mut tracked = BTreeSet::new();
        loop {
            let folders = plan.sources().flat_map(|source| source.folders.clone()).collect();
            let mut includer = Includer::new(Files::new(folders, reading), &flags, tracked.clone());
            plan.write(&mut includer)?;
            if includer.tracked == tracked {
                let (name, label, kernels) = (self.name.clone(), self.label.clone(), self.kernels.clone());
                return Ok(Rendered { name, label, text: includer.out, flags, kernels });
            }
            tracked = includer.tracked;
        }
    }
}

struct Plan<'a> {
    source: &'a Source,
    device: &'a DeviceInfo,
    types: TypeSet,
    options: Options,
    bare_names: Vec<Alias>,
    spelling: Spelling,
}

/// The functions of each component that is written so far, by its C name.
type Functions = HashMap<String, BTreeSet<String>>;

impl<'a> Plan<'a> {
    fn new(source: &'a Source, device: &'a DeviceInfo) -> Result<Self> {
        let types = TypeSet::of(source.checked()?, device)?;
        let mut options = source.options.clone();
        types.components.iter().try_for_each(|component| options.merge(&component.source.options))?;
        let is_free = namespace::check(source, &options, &types)?;
        let own: Vec<&Layout> = source.aliases.iter().map(|alias| &alias.layout).collect();
        let bare_names = types.bare_names(&own).into_iter().filter(|(name, _)| is_free(name));
        let bare_names = bare_names
            .map(|(name, layout)| Alias {
                name: name.to_owned(),
                layout: layout.clone(),
                kind: AliasKind::Plain,
            })
            .collect();
        let has_half_pointers = !source.aliases.iter().any(Alias::is_half);
        let spelling = Spelling { has_half_values: device.fp16, has_half_pointers };
        Ok(Self { source, device, types, options, bare_names, spelling })
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.types.components.iter().map(|component| &component.source).chain([self.source])
    }

    fn check_features(&self) -> Result<()> {
        let mut aliases = self.sources().flat_map(|source| &source.aliases);
        let missing = if self.types.has_doubles && !self.device.fp64 {
            "f64 (cl_khr_fp64)"
        } else if !self.device.fp16 && aliases.any(|alias| alias.is_half() && alias.kind != AliasKind::Plain)
        {
            "f16 arithmetic (cl_khr_fp16)"
        } else if self.types.has_pointers && self.device.address_bits != 64 {
            "64-bit addresses"
        } else {
            return Ok(());
        };
        Err(self.device.unsupported(&self.source.label, missing))
    }

    fn flags(&self) -> Result<String> {
        let mut given: Vec<&str> = Vec::new();
        for flags in self.sources().flat_map(|source| &source.flags) {
            let reads_files =
                |flag: &str| ["-I", "-include", "-isystem"].iter().any(|form| flag.starts_with(form));
            let problem = match () {
                _ if flags.contains('\0') => "they hold a NUL character",
                _ if flags.split_whitespace().any(reads_files) => {
                    "the cache would not see those files; use include_dir"
                }
                _ => {
                    given.extend(Some(flags.trim()).filter(|flags| !given.contains(flags)));
                    continue;
                }
            };
            return Err(Error::declaration(
                format_args!("the flags {flags:?} of {}", self.source.label),
                problem,
            ));
        }
        if !given.iter().any(|flags| flags.contains("-cl-std=")) {
            // Only 1.2 works on every driver, but it forbids pointers inside a kernel's arguments.
            given.insert(
                0,
                match self.device.opencl_version.0 {
                    2 if self.types.has_pointers => "-cl-std=CL2.0",
                    3.. if self.types.has_pointers => "-cl-std=CL3.0",
                    _ => "-cl-std=CL1.2",
                },
            );
        }
        if self.device.quirks().needs_image_feature_macro && given.contains(&"-cl-std=CL1.2") {
            given.push("-D__opencl_c_images");
        }
        if self.device.quirks().miscompiles_misaligned_doubles
            && let Some(packed) = self.types.named.iter().find(|layout| layout.misaligns_doubles(usize::MAX))
        {
            tracing::warn!(
                program = self.source.label,
                "NVIDIA's optimiser mixes up the lanes of a misaligned vector of f64, so it is turned off; \
                 in `{packed}`, use an array or remove the packing"
            );
            given.push("-cl-opt-disable");
        }
        Ok(given.join(" ").replace(char::is_whitespace, " "))
    }

    fn write(&self, includer: &mut Includer) -> Result<()> {
        self.write_prelude(includer);
        let mut functions = Functions::new();
        self.write_types(includer, &mut functions, false)?;
        for fragment in &self.source.fragments {
            includer.out.line("");
            includer.fragment(fragment)?;
        }
        self.write_types(includer, &mut functions, true)?;
        self.source.kernels.iter().try_for_each(|kernel| signature::write(includer, kernel, self.spelling))
    }

    fn write_prelude(&self, includer: &mut Includer) {
        let (device, out) = (self.device, &mut includer.out);
        let mut params = self.source.kernels.iter().flat_map(|kernel| &kernel.params);
        for (extension, is_needed) in [
            ("cl_khr_fp64", self.types.has_doubles),
            ("cl_khr_fp16", self.types.has_halves && device.fp16),
            (
                "cl_khr_3d_image_writes",
                params.any(|param| matches!(param.kind, ParamKind::Image(3, Mutability::Writable))),
            ),
        ] {
            if is_needed {
                out.line(format!("#pragma OPENCL EXTENSION {extension} : enable"));
            }
        }
        out.line(ASSERTION_MACROS);
        for (name, holds) in [
            ("CPU", device.is_cpu()),
            ("GPU", device.is_gpu()),
            ("AMD", device.vendor == Vendor::Amd),
            ("APPLE", device.vendor == Vendor::Apple),
            ("ARM", device.vendor == Vendor::Arm),
            ("INTEL", device.vendor == Vendor::Intel),
            ("NVIDIA", device.vendor == Vendor::Nvidia),
            ("OCLGRIND", device.vendor == Vendor::Oclgrind),
            ("POCL", device.vendor == Vendor::Pocl),
            ("QUALCOMM", device.vendor == Vendor::Qualcomm),
        ] {
            out.line(format!("#define DEVICE_IS_{name} {}", u8::from(holds)));
        }
        // PoCL renames built-ins such as `step` with macros, which would rename a kernel too.
        for kernel in self.source.kernels.iter().filter(|kernel| !kernel.is_generated()) {
            out.line(format!("#undef {}", kernel.name));
        }
        if !device.fp16 {
            self.types.half_widths.iter().for_each(|lanes| typedefs::write_half_storage(out, *lanes));
        }
        out.line("");
        self.options.iter().for_each(|(name, text)| includer.define(name, text));
    }

    /// Writes the types, components and aliases that go before the program's own code, or those after it.
    fn write_types(&self, includer: &mut Includer, functions: &mut Functions, late: bool) -> Result<()> {
        let is_due = |alias: &&Alias| late == (alias.kind == AliasKind::Extern || is_late(&alias.layout));
        for layout in self.types.named.iter().filter(|layout| is_late(layout) == late) {
            typedefs::write(&mut includer.out, layout, self.spelling);
        }
        self.bare_names.iter().filter(is_due).for_each(|alias| alias.write(&mut includer.out, self.spelling));
        for component in self.types.components.iter().filter(|component| component.is_late == late) {
            let own = self.write_component(includer, component, functions)?;
            for alias in self.bare_names.iter().chain(&self.source.aliases) {
                for (name, text) in function_macros(alias, &component.layout, &own) {
                    includer.out.line(format!("#define {name}{text}"));
                }
            }
            functions.insert(component.layout.mangled(), own);
        }
        self.source
            .aliases
            .iter()
            .filter(is_due)
            .for_each(|alias| alias.write(&mut includer.out, self.spelling));
        Ok(())
    }

    /// Writes a component's code with its own names in force, and returns its functions.
    fn write_component(
        &self,
        includer: &mut Includer,
        component: &Contribution,
        functions: &Functions,
    ) -> Result<BTreeSet<String>> {
        let prefix = component.layout.mangled();
        let mut macros = vec![
            ("Self".to_owned(), format!(" {}", component.layout)),
            ("SELF".to_owned(), format!("(name) {prefix}_##name")),
        ];
        includer.out.line("");
        for alias in &component.source.aliases {
            crate::types::names::check("type parameter", &alias.name)?;
            for (name, layout) in alias.types() {
                let private = format!("clrt_{prefix}_{name}");
                includer.out.line(format!("typedef {};", self.spelling.declare(&layout, "", &private)));
                macros.push((name, format!(" {private}")));
            }
            macros.extend(alias.macros());
            if let Some(inner) = functions.get(&alias.layout.mangled()) {
                macros.extend(function_macros(alias, &alias.layout, inner));
            }
        }
        for (name, text) in &macros {
            includer.out.line(format!("#pragma push_macro(\"{name}\")\n#undef {name}\n#define {name}{text}"));
        }
        let start = includer.out.as_str().len();
        component.source.fragments.iter().try_for_each(|fragment| includer.fragment(fragment))?;
        let own = component_functions(&includer.out.as_str()[start..]);
        macros.iter().for_each(|(name, _)| includer.out.line(format!("#pragma pop_macro(\"{name}\")")));
        Ok(own)
    }
}

/// `Alias_function` for each function of `component`, if the alias stands for it.
fn function_macros(alias: &Alias, component: &Layout, functions: &BTreeSet<String>) -> Vec<(String, String)> {
    let functions = functions.iter().filter(|_| alias.layout == *component);
    functions
        .map(|name| (format!("{}_{name}", alias.name), format!(" {}_{name}", component.mangled())))
        .collect()
}
