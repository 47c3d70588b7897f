//! A variant's options at run time: their names, their text and their values.

use std::sync::LazyLock;

use super::values::Values;
use crate::types::definition::OptionValue;

/// One option of the variant `V`.
pub struct Field<V> {
    pub(crate) name: &'static str,
    /// False for a host option that no attribute uses: it cannot change the program.
    pub(crate) is_keyed: bool,
    access: Box<dyn Access<V>>,
}

impl<V: 'static> Field<V> {
    /// `values` is called only if they are needed.
    pub fn new<T: OptionValue>(
        name: &'static str,
        is_keyed: bool,
        get: fn(&V) -> &T,
        get_mut: fn(&mut V) -> &mut T,
        values: fn() -> Values<T>,
    ) -> Self {
        Self { name, is_keyed, access: Box::new(TypedAccess { get, get_mut, values: LazyLock::new(values) }) }
    }
}

impl<V> Field<V> {
    pub(crate) fn text(&self, variant: &V) -> String {
        self.access.text(variant)
    }

    pub(crate) fn parse(&self, variant: &mut V, text: &str) -> Result<(), String> {
        self.access.parse(variant, text)
    }

    /// The index of the variant's value among the option's values, if it is one of them.
    pub(crate) fn choice_of(&self, variant: &V) -> Option<usize> {
        self.access.choice_of(variant)
    }

    pub(crate) fn settle_auto(&self, variant: &mut V, auto_is_constant: bool) {
        self.access.settle_auto(variant, auto_is_constant);
    }
}

/// Hides an option's type, so that all of a variant's options fit in one list.
trait Access<V>: Send + Sync {
    fn text(&self, variant: &V) -> String;
    fn parse(&self, variant: &mut V, text: &str) -> Result<(), String>;
    fn settle_auto(&self, variant: &mut V, auto_is_constant: bool);
    fn choices(&self) -> usize;
    fn choice_of(&self, variant: &V) -> Option<usize>;
    fn choose(&self, variant: &mut V, choice: usize);
}

struct TypedAccess<V, T> {
    get: fn(&V) -> &T,
    get_mut: fn(&mut V) -> &mut T,
    values: LazyLock<Values<T>>,
}

impl<V, T: OptionValue> Access<V> for TypedAccess<V, T> {
    fn text(&self, variant: &V) -> String {
        (self.get)(variant).option_text()
    }

    fn parse(&self, variant: &mut V, text: &str) -> Result<(), String> {
        // Code is never parsed, but the text of a snippet that the declaration lists can name it.
        let listed = || {
            self.values
                .listed()
                .chain([(self.get)(variant)])
                .find(|value| value.option_text() == text)
                .cloned()
        };
        *(self.get_mut)(variant) = T::parse_option(text).or_else(|problem| listed().ok_or(problem))?;
        Ok(())
    }

    fn settle_auto(&self, variant: &mut V, auto_is_constant: bool) {
        (self.get_mut)(variant).settle_auto(auto_is_constant);
    }

    fn choices(&self) -> usize {
        self.values.len()
    }

    fn choice_of(&self, variant: &V) -> Option<usize> {
        self.values.index_of((self.get)(variant))
    }

    fn choose(&self, variant: &mut V, choice: usize) {
        if let Some(value) = self.values.get(choice) {
            *(self.get_mut)(variant) = value;
        }
    }
}

/// The options that have values to go through. A point has one index for each.
pub(crate) struct Axes<V> {
    pub fields: Vec<Field<V>>,
    /// The variant whose other options every point shares.
    pub base: V,
}

impl<V: Clone> Axes<V> {
    pub fn over(mut fields: Vec<Field<V>>, base: V) -> Self {
        fields.retain(|field| field.access.choices() > 0);
        Self { fields, base }
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.fields.iter().map(|field| field.access.choices()).collect()
    }

    /// How many points there are, or `usize::MAX` if more.
    pub fn combinations(&self) -> usize {
        self.sizes().into_iter().fold(1, usize::saturating_mul)
    }

    pub fn at(&self, point: &[usize]) -> V {
        let mut variant = self.base.clone();
        self.fields.iter().zip(point).for_each(|(field, choice)| field.access.choose(&mut variant, *choice));
        variant
    }

    /// The point at `index`, with the last option changing fastest.
    pub fn nth(&self, mut index: usize) -> V {
        let mut point = self.sizes();
        for choice in point.iter_mut().rev() {
            (*choice, index) = (index % *choice, index / *choice);
        }
        self.at(&point)
    }
}
