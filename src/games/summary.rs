//! Accounts for every game that is read.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use shakmaty::{CastlingMode, Chess};

use super::filter::{Criterion, Rejection};
use super::{GameFilter, Variant, player};
use crate::chess::{counted, excerpt};
use crate::format::pgn::{Game, Unplayable};
use crate::report::Report;

const MAX_PLAYERS_NAMED: usize = 5;

/// Why a game is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Not(Variant),
    BadFen,
    Fails(Criterion),
    NoTag(Criterion),
    UnclearTag(Criterion),
    NoResult,
    Truncated,
}

/// The games left out for one reason.
#[derive(Debug, Default)]
struct Skipped {
    games: u64,
    /// The first tag that was unclear.
    example: Option<String>,
}

/// What became of the games.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) games: u64,
    skipped: BTreeMap<Reason, Skipped>,
    /// The games of each name that fitted the filter's player.
    players: BTreeMap<String, u64>,
    /// Games whose `Result` tag contradicts the result after their moves.
    contradictory: u64,
    /// Lines that end at a null move.
    pub(crate) null_moves: u64,
    /// Games with a line that a fault cut short.
    pub(crate) faulty: u64,
    /// Not yet reported.
    pub(crate) faults: Vec<String>,
}

impl Summary {
    /// Counts a game, and returns its starting position unless it has to be skipped.
    pub(crate) fn admit(&mut self, game: &Game, filter: &GameFilter) -> Option<Chess> {
        self.games += 1;
        if game.is_truncated() {
            self.skip(Reason::Truncated);
            return None;
        }
        if let Err((criterion, rejection)) = filter.judge(game) {
            self.reject(game, criterion, rejection);
            return None;
        }
        if filter.needs_result && game.outcome().is_none() {
            self.skip(Reason::NoResult);
            return None;
        }
        let start = match filter.variant {
            Variant::Standard => game.start(),
            Variant::Chess960 => game.start_in(CastlingMode::Chess960),
            Variant::Either => game.any_start(),
        };
        match start {
            Ok(start) => {
                self.note_player(game, filter);
                if game.has_two_outcomes() {
                    self.contradictory += 1;
                }
                return Some(start);
            }
            Err(Unplayable::Variant) => self.skip(Reason::Not(filter.variant)),
            Err(Unplayable::Fen(fault)) => {
                self.faults.push(fault);
                self.skip(Reason::BadFen)
            }
        };
        None
    }

    fn skip(&mut self, reason: Reason) -> &mut Skipped {
        let skipped = self.skipped.entry(reason).or_default();
        skipped.games += 1;
        skipped
    }

    fn reject(&mut self, game: &Game, criterion: Criterion, rejection: Rejection) {
        let skipped = self.skip(match rejection {
            Rejection::Fails => Reason::Fails(criterion),
            Rejection::NoTag => Reason::NoTag(criterion),
            Rejection::Unclear(_) => Reason::UnclearTag(criterion),
        });
        if let Rejection::Unclear(name) = rejection
            && skipped.example.is_none()
        {
            skipped.example = Some(format!("[{name} \"{}\"]", excerpt(&game.tag(name).unwrap_or_default())));
        }
    }

    fn note_player(&mut self, game: &Game, filter: &GameFilter) {
        let side = filter.player.as_ref().and_then(|player| player.side_in(game));
        if let Some(name) = side.and_then(|side| player::name_of(game, side)) {
            *self.players.entry(name).or_default() += 1;
        }
    }

    pub(crate) fn note_faults(&mut self, faults: impl IntoIterator<Item = String>) {
        let before = self.faults.len();
        self.faults.extend(faults);
        if self.faults.len() > before {
            self.faulty += 1;
        }
    }

    /// For a game whose moves have been read.
    pub(crate) fn note_null_moves(&mut self, game: &Game) {
        self.null_moves += game.null_moves();
    }

    /// Adds a batch's figures, and reports its faults.
    pub(crate) fn absorb(&mut self, batch: Summary, report: &mut dyn Report) {
        self.games += batch.games;
        self.faulty += batch.faulty;
        self.contradictory += batch.contradictory;
        self.null_moves += batch.null_moves;
        for (reason, skipped) in batch.skipped {
            let total = self.skipped.entry(reason).or_default();
            total.games += skipped.games;
            total.example = total.example.take().or(skipped.example);
        }
        for (name, games) in batch.players {
            *self.players.entry(name).or_default() += games;
        }
        for fault in &batch.faults {
            report.warn(fault);
        }
    }

    pub(crate) fn used(&self) -> u64 {
        self.games - self.skipped.values().map(|skipped| skipped.games).sum::<u64>()
    }

    /// The criterion that left out most games, if any left one out. It prints as its flag.
    pub(crate) fn strictest_filter(&self) -> Option<Criterion> {
        let mut totals: BTreeMap<Criterion, u64> = BTreeMap::new();
        for (reason, skipped) in &self.skipped {
            if let Reason::Fails(criterion) | Reason::NoTag(criterion) | Reason::UnclearTag(criterion) = *reason {
                *totals.entry(criterion).or_default() += skipped.games;
            }
        }
        totals.into_iter().max_by_key(|&(_, games)| games).map(|(criterion, _)| criterion)
    }

    fn write_players(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<&str> = self.players.keys().map(String::as_str).collect();
        if !player::are_several(&names) {
            return Ok(());
        }
        names.sort_by_key(|&name| Reverse(self.players[name]));
        write!(f, "; {} fits several players:", Criterion::Player)?;
        for (index, &name) in names.iter().take(MAX_PLAYERS_NAMED).enumerate() {
            let separator = if index == 0 { "" } else { "," };
            write!(f, "{separator} \"{}\" ({})", excerpt(name), self.players[name])?;
        }
        if names.len() > MAX_PLAYERS_NAMED {
            write!(f, " and {} more", names.len() - MAX_PLAYERS_NAMED)?;
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} read", counted(self.games, "game", "games"))?;
        for (reason, skipped) in &self.skipped {
            write!(f, ", {} skipped {reason}", skipped.games)?;
            if let Some(example) = &skipped.example {
                write!(f, " (such as {example})")?;
            }
        }
        if self.faulty > 0 {
            write!(f, ", {} cut short by a fault", self.faulty)?;
        }
        if self.contradictory > 0 {
            write!(f, ", {} with a Result tag that overrules the result after the moves", self.contradictory)?;
        }
        if self.null_moves > 0 {
            write!(f, ", {} at a null move", counted(self.null_moves, "line ends", "lines end"))?;
        }
        self.write_players(f)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::Not(Variant::Standard) => write!(f, "as Chess960 or another variant"),
            Reason::Not(Variant::Chess960) => write!(f, "as standard chess or another variant"),
            Reason::Not(Variant::Either) => write!(f, "as another variant"),
            Reason::BadFen => write!(f, "for a bad FEN"),
            Reason::Fails(criterion) => write!(f, "by {criterion}"),
            Reason::NoTag(criterion) => write!(f, "without the tag for {criterion}"),
            Reason::UnclearTag(criterion) => write!(f, "for a tag that {criterion} cannot read"),
            Reason::Truncated => write!(f, "where an archive breaks off"),
            Reason::NoResult => write!(f, "without a result"),
        }
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Criterion::Player => "--player",
            Criterion::MinElo => "--min-elo",
            Criterion::MaxElo => "--max-elo",
            Criterion::Since => "--since",
            Criterion::Until => "--until",
            Criterion::TimeControl => "--time-control",
        })
    }
}
