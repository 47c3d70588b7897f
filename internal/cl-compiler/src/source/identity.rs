//! What identifies a program in stored tuning results: what its user wrote, and nothing that a release may
//! change.
//!
//! A program in C is known by its generated text, which no release changes. A Rust kernel's text is free to
//! improve, so a program that has one is known by a set of lines that describe it:
//!
//! ```text
//! const STEP: u32 = 2;                          kernel scale, group [64, 1, 1], exact, of {64}, at 5f0c..
//! #[kernel] #[work_group(self.group)]             (xs: mut [uint] Global)
//! fn scale(&self, xs: &mut [u32]) {             function 5f0c.. with [U32 2] and {Usize}
//!     xs[global_id(0)] *= STEP;
//! }
//! ```
//!
//! There is a line for each function of the user's that a kernel mentions, directly or through the library's
//! generic code, whether or not this variant's options rule the call out. The library's own functions have no
//! line. Nothing is translated, so neither the passes nor the order in which things are reached can matter.
//!
//! Users' files hold the hash of these lines, so they are a stored format, which
//! `tests/tuning/rust_families.rs` pins.

use std::any::TypeId;
use std::collections::{BTreeSet, HashSet};

use super::describe::fragment::Fragment;
use super::describe::kernel::{Body, Kernel, Mutability, Param, ParamKind};
use super::describe::rust_body::{RustBody, RustInput};
use super::describe::source::Source;
use super::preprocess::files::Reading;
use crate::error::Result;
use crate::info::DeviceInfo;
use crate::ir::Type;
use crate::translate::definition::{Callee, Composite, Constant, ExternFunction, Fact, Lazy, Outline};
use crate::types::Layout;
use crate::types::layout::Shape;

/// Texts that are equal for two programs only if their users wrote the same.
pub struct Identity {
    pub parts: Vec<String>,
    pub has_rust: bool,
}

impl Source {
    pub fn identity(&self, device: &DeviceInfo) -> Result<Identity> {
        let mut survey = Survey::default();
        for kernel in &self.checked()?.kernels {
            if let Body::Translated(body) = &kernel.body {
                survey.kernel(kernel, body);
            }
        }
        if survey.lines.is_empty() {
            return Ok(Identity { parts: self.text_and_flags(device)?.into(), has_rust: false });
        }
        survey.visit_callees();

        // Any C is written out without the Rust kernels, and each `extern` block apart, since two may
        // collide.
        let mut in_c = self.clone();
        in_c.kernels.retain(|kernel| !kernel.is_translated());
        in_c.types.extend(survey.layouts);
        let mut blocks = survey.extern_blocks;
        if !in_c.kernels.is_empty() || !in_c.fragments.is_empty() {
            blocks.push(Vec::new());
        }
        for mut block in blocks {
            let mut source = in_c.clone();
            block.retain(|fragment| !in_c.fragments.iter().any(|own| own.is_same_as(fragment)));
            source.fragments.extend(block);
            survey.lines.insert(source.text_and_flags(device)?.join("\n"));
        }
        survey.lines.insert(format!("flags {}", self.flags.join(" ")));
        Ok(Identity { parts: survey.lines.into_iter().collect(), has_rust: true })
    }

    fn text_and_flags(&self, device: &DeviceInfo) -> Result<[String; 2]> {
        self.rendered(device, Reading::Embedded).map(|rendered| [rendered.text.into_string(), rendered.flags])
    }
}

/// All that a program's Rust kernels mention.
#[derive(Default)]
struct Survey {
    lines: BTreeSet<String>,
    /// The callees that are yet to be looked at, and all that have been met.
    pending: Vec<Lazy>,
    met: HashSet<TypeId>,
    /// The shared structs and enums, which the user's C may need too.
    layouts: Vec<Layout>,
    extern_blocks: Vec<Vec<Fragment>>,
}

impl Survey {
    fn kernel(&mut self, kernel: &Kernel, body: &RustBody) {
        let params: Vec<String> = kernel.params.iter().map(|param| self.param(param)).collect();
        body.inputs.iter().for_each(|input| self.input(input));
        let options = body.receiver.as_ref().map(|variant| self.constant(variant)).unwrap_or_default();
        let fingerprint = match (body.function.describe)() {
            Callee::Function(definition) => definition.into_parts().0.fingerprint,
            _ => None,
        };
        self.lines.insert(format!(
            "kernel {}, group {:?}, {}, of {options}, at {:x} ({})",
            kernel.name,
            kernel.local_size().unwrap_or_default(),
            if body.is_fast_math { "fast" } else { "exact" },
            fingerprint.unwrap_or(0),
            params.join(", "),
        ));
        self.pending.push(body.function);
    }

    fn input(&mut self, input: &RustInput) {
        match input {
            RustInput::Enum(outline) => self.outline(outline),
            RustInput::Struct(_, fields) => fields.iter().for_each(|field| self.input(field)),
            RustInput::Reference(target, _) => self.input(target),
            _ => {}
        }
    }

    fn param(&mut self, param: &Param) -> String {
        let access = |mutability: &Mutability| if *mutability == Mutability::Writable { "mut " } else { "" };
        let kind = match &param.kind {
            ParamKind::Value(layout) => self.layout(layout),
            ParamKind::Slice(element, mutability) => {
                format!("{}[{}] {:?}", access(mutability), self.layout(element), param.space)
            }
            ParamKind::Local(element) => format!("local [{}]", self.layout(element)),
            ParamKind::Image(dimensions, mutability) => format!("{}image {dimensions}", access(mutability)),
            ParamKind::Sampler => "sampler".to_owned(),
            ParamKind::Indirect => "indirect".to_owned(),
            ParamKind::Absent => "absent".to_owned(),
        };
        format!("{}: {kind}", param.name)
    }

    fn visit_callees(&mut self) {
        while let Some(callee) = self.pending.pop() {
            if !self.met.insert((callee.id)()) {
                continue;
            }
            match (callee.describe)() {
                Callee::Function(definition) => {
                    let (header, facts) = definition.into_parts();
                    let callees = facts.iter().filter_map(|fact| match fact {
                        Fact::Callee(callee) => Some(*callee),
                        _ => None,
                    });
                    self.pending.extend(callees);
                    header.fingerprint.inspect(|fingerprint| self.function(*fingerprint, &facts));
                }
                Callee::Extern(function) => self.c_function(&function),
                Callee::Intrinsic(..) | Callee::Refused(_) => {}
            }
        }
    }

    /// The tokens only name the constants and types, so what those stand for is added.
    fn function(&mut self, fingerprint: u64, facts: &[Fact]) {
        let (mut constants, mut types) = (Vec::new(), BTreeSet::new());
        for fact in facts {
            match fact {
                // A `Default` may panic in code that this variant never reaches.
                Fact::Constant(evaluate) => {
                    constants.extend(std::panic::catch_unwind(evaluate).map(|value| self.constant(&value)));
                }
                Fact::Type(ty) | Fact::Outline(Composite::Shared(ty)) => _ = types.insert(self.ty(ty)),
                Fact::Outline(Composite::Own(outline)) => self.outline(outline),
                Fact::Callee(_) | Fact::Format(_) | Fact::AboutIterator(..) => {}
            }
        }
        let (constants, types) = (constants.join(", "), Vec::from_iter(types).join(", "));
        self.lines.insert(format!("function {fingerprint:x} with [{constants}] and {{{types}}}"));
    }

    fn c_function(&mut self, function: &ExternFunction) {
        let block = function.code.0();
        let is_same = |known: &Vec<Fragment>| {
            known.len() == block.len() && known.iter().zip(&block).all(|(known, new)| known.is_same_as(new))
        };
        if !self.extern_blocks.iter().any(is_same) {
            self.extern_blocks.push(block);
        }
    }

    fn constant(&mut self, constant: &Constant) -> String {
        let mut list = |parts: &[Constant]| {
            format!("{{{}}}", parts.iter().map(|part| self.constant(part)).collect::<Vec<_>>().join(", "))
        };
        match constant {
            Constant::Number(number) => format!("{:?} {}", number.ty, number.bits),
            Constant::Shared(_, parts) | Constant::Array(parts) | Constant::Tuple(parts) => list(parts),
            Constant::Variant(outline, index, fields) if outline.is_enum => {
                let variant = &outline.variants[*index];
                format!("{}={}{}", variant.name, variant.discriminant, list(fields))
            }
            Constant::Variant(_, _, fields) => list(fields),
            Constant::Reference(target) => self.constant(target),
            Constant::Text(text) => format!("\"{text}\""),
            Constant::Unusable(_) => "_".to_owned(),
        }
    }

    /// An enum's numbers show in its casts and comparisons.
    fn outline(&mut self, outline: &Outline) {
        for variant in outline.variants.iter().filter(|_| outline.is_enum) {
            self.lines.insert(format!("{}::{} = {}", outline.name, variant.name, variant.discriminant));
        }
    }

    fn ty(&mut self, ty: &Type) -> String {
        match ty {
            Type::Scalar(scalar) => format!("{scalar:?}"),
            Type::Vector(scalar, lanes) => format!("{scalar:?}x{lanes}"),
            Type::Struct(layout) => self.layout(layout),
            Type::Array(element, len) => format!("[{}; {len}]", self.ty(element)),
            Type::Pointer(_, target) => format!("*{}", self.ty(target)),
            Type::Image { .. } | Type::Sampler => "handle".to_owned(),
        }
    }

    /// Gives its name in C, and adds a line for each struct in it.
    fn layout(&mut self, layout: &Layout) -> String {
        match &layout.0 {
            Shape::Array(element, _) => _ = self.layout(element),
            Shape::Pointer(target) => _ = self.layout(&target()),
            Shape::Enum(..) if !self.layouts.contains(layout) => self.layouts.push(layout.clone()),
            Shape::Struct(structure) if !self.layouts.contains(layout) => {
                self.layouts.push(layout.clone());
                let fields = structure.fields.iter();
                let fields = fields.map(|field| {
                    format!("{} {} at {}", self.layout(&field.layout), field.name, field.offset)
                });
                let fields = fields.collect::<Vec<_>>().join(", ");
                self.lines.insert(format!(
                    "{layout} of {} aligned to {}: {fields}",
                    structure.size, structure.align
                ));
            }
            _ => {}
        }
        layout.to_string()
    }
}
