//! `tabiya export`

use std::path::PathBuf;

use clap::{Args, value_parser};
use shakmaty::Color;

use super::choosing::Choosing;
use super::console;
use super::context::{Books, Context, select, side, steering};
use super::conversion::{Conversion, kind_of};
use crate::book::{Book, Library, OpenBook};
use crate::bundled::{USUAL_RATING, club};
use crate::chess::{Label, Line};
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats::{Destination, pgn};
use crate::make::merge::{MergeInput, MergeOptions};
use crate::make::{PickedMoves, copy_statistics, opening_of};
use crate::names::Catalog;
use crate::study::store;
use crate::text::counted;

/// Write the library or a book as a .tbk, Polyglot or ABK book, as PGN or as a library folder
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya export -o tabiya.bin\n  tabiya export --policy strongest --positions 5000 -o small.bin\n  tabiya export --opening french -o french/\n  tabiya export --book games.tbk -o tree.pgn"
)]
pub(super) struct Export {
    #[command(flatten)]
    books: Books,
    #[command(flatten)]
    choosing: Choosing,
    /// Keep only the likeliest positions, by the moves of --against or else of the book and of club players
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Keep only the moves of a game's first so many plies
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_ply: Option<u32>,
    /// Keep only this side's moves
    #[arg(long, visible_alias = "colour", value_parser = side(), ignore_case = true)]
    color: Option<Color>,
    /// OUT.tbk, OUT.bin, OUT.abk, OUT.pgn or DIR/; `-` prints PGN
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Export {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let Some(kind) = kind_of(&self.output).or(files::is_standard(&self.output).then_some(FileKind::Lines)) else {
            let output = self.output.display();
            return Err(Error::Usage(format!("{output} is of no known kind; end -o with .tbk, .abk, .bin, .pgn or /")));
        };
        let Choosing { policy, against, experience, .. } = &self.choosing;
        let inputs = [&self.books.book[..], against, experience].concat();
        let conversion = Conversion::claim(&self.output, kind, &inputs, context)?;
        let book = context.book(&self.books.book)?;
        let has_limits = self.positions.or(self.max_ply).is_some() || self.color.is_some();
        let books = if has_limits || policy.is_some() || !against.is_empty() || !experience.is_empty() {
            if kind == FileKind::Library && (policy.is_some() || self.color.is_some()) {
                return Err(Error::Usage("a folder's rows cannot keep --policy or --color; write a .tbk".into()));
            }
            vec![self.picked(&book)?]
        } else if !kind.is_book() && self.books.book.is_empty() {
            return self.write_rows(book.library(), conversion.destination.as_ref());
        } else if let Some(steering) = steering(&book, self.choosing.opening.as_deref())? {
            vec![opening_of(&book, &steering)?]
        } else {
            book.books().to_vec()
        };
        let inputs = books.into_iter().map(|book| MergeInput { book, is_old: false }).collect();
        conversion.run(inputs, MergeOptions::FIRST, book.library())
    }

    fn picked(&self, book: &Book) -> Result<OpenBook> {
        let opponent = self.choosing.opponent(book)?;
        let player = self.choosing.player(book, opponent.as_ref())?;
        let opponents = match opponent {
            Some(opponent) => vec![opponent],
            None => vec![book.clone(), book.with_only(club(USUAL_RATING))],
        };
        let picked = PickedMoves {
            player: &player,
            opponents: &opponents,
            colors: &self.color.map_or(Color::ALL.to_vec(), |color| vec![color]),
            positions: self.positions.map_or(usize::MAX, |positions| positions as usize),
            max_ply: self.max_ply.map_or(usize::MAX, |plies| plies as usize),
        };
        picked.book()
    }

    /// The library's named lines, as they are.
    fn rows(&self, library: &Library) -> Result<Vec<(Line, Label)>> {
        let variations: Vec<_> = match &self.choosing.opening {
            Some(query) => select(library, query)?.variations(library).collect(),
            None => library.variations().iter().collect(),
        };
        // A faulty row has been reported, and its name does not belong to its legal beginning.
        let sound = variations.into_iter().filter(|row| row.fault.is_none());
        let rows: Vec<(Line, Label)> = sound.map(|row| (Line::clone(&row.line), row.label.clone())).collect();
        if rows.is_empty() {
            return Err(Error::Data("there are no lines to export; check --library".into()));
        }
        Ok(rows)
    }

    /// As games in a PGN file, or else in a folder with their statistics.
    fn write_rows(&self, library: &Library, file: Option<&Destination>) -> Result<()> {
        let rows = self.rows(library)?;
        let Some(file) = file else {
            console::note(store(Some(&self.output), &rows)?);
            return copy_statistics(library, &self.output, self.choosing.opening.is_some());
        };
        let games: String = rows.iter().map(|(line, label)| pgn::write_line(line, Some(label))).collect();
        file.replace(pgn::with_checksum(&games).as_bytes())?;
        console::note(format!("{} written to {}", counted(rows.len(), "game", "games"), self.output.display()));
        Ok(())
    }
}
