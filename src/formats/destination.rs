//! Every output is opened here. This refuses one that would cost the user an input or a file of another kind, and keeps
//! other writers out from before the first input is read until the file is replaced.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::pgn;
use crate::book::{BookBytes, tbk};
use crate::error::{Error, Result};
use crate::files::{self, FileKind, Lock, Output, is_stream};

/// A file that this job alone may replace.
#[derive(Debug)]
pub(crate) struct Destination {
    path: PathBuf,
    /// The job changes the file by design, so nothing in it needs protection from the job.
    is_in_place: bool,
    /// `None` for a stream.
    _lock: Option<Lock>,
}

impl Destination {
    /// For a new file of some kind, which may replace an earlier output.
    pub(crate) fn claim(path: &Path, kind: FileKind, inputs: &[PathBuf]) -> Result<Destination> {
        check_inputs(path, inputs)?;
        let destination = Destination { is_in_place: false, ..Destination::in_place(path)? };
        check_content(path, kind)?;
        match FileKind::by_extension(path) {
            Some(named) if kind.is_book() && named != kind => Err(Error::Usage(format!(
                "{} is named as {named}, but this command would write {kind} there; give -o the right extension. \
                 A book is written as .tbk, .bin or .abk, and `export` and `merge` also write PGN",
                path.display()
            ))),
            _ => Ok(destination),
        }
    }

    /// For a job that reads a file and changes it.
    pub(crate) fn in_place(path: &Path) -> Result<Destination> {
        let lock = if is_stream(path) { None } else { Some(Lock::take(path)?) };
        Ok(Destination { path: path.to_owned(), is_in_place: true, _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_in_place(&self) -> bool {
        self.is_in_place
    }

    pub(crate) fn output(&self) -> Result<Output> {
        Output::new(&self.path)
    }

    /// Puts `content` there in one step.
    pub(crate) fn replace(&self, content: &[u8]) -> Result<()> {
        let mut output = self.output()?;
        output.write(content)?;
        output.commit()
    }
}

/// Opens a log to append to, unless that would spoil a file of another kind.
pub(crate) fn open_log(path: &Path) -> Result<File> {
    let found = match existing(path)? {
        Some(stored) => Some(FileKind::of(&stored.head(FileKind::HEAD)?)),
        None => FileKind::by_extension(path),
    };
    if let Some(kind) = found.filter(|&kind| kind != FileKind::Text) {
        return Err(Error::Usage(format!("{} is {kind}, which a log would spoil; name another file", path.display())));
    }
    File::options().create(true).append(true).open(path).map_err(Error::write(path))
}

/// `None` where there is nothing to lose.
fn existing(path: &Path) -> Result<Option<BookBytes>> {
    let has_content =
        !files::is_standard(path) && fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0);
    has_content.then(|| BookBytes::open(path)).transpose()
}

fn check_content(output: &Path, kind: FileKind) -> Result<()> {
    let Some(stored) = existing(output)? else { return Ok(()) };
    tbk::refuse_later_version(&stored)?;
    let found = FileKind::of(&stored.head(FileKind::HEAD)?);
    let is_well_named = FileKind::by_extension(output) == Some(kind);
    // Text that has the right name and no other meaning is an earlier output, perhaps a damaged one.
    let is_earlier = is_well_named && found == FileKind::Text;
    // A Polyglot book may be replaced by the format that the file's extension names.
    let is_upgraded = found == FileKind::Polyglot && kind.is_book() && is_well_named;
    let content = if found != kind && !is_earlier && !is_upgraded {
        found.to_string()
    } else if kind == FileKind::Lines
        && !pgn::is_unedited(BufReader::new(stored.stream())).map_err(Error::read(output))?
    {
        "somebody's lines, variations or comments".into()
    } else {
        return Ok(());
    };
    Err(Error::Usage(format!(
        "{} holds {content}, which would be overwritten by {kind}; give -o another name, or delete the file first",
        output.display()
    )))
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
fn check_inputs(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Some(written) = regular_file(output, Handle::stdout) else { return Ok(()) };
    for input in inputs {
        if regular_file(input, Handle::stdin).is_some_and(|read| read == written) {
            let name = if files::is_standard(input) { "standard input".into() } else { input.display().to_string() };
            return Err(Error::Usage(format!(
                "{name} is also an input, and would be overwritten; send the output to another file"
            )));
        }
    }
    Ok(())
}

/// Terminals and pipes can be read and written at once.
fn regular_file(path: &Path, standard: fn() -> std::io::Result<Handle>) -> Option<Handle> {
    if files::is_standard(path) {
        return standard().ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()));
    }
    path.is_file().then(|| Handle::from_path(path).ok())?
}
