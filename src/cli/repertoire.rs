//! The arguments that name a repertoire.

use std::path::Path;

use clap::Args;

use super::console::Progress;
use super::context::Side;
use crate::book;
use crate::error::{Error, Result};
use crate::format::guard;
use crate::library::Library;
use crate::study::Repertoire;

#[derive(Args)]
pub(super) struct Owner {
    /// The side that you play
    #[arg(long, visible_alias = "colour", value_enum, ignore_case = true)]
    pub(super) color: Side,
}

impl Owner {
    pub(super) fn open(&self, path: &Path, library: &Library) -> Result<Repertoire> {
        guard::check_stdout(&[path.to_owned()])?;
        let source = book::open(path, library, &mut Progress::default())?.source;
        let repertoire = Repertoire::new(source, self.color.color())?;
        if repertoire.is_empty() {
            return Err(Error::Unmet(format!("{}: the repertoire has no moves to play", path.display())));
        }
        Ok(repertoire)
    }
}
