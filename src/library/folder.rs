//! Loading and checking a library's files, bundled or on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use etcetera::BaseStrategy;

use super::{Category, Library, Variation};
use crate::chess::printable;
use crate::error::{Error, Result};
use crate::format::statistics::{self, Statistics};
use crate::format::{file, row, text};

const BUNDLED_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/openings.rs"));
const BUNDLED_STATISTICS: &str = include_str!("../../openings/book.stats");

/// Something wrong in a file, which did not stop the rest from loading.
#[derive(Clone, Debug)]
pub(crate) struct Fault(String);

impl Fault {
    fn in_row(path: &Path, row: usize, cause: &str) -> Fault {
        Fault(format!("{}:{row}: {cause}", path.display()))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault(error.to_string())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.0))
    }
}

/// The folder of the user's own lines.
pub(crate) fn home() -> Result<PathBuf> {
    if let Some(home) = std::env::var_os("TABIYA_HOME").filter(|home| !home.is_empty()) {
        return Ok(home.into());
    }
    let platform = etcetera::base_strategy::choose_native_strategy();
    let platform =
        platform.map_err(|_| Error::Usage("there is no home folder for your own lines; set TABIYA_HOME".into()))?;
    Ok(platform.data_dir().join("tabiya"))
}

/// One folder alone, or else the bundled lines and the user's own.
pub(crate) fn load(folder: Option<&Path>) -> Result<(Library, Vec<Fault>)> {
    let mut loader = Loader::default();
    if let Some(folder) = folder {
        loader.folder(folder)?;
    } else {
        loader.bundled();
        loader.own = true;
        if let Some(Err(error)) = home().ok().filter(|home| home.exists()).map(|home| loader.folder(&home)) {
            loader.faults.push(error.into());
        }
    }
    Ok((loader.library, loader.faults))
}

impl Library {
    /// The bundled lines without the user's.
    pub(crate) fn bundled() -> Library {
        let mut loader = Loader::default();
        loader.bundled();
        loader.library
    }
}

/// Counts the rows of a file or folder, or of the default library, and lists their faults.
pub(crate) fn check(path: Option<&Path>, strict: bool) -> Result<(usize, Vec<Fault>)> {
    let mut loader = Loader { strict, ..Loader::default() };
    match path {
        Some(path) => loader.folder(path)?,
        None => loader.bundled(),
    }
    Ok((loader.library.variations().len(), loader.faults))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn holds_rows(path: &Path) -> bool {
    let stem = stem(path).to_ascii_uppercase();
    let is_aside = stem.starts_with(['.', '#'])
        || stem.ends_with('~')
        || ["README", "LICENSE", "LICENCE", "COPYING"].contains(&&*stem);
    !is_aside && ["", "txt"].contains(&&*file::extension(path))
}

/// Categories in the menu's order, `Sil2` before `Sil10`, then other files by name.
fn file_order(path: &Path) -> impl Ord + use<> {
    let place = Category::from_file(&stem(path));
    (place.is_none(), place, path.to_owned())
}

fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(Error::read(folder))?;
    files.retain(|path| path.is_file());
    files.sort_by_cached_key(|path| file_order(path));
    Ok(files)
}

/// The files of a folder that hold rows, in the order in which they are read.
pub(crate) fn row_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(files(folder)?.into_iter().filter(|path| holds_rows(path)).collect())
}

#[derive(Default)]
struct Loader {
    library: Library,
    faults: Vec<Fault>,
    own: bool,
    strict: bool,
}

impl Loader {
    fn bundled(&mut self) {
        let mut files: Vec<_> = BUNDLED_FILES
            .iter()
            .map(|(name, bytes)| (Path::new(name), bytes))
            .filter(|(path, _)| holds_rows(path))
            .collect();
        files.sort_by_cached_key(|(path, _)| file_order(path));
        files.into_iter().for_each(|(path, bytes)| self.rows(path, bytes));
        Statistics::trusted(BUNDLED_STATISTICS)
            .into_iter()
            .for_each(|statistics| self.library.add_statistics(statistics));
    }

    /// A single file may stand in for a folder.
    fn folder(&mut self, folder: &Path) -> Result<()> {
        if !folder.is_dir() {
            return self.file(folder);
        }
        for path in files(folder)? {
            let is_misnamed = ["csv", "tsv", "rtf", "doc", "docx"].contains(&&*file::extension(&path))
                && Category::from_file(&stem(&path)).is_some();
            if holds_rows(&path) || path.ends_with(statistics::FILE_NAME) {
                if let Err(error) = self.file(&path) {
                    self.faults.push(error.into());
                }
            } else if is_misnamed {
                self.faults
                    .push(Error::data(&path, "not read; save it as plain text, with no extension or as .txt").into());
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &Path) -> Result<()> {
        if file::extension(path) == "stats" {
            let advice =
                |cause| Error::data(path, format!("{cause}; restore the file, or delete it and run `tabiya annotate`"));
            self.library.add_statistics(Statistics::read(&text::read(path, statistics::MAX_FILE)?).map_err(advice)?);
        } else {
            self.rows(path, &text::read_bytes(path, text::MAX_FILE)?);
        }
        Ok(())
    }

    fn rows(&mut self, path: &Path, bytes: &[u8]) {
        let (content, file) = (text::decode(bytes), Arc::<str>::from(stem(path)));
        if content.contains('\0') {
            self.faults.push(Error::data(path, "this is not a text file of rows; save it as UTF-8").into());
            return;
        }
        let filed_under = Category::from_file(&file).map(|(category, _)| category);
        let (mut found, mut rows) = (Vec::new(), 0);
        for (number, row::Row { line, label, fault }) in row::read_all(&content) {
            rows += 1;
            found.extend(fault.clone().map(|fault| (number, fault)));
            if label.name().is_some_and(text::is_spoiled) {
                found.push((number, "the name has bytes that are not UTF-8; save the file as UTF-8".into()));
            }
            if line.len() > 0 {
                let category = filed_under.unwrap_or_else(|| self.library.category_for(&line, &label));
                let variation = Variation { line, label, category, file: file.clone(), own: self.own, fault };
                if self.strict && variation.class() != category.class() {
                    found.push((
                        number,
                        format!(
                            "the line is {}, and {} holds {} games",
                            variation.class().code(),
                            category.code(),
                            category.class().code()
                        ),
                    ));
                }
                self.library.add(variation);
            }
        }
        if rows == 0 && text::lines(&content).any(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#'))
        {
            found.push((1, "the file holds no rows; one looks like `e2e4c7c5,Sicilian`".into()));
        }
        if self.strict {
            found.extend(row::departures(bytes));
            found.sort_by_key(|(number, _)| *number);
        }
        self.faults.extend(found.iter().map(|(number, cause)| Fault::in_row(path, *number, cause)));
    }
}
