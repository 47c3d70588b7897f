//! The parts of a program that may have different authors, and macros that hold in one part alone.

use std::ops::Range;

use crate::source::preprocess::includes::Includer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    /// The program's own type parameters, code and kernels.
    Program,
    /// By its index among the plan's components.
    Component(usize),
    /// The code of the `Snippet` options.
    Snippets,
    /// The C that Rust kernels call, by the index of its `extern` block.
    Block(usize),
}

/// The bytes of the text that each part has. The program has several stretches.
pub(super) type Stretches = Vec<(Part, Range<usize>)>;

/// Names, each with the text that follows it in a `#define`, or `None` to undefine it. A later entry wins.
pub(super) type Macros = Vec<(String, Option<String>)>;

/// Calls `write` with these macros in force, and then gives their names back what they had.
pub(super) fn with_macros<T>(
    includer: &mut Includer,
    macros: &Macros,
    write: impl FnOnce(&mut Includer) -> T,
) -> T {
    for (name, text) in macros {
        includer.out.line(format!("#pragma push_macro(\"{name}\")\n#undef {name}"));
        text.iter().for_each(|text| includer.out.line(format!("#define {name}{text}")));
    }
    let answer = write(includer);
    macros.iter().for_each(|(name, _)| includer.out.line(format!("#pragma pop_macro(\"{name}\")")));
    answer
}
