//! What `export` and `merge` share: books in, and one book of any form out.

use std::path::{self, Path, PathBuf};

use super::console::{self, Progress};
use super::context::Context;
use crate::book::Library;
use crate::error::Result;
use crate::files::FileKind;
use crate::formats::{Destination, check_folder};
use crate::make::BookWriter;
use crate::make::merge::{MergeInput, MergeOptions, merge};
use crate::names::Catalog;
use crate::study::store;

pub(super) struct Conversion<'a> {
    output: &'a Path,
    kind: FileKind,
    /// `None` for a library folder.
    pub(super) destination: Option<Destination>,
}

/// The form that an output's name asks for, if it is one that a book can be written in.
pub(super) fn kind_of(output: &Path) -> Option<FileKind> {
    if output.is_dir() || output.to_string_lossy().ends_with(path::is_separator) {
        return Some(FileKind::Library);
    }
    FileKind::by_extension(output)
        .filter(|kind| matches!(kind, FileKind::Tbk | FileKind::Polyglot | FileKind::Abk | FileKind::Lines))
}

impl<'a> Conversion<'a> {
    /// Before the books are read. The output may be none of `inputs`.
    pub(super) fn claim(output: &'a Path, kind: FileKind, inputs: &[PathBuf], context: &Context) -> Result<Self> {
        let destination = if kind == FileKind::Library {
            check_folder(output, &[inputs, context.folder.as_slice()].concat())?;
            None
        } else {
            Some(Destination::claim(output, kind, &context.inputs(inputs))?)
        };
        Ok(Conversion { output, kind, destination })
    }

    pub(super) fn run(&self, inputs: Vec<MergeInput>, rules: MergeOptions, library: &Library) -> Result<()> {
        let names =
            inputs.iter().map(|input| Path::new(&input.book.name).file_name().unwrap_or_default().to_string_lossy());
        let title = Vec::from_iter(names).join(", ");
        let writer = match &self.destination {
            Some(destination) => BookWriter::create(destination, self.kind)?.titled(title),
            None => BookWriter::for_rows(),
        };
        let mut written = merge(inputs, writer, rules, &mut Progress::default())?;
        if self.destination.is_none() {
            let rows = written.rows.drain(..).map(|line| {
                let label = library.name_of(line.keys()).unwrap_or_default();
                (line, label)
            });
            console::note(store(Some(self.output), &Vec::from_iter(rows))?);
        }
        console::note_written(None, &written, self.output);
        Ok(())
    }
}
