//! Loading and checking a library's files, bundled or on disk.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use etcetera::BaseStrategy;

use super::collection::{BOOK_FILE, Statistics};
use super::variation::{self, Variation};
use super::{Library, bundled};
use crate::chess::printable;
use crate::error::{Error, Result};
use crate::format::kind::FileKind;
use crate::format::stored::BookBytes;
use crate::format::{file, row, statistics, tbk};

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
    load_with(folder, tbk::TbkReader::open)
}

/// As [`load`], with the caller's way to open the statistics.
pub(crate) fn load_with(folder: Option<&Path>, open_book: OpenTbk) -> Result<(Library, Vec<Fault>)> {
    let mut loader = Loader::new(open_book);
    if let Some(folder) = folder {
        loader.folder(folder)?;
        return Ok((Library::new(loader.variations, loader.statistics), loader.faults));
    }
    if let Ok(home) = home()
        && home.exists()
        && let Err(error) = loader.folder(&home)
    {
        loader.faults.push(error.into());
    }
    Ok((Library::joined(loader.variations, loader.statistics), loader.faults))
}

/// Counts the rows of a file or folder, or of the bundled library, and lists their faults.
pub(crate) fn check(path: Option<&Path>, strict: bool) -> Result<(usize, Vec<Fault>)> {
    let mut loader = Loader { strict, ..Loader::new(tbk::TbkReader::open) };
    match path {
        Some(path) => loader.folder(path)?,
        None => {
            for (name, bytes) in bundled::ROWS {
                loader.rows(Path::new(name), bytes);
            }
        }
    }
    if let Statistics::Book(book) = &loader.statistics {
        loader.faults.extend(book.all().find_map(Result::err).map(Fault::from));
    }
    Ok((loader.variations.len(), loader.faults))
}

fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(Error::read(folder))?;
    files.retain(|path| path.is_file());
    files.sort_by_cached_key(|path| variation::file_order(path));
    Ok(files)
}

/// A folder's row files and statistics. A new, empty file is none of them yet, whatever its name.
pub(crate) fn files_read(folder: &Path) -> Vec<PathBuf> {
    let is_read =
        |path: &PathBuf| row::is_row_file(path) || path.ends_with(BOOK_FILE) || path.ends_with(statistics::FILE_NAME);
    let has_content = |path: &PathBuf| path.metadata().is_ok_and(|found| found.len() > 0);
    files(folder).unwrap_or_default().into_iter().filter(is_read).filter(has_content).collect()
}

/// The files of a folder that hold rows, in the order in which they are read.
pub(super) fn row_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(files(folder)?.into_iter().filter(|path| row::is_row_file(path)).collect())
}

type OpenTbk = fn(BookBytes) -> Result<tbk::TbkReader>;

struct Loader {
    open_book: OpenTbk,
    variations: Vec<Variation>,
    statistics: Statistics,
    faults: Vec<Fault>,
    strict: bool,
}

impl Loader {
    fn new(open_book: OpenTbk) -> Loader {
        Loader { open_book, variations: Vec::new(), statistics: Statistics::None, faults: Vec::new(), strict: false }
    }
    /// A single file may stand in for a folder.
    fn folder(&mut self, folder: &Path) -> Result<()> {
        if !folder.is_dir() {
            return self.file(folder);
        }
        let statistics_file = if folder.join(BOOK_FILE).exists() { BOOK_FILE } else { statistics::FILE_NAME };
        for path in files(folder)? {
            let is_misnamed = ["csv", "tsv", "rtf", "doc", "docx"].contains(&&*file::extension(&path))
                && variation::category_of_file(&path).is_some();
            if row::is_row_file(&path) || path.ends_with(statistics_file) {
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
            let content = file::read_text(path, statistics::MAX_FILE)?;
            self.statistics = Statistics::Text(statistics::Statistics::read(&content).map_err(advice)?);
        } else if path.ends_with(BOOK_FILE) {
            self.statistics = Statistics::Book((self.open_book)(BookBytes::open(path)?)?);
        } else {
            let bytes = file::read(path, file::MAX_TEXT)?;
            if let Some(kind) = FileKind::by_signature(&bytes) {
                return Err(Error::data(path, format!("it is {kind}, and not a text file of rows")));
            }
            self.rows(path, &bytes);
        }
        Ok(())
    }

    fn rows(&mut self, path: &Path, bytes: &[u8]) {
        let names = Library::bundled();
        let (variations, faults) =
            variation::read_file(path, bytes, self.strict, |line, label| names.category_for(line, label));
        self.variations.extend(variations);
        self.faults.extend(faults.iter().map(|(number, cause)| Fault::in_row(path, *number, cause)));
    }
}
