//! The user's own lines: where they are kept, and how they are added, imported, renamed and removed.

mod change;
mod import;
mod store;

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::book::Library;
use crate::bundled;
use crate::error::{Error, Result};
use crate::formats::LibraryLoader;
use crate::report::Report;

pub(crate) use change::{OwnLines, RowChange, change, name_after};
pub(crate) use import::{Importer, LeftOut};
pub(crate) use store::store;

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

/// `folder`, or that of the user's own lines.
pub(crate) fn folder_or_home(folder: Option<&Path>) -> Result<PathBuf> {
    folder.map_or_else(home, |folder| Ok(folder.to_owned()))
}

/// One folder alone, or else the bundled lines and the user's own. Faults in rows are warnings.
pub(crate) fn load(folder: Option<&Path>, report: &mut dyn Report) -> Result<Library> {
    let bundled = bundled::library();
    let loader = LibraryLoader::new(&bundled);
    if let Some(folder) = folder {
        return loader.load(folder, report);
    }
    match home() {
        Ok(home) if home.exists() => Ok(loader.load_own(&home, report)),
        _ => Ok(bundled),
    }
}

/// Counts the rows of a file or folder, or of the bundled library, and lists their faults.
pub(crate) fn check(path: Option<&Path>, strict: bool) -> Result<(usize, Vec<Error>)> {
    let bundled = bundled::library();
    let mut loader = LibraryLoader::new(&bundled).strict(strict);
    match path {
        Some(path) => loader.read_folder(path)?,
        None => {
            for file in bundled::ROWS {
                loader.read_rows(Path::new(file.name), file.text.as_bytes());
            }
        }
    }
    Ok(loader.check())
}
