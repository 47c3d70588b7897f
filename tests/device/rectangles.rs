//! Rectangular reads, writes and copies, against a model on the host.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::support::{fails_with, memory_kinds, queue};

/// Three bytes, so that no pitch is a power of two by luck.
type Element = [u8; 3];

/// An array in a view that starts at any element, with its model.
struct Field {
    buffer: Buffer<Element>,
    model: Vec<Element>,
    start: usize,
    shape: [usize; 3],
}

impl Field {
    fn new(queue: &Queue, kind: MemoryKind, random: &mut fastrand::Rng) -> Result<Self> {
        let shape = [(); 3].map(|()| random.usize(3..7));
        // A start at a whole layer takes one command, and any other a command for each row.
        let start = [0, shape[0] * shape[1], random.usize(1..9)][random.usize(..3)];
        let len = start + shape.iter().product::<usize>();
        let model: Vec<Element> = (0..len).map(|_| [(); 3].map(|()| random.u8(..))).collect();
        Ok(Self { buffer: queue.upload_in(kind, &model)?, model, start, shape })
    }

    /// A box of this size somewhere in the array, and the places of its elements in the model.
    fn pick(&self, size: [usize; 3], random: &mut fastrand::Rng) -> (Rect<3>, Vec<usize>) {
        let ranges: [_; 3] = std::array::from_fn(|axis| {
            let start = random.usize(..=self.shape[axis] - size[axis]);
            start..start + size[axis]
        });
        let [width, height, depth] = self.shape;
        let is_inside = |index: &usize| {
            let at = [index % width, index / width % height, index / width / height];
            ranges.iter().zip(at).all(|(range, at)| range.contains(&at))
        };
        let places = (0..width * height * depth).filter(is_inside).map(|index| self.start + index).collect();
        (Rect::new(self.shape, ranges), places)
    }

    fn get(&self, places: &[usize]) -> Vec<Element> {
        places.iter().map(|place| self.model[*place]).collect()
    }

    fn set(&mut self, places: &[usize], values: Vec<Element>) {
        places.iter().zip(values).for_each(|(place, value)| self.model[*place] = value);
    }
}

#[test]
fn random_boxes_match_the_model_in_every_kind_of_memory() -> Result<()> {
    let (queue, kinds, mut random) = (queue(), memory_kinds(), fastrand::Rng::with_seed(1));
    for round in 0..240 {
        // Half of the rounds are on ordinary buffers, which alone have commands for this.
        let mut kind = || if round % 8 < 4 { kinds[0] } else { kinds[random.usize(..kinds.len())] };
        let (source_kind, target_kind) = (kind(), kind());
        let (source, mut target) =
            (Field::new(&queue, source_kind, &mut random)?, Field::new(&queue, target_kind, &mut random)?);
        let size = [(); 3].map(|()| random.usize(1..=3));
        let ((from, read), (to, written)) = (source.pick(size, &mut random), target.pick(size, &mut random));
        let (other, read_within) = target.pick(size, &mut random);
        let (input, mut output) =
            (source.buffer.slice(source.start..)?, target.buffer.slice_mut(target.start..)?);
        match round % 4 {
            0 => queue.copy_rect(&input, from, &mut output, to)?,
            1 => queue.write_rect(&mut output, to, &source.model[source.start..], from)?,
            2 => {
                let mut host = target.model[target.start..].to_vec();
                queue.read_rect(&input, from, &mut host, to)?;
                queue.write(&mut output, &host)?;
            }
            _ => queue.copy_rect_within(&mut output, other, to)?,
        }
        let values = if round % 4 == 3 { target.get(&read_within) } else { source.get(&read) };
        target.set(&written, values);
        assert_eq!(
            queue.download(&target.buffer)?,
            target.model,
            "round {round}: {from:?} in {source_kind:?} to {to:?} in {target_kind:?}"
        );
    }
    Ok(())
}

#[test]
fn two_views_of_one_buffer_may_have_different_shapes() -> Result<()> {
    let queue = queue();
    let mut values = queue.upload(&[1, 2, 3, 4, 5, 6, 0, 0])?;
    let (field, mut halo) = values.split_at_mut(6)?;
    queue.copy_rect(&field, Rect::new([3, 2], [1..2, 0..2]), &mut halo, Rect::whole([1, 2]))?;
    assert_eq!(queue.download(&values)?[6..], [2, 5]);
    Ok(())
}

#[test]
fn a_wrong_rectangle_is_an_error_and_an_empty_one_is_not() -> Result<()> {
    let queue = queue();
    let mut values = queue.upload(&[1, 2, 3, 4, 5, 6])?;
    let mut write = |to| queue.write_rect(&mut values, to, &[0; 2], Rect::whole([1, 2]));
    fails_with(write(Rect::new([3, 2], [3..4, 0..2])), &["target of `write_rect`", "[3..4, 0..2] of [3, 2]"]);
    fails_with(write(Rect::new([3, 3], [0..1, 0..2])), &["6 elements", "[3, 3]"]);
    fails_with(write(Rect::new([usize::MAX, 2], [0..1, 0..2])), &["6 elements"]);
    fails_with(write(Rect::new([3, 2], [0..2, 0..1])), &["size [1, 2]", "has [2, 1]"]);
    queue.write_rect(&mut values, Rect::new([3, 2], [3..3, 0..2]), &[], Rect::whole([0, 2]))?;
    assert_eq!(queue.download(&values)?, [1, 2, 3, 4, 5, 6]);
    Ok(())
}
