//! A random sample of a suite's positions, in memory that does not grow with the suite.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;

use shakmaty::Chess;

use crate::chess::Line;
use crate::error::{Error, Result};
use crate::format::pgn::{self, Game};
use crate::format::{epd, file, unpack};
use crate::play::Dice;

/// Up to `count` of an EPD file's positions, or of the ends of a PGN file's games, in random order.
pub(super) fn from_suite(path: &Path, count: usize, seed: u64) -> Result<Vec<Chess>> {
    let mut sample = Sample { count, dice: Dice::seeded(seed), offered: 0, kept: BTreeMap::new() };
    unpack::each_text(path, &mut file::open(path)?, &Cell::new(0), &mut |name, text| {
        let mut text = BufReader::new(text);
        let head = text.fill_buf().map_err(|cause| Error::data(path, cause))?;
        if is_pgn(name, head) {
            return pgn::each_game(name.as_ref(), &mut text, |game| sample.offer(|| end_of(&game)));
        }
        epd::each_row(text, |row| sample.offer(|| row.position())).map_err(|cause| Error::data(name.as_ref(), cause))
    })?;
    Ok(sample.kept.into_values().collect())
}

fn is_pgn(name: &str, head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let file_name = Path::new(name).file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let last_kind = file_name.rsplit('.').find(|part| ["pgn", "epd"].contains(part));
    last_kind == Some("pgn") || head.starts_with(b"[") || head.starts_with(b"1.")
}

fn end_of(game: &Game) -> Result<Chess> {
    let start = game.start().map_err(|_| Error::Data(game.message("its FEN or variant is not standard chess")))?;
    let mut line = Line::new(start.clone());
    match game.main_line(start, usize::MAX, |step| line.push(step.mv)) {
        Some(fault) => Err(Error::Data(fault)),
        None => Ok(line.position().clone()),
    }
}

/// Each position draws a ticket, and the lowest tickets stay.
struct Sample {
    count: usize,
    dice: Dice,
    offered: u64,
    kept: BTreeMap<Ticket, Chess>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ticket {
    lot: u64,
    /// Parts equal lots.
    serial: u64,
}

impl Sample {
    /// Reads the position only if its ticket is among the lowest so far.
    fn offer<E>(&mut self, read: impl FnOnce() -> Result<Chess, E>) -> Result<(), E> {
        let ticket = Ticket { lot: self.dice.below(u64::MAX), serial: self.offered };
        self.offered += 1;
        let is_full = self.kept.len() >= self.count;
        if is_full && self.kept.last_key_value().is_none_or(|(highest, _)| *highest < ticket) {
            return Ok(());
        }
        self.kept.insert(ticket, read()?);
        if is_full {
            self.kept.pop_last();
        }
        Ok(())
    }
}
