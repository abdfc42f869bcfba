//! The rows of one library file.

use std::path::Path;
use std::sync::Arc;

use super::{Category, Class, row};
use crate::chess::{Label, Line};
use crate::text;

const MAX_ROWS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Variation {
    /// Shared, since the user's lines are listed alone and with the bundled ones.
    pub(crate) line: Arc<Line>,
    pub(crate) label: Label,
    pub(crate) category: Category,
    /// The file's name without its extension.
    pub(crate) file: Arc<str>,
    /// One of the user's lines, joined to the bundled ones.
    pub(crate) own: bool,
    /// Why the line stops short of its row.
    pub(crate) fault: Option<String>,
}

impl Variation {
    pub(crate) fn class(&self) -> Class {
        Class::of(&self.line)
    }

    /// One line of a listing.
    pub(crate) fn summary(&self) -> String {
        format!("{}  {}", self.label, self.line.movetext())
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The category and number that a file's name gives it.
pub(crate) fn category_of_file(path: &Path) -> Option<(Category, u32)> {
    Category::from_file(&stem(path))
}

/// Categories in the menu's order, `Sil2` before `Sil10`, then other files by name.
pub(crate) fn file_order(path: &Path) -> impl Ord + use<> {
    (category_of_file(path).is_none(), category_of_file(path), path.to_owned())
}

/// A file's lines, and its faults by row. `categorise` places the lines of a file that is named
/// after no category.
pub(crate) fn read_file(
    path: &Path,
    content: &str,
    strict: bool,
    categorise: impl Fn(&Line, &Label) -> Category,
) -> (Vec<Variation>, Vec<(usize, String)>) {
    let file = Arc::<str>::from(stem(path));
    let filed_under = category_of_file(path);
    // A stray NUL spoils one row at most; many mean a binary file, or UTF-16 without its mark.
    if memchr::memchr_iter(0, content.as_bytes()).count() > 8 + content.len() / 256 {
        return (Vec::new(), vec![(1, "this is not a text file of rows; save it as UTF-8".into())]);
    }
    let mut variations = Vec::new();
    let mut faults = Vec::new();
    for (earlier_rows, (number, row::Row { line, label, fault })) in row::read_all(content).enumerate() {
        if earlier_rows >= MAX_ROWS {
            return (
                Vec::new(),
                vec![(
                    number,
                    format!("the file is over the limit of {MAX_ROWS} rows; split it, or make a book of it"),
                )],
            );
        }
        faults.extend(fault.clone().map(|fault| (number, fault)));
        if label.name().is_some_and(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            faults.push((number, "the name has bytes that are not in the file's encoding; type it again".into()));
        }
        if line.len() > 0 {
            let class = Class::of(&line);
            let category = filed_under.map_or_else(|| categorise(&line, &label), |(category, _)| category);
            if strict && class != category.class() {
                faults.push((
                    number,
                    format!(
                        "the line is {}, and {} holds {} games",
                        class.code(),
                        category.code(),
                        category.class().code()
                    ),
                ));
            }
            variations.push(Variation { line: line.into(), label, category, file: file.clone(), own: false, fault });
        }
    }
    let has_text = || text::lines(content).any(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#'));
    if variations.is_empty() && faults.is_empty() && has_text() {
        faults.push((1, "the file holds no rows; one looks like `e2e4c7c5,Sicilian`".into()));
    }
    (variations, faults)
}
