//! Safe views of libclang's syntax tree.
//!
//! A `Cursor` or a `Type` borrows its unit. libclang answers a question that does not apply with a null
//! cursor, an invalid type or a negative number, so every question is safe to ask of any of them.

use std::ffi::CStr;
use std::fmt;
use std::marker::PhantomData;
use std::ptr::null_mut;

use clang_sys::*;

#[derive(Clone, Copy)]
pub struct Cursor<'a>(CXCursor, PhantomData<&'a ()>);

#[derive(Clone, Copy)]
pub struct Type<'a>(CXType, PhantomData<&'a ()>);

/// A line of a file. For what a macro made, it is the line that uses the macro.
#[derive(Clone, Debug)]
pub struct Position {
    pub file: String,
    pub line: u32,
}

/// Turns an answer of libclang's into Rust's form.
trait Answer<Raw> {
    /// # Safety
    ///
    /// `raw` must be new from libclang, and its unit must outlive the result.
    unsafe fn of(raw: Raw) -> Self;
}

macro_rules! answers {
    ($($raw:ident: $from:ty => $to:ty = $value:expr;)*) => {$(
        impl<'a> Answer<$from> for $to {
            unsafe fn of($raw: $from) -> Self {
                $value
            }
        }
    )*};
}

answers! {
    raw: CXCursor => Cursor<'a> = Cursor(raw, PhantomData);
    raw: CXType => Type<'a> = Type(raw, PhantomData);
    // SAFETY: the string is new.
    raw: CXString => String = unsafe { text(raw) };
    // SAFETY: the unit is live.
    raw: CXSourceLocation => Position = unsafe { Position::of(raw) };
    raw: u32 => bool = raw != 0;
    raw: i32 => i32 = raw;
    raw: i64 => i64 = raw;
    raw: i64 => Option<usize> = raw.try_into().ok();
}

macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident -> $answer:ty = $function:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(self) -> $answer {
            // SAFETY: the unit is live for `'a`, and the function takes any cursor or type of it.
            unsafe { Answer::of($function(self.0)) }
        }
    )*};
}

impl<'a> Cursor<'a> {
    /// # Safety
    ///
    /// The cursor's unit must be live for `'a`.
    pub unsafe fn from_raw(raw: CXCursor) -> Self {
        Self(raw, PhantomData)
    }

    questions! {
        kind -> CXCursorKind = clang_getCursorKind;
        name -> String = clang_getCursorSpelling;
        position -> Position = clang_getCursorLocation;
        ty -> Type<'a> = clang_getCursorType;
        /// The definition of what it declares or refers to.
        definition -> Cursor<'a> = clang_getCursorDefinition;
        is_definition -> bool = clang_isCursorDefinition;
        /// Whether its declaration has an error.
        is_invalid -> bool = clang_isInvalidDeclaration;
        is_bit_field -> bool = clang_Cursor_isBitField;
        offset_in_bits -> Option<usize> = clang_Cursor_getOffsetOfField;
        enum_integer -> Type<'a> = clang_getEnumDeclIntegerType;
        enum_value -> i64 = clang_getEnumConstantDeclValue;
    }

    pub fn children(self) -> Vec<Self> {
        self.visited(CXChildVisit_Continue)
    }

    pub fn descendants(self) -> Vec<Self> {
        self.visited(CXChildVisit_Recurse)
    }

    fn visited(self, onward: CXChildVisitResult) -> Vec<Self> {
        extern "C" fn collect(cursor: CXCursor, _: CXCursor, visit: CXClientData) -> CXChildVisitResult {
            // SAFETY: `visit` is the pair below, which nothing else uses during the visit.
            let (found, onward) = unsafe { &mut *visit.cast::<(Vec<Cursor<'_>>, CXChildVisitResult)>() };
            found.push(Cursor(cursor, PhantomData));
            *onward
        }
        let mut visit = (Vec::<Self>::new(), onward);
        // SAFETY: the unit is live, and `collect` gets the type that it expects.
        unsafe { clang_visitChildren(self.0, collect, (&raw mut visit).cast()) };
        visit.0
    }

    /// A function's parameters, or a call's arguments.
    pub fn arguments(self) -> Vec<Self> {
        // SAFETY: the unit is live, and each index is below the count.
        unsafe {
            let argument = |index| Self::from_raw(clang_Cursor_getArgument(self.0, index as u32));
            (0..clang_Cursor_getNumArguments(self.0)).map(argument).collect()
        }
    }

    /// A declaration as C, with its macros expanded and without its body.
    pub fn printed(self) -> String {
        // SAFETY: the unit is live, and the policy is used before it is freed. A null policy is allowed.
        unsafe {
            let policy = clang_getCursorPrintingPolicy(self.0);
            clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
            // Otherwise a struct with no name is shown by its file's path.
            clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
            let printed = text(clang_getCursorPrettyPrinted(self.0, policy));
            clang_PrintingPolicy_dispose(policy);
            printed
        }
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        // SAFETY: both units are live.
        unsafe { clang_equalCursors(self.0, other.0) != 0 }
    }
}

impl<'a> Type<'a> {
    questions! {
        name -> String = clang_getTypeSpelling;
        /// The same type without typedefs.
        canonical -> Type<'a> = clang_getCanonicalType;
        declaration -> Cursor<'a> = clang_getTypeDeclaration;
        pointee -> Type<'a> = clang_getPointeeType;
        element -> Type<'a> = clang_getElementType;
        element_count -> Option<usize> = clang_getNumElements;
        /// What an atomic type holds.
        atomic_value -> Type<'a> = clang_Type_getValueType;
        size -> Option<usize> = clang_Type_getSizeOf;
        align -> Option<usize> = clang_Type_getAlignOf;
        is_const -> bool = clang_isConstQualifiedType;
        is_volatile -> bool = clang_isVolatileQualifiedType;
        is_restrict -> bool = clang_isRestrictQualifiedType;
    }

    pub fn kind(self) -> CXTypeKind {
        self.0.kind
    }

    /// Clang's number for the address space.
    pub fn address_space(self) -> Option<u32> {
        // SAFETY: the unit is live, and the type is valid, which this one function does not check.
        (self.kind() != CXType_Invalid).then(|| unsafe { clang_getAddressSpace(self.0) })
    }

    /// The type of a function's parameter.
    pub fn parameter(self, index: usize) -> Self {
        // SAFETY: the unit is live, and an index out of range gives an invalid type.
        unsafe { Answer::of(clang_getArgType(self.0, index as u32)) }
    }

    /// A struct's fields, with the nameless ones that hold its anonymous members.
    pub fn fields(self) -> Vec<Cursor<'a>> {
        extern "C" fn collect(field: CXCursor, fields: CXClientData) -> CXVisitorResult {
            // SAFETY: `fields` is the vector below, which nothing else uses during the visit.
            unsafe { (*fields.cast::<Vec<Cursor<'_>>>()).push(Cursor(field, PhantomData)) };
            CXVisit_Continue
        }
        let mut fields = Vec::<Cursor<'a>>::new();
        // SAFETY: the unit is live, and `collect` gets the type that it expects.
        unsafe { clang_Type_visitFields(self.0, collect, (&raw mut fields).cast()) };
        fields
    }
}

impl Position {
    /// # Safety
    ///
    /// The location's unit must be live.
    pub unsafe fn of(location: CXSourceLocation) -> Self {
        let (mut file, mut line) = (null_mut(), 0);
        // SAFETY: the unit is live, and the outputs that are not wanted may be null, as may the file.
        unsafe {
            clang_getExpansionLocation(location, &mut file, &mut line, null_mut(), null_mut());
            Self { file: text(clang_getFileName(file)), line }
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.trim_start_matches("./"), self.line)
    }
}

/// Copies and frees a string.
///
/// # Safety
///
/// It must be new from libclang.
pub unsafe fn text(string: CXString) -> String {
    // SAFETY: the characters are null or end in a NUL, and they are copied before they are freed.
    unsafe {
        let characters = clang_getCString(string);
        let copy = (!characters.is_null()).then(|| CStr::from_ptr(characters).to_string_lossy().into_owned());
        clang_disposeString(string);
        copy.unwrap_or_default()
    }
}
