//! The arguments that name a repertoire.

use std::path::PathBuf;

use clap::Args;

use super::console::Progress;
use super::context::Side;
use crate::book::Library;
use crate::chess::Line;
use crate::error::{Error, Result};
use crate::formats::{self, check_stdout};
use crate::study::Repertoire;

#[derive(Args)]
pub(super) struct Owner {
    /// The side that you play
    #[arg(long, visible_alias = "colour", value_enum, ignore_case = true)]
    pub(super) color: Side,
}

/// The words of `--moves`.
pub(super) fn read_moves(words: &[String]) -> Result<Line> {
    Line::read(&words.join(" ")).map_err(|cause| Error::Data(format!("--moves, {cause}")))
}

impl Owner {
    pub(super) fn open(&self, paths: &[PathBuf], library: &Library) -> Result<Repertoire> {
        check_stdout(paths)?;
        let source = formats::open_repertoire(paths, self.color.color(), library, &mut Progress::default())?;
        let repertoire = Repertoire::new(source, self.color.color())?;
        if repertoire.is_empty() {
            let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(", ");
            return Err(Error::Unmet(format!("{names}: the repertoire has no moves to play")));
        }
        Ok(repertoire)
    }
}
