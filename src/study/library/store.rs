//! Appending lines to a library folder, so that nothing already there is ever lost.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::{folder_or_home, load};
use crate::chess::{Label, Line};
use crate::error::{Error, Result};
use crate::formats::{Destination, row_files};
use crate::names::variation::category_of_file;
use crate::names::{Catalog, Category, row};
use crate::text::counted;
use crate::{bundled, files};

/// What became of the lines.
#[derive(Debug, Default)]
pub(crate) struct Appended {
    added: usize,
    /// Lines that were there already, with the same moves and name.
    known: usize,
    files: Vec<PathBuf>,
}

impl fmt::Display for Appended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stored {}", counted(self.added, "line", "lines"))?;
        match &self.files[..] {
            [] => {}
            [file] => write!(f, " in {}", file.display())?,
            [file, ..] => write!(f, " in {} files in {}", self.files.len(), file.parent().unwrap_or(file).display())?,
        }
        if self.known > 0 {
            write!(f, "; {} already there", counted(self.known, "line was", "lines were"))
        } else {
            Ok(())
        }
    }
}

/// Stores lines from the standard start in `folder`, or among the user's own.
pub(crate) fn store(folder: Option<&Path>, lines: &[(Line, Label)]) -> Result<Appended> {
    lines.iter().try_for_each(|(line, label)| fits_a_row(line, label))?;
    let target = folder_or_home(folder)?;
    let _lock = lock(&target)?;
    let library = load(folder, &mut Vec::new())?;
    // A new folder knows no openings yet, so the bundled names say where a line belongs.
    let reference = bundled::library();
    let mut seen: HashSet<_> = library
        .variations()
        .iter()
        .filter(|known| known.fault.is_none())
        .map(|known| (known.line.moves(), known.label.name()))
        .collect();
    let mut stored = Appended::default();
    let mut rows = BTreeMap::<Category, Vec<String>>::new();
    for (line, label) in lines {
        if seen.insert((line.moves(), label.name())) {
            rows.entry(reference.category_for(line, label)).or_default().push(row::write(line, label));
            stored.added += 1;
        } else {
            stored.known += 1;
        }
    }
    for (category, rows) in rows {
        append(&target, category, &rows, &mut stored.files)?;
    }
    Ok(stored)
}

pub(super) fn fits_a_row(line: &Line, label: &Label) -> Result<()> {
    if line.len() == 0 {
        Err(Error::invalid("the line has no moves; give at least one"))
    } else if line.start() != shakmaty::Chess::default() {
        Err(Error::invalid("the line starts from a FEN, and a row starts from the standard position"))
    } else if line.len() > row::MAX_PLIES || label.name().is_some_and(row::is_overlong) {
        Err(Error::Data(format!(
            "the line is over the limit of {} plies or of {} characters in its name; shorten it",
            row::MAX_PLIES,
            row::MAX_NAME
        )))
    } else {
        Ok(())
    }
}

/// The row files are replaced as they are written, so the lock needs a file of its own.
pub(super) fn lock(folder: &Path) -> Result<File> {
    open_locked(folder).map_err(Error::write(folder))
}

fn open_locked(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::options().create(true).truncate(false).write(true).open(folder.join(".lock"))?;
    file.lock().map(|()| file)
}

/// Fills the category's last file, then continues in new ones.
fn append(folder: &Path, category: Category, mut rows: &[String], written: &mut Vec<PathBuf>) -> Result<()> {
    let last = row_files(folder)?
        .into_iter()
        .filter_map(|path| {
            let (found, number) = category_of_file(&path)?;
            (found == category).then_some((u64::from(number), path))
        })
        .max();
    let (mut number, mut path) = last.unwrap_or((1, folder.join(category.code())));
    while !rows.is_empty() {
        let mut bytes = if path.exists() { files::read(&path, files::MAX_TEXT)? } else { Vec::new() };
        let (now, later) = rows.split_at(room(&bytes, rows).min(rows.len()));
        if !now.is_empty() {
            let end = if bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
            if !bytes.is_empty() && !bytes.ends_with(b"\n") && !bytes.ends_with(b"\r") {
                bytes.extend(end.as_bytes());
            }
            bytes.extend(now.iter().flat_map(|row| row.bytes().chain(end.bytes())));
            Destination::in_place(&path)?.replace(&bytes)?;
            written.push(path);
        }
        rows = later;
        number = number.max(1) + 1;
        path = folder.join(format!("{}{number}", category.code()));
    }
    Ok(())
}

/// How many rows may still go into a file. None can follow UTF-16 or the Ctrl-Z that ends a DOS file, and a
/// file has one encoding.
fn room(bytes: &[u8], rows: &[String]) -> usize {
    const CTRL_Z: u8 = 0x1a;
    let would_mix = std::str::from_utf8(bytes).is_err() && !rows.iter().all(|row| row.is_ascii());
    if bytes.contains(&0) || bytes.contains(&CTRL_Z) || bytes.starts_with(b"\xff\xfe") || would_mix {
        return 0;
    }
    row::CLASSIC_ROWS.saturating_sub(row::read_all(&files::decode(bytes)).count())
}
