//! Blocks, statements, branches, loops and closures.

use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Block, Expr, ExprClosure, ExprMatch, Label, Lifetime, Local, Pat, ReturnType, Stmt};

use super::state::{Exit, Known, Lowerer, Node, coercion_node, take};
use super::tree::{Arm, Code, Coercion, Kind, Loop, LoopHead, Param, Statement, Tree};
use crate::device::context;

/// The tree of a function's or a closure's code, from its parameters, its result and its body.
pub fn code(
    is_move: bool,
    captures: Vec<usize>,
    (params, output, body): (Vec<Param>, &ReturnType, Tree),
) -> Rc<Code> {
    let result = coercion_node(if let ReturnType::Type(_, ty) = output { Some(ty) } else { None });
    Rc::new(Code { is_move, captures, params, result, body })
}

impl Lowerer<'_> {
    pub fn control(&mut self, expr: &mut Expr) -> Node {
        match expr {
            Expr::Block(block) if block.label.is_none() => self.block(&mut block.block, None),
            Expr::Block(block) => self
                .within(block.label.as_ref(), false, |this, label| this.block(&mut block.block, Some(label))),
            Expr::Unsafe(block) => {
                let was_in_unsafe = std::mem::replace(&mut self.is_in_unsafe, true);
                let node = self.block(&mut block.block, None);
                self.is_in_unsafe = was_in_unsafe;
                node
            }
            Expr::If(branch) => {
                let (condition, then) = self
                    .scoped(|this| (this.expr(&mut branch.cond), this.block(&mut branch.then_branch, None)));
                let otherwise =
                    self.optional_expr(branch.else_branch.as_mut().map(|(_, otherwise)| &mut **otherwise));
                Node::new(branch.if_token.span, Kind::If(condition.boxed(), then.boxed(), otherwise))
            }
            Expr::Let(test) => {
                let subject = self.expr(&mut test.expr);
                Node::new(test.let_token.span, Kind::Let(self.pattern(&mut test.pat, true), subject.boxed()))
            }
            Expr::Match(choice) => self.match_expression(choice),
            Expr::Loop(code) => {
                self.repeat((code.loop_token.span, &mut code.attrs, &code.label), &mut code.body, |_| {
                    LoopHead::Endless
                })
            }
            Expr::While(code) => {
                self.repeat((code.while_token.span, &mut code.attrs, &code.label), &mut code.body, |this| {
                    LoopHead::While(this.expr(&mut code.cond).boxed())
                })
            }
            Expr::ForLoop(code) => {
                let sequence = self.expr(&mut code.expr);
                let known = if sequence.known == Known::Range { Known::Number } else { Known::Nothing };
                self.repeat((code.for_token.span, &mut code.attrs, &code.label), &mut code.body, |this| {
                    LoopHead::For(this.pattern_of(&mut code.pat, known), sequence.boxed())
                })
            }
            Expr::Break(jump) => {
                let (label, value) =
                    (self.label(jump.label.as_ref()), self.optional_expr(jump.expr.as_deref_mut()));
                Node::new(jump.break_token.span, Kind::Break(label, value))
            }
            Expr::Continue(jump) => {
                Node::new(jump.continue_token.span, Kind::Continue(self.label(jump.label.as_ref())))
            }
            Expr::Return(jump) => {
                Node::new(jump.return_token.span, Kind::Return(self.optional_expr(jump.expr.as_deref_mut())))
            }
            Expr::Closure(closure) if closure.asyncness.is_none() => self.closure(closure),
            Expr::Async(_) | Expr::Await(_) | Expr::Closure(_) => {
                self.refuse(expr, "device code cannot be `async`")
            }
            _ => self.refuse(expr, "device code cannot have this expression"),
        }
    }

    pub fn block_node(&mut self, block: &mut Block) -> Tree {
        self.block(block, None).tree
    }

    fn block(&mut self, block: &mut Block, label: Option<usize>) -> Node {
        let outer = std::mem::take(&mut self.pending);
        let (mut statements, mut tail, count) = (Vec::new(), None, block.stmts.len());
        // What goes before some of the statements: a batch of slots, and what is pending for them.
        let (mut preludes, mut first, position) = (Vec::new(), 0, self.slots.position());
        self.scoped(|this| {
            for (index, statement) in block.stmts.iter_mut().enumerate() {
                if let Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) = statement {
                    *statement = Stmt::Expr(
                        Expr::Macro(syn::ExprMacro { attrs: attrs.clone(), mac: mac.clone() }),
                        *semi_token,
                    );
                }
                match statement {
                    Stmt::Local(local) => statements.push(this.local(local)),
                    Stmt::Expr(expr, None) if index + 1 == count => tail = Some(this.expr(expr).boxed()),
                    Stmt::Expr(expr, _) => statements.push(Statement::Expr(this.expr(expr).tree)),
                    Stmt::Item(syn::Item::Fn(function)) => this.inner_function(function),
                    _ => {}
                }
                if let Some(batch) = this.slots.batch_since(position) {
                    let pending = std::mem::take(&mut this.pending);
                    preludes.push((std::mem::replace(&mut first, index + 1), quote!(#batch; { #pending })));
                }
            }
        });
        let pending = std::mem::replace(&mut self.pending, outer);
        preludes.extend((!pending.is_empty()).then(|| (first, quote!({ #pending }))));
        for (index, prelude) in preludes.into_iter().rev() {
            block.stmts.insert(index, Stmt::Expr(Expr::Verbatim(prelude), Some(Default::default())));
        }
        Node::new(block.brace_token.span.open(), Kind::Block(label, statements, tail))
    }

    /// A function inside device code is device code. A `const fn` is left alone, since it may serve only a
    /// constant.
    fn inner_function(&self, function: &mut syn::ItemFn) {
        let is_marked = |attr| context::is_named(attr, "device") || context::is_named(attr, "kernel");
        if function.sig.constness.is_none() && !function.attrs.iter().any(is_marked) {
            let runtime = &self.context.runtime;
            function.attrs.push(syn::parse_quote!(#[#runtime::device]));
            function.attrs.push(syn::parse_quote!(#[cl(crate = #runtime)]));
        }
    }

    fn local(&mut self, local: &mut Local) -> Statement {
        let value = local.init.as_mut().map(|init| self.expr(&mut init.expr));
        let otherwise = local
            .init
            .as_mut()
            .and_then(|init| init.diverge.as_mut())
            .map(|(_, otherwise)| self.expr(otherwise).tree);
        let (pattern, coercion) = match &mut local.pat {
            Pat::Type(typed) if otherwise.is_some() => {
                (self.pattern(&mut typed.pat, true), coercion_node(Some(&typed.ty)))
            }
            Pat::Type(_) => self.typed_pattern(&mut local.pat, None),
            pattern if otherwise.is_some() => (self.pattern(pattern, true), Coercion::default()),
            pattern => {
                let known = value.as_ref().map_or(Known::Nothing, |value| value.known);
                (self.pattern_of(pattern, known), Coercion::default())
            }
        };
        Statement::Let(pattern, coercion, value.map(|value| value.tree), otherwise)
    }

    fn match_expression(&mut self, choice: &mut ExprMatch) -> Node {
        let subject = self.expr(&mut choice.expr);
        let arms = choice.arms.iter_mut().map(|arm| {
            arm.comma.get_or_insert_default();
            self.scoped(|this| {
                let (pattern, guard) = match &mut arm.pat {
                    Pat::Guard(guarded) => {
                        (this.pattern(&mut guarded.pat, true), Some(this.expr(&mut guarded.guard).tree))
                    }
                    pattern => (this.pattern(pattern, true), None),
                };
                Arm { pattern, guard, body: this.expr(&mut arm.body).tree }
            })
        });
        Node::new(choice.match_token.span, Kind::Match(subject.boxed(), arms.collect()))
    }

    /// Runs `walk` inside a loop or a block with a label, whose number it is given.
    fn within(
        &mut self,
        label: Option<&Label>,
        is_loop: bool,
        walk: impl FnOnce(&mut Self, usize) -> Node,
    ) -> Node {
        self.label_count += 1;
        self.exits.push(Exit {
            name: label.map(|label| label.name.clone()),
            index: self.label_count,
            is_loop,
        });
        let node = self.scoped(|this| walk(this, this.label_count));
        self.exits.pop();
        node
    }

    fn repeat(
        &mut self,
        (span, attrs, label): (proc_macro2::Span, &mut Vec<Attribute>, &Option<Label>),
        body: &mut Block,
        head: impl FnOnce(&mut Self) -> LoopHead,
    ) -> Node {
        let marks = context::take(attrs, "unroll");
        for mark in marks.iter().filter(|mark| mark.meta.require_path_only().is_err()) {
            self.refuse(mark, "#[unroll] takes no count; to unroll by 4, put a loop of 4 turns inside");
        }
        self.within(label.as_ref(), true, |this, label| {
            let head = head(this);
            Node::new(
                span,
                Kind::Loop(Loop {
                    label,
                    unrolls: !marks.is_empty(),
                    head,
                    body: this.block(body, None).boxed(),
                }),
            )
        })
    }

    /// The target of a jump. rustc reports one that is not there.
    fn label(&self, name: Option<&Lifetime>) -> usize {
        let is_meant = |exit: &&Exit| if name.is_some() { exit.name.as_ref() == name } else { exit.is_loop };
        self.exits.iter().rev().find(is_meant).map_or(0, |exit| exit.index)
    }

    fn closure(&mut self, closure: &mut ExprClosure) -> Node {
        let (own_variables, mentioned) = (self.variables.len(), self.mentioned.len());
        let (params, (body, copy)) = self.scoped(|this| {
            let params = closure.inputs.iter_mut().map(|pattern| this.typed_pattern(pattern, None)).collect();
            (params, this.closure_body(&mut closure.body))
        });
        // Like the twin's own, it starts with a loop, after which the borrow checker does not look.
        *closure.body = Expr::Verbatim(quote!({ loop {}; #copy }));
        let is_captured = |variable: &usize| {
            *variable < own_variables || self.outside.iter().any(|(outside, _)| outside == variable)
        };
        let mut captures: Vec<usize> =
            self.mentioned[mentioned..].iter().copied().filter(is_captured).collect();
        captures.sort_unstable();
        captures.dedup();
        Node::new(
            closure.inputs_begin.span,
            Kind::Closure(code(closure.capture.is_some(), captures, (params, &closure.output, body))),
        )
    }

    /// The tree of a closure's body, and its copy as the end of a block.
    pub fn closure_body(&mut self, body: &mut Expr) -> (Tree, TokenStream) {
        let outer = std::mem::take(&mut self.pending);
        let (tree, copy) = (self.expr(body).tree, take(body));
        let pending = std::mem::replace(&mut self.pending, outer);
        (tree, quote!(#pending (#copy)))
    }
}
