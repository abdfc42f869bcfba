//! The one check before any output: it must cost the user no input, and no file of another kind.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::kind::{self, Kind};
use super::stored::Stored;
use super::{file, tbk};
use crate::error::{Error, Result};

/// Refuses an output that is one of the inputs, or that holds something other than `kind`.
pub(crate) fn check(output: &Path, kind: Kind, inputs: &[PathBuf]) -> Result<()> {
    check_inputs(output, inputs)?;
    let named = Kind::by_extension(output);
    if let Some(named) = named.filter(|&named| kind.is_book() && named != kind) {
        return Err(Error::Usage(format!(
            "{} is named as {named}, but this command would write {kind} there; give -o the right extension. \
             A book is written as .tbk, .bin or .abk, and `tabiya export` also writes PGN",
            output.display()
        )));
    }
    if file::is_standard(output) || !fs::metadata(output).is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(());
    }
    let stored = Stored::open(output)?;
    let found = Kind::of(&stored.head(kind::HEAD)?);
    tbk::refuse_later_version(&stored)?;
    // What has the right name and no other meaning is an earlier output, perhaps a damaged one.
    let is_earlier = named == Some(kind) && (found == Kind::Text || (found == Kind::Unknown && kind.is_book()));
    // A Polyglot book may have any name, and that of a richer form asks for it.
    let is_upgraded = found == Kind::Polyglot && kind.is_book() && named == Some(kind);
    if found == kind || is_earlier || is_upgraded {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "{} holds {found}, which would be overwritten by {kind}; give -o another name, or delete the file first",
        output.display()
    )))
}

/// Refuses to replace hours of an engine's work by a book that has none.
pub(crate) fn check_ungrown(output: &Path) -> Result<()> {
    let book = output.is_file().then(|| Stored::open(output).and_then(tbk::Reader::open_unchecked));
    if book.and_then(Result::ok).is_some_and(|book| book.notes().nodes.is_some()) {
        return Err(Error::Usage(format!(
            "{} has been grown, and its evaluations would be lost; give -o another name and `tabiya merge` the two, \
             or delete the file first",
            output.display()
        )));
    }
    Ok(())
}

/// Refuses an output folder that is one of the inputs.
pub(crate) fn check_folder(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    if inputs.iter().any(|input| input.is_dir() && same_file::is_same_file(input, output).unwrap_or(false)) {
        return Err(Error::Usage(format!("{} is also an input; give -o another folder", output.display())));
    }
    Ok(())
}

/// Refuses to go on where the shell has sent standard output to one of the inputs.
pub(crate) fn check_stdout(inputs: &[PathBuf]) -> Result<()> {
    check_inputs(Path::new("-"), inputs)
}

/// Refuses an output that is one of the inputs, under any name. `-` is standard input or output.
pub(crate) fn check_inputs(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Some(written) = regular_file(output, Handle::stdout) else { return Ok(()) };
    for input in inputs {
        if regular_file(input, Handle::stdin).is_some_and(|read| read == written) {
            let name = if file::is_standard(input) { "standard input".into() } else { input.display().to_string() };
            return Err(Error::Usage(format!(
                "{name} is also an input, and would be overwritten; send the output to another file"
            )));
        }
    }
    Ok(())
}

/// Terminals and pipes can be read and written at once.
fn regular_file(path: &Path, standard: fn() -> std::io::Result<Handle>) -> Option<Handle> {
    if file::is_standard(path) {
        return standard().ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()));
    }
    path.is_file().then(|| Handle::from_path(path).ok())?
}
