//! Runs a pass, and looks at what it left if `CL_RUNTIME_IR` asks for that.
//!
//! | Value | After each pass |
//! | --- | --- |
//! | `validate` | the IR is validated, in a build with debug assertions. `.cargo/config.toml` sets this for the tests |
//! | `print` | the IR is validated in any build, and written to the standard error if the pass changed it |

use std::sync::LazyLock;

use crate::error::{Error, Result};
use crate::ir::{Program, validate};
use crate::source::entry::Form;

#[derive(Clone, Copy, PartialEq)]
enum Scrutiny {
    None,
    Validate,
    Print,
}

static SCRUTINY: LazyLock<Scrutiny> = LazyLock::new(|| match std::env::var("CL_RUNTIME_IR").as_deref() {
    Ok("print") => Scrutiny::Print,
    Ok("validate") if cfg!(debug_assertions) => Scrutiny::Validate,
    _ => Scrutiny::None,
});

/// A program on its way through some passes.
pub(super) struct Steps<'a> {
    form: Form,
    program: &'a mut Program,
    scrutiny: Scrutiny,
    last_printed: String,
}

impl<'a> Steps<'a> {
    pub fn on(form: Form, program: &'a mut Program) -> Self {
        Self { form, program, scrutiny: *SCRUTINY, last_printed: String::new() }
    }

    /// For a program that the step of this name has just made.
    pub fn after(name: &str, form: Form, program: &'a mut Program) -> Result<Self> {
        let mut steps = Self::on(form, program);
        steps.run(name, |_| ())?;
        Ok(steps)
    }

    pub fn program(&self) -> &Program {
        self.program
    }

    pub fn run(&mut self, name: &str, pass: impl FnOnce(&mut Program)) -> Result<()> {
        pass(self.program);
        if self.scrutiny == Scrutiny::Print {
            let text = self.program.to_string();
            if text != self.last_printed {
                eprintln!("// {:?}, after {name}\n{text}", self.form);
                self.last_printed = text;
            }
        }
        if self.scrutiny == Scrutiny::None {
            return Ok(());
        }
        validate(self.program).map_err(|invalid| {
            let subject = format_args!("the IR of kernel `{}` after `{name}`", self.program.kernel.name);
            Error::declaration(subject, format!("{invalid}; this is a fault in cl-runtime"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Function, Line, Stmt, StmtKind};

    #[test]
    fn a_pass_that_breaks_the_ir_is_named() {
        let line = Line { file: "main.rs", number: 7 };
        let (params, results, body) = Default::default();
        let mut program = Program::of(Function { name: "k".to_owned(), line, params, results, body });
        let mut steps = Steps::after("translate", Form::Checked, &mut program).unwrap();
        let stray_jump = Stmt { kind: StmtKind::Break(3), line };
        let outcome = steps.run("careless", |program| program.kernel.body.push(stray_jump));
        if cfg!(debug_assertions) {
            let message = outcome.expect_err("cargo sets CL_RUNTIME_IR for the tests").to_string();
            assert!(message.contains("after `careless`") && message.contains("main.rs:7"), "{message}");
        }
    }
}
