//! What can be told about an expression from its tokens: whether it may be integer arithmetic, and of which
//! kind.

use proc_macro2::Ident;
use syn::{
    BinOp, Block, Expr, ExprBinary, ExprLit, ExprUnary, GenericArgument, Lit, Stmt, Type, UnOp, parse_quote,
};

use crate::types::is_named;

const INTEGER_TYPES: [&str; 12] =
    ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "i128", "u128", "isize", "usize"];

/// The integers' methods that can overflow or divide by zero, each with its number of arguments.
const METHODS: [(&str, usize); 7] = [
    ("pow", 1),
    ("abs", 0),
    ("next_power_of_two", 0),
    ("next_multiple_of", 1),
    ("div_ceil", 1),
    ("div_euclid", 1),
    ("rem_euclid", 1),
];

/// An operation that the runtime's `Exact` has too.
pub enum Operation<'a> {
    Binary(&'a Expr, BinOp, &'a Expr),
    Negation(&'a Expr),
    /// The receiver, the method and its arguments.
    Method(&'a Expr, &'a Ident, Vec<&'a Expr>),
    /// An iterator, and `sum` or `product`.
    Fold(&'a Expr, &'a Ident),
}

impl<'a> Operation<'a> {
    pub fn of(expr: &'a Expr) -> Option<Self> {
        use BinOp::{Add, BitAnd, BitOr, BitXor, Div, Mul, Rem, Shl, Shr, Sub};
        match bare(expr) {
            Expr::Binary(ExprBinary { left, op, right, .. }) => {
                let is_exact = match op {
                    Add(_) | Sub(_) | Mul(_) | Div(_) | Rem(_) => {
                        !is_other_literal(left) && !is_other_literal(right)
                    }
                    Shl(_) | Shr(_) => !is_mask(left),
                    BitAnd(_) | BitOr(_) | BitXor(_) => !is_mask(left) && !is_mask(right),
                    _ => false,
                };
                is_exact.then_some(Self::Binary(left, *op, right))
            }
            Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) if !matches!(bare(expr), Expr::Lit(_)) => {
                Some(Self::Negation(expr))
            }
            Expr::MethodCall(call) => match call.turbofish.as_ref().and_then(|types| types.args.first()) {
                Some(GenericArgument::Type(ty))
                    if is_integer_type(ty) && (call.method == "sum" || call.method == "product") =>
                {
                    Some(Self::Fold(&call.receiver, &call.method))
                }
                Some(_) => None,
                None => Self::method(&call.receiver, &call.method, call.args.iter().collect()),
            },
            // Such as `u32::pow(tile, 2)`.
            Expr::Call(call) => {
                let Expr::Path(function) = &*call.func else { return None };
                let [ty, method] = Vec::from_iter(&function.path.segments)[..] else { return None };
                let receiver =
                    call.args.first().filter(|_| INTEGER_TYPES.iter().any(|name| ty.ident == name))?;
                Self::method(receiver, &method.ident, call.args.iter().skip(1).collect())
            }
            _ => None,
        }
    }

    fn method(receiver: &'a Expr, method: &'a Ident, arguments: Vec<&'a Expr>) -> Option<Self> {
        let has_arithmetic =
            || [receiver].iter().chain(&arguments).any(|operand| Self::of(operand).is_some());
        // `min` and `max` cannot overflow, but their operands can be too large for Rust's types.
        let is_exact = METHODS.iter().any(|(name, count)| method == name && arguments.len() == *count)
            || ((method == "min" || method == "max") && arguments.len() == 1 && has_arithmetic());
        let needs_types = is_inferred(receiver)
            || (method != "pow" && arguments.iter().any(|argument| is_inferred(argument)));
        (is_exact && !needs_types).then_some(Self::Method(receiver, method, arguments))
    }
}

/// The expression without parentheses, or the invisible ones that `macro_rules!` adds.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => bare(&group.expr),
        Expr::Paren(paren) => bare(&paren.expr),
        _ => expr,
    }
}

/// A comparison whose sides may be integers, each with a type of its own.
pub fn comparison(expr: &Expr) -> Option<&ExprBinary> {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    let Expr::Binary(binary) = bare(expr) else { return None };
    let is_plain =
        [&binary.left, &binary.right].iter().all(|side| !is_other_literal(side) && !is_inferred(side));
    (is_plain && matches!(binary.op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))).then_some(binary)
}

/// The `*` of `*=`, for the assignments that can overflow.
pub fn without_assignment(op: &BinOp) -> Option<BinOp> {
    Some(match op {
        BinOp::AddAssign(_) => parse_quote!(+),
        BinOp::SubAssign(_) => parse_quote!(-),
        BinOp::MulAssign(_) => parse_quote!(*),
        BinOp::DivAssign(_) => parse_quote!(/),
        BinOp::RemAssign(_) => parse_quote!(%),
        BinOp::ShlAssign(_) => parse_quote!(<<),
        BinOp::ShrAssign(_) => parse_quote!(>>),
        _ => return None,
    })
}

pub fn is_integer_type(ty: &Type) -> bool {
    INTEGER_TYPES.iter().any(|name| is_named(ty, name))
}

fn literal(expr: &Expr) -> Option<&Lit> {
    match bare(expr) {
        Expr::Lit(ExprLit { lit, .. }) => Some(lit),
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => literal(expr),
        _ => None,
    }
}

/// An integer with no suffix, which has no type of its own.
pub fn is_integer_literal(expr: &Expr) -> bool {
    matches!(literal(expr), Some(Lit::Int(number)) if number.suffix().is_empty())
}

/// A literal that shows its operation to be about something else than integers.
pub fn is_other_literal(expr: &Expr) -> bool {
    matches!(literal(expr), Some(Lit::Float(_) | Lit::Str(_) | Lit::Char(_) | Lit::Bool(_)))
}

/// Whether it is made from a `!`, whose value depends on the width of its type.
pub fn is_mask(expr: &Expr) -> bool {
    use BinOp::{BitAnd, BitOr, BitXor, Shl, Shr};
    match bare(expr) {
        Expr::Unary(unary) => matches!(unary.op, UnOp::Not(_)),
        Expr::Binary(ExprBinary { left, op: Shl(_) | Shr(_), .. }) => is_mask(left),
        Expr::Binary(ExprBinary { left, op: BitAnd(_) | BitOr(_) | BitXor(_), right, .. }) => {
            is_mask(left) || is_mask(right)
        }
        _ => false,
    }
}

/// Whether it takes its type from what it is used with, as `x.into()` and `!0` do.
pub fn is_inferred(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Cast(cast) => matches!(*cast.ty, Type::Infer(_)),
        Expr::Unary(ExprUnary { op: UnOp::Not(_), expr, .. }) => is_integer_literal(expr),
        Expr::Binary(ExprBinary { left, op: BinOp::Shl(_) | BinOp::Shr(_), .. }) => {
            is_mask(left) && is_inferred(left)
        }
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(function) if function.path.segments[0].ident == "Default")
        }
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => {
            is_inferred(&call.receiver)
        }
        Expr::MethodCall(call) => {
            call.turbofish.is_none()
                && ["into", "try_into", "parse", "sum", "product"].iter().any(|name| call.method == name)
        }
        _ => false,
    }
}

/// Whether it never gives a value, as `unreachable!()` does.
pub fn is_diverging(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Macro(call) => call.mac.path.segments.last().is_some_and(|last| {
            ["panic", "unreachable", "todo", "unimplemented"].iter().any(|name| last.ident == name)
        }),
        other => matches!(other, Expr::Return(_) | Expr::Break(_) | Expr::Continue(_)),
    }
}

/// The expressions that give an `if`, a `match` or a block its value. There are none for any other
/// expression.
pub fn branch_results(expr: &mut Expr) -> Vec<&mut Expr> {
    match expr {
        Expr::If(choice) => {
            let otherwise =
                choice.else_branch.iter_mut().flat_map(|(_, otherwise)| results_or_itself(otherwise));
            block_results(&mut choice.then_branch).into_iter().chain(otherwise).collect()
        }
        Expr::Match(choice) => {
            choice.arms.iter_mut().flat_map(|arm| results_or_itself(&mut arm.body)).collect()
        }
        Expr::Block(block) if block.label.is_none() => block_results(&mut block.block),
        _ => Vec::new(),
    }
}

fn results_or_itself(expr: &mut Expr) -> Vec<&mut Expr> {
    let branches = matches!(expr, Expr::If(_) | Expr::Match(_))
        || matches!(expr, Expr::Block(block) if block.label.is_none());
    if branches { branch_results(expr) } else { vec![expr] }
}

fn block_results(block: &mut Block) -> Vec<&mut Expr> {
    match block.stmts.last_mut() {
        Some(Stmt::Expr(result, None)) => results_or_itself(result),
        _ => Vec::new(),
    }
}
