//! The library in memory: its rows and statistics, with the user's own beside them.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::collection::Statistics;
use super::variation::{self, Variation};
use super::{Category, Collection, bundled};
use crate::chess::{Key, KeySet, Label, Line};
use crate::error::Result;

#[derive(Debug, Default)]
pub(crate) struct Library {
    /// The main one, then the user's.
    collections: Vec<Arc<Collection>>,
    /// Playing needs only the collections, so the bundled rows are read when first asked for.
    variations: OnceLock<Vec<Variation>>,
    is_bundled: bool,
    own: Vec<Variation>,
    /// Each name as queries see it, worked out at the first query.
    pub(super) folded_names: OnceLock<super::query::FoldedNames>,
}

impl Library {
    /// The bundled lines without the user's.
    pub(crate) fn bundled() -> Library {
        Library { collections: vec![Collection::bundled().into()], is_bundled: true, ..Library::default() }
    }

    pub(super) fn new(variations: Vec<Variation>, statistics: Statistics) -> Library {
        let collection = Collection::new(&variations, statistics, false);
        Library { collections: vec![collection.into()], variations: variations.into(), ..Library::default() }
    }

    /// The bundled lines, and the user's after them.
    pub(super) fn joined(mut own: Vec<Variation>, statistics: Statistics) -> Library {
        let mut library = Library::bundled();
        if !own.is_empty() || !matches!(statistics, Statistics::None) {
            library.collections.push(Collection::new(&own, statistics, true).into());
        }
        for variation in &mut own {
            variation.own = true;
        }
        Library { own, ..library }
    }

    /// Whether the user's lines or statistics are joined to the bundled ones.
    pub(crate) fn has_own(&self) -> bool {
        self.collections.len() > 1
    }

    pub(crate) fn collections(&self) -> &[Arc<Collection>] {
        &self.collections
    }

    pub(crate) fn variations(&self) -> &[Variation] {
        self.variations.get_or_init(|| {
            let mut files = if self.is_bundled { bundled::ROWS.to_vec() } else { Vec::new() };
            files.sort_by_cached_key(|(name, _)| variation::file_order(Path::new(name)));
            let rows = files.into_iter().flat_map(|(name, bytes)| {
                variation::read_file(Path::new(name), bytes, false, |line, label| self.category_for(line, label)).0
            });
            rows.chain(self.own.iter().cloned()).collect()
        })
    }

    /// How well a position is known: not at all, or by so many rows and games.
    pub(crate) fn familiarity(&self, key: Key) -> Option<u64> {
        self.collections.iter().filter_map(|collection| collection.familiarity(key)).reduce(u64::saturating_add)
    }

    /// Every position of the rows, and perhaps of their continuations too.
    pub(crate) fn positions(&self, with_continuations: bool) -> Result<KeySet> {
        let mut keys: KeySet = self.variations().iter().flat_map(|variation| variation.line.keys()).copied().collect();
        if with_continuations {
            for collection in &self.collections {
                keys.extend(collection.keys()?);
            }
        }
        Ok(keys)
    }

    /// The name of exactly this position.
    pub(crate) fn name_at(&self, key: Key) -> Option<Label> {
        let mut names = self.collections.iter().filter_map(|collection| collection.name(key));
        names.find(|name| !name.is_passed).map(|name| name.label)
    }

    /// The last named position on the way. A game from a FEN borrows the way of a row through it.
    pub(crate) fn name_of(&self, keys: &[Key]) -> Option<Label> {
        let on_the_way = || self.collections.iter().find_map(|collection| Some(collection.name(*keys.first()?)?.label));
        keys.iter().rev().find_map(|&key| self.name_at(key)).or_else(on_the_way)
    }

    /// Whether the user may change a row. In a folder that was named, all are the user's.
    pub(crate) fn is_users(&self, variation: &Variation) -> bool {
        variation.own || !self.is_bundled
    }

    /// The shortest way to a position that some row takes.
    pub(crate) fn line_to(&self, key: Key) -> Option<Line> {
        let ways = self
            .variations()
            .iter()
            .filter_map(|row| Some((row.line.keys().iter().position(|&known| known == key)?, row)));
        ways.min_by_key(|&(ply, _)| ply).map(|(ply, row)| row.line.prefix(ply))
    }

    /// Where a new line belongs. One without an ECO code goes by the opening that it plays.
    pub(crate) fn category_for(&self, line: &Line, label: &Label) -> Category {
        if label.eco.is_some() {
            return Category::of(line, label);
        }
        let played = line.keys().iter().rev().filter_map(|&key| self.name_at(key)).find(|label| label.eco.is_some());
        Category::of(line, played.as_ref().unwrap_or(label))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::format::packed::{PackedMove, Record};

    /// After a change to the rows, run `annotate` as openings/README.md says.
    #[test]
    fn the_bundled_book_holds_the_bundled_rows_and_no_others() {
        let library = Library::bundled();
        let from_rows = Collection::new(library.variations(), Statistics::None, false);
        let rows = |record: &Record| -> BTreeMap<PackedMove, u32> {
            record.edges.iter().filter_map(|edge| Some((edge.mv, edge.rows?))).collect()
        };
        let unused = shakmaty::Chess::default();
        for key in library.positions(true).unwrap() {
            let expected = from_rows.record(key, &unused).unwrap();
            let found = library.collections[0].record(key, &unused).unwrap();
            assert_eq!((rows(&found), found.name), (rows(&expected), expected.name), "{key:x?}");
        }
    }

    #[test]
    fn every_file_of_the_folder_is_compiled_in() {
        let names = |folder: &str, wanted: fn(&Path) -> bool| {
            let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
            let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file() && wanted(path));
            let mut names: Vec<String> = paths.map(|path| path.file_name().unwrap().display().to_string()).collect();
            names.sort();
            names
        };
        let listed = |files: &[(&'static str, &[u8])]| files.iter().map(|(name, _)| *name).collect::<Vec<_>>();
        assert_eq!(names("openings", crate::format::row::is_row_file), listed(bundled::ROWS));
        assert_eq!(names("openings/articles", |_| true), listed(bundled::ARTICLES));
    }
}
