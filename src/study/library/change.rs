//! Removing and renaming the user's rows. The other lines of their files stay as they are.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use shakmaty::Move;

use super::store::{fits_a_row, lock};
use super::{folder_or_home, load};
use crate::book::Library;
use crate::chess::{Key, Label, Line};
use crate::error::{Error, Result};
use crate::formats::{Destination, row_files};
use crate::names::{Catalog, Variation, has_kinds_of, row, select};
use crate::text::{self, excerpt};
use crate::{bundled, files};

/// The rows of `--library`, or the user's own without the bundled ones.
pub(crate) struct OwnLines {
    library: Library,
    has_bundled: bool,
}

impl OwnLines {
    pub(crate) fn load(folder: Option<&Path>) -> Result<OwnLines> {
        let target = folder_or_home(folder)?;
        let library = if folder.is_none() && !target.exists() {
            Library::default()
        } else {
            load(Some(&target), &mut Vec::new())?
        };
        Ok(OwnLines { library, has_bundled: folder.is_none() })
    }

    pub(crate) fn named(&self, label: &Label) -> Vec<&Variation> {
        self.library
            .variations()
            .iter()
            .filter(|own| label.name().is_some() && own.label.name() == label.name())
            .collect()
    }

    /// Every line that matches. Unless `all` are wanted, a whole name or a line's whole moves mean that line alone.
    pub(crate) fn matching(&self, query: &str, all: bool) -> Result<Vec<&Variation>> {
        let label = Label::read(query);
        let end = Line::read(query).ok().map(|line| line.key());
        let exact: Vec<&Variation> =
            self.library.variations().iter().filter(|own| is_exact(&label, end, own)).collect();
        if !all && !exact.is_empty() {
            return Ok(exact);
        }
        let mut found: Vec<&Variation> =
            self.library.variations().iter().filter(|own| starts_with_name(&label, own)).collect();
        if found.is_empty()
            && let Ok(selection) = select(&self.library, query)
            && !selection.is_respelled
        {
            // A query forgives an attack for a defence, which is too loose for a change.
            let is_of_its_kind = |own: &&Variation| has_kinds_of(own.label.name().unwrap_or(""), query);
            found.extend(selection.matches(&self.library).filter(is_of_its_kind));
        }
        if !found.is_empty() {
            return Ok(found);
        }
        let is_bundled = self.has_bundled && select(&bundled::library(), query).is_ok();
        let advice =
            if is_bundled { "it matches only bundled lines, which never change" } else { "`tabiya list` shows them" };
        Err(Error::Unmet(format!("`{}` matches no line of your own; {advice}", excerpt(query))))
    }
}

/// An import gives its lines one name, whatever words that has, and a branch its move after a comma.
fn starts_with_name(label: &Label, own: &Variation) -> bool {
    name_after(&own.label, label).is_some_and(|rest| rest.is_empty() || rest.starts_with(", "))
}

fn is_exact(label: &Label, end: Option<Key>, own: &Variation) -> bool {
    let has_name = label.name().zip(own.label.name()).is_some_and(|(one, other)| one.eq_ignore_ascii_case(other));
    has_name || end == Some(own.line.key())
}

/// The rest of a name that starts with another, in any case.
pub(crate) fn name_after<'a>(label: &'a Label, start: &Label) -> Option<&'a str> {
    let start = start.name()?;
    let (head, rest) = label.name()?.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}

/// What is to become of the rows with a line's moves and name.
pub(crate) struct RowChange<'a> {
    pub(crate) line: &'a Variation,
    /// `None` removes them.
    pub(crate) new_label: Option<Label>,
}

/// Returns how many rows were changed.
pub(crate) fn change(folder: Option<&Path>, changes: &[RowChange]) -> Result<usize> {
    let mut new_labels = NewLabels::new();
    for RowChange { line, new_label } in changes {
        if let Some(label) = new_label {
            fits_a_row(&line.line, label)?;
        }
        new_labels.insert((line.line.moves().to_vec(), line.label.to_string()), new_label.as_ref());
    }
    let target = folder_or_home(folder)?;
    let _lock = lock(&target)?;
    let mut changed = 0;
    for path in row_files(&target)? {
        changed += change_file(&path, &new_labels)?;
    }
    Ok(changed)
}

type NewLabels<'a> = HashMap<(Vec<Move>, String), Option<&'a Label>>;

fn change_file(path: &Path, new_labels: &NewLabels) -> Result<usize> {
    let stored = files::read(path, files::MAX_TEXT)?;
    let content = files::decode(&stored);
    let new_label = |row: row::Row| new_labels.get(&(row.line.moves().to_vec(), row.label.to_string())).copied();
    let by_number: HashMap<usize, Option<&Label>> =
        row::read_all(&content).filter_map(|(number, row)| Some((number, new_label(row)?))).collect();
    if by_number.is_empty() {
        return Ok(0);
    }
    let places = Vec::from_iter(text::line_places(content.as_bytes()));
    let mut new = String::new();
    for (index, place) in places.iter().enumerate() {
        let line = &content[place.clone()];
        let ending = &content[place.end..places.get(index + 1).map_or(content.len(), |next| next.start)];
        match by_number.get(&(index + 1)) {
            None => new.extend([line, ending]),
            Some(None) => {}
            Some(Some(label)) => new.extend([row::Cells::of(line).moves, ",", &row::write_name(label), ending]),
        }
    }
    if new.is_empty() && !path.is_symlink() {
        fs::remove_file(path).map_err(Error::write(path))?;
    } else {
        // A file with a byte order mark, or in a code page that lacks a new name's letters, comes out as plain UTF-8.
        let (encoded, _, lacks_letters) = files::encoding_of(&stored).encode(&new);
        let keeps_encoding = !lacks_letters && encoding_rs::Encoding::for_bom(&stored).is_none();
        Destination::in_place(path)?.replace(if keeps_encoding { &encoded } else { new.as_bytes() })?;
    }
    Ok(by_number.len())
}
