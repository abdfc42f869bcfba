//! The failures that end a job. Each kind has its own exit status.

use std::io;
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// The job ran, and found nothing, too little, or faults.
    #[error("{0}")]
    Unmet(String),
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Data(String),
    #[error("cannot read {}: {source}; check the path and its permissions", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("the engine {} {}", path.display(), cannot_start(source))]
    Start { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}; check the folder, its permissions and the free space", path.display())]
    Write { path: PathBuf, source: io::Error },
}

impl Error {
    pub(crate) fn read(path: &Path) -> impl Fn(io::Error) -> Error {
        move |source| Error::Read { path: path.to_owned(), source }
    }

    pub(crate) fn write(path: &Path) -> impl Fn(io::Error) -> Error {
        move |source| Error::Write { path: path.to_owned(), source }
    }

    /// Unusable input that has no file, or whose message names it already.
    pub(crate) fn invalid(cause: impl std::fmt::Display) -> Error {
        Error::Data(cause.to_string())
    }

    /// Unusable content in a file.
    pub(crate) fn data(path: &Path, cause: impl std::fmt::Display) -> Error {
        Error::Data(format!("{}: {cause}", path.display()))
    }
}

/// The words after an engine's name when it does not start.
pub(crate) fn cannot_start(cause: &io::Error) -> String {
    format!("cannot be started: {cause}; give the full path of a UCI engine")
}
