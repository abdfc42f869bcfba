//! The files of `openings` that are compiled in, so that a GUI needs one file. A test holds these
//! lists to the folder.

mod club;
mod counts;
mod masters;
mod model;
mod table;

use std::path::Path;

pub(crate) use self::club::{RATINGS, USUAL_RATING, club, open_club};

use self::masters::MASTERS;
use crate::book::{Book, Library};
use crate::names::{Category, Rows, Target, Variation, variation};

pub(crate) struct EmbeddedFile {
    pub(crate) name: &'static str,
    pub(crate) text: &'static str,
}

macro_rules! embedded_files {
    ($folder:literal: $($name:literal)*) => {
        &[$(EmbeddedFile { name: $name, text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name)) }),*]
    };
}

pub(crate) const ARTICLES: &[EmbeddedFile] = embedded_files!("openings/articles":
    "Ale.md" "Ben.md" "Car.md" "Clo.md" "Eng.md" "Fre.md" "Gru.md" "Hop.md"
    "Kin.md" "Lop.md" "Nim.md" "Ope.md" "Pir.md" "Qgd.md" "Qin.md" "Sil.md"
    "bishops-opening.md" "catalan.md" "dutch.md" "four-knights.md" "italian.md" "kings-gambit.md"
    "kings-indian-attack.md" "larsen.md" "london.md" "modern.md" "nimzowitsch.md" "owen.md" "petroff.md"
    "philidor.md" "queens-gambit-accepted.md" "scandinavian.md" "scotch.md" "semi-slav.md" "slav.md" "vienna.md"
);

pub(crate) const ROWS: &[EmbeddedFile] = embedded_files!("openings":
    "Ale" "Ben" "Car" "Clo" "Clo2" "Clo3" "Clo4" "Eng" "Eng2" "Fre" "Fre2" "Gru" "Hop" "Kin"
    "Lop" "Lop2" "Nim" "Ope" "Ope2" "Ope3" "Ope4" "Ope5" "Pir" "Qgd" "Qgd2" "Qgd3" "Qin" "Sil" "Sil2" "Sil3"
);

/// The bundled lines without the user's.
pub(crate) fn library() -> Library {
    Library::of_book(MASTERS.clone(), Rows::new(variations))
}

fn variations() -> Vec<Variation> {
    let mut files = Vec::from_iter(ROWS);
    files.sort_by_cached_key(|file| variation::file_order(Path::new(file.name)));
    files.iter().flat_map(|file| variation::read_file(Path::new(file.name), file.text, false, Category::of).0).collect()
}

/// For results that must not depend on whose machine made them. A query that only the user's own lines can meet asks
/// for them.
pub(crate) fn without_own_lines(book: &Book, query: Option<&str>) -> Book {
    let bundled = library();
    let are_unwanted = book.library().has_own_lines()
        && query.is_none_or(|query| Target::of(&bundled, query).is_ok_and(|target| !target.is_respelled()));
    if are_unwanted { book.with_library(bundled) } else { book.clone() }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::book::{Collection, PackedMove, Record};
    use crate::names::Catalog;

    /// After a change to the rows, run `annotate` as openings/README.md says.
    #[test]
    fn the_bundled_book_holds_the_bundled_rows_and_no_others() {
        let library = library();
        let from_rows = Collection::new(library.variations(), None);
        let rows = |record: &Record| -> BTreeMap<PackedMove, u32> {
            record.edges.iter().filter_map(|edge| Some((edge.mv, edge.rows?))).collect()
        };
        let unused = shakmaty::Chess::default();
        // A row that only the book has would leave one of these positions, or end in one.
        for key in library.row_positions() {
            let expected = from_rows.record(key, &unused).unwrap();
            let found = library.base().record(key, &unused).unwrap();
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
        let listed = |files: &[EmbeddedFile]| files.iter().map(|file| file.name).collect::<Vec<_>>();
        assert_eq!(names("openings", crate::names::row::is_row_file), listed(ROWS));
        assert_eq!(names("openings/articles", |_| true), listed(ARTICLES));
    }
}
