//! What queries are run against.

use std::sync::{LazyLock, OnceLock};

use super::Variation;
use super::query::FoldedNames;
use crate::chess::{Key, Label};

/// Named lines, and what is known of their positions.
pub(crate) trait Catalog {
    fn rows(&self) -> &Rows;

    /// The rows and games that go on from a position; `None` for an unknown one.
    fn familiarity(&self, key: Key) -> Option<u64>;

    /// The name of the last named position among a game's.
    fn name_of(&self, keys: &[Key]) -> Option<Label>;

    /// Familiarity as a factor, which is never 0.
    fn renown(&self, key: Key) -> f64 {
        self.familiarity(key).unwrap_or(0) as f64 + 1.0
    }

    fn variations(&self) -> &[Variation] {
        &self.rows().variations
    }
}

type ReadRows = Box<dyn FnOnce() -> Vec<Variation> + Send>;

/// Playing needs no rows, so they are read at the first query.
#[derive(Debug)]
pub(crate) struct Rows {
    variations: LazyLock<Vec<Variation>, ReadRows>,
    pub(super) folded_names: OnceLock<FoldedNames>,
}

impl Rows {
    pub(crate) fn new(read: impl FnOnce() -> Vec<Variation> + Send + 'static) -> Rows {
        Rows { variations: LazyLock::new(Box::new(read)), folded_names: OnceLock::new() }
    }
}

impl Default for Rows {
    fn default() -> Rows {
        Rows::new(Vec::new)
    }
}
