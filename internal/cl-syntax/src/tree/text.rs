//! Writes a tree as words, and reads it back. `nodes!` derives both from one declaration, so they cannot
//! differ.

use std::fmt::Write;
use std::rc::Rc;

pub(super) struct Reader {
    words: std::str::SplitAsciiWhitespace<'static>,
    /// How many words have been taken.
    position: usize,
}

impl Reader {
    pub fn new(text: &'static str) -> Self {
        Self { words: text.split_ascii_whitespace(), position: 0 }
    }

    pub fn word(&mut self) -> Option<&'static str> {
        self.position += 1;
        self.words.next()
    }
}

/// A part of a tree.
pub(super) trait Text: Sized {
    /// Appends its words, each with a space after it.
    fn write(&self, text: &mut String);
    fn read(reader: &mut Reader) -> Option<Self>;
}

impl Text for &'static str {
    fn write(&self, text: &mut String) {
        text.extend([self, " "]);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        reader.word()
    }
}

macro_rules! single_words {
    ($($type:ty)*) => {$(
        impl Text for $type {
            fn write(&self, text: &mut String) {
                write!(text, "{self} ").expect("a string takes any text");
            }

            fn read(reader: &mut Reader) -> Option<Self> {
                reader.word()?.parse().ok()
            }
        }
    )*};
}

single_words!(bool u32 usize String);

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<T: Text> Text for $pointer<T> {
            fn write(&self, text: &mut String) {
                T::write(self, text);
            }

            fn read(reader: &mut Reader) -> Option<Self> {
                T::read(reader).map(Self::new)
            }
        }
    )*};
}

pointers!(Box Rc);

fn write_list(items: &[impl Text], text: &mut String) {
    items.len().write(text);
    items.iter().for_each(|item| item.write(text));
}

impl<T: Text> Text for Vec<T> {
    fn write(&self, text: &mut String) {
        write_list(self, text);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        (0..usize::read(reader)?).map(|_| T::read(reader)).collect()
    }
}

impl<T: Text> Text for Option<T> {
    fn write(&self, text: &mut String) {
        write_list(self.as_slice(), text);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        Vec::read(reader).map(|mut found| found.pop())
    }
}

impl<A: Text, B: Text> Text for (A, B) {
    fn write(&self, text: &mut String) {
        self.0.write(text);
        self.1.write(text);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        Some((A::read(reader)?, B::read(reader)?))
    }
}

/// Tells a node from the others of its tree, once that has been read. It takes no word: it is the node's
/// position.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

impl Text for NodeId {
    fn write(&self, _: &mut String) {}

    fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self(reader.position))
    }
}

/// Declares structs and enums that implement [`Text`]. A variant's fields are unnamed in the enum: their
/// names here only say what they hold.
macro_rules! nodes {
    () => {};
    (
        $(#[$doc:meta])* struct $name:ident $(<$N:ident>)? { $($(#[$note:meta])* $field:ident: $type:ty,)* }
        $($rest:tt)*
    ) => {
        $(#[$doc])*
        pub struct $name $(<$N = Name>)? { $($(#[$note])* pub $field: $type),* }

        impl $(<$N: Text>)? Text for $name $(<$N>)? {
            fn write(&self, text: &mut String) {
                $(self.$field.write(text);)*
            }

            fn read(reader: &mut Reader) -> Option<Self> {
                Some(Self { $($field: Text::read(reader)?),* })
            }
        }

        nodes!($($rest)*);
    };
    (
        $(#[$doc:meta])* enum $name:ident<$N:ident> {
            $($(#[$note:meta])* $variant:ident $(($($field:ident: $type:ty),* $(,)?))?,)*
        }
        $($rest:tt)*
    ) => {
        $(#[$doc])*
        pub enum $name<$N = Name> { $($(#[$note])* $variant $(($($type),*))?),* }

        impl<$N: Text> Text for $name<$N> {
            fn write(&self, text: &mut String) {
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        stringify!($variant).write(text);
                        $($($field.write(text);)*)?
                    })*
                }
            }

            fn read(reader: &mut Reader) -> Option<Self> {
                match reader.word()? {
                    $(stringify!($variant) => Some(Self::$variant $(($(<$type>::read(reader)?),*))?),)*
                    _ => None,
                }
            }
        }

        nodes!($($rest)*);
    };
}

pub(super) use nodes;
