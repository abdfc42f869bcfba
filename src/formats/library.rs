//! Loading and checking a library folder.

use std::fs;
use std::path::{Path, PathBuf};

use super::{open_tbk, write_tbk};
use crate::book::{BOOK_FILE, BookBytes, Collection, Library, TbkReader, statistics};
use crate::error::{Error, Result};
use crate::files::{self, FileKind, Output};
use crate::names::{Variation, row, variation};
use crate::report::Report;
use crate::text::{self, printable};

fn sorted_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(Error::read(folder))?;
    files.retain(|path| path.is_file());
    files.sort_by_cached_key(|path| variation::file_order(path));
    Ok(files)
}

/// A folder's row files and statistics. A new, empty file is none of them yet, whatever its name.
pub(crate) fn files_read(folder: &Path) -> Vec<PathBuf> {
    sorted_files(folder)
        .unwrap_or_default()
        .into_iter()
        .filter(|path| row::is_row_file(path) || path.ends_with(BOOK_FILE) || path.ends_with(statistics::FILE_NAME))
        .filter(|path| path.metadata().is_ok_and(|found| found.len() > 0))
        .collect()
}

/// The files of a folder that hold rows, in the order in which they are read.
pub(crate) fn row_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(sorted_files(folder)?.into_iter().filter(|path| row::is_row_file(path)).collect())
}

pub(crate) struct LibraryLoader<'a> {
    /// Finds the category of a row whose file is not named after one.
    names: &'a Library,
    /// By default with its journal.
    open_statistics: fn(BookBytes) -> Result<TbkReader>,
    /// Whether departures from the classic format are faults.
    strict: bool,
    variations: Vec<Variation>,
    statistics: Option<TbkReader>,
    /// What was wrong in a file, and did not stop the rest from loading.
    faults: Vec<Error>,
}

impl<'a> LibraryLoader<'a> {
    pub(crate) fn new(names: &'a Library) -> LibraryLoader<'a> {
        LibraryLoader {
            names,
            open_statistics: open_tbk,
            strict: false,
            variations: Vec::new(),
            statistics: None,
            faults: Vec::new(),
        }
    }

    pub(crate) fn strict(self, strict: bool) -> LibraryLoader<'a> {
        LibraryLoader { strict, ..self }
    }

    pub(crate) fn without_journal(self) -> LibraryLoader<'a> {
        LibraryLoader { open_statistics: TbkReader::open, ..self }
    }

    /// One folder as a library. Its faults are warnings.
    pub(crate) fn load(mut self, folder: &Path, report: &mut dyn Report) -> Result<Library> {
        self.read_folder(folder)?;
        self.report_faults(report);
        Ok(Library::of_folder(self.variations, self.statistics))
    }

    /// The library of names, with a folder's rows as the user's own. A folder that cannot be read is a warning too.
    pub(crate) fn load_own(mut self, folder: &Path, report: &mut dyn Report) -> Library {
        if let Err(error) = self.read_folder(folder) {
            self.faults.push(error);
        }
        self.report_faults(report);
        self.names.clone().with_own(self.variations, self.statistics)
    }

    /// Counts the rows that it has read, and lists their faults with any damage in the statistics.
    pub(crate) fn check(mut self) -> (usize, Vec<Error>) {
        self.faults.extend(self.statistics.and_then(|book| book.all().find_map(Result::err)));
        (self.variations.len(), self.faults)
    }

    fn report_faults(&self, report: &mut dyn Report) {
        for fault in &self.faults {
            report.warn(&printable(&fault.to_string()));
        }
    }

    /// A single file may stand in for a folder.
    pub(crate) fn read_folder(&mut self, folder: &Path) -> Result<()> {
        if !folder.is_dir() {
            return self.file(folder);
        }
        let statistics_file = if folder.join(BOOK_FILE).exists() { BOOK_FILE } else { statistics::FILE_NAME };
        let mut paths = sorted_files(folder)?;
        // Statistics as text need the rows.
        paths.sort_by_key(|path| path.ends_with(statistics::FILE_NAME));
        for path in paths {
            let is_misnamed = ["csv", "tsv", "rtf", "doc", "docx"].contains(&&*files::extension(&path))
                && variation::category_of_file(&path).is_some();
            if row::is_row_file(&path) || path.ends_with(statistics_file) {
                if let Err(error) = self.file(&path) {
                    self.faults.push(error);
                }
            } else if is_misnamed {
                self.faults.push(Error::data(&path, "not read; save it as plain text, with no extension or as .txt"));
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &Path) -> Result<()> {
        if files::extension(path) == "stats" {
            let content = files::read_text(path, statistics::MAX_FILE)?;
            let text = statistics::TextStatistics::read(&content).map_err(|cause| {
                Error::data(path, format!("{cause}; restore the file, or delete it and run `tabiya annotate`"))
            })?;
            let book = text.to_book(&Collection::new(&self.variations, None))?;
            self.statistics = Some(TbkReader::open(write_tbk(&book, Output::scratch(path)?)?.into_stored()?)?);
        } else if path.ends_with(BOOK_FILE) {
            self.statistics = Some((self.open_statistics)(BookBytes::open(path)?)?);
        } else {
            let bytes = files::read(path, files::MAX_TEXT)?;
            if let Some(kind) = FileKind::by_signature(&bytes) {
                return Err(Error::data(path, format!("it is {kind}, and not a text file of rows")));
            }
            self.read_rows(path, &bytes);
        }
        Ok(())
    }

    pub(crate) fn read_rows(&mut self, path: &Path, bytes: &[u8]) {
        let (variations, mut faults) = variation::read_file(path, &files::decode(bytes), self.strict, |line, label| {
            self.names.category_for(line, label)
        });
        if self.strict {
            faults.extend(departures(bytes));
            faults.sort_by_key(|(number, _)| *number);
        }
        self.variations.extend(variations);
        for (number, cause) in faults {
            self.faults.push(Error::Data(format!("{}:{number}: {cause}", path.display())));
        }
    }
}

/// Where a file departs from the classic format, by line number.
pub(crate) fn departures(bytes: &[u8]) -> Vec<(usize, String)> {
    let content = files::decode(bytes);
    let written: Vec<&str> = text::lines(&content).map(|(_, row)| row).collect();
    let mut rows = row::read_all(&content).peekable();
    let mut found = Vec::new();
    if encoding_rs::Encoding::for_bom(bytes).is_some() {
        found.push((1, "the file starts with a byte order mark; save it as ASCII".to_owned()));
    }
    let mut count = 0;
    for (number, &text) in (1..).zip(&written) {
        let mut note = |cause: &str| found.push((number, cause.to_owned()));
        let Some((_, row)) = rows.next_if(|(at, _)| *at == number) else {
            if !text.is_empty() || number < written.len() {
                note("the classic format has no comments, titles or empty rows");
            }
            continue;
        };
        count += 1;
        if count == row::CLASSIC_ROWS + 1 {
            note("the classic format has at most 200 rows a file; continue in a numbered file");
        }
        let classic = row::write(&row.line, &row.label);
        if !text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
            note("the classic format is printable ASCII");
        } else if row.line.moves().iter().any(|mv| mv.is_promotion()) {
            note("the classic format has no promotion");
        } else if row.fault.is_none() && text.split_inclusive(',').next() != classic.split_inclusive(',').next() {
            note(&format!("the classic format writes this row as `{classic}`"));
        }
    }
    found
}
