//! Copies the kernels, and the types that they reach, out of libclang's tree.

#![allow(non_upper_case_globals, reason = "libclang's constants keep their names in C")]

use std::collections::HashSet;

use cl_syntax::names;
use clang_sys::*;

use super::interface::{
    AddressSpace, CType, Enum, Field, ImageAccess, Interface, Kernel, Param, Pointee, Record,
};
use super::libclang::{Bodies, Unit};
use super::pixels;
use super::syntax::{Cursor, Type};
use crate::types::scalar_kind::ScalarKind;

struct Reader<'a> {
    typedefs: Vec<Cursor<'a>>,
    /// The structs and unions that have a key.
    keys: Vec<(Cursor<'a>, String)>,
    interface: Interface,
}

/// Without bodies a prototype looks like a definition, so then it counts as a kernel too.
pub fn interface(unit: &Unit<'_>, bodies: Bodies) -> Interface {
    let declarations = unit.declarations();
    let typedefs =
        declarations.iter().copied().filter(|cursor| cursor.kind() == CXCursor_TypedefDecl).collect();
    let mut reader = Reader { typedefs, keys: Vec::new(), interface: Interface::default() };
    let functions: Vec<_> =
        declarations.into_iter().filter(|cursor| cursor.kind() == CXCursor_FunctionDecl).collect();
    // The keyword may be on a prototype alone.
    let kernels: HashSet<String> =
        functions.iter().filter(|&&function| says_kernel(function)).map(|kernel| kernel.name()).collect();
    let is_defined =
        |cursor: Cursor<'_>| bodies == Bodies::Skipped || cursor.is_definition() || cursor.is_invalid();
    for function in
        functions.into_iter().filter(|&function| kernels.contains(&function.name()) && is_defined(function))
    {
        if reader.interface.kernel(&function.name()).is_none() {
            let kernel = reader.kernel(function);
            reader.interface.kernels.push(kernel);
        }
    }
    reader.interface
}

/// libclang has no question for this, but the keyword shows in the printed declaration, and no name can equal
/// it.
fn says_kernel(function: Cursor<'_>) -> bool {
    let printed = function.printed();
    // An attribute's string may hold any word.
    let mut words = printed.split('"').step_by(2).flat_map(names::words);
    words.any(|word| matches!(word, "kernel" | "__kernel"))
}

impl<'a> Reader<'a> {
    fn kernel(&mut self, function: Cursor<'a>) -> Kernel {
        // Here a parameter that was written as an array is the pointer that it stands for.
        let signature = function.ty().canonical();
        let (name, arguments) = (function.name(), function.arguments());
        let mut params = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let ty = self.ty(signature.parameter(index), &format!("{name}.{}", argument.name()));
            params.push(Param {
                name: argument.name(),
                is_restrict: argument.ty().canonical().is_restrict(),
                channel: matches!(ty, CType::Image(..)).then(|| pixels::channel(function, index)).flatten(),
                ty,
                only_if: Vec::new(),
            });
        }
        let is_invalid = function.is_invalid() || arguments.iter().any(|argument| argument.is_invalid());
        Kernel { name, place: function.position().to_string(), is_invalid, params, only_if: Vec::new() }
    }

    /// `path` says what has this type, and becomes the key of a struct with no name.
    fn ty(&mut self, ty: Type<'a>, path: &str) -> CType {
        let ty = ty.canonical();
        let other = || CType::Other(format!("`{}`", unqualified(ty)));
        if let Some(kind) = scalar(ty) {
            return CType::Scalar(kind);
        }
        match ty.kind() {
            CXType_Void => CType::Void,
            CXType_Bool => CType::Lookalike(ScalarKind::U8, "bool".to_owned()),
            CXType_SChar => CType::Lookalike(ScalarKind::I8, "signed char".to_owned()),
            CXType_Atomic => scalar(ty.atomic_value().canonical())
                .map_or_else(other, |kind| CType::Lookalike(kind, format!("atomic_{}", kind.c_name()))),
            CXType_ExtVector => match (scalar(ty.element().canonical()), ty.element_count()) {
                (Some(kind), Some(lanes @ (2 | 3 | 4 | 8 | 16))) => CType::Vector(kind, lanes),
                _ => other(),
            },
            CXType_ConstantArray => {
                CType::Array(Box::new(self.ty(ty.element(), path)), ty.element_count().unwrap_or(0))
            }
            CXType_Enum => self.enumeration(ty.declaration()).unwrap_or_else(other),
            CXType_Record => match self.record(ty.declaration(), path) {
                Some(key) => CType::Record(key),
                None => CType::Other(format!("`{}` (incomplete, empty or in error)", unqualified(ty))),
            },
            CXType_Pointer => {
                let pointee = ty.pointee().canonical();
                CType::Pointer(Box::new(Pointee {
                    ty: self.ty(pointee, path),
                    space: address_space(pointee),
                    is_const: pointee.is_const(),
                    is_volatile: pointee.is_volatile(),
                }))
            }
            CXType_OCLSampler => CType::Sampler,
            CXType_OCLImage1dRO..=CXType_OCLImage3dRO => image(ty, ImageAccess::Read),
            CXType_OCLImage1dWO..=CXType_OCLImage3dWO => image(ty, ImageAccess::Write),
            CXType_OCLImage1dRW..=CXType_OCLImage3dRW => image(ty, ImageAccess::ReadWrite),
            _ => other(),
        }
    }

    /// Notes an enum's constants. In Rust it is its integer.
    fn enumeration(&mut self, declaration: Cursor<'a>) -> Option<CType> {
        let integer = scalar(declaration.enum_integer().canonical())?;
        let constants =
            declaration.children().into_iter().filter(|child| child.kind() == CXCursor_EnumConstantDecl);
        let constants: Vec<_> = constants.map(|constant| (constant.name(), constant.enum_value())).collect();
        let name = self.c_name(declaration, "enum").map(|(name, _)| name);
        let key = name.clone().or_else(|| Some(constants.first()?.0.clone()))?;
        self.interface.enums.insert(key, Enum { integer, constants });
        Some(name.map_or(CType::Scalar(integer), |name| CType::Lookalike(integer, name)))
    }

    /// Notes a struct or union, and returns its key. One that is incomplete, empty or in error has none.
    fn record(&mut self, declaration: Cursor<'a>, path: &str) -> Option<String> {
        if let Some((_, key)) = self.keys.iter().find(|(known, _)| *known == declaration) {
            return Some(key.clone());
        }
        let is_union = declaration.kind() == CXCursor_UnionDecl;
        let name = self.c_name(declaration, if is_union { "union" } else { "struct" });
        let is_named = name.is_some();
        let (key, ty) = name.unwrap_or((path.to_owned(), declaration.ty()));
        let (size, align) = ty.size().zip(ty.align()).filter(|_| !declaration.is_invalid())?;
        if size == 0 || size % align != 0 {
            return None;
        }
        // Before the fields, which may point back to it.
        self.keys.push((declaration, key.clone()));
        let mut fields = Vec::new();
        for (index, field) in declaration.ty().fields().into_iter().enumerate() {
            // Newer versions of libclang describe a nameless field in words.
            let name = Some(field.name()).filter(|name| !name.contains(' ')).unwrap_or_default();
            let path = if name.is_empty() { format!("{key}.member{index}") } else { format!("{key}.{name}") };
            let (ty, size) = match field.is_bit_field() {
                true => (CType::Other("a bit-field".to_owned()), 0),
                false => (self.ty(field.ty(), &path), field.ty().size().unwrap_or(0)),
            };
            fields.push(Field { name, ty, offset: field.offset_in_bits().unwrap_or(0) / 8, size });
        }
        self.interface.records.insert(key.clone(), Record { is_named, is_union, size, align, fields });
        Some(key)
    }

    /// What the code calls a struct, union or enum: its first plain typedef, or else its tag.
    ///
    /// The type comes along, since a typedef may have an alignment of its own.
    fn c_name(&self, declaration: Cursor<'a>, keyword: &str) -> Option<(String, Type<'a>)> {
        let is_usable = |name: &str| names::problem_with(name).is_none();
        let names_it = |typedef: &&Cursor<'a>| {
            let ty = typedef.ty().canonical();
            let is_plain = || !ty.is_const() && !ty.is_volatile() && ty.address_space() == Some(0);
            ty.declaration() == declaration && is_plain() && is_usable(&typedef.name())
        };
        let by_typedef = self.typedefs.iter().find(names_it).map(|typedef| (typedef.name(), typedef.ty()));
        let tag = declaration.name();
        let tagged = format!("{keyword} {tag}");
        // For one with no tag, newer versions of libclang give a typedef's name, but then spell the type
        // without it.
        by_typedef
            .or((is_usable(&tag) && declaration.ty().name() == tagged).then_some((tagged, declaration.ty())))
    }
}

fn scalar(ty: Type<'_>) -> Option<ScalarKind> {
    Some(match ty.kind() {
        CXType_Char_S => ScalarKind::I8,
        CXType_UChar => ScalarKind::U8,
        CXType_Short => ScalarKind::I16,
        CXType_UShort => ScalarKind::U16,
        CXType_Int => ScalarKind::I32,
        CXType_UInt => ScalarKind::U32,
        CXType_Long => ScalarKind::I64,
        CXType_ULong => ScalarKind::U64,
        CXType_Half => ScalarKind::F16,
        CXType_Float => ScalarKind::F32,
        CXType_Double => ScalarKind::F64,
        _ => return None,
    })
}

fn unqualified(ty: Type<'_>) -> String {
    let (name, qualifiers) =
        (ty.name(), ["__private", "__global", "__constant", "__local", "const", "volatile"]);
    name.split(' ').filter(|word| !qualifiers.contains(word)).collect::<Vec<_>>().join(" ")
}

fn address_space(ty: Type<'_>) -> AddressSpace {
    // The numbers of Clang's `LangAS`.
    match ty.address_space() {
        Some(1) => AddressSpace::Global,
        Some(2) => AddressSpace::Local,
        Some(3) => AddressSpace::Constant,
        Some(5) => AddressSpace::Generic,
        _ => AddressSpace::Private,
    }
}

fn image(ty: Type<'_>, access: ImageAccess) -> CType {
    let name = ty.name();
    CType::Image(
        names::words(&name).find(|word| word.starts_with("image")).unwrap_or(&name).to_owned(),
        access,
    )
}
