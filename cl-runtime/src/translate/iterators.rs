//! Iterators. They have no state on the device: a loop over one is a counted `for`, whose body computes the item.
//!
//! Ranges, slices and the adaptors that keep their length can give any item by its position. Those that drop items,
//! such as `filter`, wrap the loop's body instead, so `rev` and `zip` cannot come after them.

use super::shape::{Origin, RecordKind, Shape, Value};
use super::state::{Flow, Translator};
use crate::ir::{BinaryOp, Expr, Scalar};

type Body<'a> = &'a mut dyn FnMut(&mut Translator, Value) -> Flow<()>;

/// How many items an iterator has.
struct Extent {
    /// Unless it holds there are none, and `count` means nothing.
    has_items: Expr,
    count: Expr,
}

/// The method that made an iterator, and that method's arguments.
fn adaptor(iterator: &Value) -> (&'static str, Vec<Value>) {
    match iterator.shape.record_kind() {
        Some(RecordKind::Iterator(name)) => (name, iterator.parts()),
        _ => ("", Vec::new()),
    }
}

impl Translator {
    /// Runs `body` with each item.
    pub fn iterate(&mut self, sequence: &Value, origin: Origin, body: Body<'_>) -> Flow<()> {
        let sequence = self.frozen(sequence.clone());
        let inner = origin.rotate_left(7);
        match adaptor(&sequence) {
            (
                name @ ("filter" | "filter_map" | "take_while" | "flat_map" | "map" | "copied" | "cloned"),
                parts,
            ) => {
                let mut turns = |this: &mut Self| {
                    let stop = this.frame().exits.len() - 1;
                    this.iterate(&parts[0], inner, &mut |this, item| {
                        this.pass_on(name, &parts, item, (origin, stop), body)
                    })?;
                    Ok(Value::unit())
                };
                self.leavable(None, &mut turns).map(drop)
            }
            ("chain", parts) => parts.iter().try_for_each(|part| self.iterate(part, inner, body)),
            ("enumerate", parts) if !is_indexed(&parts[0]) => {
                let next = self.stored("index", Expr::size(0).into(), true)?;
                self.iterate(&parts[0], inner, &mut |this, item| {
                    let index = this.snapshot(next.clone());
                    this.store(&next, next.leaves[0].clone().plus(Expr::size(1)).into())?;
                    body(this, Value::tuple(vec![index, item]))
                })
            }
            (name @ ("take" | "skip"), parts) if !is_indexed(&parts[0]) => {
                let left = self.stored("left", parts[1].clone(), true)?;
                match name {
                    "take" => self.take_counting(&parts[0], &left, inner, body),
                    _ => self.iterate(&parts[0], inner, &mut |this, item| {
                        let keep = &mut |this: &mut Self| body(this, item.clone()).map(|()| Value::unit());
                        this.branch(is_zero(&left), keep, &mut |this| this.count_down(&left)).map(drop)
                    }),
                }
            }
            ("step_by", parts) if self.plain_range(&parts[0], &parts[1].leaves[0]).is_some() => {
                let bounds = self.plain_range(&parts[0], &parts[1].leaves[0]);
                bounds.map_or(Ok(()), |bounds| {
                    self.count(bounds, &mut |this, number| body(this, number.into()))
                })
            }
            _ => match self.plain_range(&sequence, &Expr::size(1)) {
                Some(bounds) => self.count(bounds, &mut |this, number| body(this, number.into())),
                None => self.iterate_by_position(&sequence, origin, body),
            },
        }
    }

    /// As on the host, no item is made after the last one that is wanted.
    fn take_counting(&mut self, inner: &Value, left: &Value, origin: Origin, body: Body<'_>) -> Flow<()> {
        let mut turns = |this: &mut Self| {
            let stop = this.frame().exits.len() - 1;
            let stop_if_done = |this: &mut Self| {
                let leave = &mut |this: &mut Self| this.leave(stop, Value::unit());
                this.branch(is_zero(left), leave, &mut |_| Ok(Value::unit())).map(drop)
            };
            stop_if_done(this)?;
            this.iterate(inner, origin, &mut |this, item| {
                body(this, item)?;
                this.count_down(left)?;
                stop_if_done(this)
            })?;
            Ok(Value::unit())
        };
        self.leavable(None, &mut turns).map(drop)
    }

    fn count_down(&mut self, left: &Value) -> Flow<Value> {
        self.store(left, left.leaves[0].clone().minus(Expr::size(1)).into()).map(|()| Value::unit())
    }

    /// The iterator, safe from whatever the loop's body changes. Its closures keep their own state.
    fn frozen(&mut self, iterator: Value) -> Value {
        match iterator.shape.record_kind().cloned() {
            Some(RecordKind::Closure(_)) => iterator,
            Some(RecordKind::Iterator(_)) => {
                let leaves = iterator.parts().into_iter().flat_map(|part| self.frozen(part).leaves).collect();
                Value { leaves, ..iterator }
            }
            _ => {
                let mut hold = |leaf: Expr| {
                    if leaf.is_stable() { self.repeatable("bound", leaf) } else { self.pinned("bound", leaf) }
                };
                Value { leaves: iterator.leaves.into_iter().map(&mut hold).collect(), shape: iterator.shape }
            }
        }
    }

    /// Gives `body` what an adaptor makes of one item. `stop` is the exit that ends the loop.
    fn pass_on(
        &mut self,
        name: &str,
        parts: &[Value],
        item: Value,
        (origin, stop): (Origin, usize),
        body: Body<'_>,
    ) -> Flow<()> {
        let Some(closure) = parts.get(1) else {
            let item = self.deref(item).and_then(|item| self.read(item))?;
            return body(self, item);
        };
        let nothing = &mut |_: &mut Self| Ok(Value::unit());
        if matches!(name, "filter" | "take_while") {
            let item = self.snapshot(item);
            let shown = self.borrow(item.clone(), false)?;
            let keeps =
                self.call_closure(closure, vec![shown], origin).and_then(|keeps| self.leaf(&keeps))?;
            let keep = &mut |this: &mut Self| body(this, item.clone()).map(|()| Value::unit());
            return match name {
                "filter" => self.branch(keeps, keep, nothing),
                _ => self.branch(keeps, keep, &mut |this| this.leave(stop, Value::unit())),
            }
            .map(drop);
        }
        let made = self.call_closure(closure, vec![item], origin)?;
        match name {
            "map" => body(self, made),
            "flat_map" => self.iterate(&made, origin.rotate_left(11), body),
            _ => {
                let made = self.snapshot(made);
                let keep = &mut |this: &mut Self| {
                    this.success_of(&made).and_then(|item| body(this, item)).map(|()| Value::unit())
                };
                self.branch(self.is_variant(&made, super::aggregates::SUCCESS), keep, nothing).map(drop)
            }
        }
    }

    /// The start, end and step of a range that C's own `for` can count through.
    fn plain_range(&self, range: &Value, step: &Expr) -> Option<[Expr; 3]> {
        let RecordKind::Range(is_inclusive) = range.shape.record_kind()? else { return None };
        let (start, mut end) =
            (range.part("start")?.as_leaf()?.clone(), range.part("end")?.as_leaf()?.clone());
        let scalar = start.ty.as_scalar()?;
        if *is_inclusive {
            end = Expr::whole(scalar, end.as_whole().filter(|end| *end < scalar.max())? + 1);
        }
        let fits =
            scalar.max() >= Scalar::Usize.max() || step.as_whole().is_some_and(|step| step <= scalar.max());
        fits.then(|| [start, end, step.clone().cast(scalar)])
    }

    fn iterate_by_position(&mut self, sequence: &Value, origin: Origin, body: Body<'_>) -> Flow<()> {
        let Extent { has_items, count } = self.extent(sequence)?;
        let mut turns = |this: &mut Self| {
            let bounds = [Expr::size(0), count.clone(), Expr::size(1)];
            this.count(bounds, &mut |this, position| {
                this.item(sequence, position, origin).and_then(|item| body(this, item))
            })?;
            Ok(Value::unit())
        };
        self.branch(has_items, &mut turns, &mut |_| Ok(Value::unit())).map(drop)
    }

    /// The number of items, for `len`.
    pub fn item_count(&mut self, sequence: &Value) -> Flow<Expr> {
        self.extent(sequence).map(|Extent { has_items, count }| has_items.select(count, Expr::size(0)))
    }

    fn extent(&mut self, sequence: &Value) -> Flow<Extent> {
        let all = |count| Extent { has_items: Expr::truth(true), count };
        if let Some(&RecordKind::Range(is_inclusive)) = sequence.shape.record_kind() {
            return self.range_extent(sequence, is_inclusive);
        }
        if let Shape::Slice(..) | Shape::Array(..) = sequence.shape {
            return self.len(sequence).map(all);
        }
        let (name, parts) = adaptor(sequence);
        if !is_indexed(sequence) {
            return self.refuse("this iterator cannot give an item by its position, so it cannot be reversed, zipped or stepped; use an index");
        }
        let Extent { has_items, count } = self.extent(&parts[0])?;
        let number = parts.get(1).and_then(Value::as_leaf).cloned().unwrap_or(Expr::size(1));
        Ok(match name {
            "zip" => {
                let other = self.extent(&parts[1])?;
                Extent {
                    has_items: has_items.and(other.has_items),
                    count: count.binary(BinaryOp::Min, other.count),
                }
            }
            "take" => Extent { has_items, count: count.binary(BinaryOp::Min, number) },
            "skip" => Extent {
                has_items: has_items.and(number.clone().less_than(count.clone())),
                count: count.minus(number),
            },
            "windows" => Extent {
                has_items: number.clone().at_most(count.clone()),
                count: count.minus(number).plus(Expr::size(1)),
            },
            "chunks_exact" => all(count.binary(BinaryOp::Divide, number)),
            "step_by" | "chunks" => Extent {
                has_items: has_items.and(Expr::size(0).less_than(count.clone())),
                count: count.minus(Expr::size(1)).binary(BinaryOp::Divide, number).plus(Expr::size(1)),
            },
            _ => Extent { has_items, count },
        })
    }

    fn range_extent(&mut self, range: &Value, is_inclusive: bool) -> Flow<Extent> {
        let Some(start) = range.part("start") else { return self.unsupported("a loop over this range") };
        let start = self.leaf(&start)?;
        let scalar = start.ty.as_scalar().unwrap_or(Scalar::Usize);
        let Some(end) = range.part("end").map(|end| self.leaf(&end)).transpose()? else {
            return Ok(Extent { has_items: Expr::truth(true), count: Expr::size(usize::MAX) });
        };
        let wide = if scalar.is_signed() { Scalar::Isize } else { Scalar::Usize };
        let apart = end.clone().cast(wide).minus(start.clone().cast(wide)).cast(Scalar::Usize);
        if !is_inclusive {
            return Ok(Extent { has_items: start.at_most(end), count: apart });
        }
        // A range of all 2^64 numbers loses its last, which no loop lives to see.
        let apart =
            if scalar.bits() == 64 { apart.binary(BinaryOp::Min, Expr::size(usize::MAX - 1)) } else { apart };
        Ok(Extent { has_items: start.at_most(end), count: apart.plus(Expr::size(1)) })
    }

    /// The item at a position below the count.
    fn item(&mut self, sequence: &Value, position: Expr, origin: Origin) -> Flow<Value> {
        let position = self.repeatable("position", position);
        match &sequence.shape {
            Shape::Slice(to, _) => {
                return self.element(sequence, position).and_then(|place| self.borrow(place, to.is_mutable));
            }
            Shape::Array(..) => return self.element(sequence, position),
            _ => {}
        }
        if let Some(start) = sequence.part("start").as_ref().and_then(Value::as_leaf) {
            return Ok(start
                .clone()
                .plus(position.cast(start.ty.as_scalar().unwrap_or(Scalar::Usize)))
                .into());
        }
        let ((name, parts), inner) = (adaptor(sequence), origin.rotate_left(7));
        let number = parts.get(1).and_then(Value::as_leaf).cloned().unwrap_or(Expr::size(1));
        match name {
            "rev" => {
                match (parts[0].shape.record_kind(), parts[0].part("end").as_ref().and_then(Value::as_leaf)) {
                    (Some(RecordKind::Range(true)), Some(end)) => Ok(end
                        .clone()
                        .minus(position.cast(end.ty.as_scalar().unwrap_or(Scalar::Usize)))
                        .into()),
                    _ => {
                        let last = self.extent(&parts[0])?.count.minus(Expr::size(1));
                        self.item(&parts[0], last.minus(position), inner)
                    }
                }
            }
            "step_by" => self.item(&parts[0], position.times(number), inner),
            "skip" => self.item(&parts[0], position.plus(number), inner),
            "enumerate" => {
                Ok(Value::tuple(vec![position.clone().into(), self.item(&parts[0], position, inner)?]))
            }
            "zip" => {
                let (first, end) = (self.item(&parts[0], position.clone(), inner)?, self.block.len());
                let second = self.item(&parts[1], position, origin.rotate_left(13))?;
                Ok(Value::tuple(vec![self.snapshot_at(end, first), second]))
            }
            "map" => self
                .item(&parts[0], position, inner)
                .and_then(|item| self.call_closure(&parts[1], vec![item], origin)),
            "copied" | "cloned" => self
                .item(&parts[0], position, inner)
                .and_then(|item| self.deref(item))
                .and_then(|item| self.read(item)),
            "windows" => Ok(self.sub_slice(&parts[0], position, number)),
            "chunks_exact" => Ok(self.sub_slice(&parts[0], position.times(number.clone()), number)),
            "chunks" => {
                let start = self.repeatable("start", position.times(number.clone()));
                let count = self.len(&parts[0])?.minus(start.clone()).binary(BinaryOp::Min, number);
                Ok(self.sub_slice(&parts[0], start, count))
            }
            _ => self.item(&parts[0], position, inner),
        }
    }
}

fn is_zero(counter: &Value) -> Expr {
    counter.leaves[0].clone().equals(Expr::size(0))
}

fn is_indexed(iterator: &Value) -> bool {
    match adaptor(iterator) {
        ("", _) => {
            matches!(iterator.shape, Shape::Slice(..) | Shape::Array(..))
                || matches!(iterator.shape.record_kind(), Some(RecordKind::Range(_)))
        }
        ("filter" | "filter_map" | "take_while" | "flat_map" | "chain", _) => false,
        ("zip", parts) => parts.iter().all(is_indexed),
        (_, parts) => parts.first().is_some_and(is_indexed),
    }
}
