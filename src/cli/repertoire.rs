//! The arguments that name a repertoire.

use std::path::PathBuf;

use clap::Args;
use shakmaty::Color;

use super::console::Progress;
use super::context::side;
use crate::book::{Library, OpenBook};
use crate::chess::Line;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::{self, GameFilter, check_stdout, collect_games};
use crate::study::Repertoire;

#[derive(Args)]
pub(super) struct Owner {
    /// The side that you play [default: the file's Orientation]
    #[arg(long, visible_alias = "colour", value_parser = side(), ignore_case = true)]
    color: Option<Color>,
}

/// The words of `--moves`.
pub(super) fn read_moves(words: &[String]) -> Result<Line> {
    Line::read(&words.join(" ")).map_err(|cause| Error::Data(format!("--moves, {cause}")))
}

impl Owner {
    /// Without the flag, the side that all the chapters of the files agree on.
    pub(super) fn color(&self, paths: &[PathBuf]) -> Result<Color> {
        if let Some(color) = self.color {
            return Ok(color);
        }
        for path in paths.iter().filter(|path| !files::is_standard(path) && !OpenBook::is_built_in(path)) {
            path.metadata().map_err(Error::read(path))?;
        }
        // A pipe can be read only once.
        let files = if paths.iter().all(|path| path.is_file()) { paths } else { &[] };
        let read = collect_games(files, &GameFilter::default(), &mut Vec::new(), |game, _, _| game.orientation());
        match read.unwrap_or_default().0[..] {
            [first, ref others @ ..] if others.iter().all(|&side| side == first) => Ok(first),
            [] => Err(Error::Usage(
                "no Orientation tag says which side you play; add --color white or --color black".into(),
            )),
            _ => Err(Error::Usage("the chapters are for both sides; add --color white or --color black".into())),
        }
    }

    pub(super) fn open(&self, paths: &[PathBuf], library: &Library) -> Result<Repertoire> {
        check_stdout(paths)?;
        let color = self.color(paths)?;
        let source = formats::open_repertoire(paths, color, library, &mut Progress::default())?;
        let repertoire = Repertoire::new(source, color)?;
        if repertoire.is_empty() {
            let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(", ");
            return Err(Error::Unmet(format!("{names}: the repertoire has no moves to play")));
        }
        Ok(repertoire)
    }
}
