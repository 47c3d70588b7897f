//! The macros that device code has: those that print, panic or match. The user's own have been
//! expanded by here.

use proc_macro2::{Ident, Span};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, LitStr, Macro, Token, parse_quote_spanned};

use super::names::{NO_HEAP, bare_expr};
use super::state::{Around, Known, Lowerer, Node};
use super::tree::Kind;
use crate::device::context::hidden;
use crate::variant::arithmetic::as_match;
use crate::variant::expression::quoted;

#[derive(Clone, Copy, PartialEq)]
enum Report {
    Print,
    /// To standard error.
    PrintError,
    Panic,
}

impl Lowerer<'_> {
    pub fn macro_call(&mut self, expr: &mut Expr) -> Node {
        let Expr::Macro(syn::ExprMacro { mac, .. }) = expr.clone() else {
            return Node::unit(Span::call_site());
        };
        let Some(name) = mac.path.segments.last().map(|last| &last.ident) else {
            return Node::unit(Span::call_site());
        };
        let span = name.span();
        let plainer = match &*name.to_string() {
            "println" => return self.report(expr, &mac, Report::Print, ["", "", "\n"]),
            "print" => return self.report(expr, &mac, Report::Print, ["", "", ""]),
            "eprintln" => return self.report(expr, &mac, Report::PrintError, ["", "", "\n"]),
            "eprint" => return self.report(expr, &mac, Report::PrintError, ["", "", ""]),
            "panic" => return self.report(expr, &mac, Report::Panic, ["explicit panic", "", ""]),
            "unreachable" => {
                return self.report(
                    expr,
                    &mac,
                    Report::Panic,
                    prefixed("internal error: entered unreachable code: "),
                );
            }
            "todo" => return self.report(expr, &mac, Report::Panic, prefixed("not yet implemented: ")),
            "unimplemented" => return self.report(expr, &mac, Report::Panic, prefixed("not implemented: ")),
            "cfg" | "line" => {
                return Node::new(span, Kind::Constant(self.constant(expr))).known(Known::Number);
            }
            "debug_assert" => assertion(&mac, span).map(|check| on_request(&check, span)),
            "debug_assert_eq" => comparison(&mac, span, "==").map(|check| on_request(&check, span)),
            "debug_assert_ne" => comparison(&mac, span, "!=").map(|check| on_request(&check, span)),
            "assert" => assertion(&mac, span),
            "assert_eq" => comparison(&mac, span, "=="),
            "assert_ne" => comparison(&mac, span, "!="),
            "matches" => mac.parse_body_with(|input: ParseStream| as_match(input, span)),
            "vec" | "format" => return self.refuse(&mac.path, NO_HEAP),
            "dbg" => debugging(&mac, span),
            _ => {
                return self.refuse(
                    &mac.path,
                    "device code cannot use this macro here; write it out, or make it a #[device] function",
                );
            }
        };
        self.context.errors.keep(plainer).map_or(Node::unit(span), |plainer| {
            *expr = plainer;
            self.expr(expr)
        })
    }

    /// A message, whose values the device sends and the host formats. The texts are what it says with no
    /// arguments, and what goes before and after it.
    fn report(
        &mut self,
        expr: &mut Expr,
        call: &Macro,
        report: Report,
        [alone, before, after]: [&str; 3],
    ) -> Node {
        let span = call.bang_token.span;
        let Some(args) = self.context.errors.keep(arguments(call)) else { return Node::unit(span) };
        let (format, mut args) = match args.split_first().map(|(first, rest)| (bare_expr(first), rest)) {
            None => (LitStr::new(&format!("{alone}{after}"), span), Vec::new()),
            Some((Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }), rest)) => (
                LitStr::new(&format!("{before}{}{after}", text.value()), text.span()),
                rest.iter().map(named).collect(),
            ),
            Some((other, _)) => {
                return self.refuse(other, "in device code, a message starts with a string literal");
            }
        };
        for name in placeholders(&format) {
            if !args.iter().any(|(known, _)| known.as_ref() == Some(&name)) {
                args.push((Some(name.clone()), syn::parse_quote!(#name)));
            }
        }
        let nodes = args
            .iter_mut()
            .map(|(_, value)| Node::new(span, Kind::Borrow(false, self.expr(value).boxed())).tree)
            .collect();
        let (shown, (slot, slot_name)) = (hidden("shown"), self.slot());
        let passed = args.iter().enumerate().map(|(index, (name, _))| {
            let name = name.iter();
            quote!(#(#name =)* #shown[#index])
        });
        let message = Around(span, span).tied_closure(
            quote!(message),
            quote!(|#shown: &[__device::Shown]| __device::std::format!(#format, #(#passed),*)),
            &slot_name,
        );
        let (values, end) =
            (args.iter().map(|(_, value)| value), (report == Report::Panic).then(|| quote!(loop {})));
        *expr = Expr::Verbatim(quote_spanned!(span=> { #(let _ = &(#values);)* #message; #end }));
        Node::new(
            span,
            match report {
                Report::Print => Kind::Print(slot, nodes),
                Report::PrintError => Kind::PrintError(slot, nodes),
                Report::Panic => Kind::Panic(slot, nodes),
            },
        )
    }
}

fn prefixed(before: &str) -> [&str; 3] {
    [before.trim_end_matches(": "), before, ""]
}

fn arguments(call: &Macro) -> syn::Result<Vec<Expr>> {
    call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).map(Vec::from_iter)
}

/// An argument of a message, which may be `name = value`.
fn named(arg: &Expr) -> (Option<Ident>, Expr) {
    match arg {
        Expr::Assign(assign) => {
            (syn::parse2(quote::ToTokens::to_token_stream(&assign.left)).ok(), (*assign.right).clone())
        }
        _ => (None, arg.clone()),
    }
}

/// The `x` of each `{x}` and `{x:?}`.
fn placeholders(format: &LitStr) -> Vec<Ident> {
    let text = format.value().replace("{{", "");
    let names = text.split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next());
    let parsed = names.filter_map(|name| {
        syn::parse::Parser::parse_str(<Ident as syn::ext::IdentExt>::parse_any, name).ok()
    });
    parsed.map(|name| Ident::new(&name.to_string(), format.span())).collect()
}

/// The translator knows the answer, and never looks at a check that is off.
fn on_request(check: &Expr, span: Span) -> Expr {
    parse_quote_spanned!(span=> if __device::has_debug_assertions() { #check })
}

fn assertion(call: &Macro, span: Span) -> syn::Result<Expr> {
    let args = arguments(call)?;
    let Some((condition, message)) = args.split_first() else {
        return Err(syn::Error::new(span, "expected a condition"));
    };
    let default = escaped(&format!("assertion failed: {}", quoted(condition)));
    let message = if message.is_empty() { quote!(#default) } else { quote!(#(#message),*) };
    Ok(parse_quote_spanned!(span=> if (#condition) {} else { panic!(#message) }))
}

fn comparison(call: &Macro, span: Span, symbol: &str) -> syn::Result<Expr> {
    let args = arguments(call)?;
    let [left, right, message @ ..] = &args[..] else {
        return Err(syn::Error::new(span, "expected two values"));
    };
    let (text, text_span, rest) = match message.split_first().map(|(first, rest)| (bare_expr(first), rest)) {
        Some((Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }), rest)) => {
            (format!(": {}", text.value()), text.span(), rest)
        }
        _ => (String::new(), span, &[][..]),
    };
    let format =
        format!("assertion `left {symbol} right` failed{text}\n  left: {{__left:?}}\n right: {{__right:?}}");
    let (format, operator) = (
        LitStr::new(&format, text_span),
        if symbol == "==" { quote_spanned!(span=> ==) } else { quote_spanned!(span=> !=) },
    );
    Ok(parse_quote_spanned!(span=> {
        let (__left, __right) = (&(#left), &(#right));
        if *__left #operator *__right {} else {
            panic!(#format, #(#rest,)* __left = __left, __right = __right)
        }
    }))
}

/// `dbg!`, which prints each value beside its code, and gives it back.
fn debugging(call: &Macro, span: Span) -> syn::Result<Expr> {
    let place = format!("[{}:{}:{}]", span.file(), span.start().line, span.start().column + 1);
    let shown = |arg: &Expr| -> Expr {
        let format = format!("{} = {{:#?}}\n", escaped(&format!("{place} {}", quoted(arg))));
        parse_quote_spanned!(span=> (match (#arg) { __value => { eprint!(#format, __value); __value } }))
    };
    let (values, alone) = (arguments(call)?.iter().map(shown).collect::<Vec<_>>(), escaped(&place));
    Ok(match &values[..] {
        [] => parse_quote_spanned!(span=> eprintln!(#alone)),
        [only] => only.clone(),
        _ => parse_quote_spanned!(span=> (#(#values),*)),
    })
}

/// A format that gives this text.
fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
