//! A parsed `kernel_variant!`.

use proc_macro2::Ident;
use syn::{Attribute, Expr, Generics, LitStr, Path, Type, Visibility};

use crate::embed::Argument;
use crate::names::CName;
use crate::pointer::Pointer;

pub struct Variant {
    /// From `#[cl(crate = ..)]`.
    pub crate_path: Option<Path>,
    /// The attributes that are not ours, such as docs.
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub ident: Ident,
    pub generics: Generics,
    pub parameters: Vec<GenericParameter>,
    pub options: Vec<OptionField>,
    pub requirements: Vec<Expr>,
    pub additions: Vec<Addition>,
    /// Each `#[when]`: its condition, and what it adds.
    pub conditional: Vec<(Expr, Vec<Addition>)>,
    pub folders: Vec<Argument>,
    pub code: Vec<Code>,
    pub kernels: Vec<Kernel>,
}

pub struct GenericParameter {
    pub ident: Ident,
    pub c_name: CName,
    pub is_const: bool,
    pub is_extern: bool,
    pub is_typed: bool,
}

pub struct OptionField {
    pub attrs: Vec<Attribute>,
    pub ident: Ident,
    pub c_name: CName,
    pub ty: Type,
    pub default: Option<Expr>,
    pub values: Option<Vec<Expr>>,
    pub is_flag: bool,
    pub is_host: bool,
    pub is_typed: bool,
}

/// What the struct's attributes add to the program, always or under `#[when]`.
pub enum Addition {
    Define(CName, Expr),
    Flags(Expr),
    Uses(Type),
}

pub enum Code {
    File(Argument),
    Text(Argument),
    Snippet(Ident),
}

pub struct Kernel {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub is_safe: bool,
    pub ident: Ident,
    pub c_name: CName,
    pub params: Vec<Param>,
    /// `None` for a kernel that the included code defines.
    pub body: Option<LitStr>,
    pub work_group: Vec<Expr>,
    pub only_if: Option<Expr>,
}

pub struct Param {
    pub ident: Ident,
    pub c_name: CName,
    pub ty: Type,
    pub space: Option<Expr>,
    pub only_if: Option<Expr>,
    pub c_type: Option<LitStr>,
    pub restrict: Option<Ident>,
    pub read_write: Option<Ident>,
}

impl Param {
    pub fn pointer(&self) -> Option<Pointer<'_>> {
        Pointer::of(&self.ty)
    }
}

impl Variant {
    /// The options that `source!` pastes as code. They have no define.
    pub fn is_pasted(&self, option: &OptionField) -> bool {
        self.code.iter().any(|code| matches!(code, Code::Snippet(ident) if *ident == option.ident))
    }

    pub fn has_define(&self, option: &OptionField) -> bool {
        !option.is_host && !self.is_pasted(option)
    }

    /// Whether the program can depend on the option: by its define, its code, or an attribute that names it.
    pub fn is_keyed(&self, option: &OptionField) -> bool {
        let names_it = |expr: &Expr| crate::types::idents(expr).contains(&option.ident);
        !option.is_host || self.is_pasted(option) || self.expressions().any(names_it)
    }

    fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let additions =
            self.additions.iter().chain(self.conditional.iter().flat_map(|(_, additions)| additions));
        let added = additions.filter_map(|addition| match addition {
            Addition::Define(_, expr) | Addition::Flags(expr) => Some(expr),
            Addition::Uses(_) => None,
        });
        let of_kernels = self.kernels.iter().flat_map(|kernel| {
            let of_params = kernel.params.iter().flat_map(|param| param.space.iter().chain(&param.only_if));
            kernel.work_group.iter().chain(&kernel.only_if).chain(of_params)
        });
        self.requirements
            .iter()
            .chain(self.conditional.iter().map(|(condition, _)| condition))
            .chain(added)
            .chain(of_kernels)
    }
}
