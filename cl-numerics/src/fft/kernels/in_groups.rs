//! A pass for GPUs. The items of a line keep its points in registers, and trade them through local memory
//! between the stages of Stockham's form.
//!
//! ```text
//! 4096 points, 256 items:    read   16 x 16   trade   16 x 16   trade   16 x 16   write
//! ```
//!
//! In a stage of radix `r`, butterfly `j` takes the points `j + i * len / r`. So neighbouring items read
//! neighbouring points in the first stage, and write them in the last. A line with very few items, such as
//! one of a prime length, would waste most of each access. Such lines are *pooled*: the whole group moves
//! them between global and local memory, as one run of points.

use cl_runtime::prelude::*;

use super::butterfly::butterfly;
use super::ends::{Ends, Geometry, Reading, Writing};
use super::point::{Pair, Point, Sample, entry, product};

/// Local memory serves so many bytes at once, if they are in different banks.
const BANK_BYTES: usize = 128;

kernel_variant! {
    /// Transforms lines whose length is the product of four radices.
    pub struct InGroups<R: Real> {
        pub first: usize = 1,
        /// A radix of 1 is a stage that is left out, with all after it.
        pub second: usize = 1,
        pub third: usize = 1,
        pub fourth: usize = 1,
        /// The items that share a line.
        pub items: usize = 1,
        /// The lines of a group.
        pub lines: usize = 1,
        /// Whether neighbours in the source belong to neighbouring lines, and not to one line.
        pub reads_across: bool = false,
        /// The same for the target.
        pub writes_across: bool = false,
        /// Whether another axis follows the one that is transformed.
        pub is_strided: bool = false,
        /// Whether real and imaginary parts are traded in turn, which halves the local memory.
        pub splits: bool = false,
        /// Whether most roots are products of two from the table, which spares the cache.
        pub derives_roots: bool = false,
        /// Whether it goes on to apply Bluestein's filter, and to transform again. The first and the last
        /// radix must then be equal, so that each item already has the points that it needs.
        pub convolves: bool = false,
        pub reading: Reading = Reading::Plain,
        pub writing: Writing = Writing::Plain,
    }
}

/// How the items share one stage.
#[device]
#[derive(Clone, Copy)]
struct Stage {
    radix: usize,
    /// Whether neighbouring items have neighbouring lines, and not neighbouring butterflies of one line.
    is_across: bool,
}

#[device]
impl<R: Real> InGroups<R> {
    #[kernel(fast_math)]
    #[work_group(self.items * self.lines)]
    #[allow(clippy::too_many_arguments, reason = "a kernel takes each buffer on its own")]
    pub fn pass<S: Sample<R>, T: Sample<R>>(
        &self,
        geometry: Geometry,
        factors: Vector<R, 4>,
        roots: &[Pair<R>],
        before: &[Pair<R>],
        after: &[Pair<R>],
        source: &[S],
        target: &mut [T],
    ) {
        let ends = self.ends(geometry, factors, before, after);
        let mut points = private_array(Point::<R>::zero(), self.registers());
        self.read(ends, source, &mut points);
        self.finish(ends, roots, &mut points, target);
    }

    /// The same for a pass that writes each line where it read it.
    #[kernel(fast_math)]
    #[work_group(self.items * self.lines)]
    pub fn pass_in_place<T: Sample<R>>(
        &self,
        geometry: Geometry,
        factors: Vector<R, 4>,
        roots: &[Pair<R>],
        before: &[Pair<R>],
        after: &[Pair<R>],
        values: &mut [T],
    ) {
        // With the same numbers on both sides, the groups are proved to stay apart.
        let Geometry { target, inner, signal, .. } = geometry;
        let ends = self.ends(Geometry { source: target, target, inner, signal }, factors, before, after);
        let mut points = private_array(Point::<R>::zero(), self.registers());
        self.read(ends, values, &mut points);
        self.finish(ends, roots, &mut points, values);
    }

    fn ends<'a>(
        &self,
        geometry: Geometry,
        factors: Vector<R, 4>,
        before: &'a [Pair<R>],
        after: &'a [Pair<R>],
    ) -> Ends<'a, R> {
        Ends {
            reading: self.reading,
            writing: self.writing,
            points: self.len(),
            reads_across: self.reads_across,
            writes_across: self.writes_across,
            is_strided: self.is_strided,
            derives_roots: self.derives_roots,
            geometry,
            before,
            after,
            factors,
        }
    }

    fn read<S: Sample<R>>(&self, ends: Ends<R>, source: &[S], points: &mut [Point<R>]) {
        if self.is_pooled() {
            return self.each_pooled_point(|slot, number, index| {
                let line = ends.source_line(group_id(0) * self.lines + number);
                if line.is_there() {
                    points[slot] = ends.read(source, line, index);
                }
            });
        }
        let stage = Stage { radix: self.first, is_across: self.reads_across };
        let line = ends.source_line(group_id(0) * self.lines + self.line(stage));
        if line.is_there() {
            let step = self.len() / stage.radix;
            self.each_point(stage, |slot, j, i| points[slot] = ends.read(source, line, j + i * step));
        }
    }

    fn finish<T: Sample<R>>(
        &self,
        ends: Ends<R>,
        roots: &[Pair<R>],
        points: &mut [Point<R>],
        target: &mut [T],
    ) {
        if self.splits {
            self.finish_through::<R, T>(ends, roots, points, target);
        } else {
            self.finish_through::<Pair<R>, T>(ends, roots, points, target);
        }
    }

    /// `W` is a word of local memory.
    fn finish_through<W: Sample<R>, T: Sample<R>>(
        &self,
        ends: Ends<R>,
        roots: &[Pair<R>],
        points: &mut [Point<R>],
        target: &mut [T],
    ) {
        // It is zeroed while the reads are still on their way.
        let words = local_array::<W>(self.words());
        let stage = Stage { radix: self.first, is_across: self.reads_across };
        let word = |line: usize, index: usize| line * self.line_pitch() + index;
        if self.is_pooled() {
            self.each_pooled_point(|slot, line, index| words[word(line, index)] = W::of(points[slot]));
            barrier();
            let (line, step) = (self.line(stage), self.len() / stage.radix);
            self.each_point(stage, |slot, j, i| points[slot] = words[word(line, j + i * step)].point());
            barrier();
        }
        let line = ends.source_line(group_id(0) * self.lines + self.line(stage));
        self.each_point(stage, |slot, j, i| {
            points[slot] = ends.prepare(points[slot], line, j, i, self.len() / stage.radix);
        });

        let stage = Stage { radix: self.last(), is_across: self.writes_across };
        let (len, step) = (self.len(), self.len() / stage.radix);
        self.stages(roots, words, points);
        if self.convolves {
            self.each_point(stage, |slot, j, i| {
                points[slot] = product(points[slot].conjugate(), entry(roots, len + j + i * step));
            });
            barrier();
            self.stages(roots, words, points);
        }

        if self.is_pooled() {
            barrier();
            self.each_point(stage, |slot, j, i| {
                words[word(self.line(stage), j + i * step)] = W::of(points[slot])
            });
            barrier();
            return self.each_pooled_point(|_, number, index| {
                let line = ends.target_line(group_id(0) * self.lines + number);
                if line.is_there() {
                    let [point, opposite] =
                        [index, (len - index) % len].map(|index| words[word(number, index)].point());
                    ends.write(target, line, index, point, opposite);
                }
            });
        }
        let mut opposites = private_array(Point::<R>::zero(), self.registers());
        if self.writing == Writing::Untangled {
            self.each_point(stage, |slot, _, _| opposites[slot] = points[slot]);
            barrier();
            let opposite = |j: usize, i: usize| if i == 0 { (len - j) % len } else { len - j - i * step };
            self.trade(words, &mut opposites, (stage, stage), |j, i| j + i * step, opposite);
        }
        let line = ends.target_line(group_id(0) * self.lines + self.line(stage));
        if line.is_there() {
            self.each_point(stage, |slot, j, i| {
                ends.write(target, line, j + i * step, points[slot], opposites[slot]);
            });
        }
    }

    fn stages<W: Sample<R>>(&self, roots: &[Pair<R>], words: &mut [W], points: &mut [Point<R>]) {
        let stage = Stage { radix: self.first, is_across: self.reads_across };
        self.each_butterfly(stage, |slot, _| self.butterfly_at(points, slot, stage.radix, |_, point| point));
        if self.second > 1 {
            self.next_stage(roots, words, points, 1, self.first, self.second);
        }
        if self.third > 1 {
            barrier();
            self.next_stage(roots, words, points, self.first, self.second, self.third);
        }
        if self.fourth > 1 {
            barrier();
            self.next_stage(roots, words, points, self.first * self.second, self.third, self.fourth);
        }
    }

    /// Trades the results of a stage of `radix`, which began with transforms of `done` points, and runs the
    /// stage of `next`.
    fn next_stage<W: Sample<R>>(
        &self,
        roots: &[Pair<R>],
        words: &mut [W],
        points: &mut [Point<R>],
        done: usize,
        radix: usize,
        next: usize,
    ) {
        let span = done * radix;
        let pitch = self.padded(span, radix);
        let is_last = span * next == self.len();
        let stage =
            Stage { radix: next, is_across: if is_last { self.writes_across } else { self.reads_across } };
        self.trade(
            words,
            points,
            (Stage { radix, is_across: self.reads_across }, stage),
            |j, i| j / done * pitch + i * done + j % done,
            |j, i| (j / span + i * (self.len() / next / span)) * pitch + j % span,
        );
        self.each_butterfly(stage, |slot, j| {
            let root = |i: usize| entry(roots, i * span + j % span);
            self.butterfly_at(points, slot, next, |i, point| match i {
                0 => point,
                _ if self.derives_roots && i > 4 && !i.is_multiple_of(4) => {
                    product(point, product(root(i / 4 * 4), root(i % 4)))
                }
                _ => product(point, root(i)),
            });
        });
    }

    /// Transforms the registers from `slot` on, after `prepare` has had each with its index.
    fn butterfly_at(
        &self,
        points: &mut [Point<R>],
        slot: usize,
        radix: usize,
        prepare: impl Fn(usize, Point<R>) -> Point<R>,
    ) {
        let mut inputs = private_array(Point::<R>::zero(), radix);
        #[unroll]
        for i in 0..radix {
            inputs[i] = prepare(i, points[slot + i]);
        }
        butterfly::<R, R>(radix, |i| inputs[i], |i, point| points[slot + i] = point);
    }

    /// Each item writes its points as the first stage has them, and reads new ones for the second. `to` and
    /// `from` give the word for the point `i` of butterfly `j`.
    fn trade<W: Sample<R>>(
        &self,
        words: &mut [W],
        points: &mut [Point<R>],
        (giver, taker): (Stage, Stage),
        to: impl Fn(usize, usize) -> usize,
        from: impl Fn(usize, usize) -> usize,
    ) {
        let to = |j: usize, i: usize| self.line(giver) * self.line_pitch() + to(j, i);
        let from = |j: usize, i: usize| self.line(taker) * self.line_pitch() + from(j, i);
        self.each_point(giver, |slot, j, i| words[to(j, i)] = W::of(points[slot]));
        barrier();
        if self.splits {
            self.each_point(taker, |slot, j, i| points[slot].re = words[from(j, i)].point().re);
            barrier();
            self.each_point(giver, |slot, j, i| words[to(j, i)] = W::of(points[slot].times_minus_i()));
            barrier();
            self.each_point(taker, |slot, j, i| points[slot].im = words[from(j, i)].point().re);
        } else {
            self.each_point(taker, |slot, j, i| points[slot] = words[from(j, i)].point());
        }
    }

    /// Calls `visit` with the first register and the number of each of the item's butterflies.
    fn each_butterfly(&self, stage: Stage, mut visit: impl FnMut(usize, usize)) {
        let count = self.len() / stage.radix;
        #[unroll]
        for turn in 0..count.div_ceil(self.items) {
            let j = turn * self.items + self.item(stage);
            if count.is_multiple_of(self.items) || j < count {
                visit(turn * stage.radix, j);
            }
        }
    }

    /// Calls `visit` with the register, the butterfly and the index in it, of each of the item's points.
    fn each_point(&self, stage: Stage, mut visit: impl FnMut(usize, usize, usize)) {
        self.each_butterfly(stage, |slot, j| {
            #[unroll]
            for i in 0..stage.radix {
                visit(slot + i, j, i);
            }
        });
    }

    /// Calls `visit` with the register, the line among the group's and the index in that, of each pooled
    /// point that the item moves.
    fn each_pooled_point(&self, mut visit: impl FnMut(usize, usize, usize)) {
        #[unroll]
        for slot in 0..self.len().div_ceil(self.items) {
            let place = slot * self.items * self.lines + local_id(0);
            if self.len().is_multiple_of(self.items) || place < self.lines * self.len() {
                visit(slot, place / self.len(), place % self.len());
            }
        }
    }

    /// The cache makes up for lines that are shorter still.
    fn is_pooled(&self) -> bool {
        self.items < 4 && self.len() > 4 && !(self.reads_across || self.writes_across || self.splits)
    }

    /// The item's line among the group's. With only one, both ways agree, and the first needs no division.
    fn line(&self, stage: Stage) -> usize {
        if stage.is_across || self.lines == 1 { local_id(0) % self.lines } else { local_id(0) / self.items }
    }

    /// Its place among the items of that line.
    fn item(&self, stage: Stage) -> usize {
        if stage.is_across || self.lines == 1 { local_id(0) / self.lines } else { local_id(0) % self.items }
    }

    pub fn len(&self) -> usize {
        self.first * self.second * self.third * self.fourth
    }

    pub fn last(&self) -> usize {
        match (self.second, self.third, self.fourth) {
            (1, _, _) => self.first,
            (_, 1, _) => self.second,
            (_, _, 1) => self.third,
            _ => self.fourth,
        }
    }

    /// The most points that an item holds.
    pub fn registers(&self) -> usize {
        let held = |radix: usize| (self.len() / radix).div_ceil(self.items) * radix;
        held(self.first).max(held(self.second)).max(held(self.third)).max(held(self.fourth))
    }

    fn word_bytes(&self) -> usize {
        if self.splits { size_of::<R>() } else { 2 * size_of::<R>() }
    }

    /// The words for a run of `span` points, which a stage of `radix` has made. Neighbouring butterflies
    /// write to different runs, and a gap keeps those in different banks.
    fn padded(&self, span: usize, radix: usize) -> usize {
        let done = span / radix;
        let has_gap = done * self.word_bytes() < BANK_BYTES && radix.is_multiple_of(4);
        if has_gap { span + done } else { span }
    }

    /// The words for a line. It is an odd multiple of those that one line's items use at once, so that
    /// neighbouring lines use other banks.
    fn line_pitch(&self) -> usize {
        let words = |span: usize, radix: usize| self.len() / span * self.padded(span, radix);
        let longest = words(self.first, self.first).max(words(self.first * self.second, self.second));
        let longest = longest.max(words(self.len() / self.fourth, self.third));
        let banks = BANK_BYTES / self.word_bytes();
        let together = if self.reads_across { (banks / self.lines).max(1) } else { self.items.min(banks) };
        if self.lines == 1 { longest } else { (longest.div_ceil(together) | 1) * together }
    }

    /// The items have equal shares, which they zero with no loop.
    fn words(&self) -> usize {
        let trades = self.second > 1 || self.writing == Writing::Untangled || self.is_pooled();
        if trades { self.lines * self.line_pitch().next_multiple_of(self.items) } else { 1 }
    }

    pub fn local_bytes(&self) -> usize {
        self.words() * self.word_bytes()
    }
}

impl<R: Real> InGroups<R> {
    /// The items for so many lines.
    pub fn grid(&self, lines: usize) -> usize {
        lines.next_multiple_of(self.lines) * self.items
    }
}
