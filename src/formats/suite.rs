//! Opening suites as match runners read them: EPD or PGN, of any size, and perhaps packed.

use std::cell::Cell;
use std::fmt;
use std::io::{BufReader, Read};
use std::path::Path;

use shakmaty::CastlingMode;

use super::epd;
use super::pgn::{self, Game, Unplayable};
use crate::chess::{Label, Line, Score};
use crate::error::{Error, Result};
use crate::files::{self, FileKind, each_text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SuiteFormat {
    #[default]
    Epd,
    Pgn,
}

#[derive(Clone, Debug)]
pub(crate) struct SuiteOpening {
    /// From an EPD row it has no moves.
    pub(crate) line: Line,
    /// From White's side.
    pub(crate) score: Option<Score>,
}

impl SuiteOpening {
    pub(crate) fn write(&self, form: SuiteFormat, label: Option<&Label>) -> String {
        match form {
            SuiteFormat::Epd => epd::write(self.line.position(), self.score) + "\n",
            SuiteFormat::Pgn => pgn::write_opening(&self.line, label, self.score),
        }
    }
}

/// A row or a game. Reading it is the costly part, and is left to the caller.
pub(crate) enum SuiteEntry<'a> {
    Row(&'a str, epd::EpdRow<'a>),
    Game(Game<'a>),
}

impl SuiteEntry<'_> {
    /// Standard chess or Chess960, where the `expected` one settles a doubt. An error names the file and the line.
    pub(crate) fn read(&self, expected: CastlingMode) -> Result<SuiteOpening> {
        match self {
            SuiteEntry::Row(_, row) => {
                let fields = row.fields(expected).map_err(|cause| Error::Data(self.message(cause)))?;
                Ok(SuiteOpening { score: fields.score(), line: Line::new(fields.position) })
            }
            SuiteEntry::Game(game) => {
                let start = game.start_in(expected).or_else(|_| game.any_start()).map_err(|cause| match cause {
                    Unplayable::Fen(fault) => Error::Data(fault),
                    Unplayable::Variant => Error::Data(game.message("is of a variant that Tabiya does not play")),
                })?;
                let (line, fault) = game.opening(start, usize::MAX);
                fault.map_or(Ok(SuiteOpening { score: game.recorded_score(&line), line }), |fault| {
                    Err(Error::Data(fault))
                })
            }
        }
    }

    pub(crate) fn message(&self, cause: impl fmt::Display) -> String {
        match self {
            SuiteEntry::Row(source, row) => format!("{source}: line {}: {cause}", row.number),
            SuiteEntry::Game(game) => game.message(cause),
        }
    }

    pub(crate) fn form(&self) -> SuiteFormat {
        if matches!(self, SuiteEntry::Row(..)) { SuiteFormat::Epd } else { SuiteFormat::Pgn }
    }
}

/// `consumed` grows by the bytes taken from the file.
pub(crate) fn each_entry(
    path: &Path,
    consumed: &Cell<u64>,
    mut visit: impl FnMut(SuiteEntry) -> Result<()>,
) -> Result<()> {
    each_text(path, &mut files::open(path)?, consumed, &mut |name, text| {
        let mut head = Vec::new();
        text.take(FileKind::HEAD as u64).read_to_end(&mut head).map_err(|cause| Error::data(path, cause))?;
        let mut text = BufReader::new(head.as_slice().chain(text));
        if is_pgn(name, &head) {
            return pgn::each_game(name.as_ref(), &mut text, |game| visit(SuiteEntry::Game(game)));
        }
        epd::each_row(name.as_ref(), text, |row| visit(SuiteEntry::Row(name, row)))
    })
}

pub(crate) fn is_pgn(name: &str, head: &[u8]) -> bool {
    match FileKind::of(head) {
        // PGN's reader says what a foreign file is.
        FileKind::Games | FileKind::Lines | FileKind::Foreign(_) => true,
        FileKind::Epd => false,
        _ => FileKind::inside_archive(Path::new(name)) == Some(FileKind::Lines),
    }
}

/// Whether a file starts as a suite does: with positions, or with several games that have no variations.
pub(crate) fn is_suite(path: &Path) -> bool {
    const ENTRIES_SEEN: usize = 200;
    let mut entries = 0;
    let mut games = 0;
    let mut verdict = None;
    // An error is how the visits are cut short, and one from the file shows when it is read properly.
    let _ = each_entry(path, &Cell::new(0), |entry| {
        entries += 1;
        match &entry {
            SuiteEntry::Row(..) => verdict = entry.read(CastlingMode::Standard).is_ok().then_some(true),
            SuiteEntry::Game(game) if game.has_variations() => verdict = Some(false),
            SuiteEntry::Game(_) => games += 1,
        }
        if verdict.is_some() || entries == ENTRIES_SEEN { Err(Error::Unmet(String::new())) } else { Ok(()) }
    });
    verdict.unwrap_or(games > 1)
}
