//! The library in memory: named lines with their statistics, and the user's own lines on top.

mod collection;
mod row_index;

use std::sync::Arc;

use super::{KeyedBook, Stack, TbkReader};
use crate::chess::{Key, KeySet, Label, Line};
use crate::names::{Catalog, Category, Rows, Variation};

pub(crate) use collection::{BOOK_FILE, Collection};

#[derive(Clone, Debug, Default)]
pub(crate) struct Library {
    stack: Stack,
    rows: Arc<Rows>,
    /// Its base layer is a folder, and so the user's to change.
    is_folder: bool,
}

impl Catalog for Library {
    fn rows(&self) -> &Rows {
        &self.rows
    }

    fn familiarity(&self, key: Key) -> Option<u64> {
        self.stack.layers().filter_map(|layer| layer.familiarity(key)).reduce(u64::saturating_add)
    }

    /// A game from a FEN gets the name of a row that passes through it.
    fn name_of(&self, keys: &[Key]) -> Option<Label> {
        let named = keys.iter().rev().find_map(|&key| self.name_at(key));
        named.or_else(|| self.stack.layers().find_map(|layer| Some(layer.name(*keys.first()?)?.label)))
    }
}

impl Library {
    pub(crate) fn of_folder(variations: Vec<Variation>, statistics: Option<TbkReader>) -> Library {
        let stack = Stack { base: Collection::new(&variations, statistics).into(), own: None };
        Library { stack, rows: Rows::new(|| variations).into(), is_folder: true }
    }

    /// A book that holds the moves and names of these rows.
    pub(crate) fn of_book(book: Arc<dyn KeyedBook>, rows: Rows) -> Library {
        let stack = Stack { base: Collection::of_book(book).into(), own: None };
        Library { stack, rows: rows.into(), is_folder: false }
    }

    /// Adds the user's lines after its own.
    pub(crate) fn with_own(self, mut own: Vec<Variation>, statistics: Option<TbkReader>) -> Library {
        if own.is_empty() && statistics.is_none() {
            return self;
        }
        for variation in &mut own {
            variation.own = true;
        }
        let stack = Stack { base: self.stack.base.clone(), own: Some(Collection::new(&own, statistics).into()) };
        let rows = Rows::new(move || self.variations().iter().cloned().chain(own).collect());
        Library { stack, rows: rows.into(), is_folder: false }
    }

    /// As a source of moves.
    pub(crate) fn stack(&self) -> &Stack {
        &self.stack
    }

    pub(crate) fn row_positions(&self) -> KeySet {
        self.variations().iter().flat_map(|variation| variation.line.keys()).copied().collect()
    }

    pub(crate) fn has_statistics_of(&self, key: Key) -> bool {
        self.stack.books().any(|book| book.has(key))
    }

    /// The name of exactly this position.
    pub(crate) fn name_at(&self, key: Key) -> Option<Label> {
        let mut names = self.stack.layers().filter_map(|layer| layer.name(key));
        names.find(|name| !name.is_inherited).map(|name| name.label)
    }

    /// The bundled lines, or those of its folder.
    pub(crate) fn base(&self) -> &Collection {
        &self.stack.base
    }

    pub(crate) fn has_own_lines(&self) -> bool {
        self.stack.own.is_some()
    }

    pub(crate) fn is_folder(&self) -> bool {
        self.is_folder
    }

    /// Whether the user may change a row.
    pub(crate) fn is_users(&self, variation: &Variation) -> bool {
        variation.own || self.is_folder
    }

    /// The shortest way to a position that some row takes.
    pub(crate) fn line_to(&self, key: Key) -> Option<Line> {
        let ways = self
            .variations()
            .iter()
            .filter_map(|row| Some((row.line.keys().iter().position(|&known| known == key)?, row)));
        ways.min_by_key(|&(ply, _)| ply).map(|(ply, row)| row.line.prefix(ply))
    }

    /// Where a new line belongs. One without an ECO code is filed under the opening that it plays.
    pub(crate) fn category_for(&self, line: &Line, label: &Label) -> Category {
        if label.eco.is_some() {
            return Category::of(line, label);
        }
        let played = line.keys().iter().rev().filter_map(|&key| self.name_at(key)).find(|label| label.eco.is_some());
        Category::of(line, played.as_ref().unwrap_or(label))
    }
}
