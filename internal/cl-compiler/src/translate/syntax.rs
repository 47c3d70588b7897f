//! The untyped tree of a device function, and how it is read from the text that the macros write.
//!
//! The text is the tree in prefix order, one word for each name, number and variant. A list starts with its length,
//! and an `Option` with 0 or 1. One string costs rustc far less to check than the same tree as an expression.
//! Variables and labels are numbers, which the macro has resolved.

use std::rc::Rc;

pub(super) type Name = &'static str;
/// An index into a definition's facts, which rustc has worked out.
pub(super) type Slot = usize;
pub(super) type VariableIndex = usize;
pub(super) type LabelIndex = usize;

pub(super) struct Words {
    words: std::str::SplitAsciiWhitespace<'static>,
    position: usize,
}

pub(super) trait Read: Sized {
    fn read(words: &mut Words) -> Option<Self>;
}

pub(super) fn parse(text: &'static str) -> Option<Function> {
    Function::read(&mut Words { words: text.split_ascii_whitespace(), position: 0 })
}

impl Read for Name {
    fn read(words: &mut Words) -> Option<Self> {
        words.position += 1;
        words.words.next()
    }
}

macro_rules! read_by_parsing {
    ($($type:ty)*) => {$(
        impl Read for $type {
            fn read(words: &mut Words) -> Option<Self> {
                Name::read(words)?.parse().ok()
            }
        }
    )*};
}

read_by_parsing!(bool u32 usize);

impl<T: Read> Read for Box<T> {
    fn read(words: &mut Words) -> Option<Self> {
        T::read(words).map(Box::new)
    }
}

impl<T: Read> Read for Rc<T> {
    fn read(words: &mut Words) -> Option<Self> {
        T::read(words).map(Rc::new)
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(words: &mut Words) -> Option<Self> {
        (0..usize::read(words)?).map(|_| T::read(words)).collect()
    }
}

impl<T: Read> Read for Option<T> {
    fn read(words: &mut Words) -> Option<Self> {
        Vec::read(words).map(|mut found| found.pop())
    }
}

impl<A: Read, B: Read> Read for (A, B) {
    fn read(words: &mut Words) -> Option<Self> {
        Some((A::read(words)?, B::read(words)?))
    }
}

/// Tells a node from the others of its tree. It takes no word.
#[derive(Clone, Copy, Hash)]
pub(super) struct NodeId(usize);

impl Read for NodeId {
    fn read(words: &mut Words) -> Option<Self> {
        Some(Self(words.position))
    }
}

macro_rules! nodes {
    () => {};
    ($(#[$doc:meta])* struct $name:ident { $($(#[$note:meta])* $field:ident: $type:ty),* $(,)? } $($rest:tt)*) => {
        $(#[$doc])*
        pub(super) struct $name { $($(#[$note])* pub $field: $type),* }

        impl Read for $name {
            fn read(words: &mut Words) -> Option<Self> {
                Some(Self { $($field: Read::read(words)?),* })
            }
        }

        nodes!($($rest)*);
    };
    ($(#[$doc:meta])* enum $name:ident { $($(#[$note:meta])* $variant:ident $(($($type:ty),*))?),* $(,)? } $($rest:tt)*) => {
        $(#[$doc])*
        pub(super) enum $name { $($(#[$note])* $variant $(($($type),*))?),* }

        impl Read for $name {
            fn read(words: &mut Words) -> Option<Self> {
                match Name::read(words)? {
                    $(stringify!($variant) => Some(Self::$variant $(($(<$type>::read(words)?),*))?),)*
                    _ => None,
                }
            }
        }

        nodes!($($rest)*);
    };
}

nodes! {
    struct Function {
        /// The slot of each fact, if the facts do not come in the slots' order.
        fact_slots: Vec<Slot>,
        variables: Vec<Name>,
        code: Rc<Code>,
    }

    /// What a function and a closure have in common.
    struct Code {
        is_move: bool,
        captures: Vec<VariableIndex>,
        params: Vec<(Pattern, Coercion)>,
        result: Coercion,
        body: Expr,
    }

    /// What a written type makes Rust do to a reference.
    #[derive(Clone, Copy)]
    struct Coercion {
        /// How many `&`s the type has before something that is no reference; 0 if that cannot be told.
        depth: usize,
        is_shared: bool,
    }

    struct Expr {
        id: NodeId,
        line: u32,
        kind: ExprKind,
    }

    enum ExprKind {
        /// The slot has its type.
        Literal(Slot, Name),
        Constant(Slot),
        Truth(bool),
        Variable(VariableIndex),
        Tuple(Vec<Expr>),
        Array(Vec<Expr>),
        Repeat(Box<Expr>, Slot),
        /// A struct or a variant by its name, with its fields and the `..base`.
        Construct(Slot, Name, Vec<(Name, Expr)>, Option<Box<Expr>>),
        /// `Some`, `None`, `Ok` or `Err`.
        Standard(Name, Vec<Expr>),
        /// With `true`, the end is included.
        Range(Option<Box<Expr>>, Option<Box<Expr>>, bool),
        Field(Box<Expr>, Name),
        /// An operator has no slot if the macro could see that its operands are built in.
        Index(Option<Slot>, Box<Expr>, Box<Expr>),
        /// With `true`, in an `unsafe` block.
        Deref(Box<Expr>, bool),
        /// With `true`, `&mut`.
        Borrow(bool, Box<Expr>),
        Unary(Name, Option<Slot>, Box<Expr>),
        Binary(Name, Option<Slot>, Box<Expr>, Box<Expr>),
        /// The second slot says whether Rust evaluates the place first, where that could matter.
        Update(Name, Option<Slot>, Option<Slot>, Box<Expr>, Box<Expr>),
        Assign(Box<Expr>, Box<Expr>),
        /// The `_` on the left of an assignment.
        Discard,
        And(Box<Expr>, Box<Expr>),
        Or(Box<Expr>, Box<Expr>),
        Cast(Slot, Box<Expr>),
        Call(Call),
        CallClosure(Box<Expr>, Vec<Expr>),
        Closure(Rc<Code>),
        Block(Option<LabelIndex>, Vec<Statement>, Option<Box<Expr>>),
        If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
        Let(Pattern, Box<Expr>),
        Match(Box<Expr>, Vec<Arm>),
        Loop(Loop),
        Break(LabelIndex, Option<Box<Expr>>),
        Continue(LabelIndex),
        Return(Option<Box<Expr>>),
        Try(Box<Expr>),
        Panic(Slot, Vec<Expr>),
        Print(Slot, Vec<Expr>),
    }

    struct Call {
        slot: Slot,
        name: Name,
        /// Whether the first argument is a receiver, which Rust borrows or dereferences as the method needs.
        is_method: bool,
        is_in_unsafe: bool,
        args: Vec<Expr>,
    }

    struct Loop {
        label: LabelIndex,
        unrolls: bool,
        head: LoopHead,
        body: Box<Expr>,
    }

    enum LoopHead {
        Endless,
        While(Box<Expr>),
        For(Pattern, Box<Expr>),
    }

    struct Arm {
        pattern: Pattern,
        guard: Option<Expr>,
        body: Expr,
    }

    enum Statement {
        /// The value, then the `else`.
        Let(Pattern, Coercion, Option<Expr>, Option<Expr>),
        Expr(Expr),
    }

    enum Pattern {
        Wild,
        /// The `..` among the parts of a tuple or a slice, with what it is bound to.
        Rest(Option<Binding>),
        Bind(Binding, Option<Box<Pattern>>),
        Equal(Bound),
        /// With `true`, the end is included.
        Range(Option<Bound>, Option<Bound>, bool),
        Or(Vec<Pattern>),
        Deref(Box<Pattern>),
        Tuple(Vec<Pattern>),
        Slice(Vec<Pattern>),
        /// A struct or a variant by its name, with its fields in order.
        Positional(Name, Vec<Pattern>),
        Named(Name, Vec<(Name, Pattern)>),
    }

    struct Binding {
        variable: VariableIndex,
        is_mutable: bool,
        /// With `true`, `ref mut`.
        by_reference: Option<bool>,
    }

    enum Bound {
        /// A number as written, whose type is that of what it is matched with.
        Digits(Name),
        Constant(Slot),
    }
}

impl Expr {
    /// Whether it names a place, as opposed to making a new value.
    pub fn is_place(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Variable(_) | ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Deref(..)
        )
    }
}
