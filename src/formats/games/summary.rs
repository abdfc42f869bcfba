//! Accounts for every game that is read.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use shakmaty::{CastlingMode, Chess, Color};

use super::filter::{Criterion, Rejection};
use super::player::{self, NameMatch};
use super::{Chapters, GameFilter, PlayerFilter, VariantFilter};
use crate::chess::side_name;
use crate::formats::pgn::{Game, Unplayable};
use crate::report::Report;
use crate::text::{counted, excerpt};

const MAX_PLAYERS_NAMED: usize = 5;

/// Why a game is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Not(VariantFilter),
    BadFen,
    Fails(Criterion),
    NoTag(Criterion),
    UnclearTag(Criterion),
    NoResult,
    Truncated,
    Illustration,
    OtherColor,
}

/// What became of the games.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    games: u64,
    skipped: BTreeMap<Reason, u64>,
    /// For each criterion, the first tag that was unclear.
    examples: BTreeMap<Criterion, String>,
    /// Each name that fitted the filter's player, with its games that were not left out.
    players: BTreeMap<NameMatch, u64>,
    /// Games whose `Result` tag contradicts the result after their moves.
    contradictory: u64,
    /// Lines that end at a null move.
    null_moves: u64,
    faulty: u64,
    /// Not yet reported.
    faults: Vec<String>,
}

impl Summary {
    /// Counts a game, and returns its starting position unless it has to be skipped.
    pub(crate) fn admit(&mut self, game: &Game, filter: &GameFilter) -> Option<Chess> {
        self.games += 1;
        self.faults.extend(game.encoding_fault());
        self.start_of(game, filter).inspect_err(|&reason| *self.skipped.entry(reason).or_default() += 1).ok()
    }

    fn start_of(&mut self, game: &Game, filter: &GameFilter) -> Result<Chess, Reason> {
        if game.is_truncated() {
            return Err(Reason::Truncated);
        }
        let name_match = filter.player.as_ref().map(|player| self.find_player(game, player)).transpose()?;
        judge_chapter(game, filter.chapters)?;
        filter.judge(game).map_err(|(criterion, rejection)| self.reject(game, criterion, rejection))?;
        if filter.needs_result && game.outcome().is_none() {
            return Err(Reason::NoResult);
        }
        let start = match filter.variant {
            VariantFilter::Standard => game.start(),
            VariantFilter::Chess960 => game.start_in(CastlingMode::Chess960),
            VariantFilter::Either => game.any_start(),
        };
        let start = start.map_err(|cause| match cause {
            Unplayable::Variant => Reason::Not(filter.variant),
            Unplayable::Fen(fault) => {
                self.faults.push(fault);
                Reason::BadFen
            }
        })?;
        if let Some(name_match) = name_match {
            *self.players.entry(name_match).or_default() += 1;
        }
        if game.has_two_outcomes() {
            self.contradictory += 1;
        }
        Ok(start)
    }

    fn reject(&mut self, game: &Game, criterion: Criterion, rejection: Rejection) -> Reason {
        match rejection {
            Rejection::Fails => Reason::Fails(criterion),
            Rejection::NoTag => Reason::NoTag(criterion),
            Rejection::Unclear(name) => {
                let example = || format!("[{name} \"{}\"]", excerpt(&game.tag(name).unwrap_or_default()));
                self.examples.entry(criterion).or_insert_with(example);
                Reason::UnclearTag(criterion)
            }
        }
    }

    /// The name under which the player has the wanted colour; White's if it fits both.
    fn find_player(&mut self, game: &Game, player: &PlayerFilter) -> Result<NameMatch, Reason> {
        let mut found = None;
        for side in [Color::Black, Color::White] {
            let Some(name_match) = player.name_match(game, side) else { continue };
            self.players.entry(name_match.clone()).or_default();
            if player.color.is_none_or(|color| color == side) {
                found = Some(name_match);
            }
        }
        found.ok_or(Reason::Fails(Criterion::Player))
    }

    /// A better filter, where these games show that the first took too many or none. It says why.
    pub(crate) fn corrected(&self, filter: &GameFilter, report: &mut dyn Report) -> Option<GameFilter> {
        let mut corrected = filter.clone();
        let others = corrected.player.as_mut().map(|player| player.rule_out(self.players.keys())).unwrap_or_default();
        if let Some(other) = others.first() {
            report.warn(&format!(
                "the games have that very name, so longer ones such as \"{}\" are taken for other players",
                excerpt(other)
            ));
            return Some(corrected);
        }
        // lichess shows a new chapter from White's side, and not everybody turns it.
        if let Chapters::Repertoire(Some(color)) = filter.chapters
            && self.used() == 0
            && self.skipped.contains_key(&Reason::OtherColor)
        {
            report.warn(&format!("no chapter is seen from {}'s side, so all are taken", side_name(color)));
            return Some(GameFilter { chapters: Chapters::Repertoire(None), ..corrected });
        }
        None
    }

    /// Whether games were left out for another reason than that they are no part of the repertoire.
    pub(crate) fn has_unusable_games(&self) -> bool {
        self.skipped.keys().any(|reason| !matches!(reason, Reason::Illustration | Reason::OtherColor))
    }

    pub(crate) fn note_faults(&mut self, faults: impl IntoIterator<Item = String>) {
        let before = self.faults.len();
        self.faults.extend(faults);
        if self.faults.len() > before {
            self.faulty += 1;
        }
    }

    /// For a remark on a game that is read whole all the same.
    pub(crate) fn warn(&mut self, message: String) {
        self.faults.push(message);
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
        for (reason, games) in batch.skipped {
            *self.skipped.entry(reason).or_default() += games;
        }
        for (criterion, example) in batch.examples {
            self.examples.entry(criterion).or_insert(example);
        }
        for (name, games) in batch.players {
            *self.players.entry(name).or_default() += games;
        }
        for fault in &batch.faults {
            report.warn(fault);
        }
    }

    pub(crate) fn used(&self) -> u64 {
        self.games - self.skipped.values().sum::<u64>()
    }

    pub(crate) fn has_skipped_games(&self) -> bool {
        !self.skipped.is_empty()
    }

    /// The games with a line that a fault cut short.
    pub(crate) fn faulty(&self) -> u64 {
        self.faulty
    }

    pub(crate) fn null_moves(&self) -> u64 {
        self.null_moves
    }

    /// The criterion that left out most games, if any left one out. It prints as its flag.
    pub(crate) fn strictest_filter(&self) -> Option<Criterion> {
        let mut totals: BTreeMap<Criterion, u64> = BTreeMap::new();
        for (reason, games) in &self.skipped {
            if let Reason::Fails(criterion) | Reason::NoTag(criterion) | Reason::UnclearTag(criterion) = *reason {
                *totals.entry(criterion).or_default() += games;
            }
        }
        totals.into_iter().max_by_key(|&(_, games)| games).map(|(criterion, _)| criterion)
    }

    fn write_players(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<&NameMatch> = self.players.keys().filter(|&name| self.players[name] > 0).collect();
        if !names
            .chunk_by(|one, other| one.alias == other.alias)
            .any(|group| player::are_several(&Vec::from_iter(group.iter().map(|name| name.written.as_str()))))
        {
            return Ok(());
        }
        names.sort_by_key(|&name| Reverse(self.players[name]));
        write!(f, "; {} fits several players:", Criterion::Player)?;
        for (index, &name) in names.iter().take(MAX_PLAYERS_NAMED).enumerate() {
            let separator = if index == 0 { "" } else { "," };
            write!(f, "{separator} \"{}\" ({})", excerpt(&name.written), self.players[name])?;
        }
        if names.len() > MAX_PLAYERS_NAMED {
            write!(f, " and {} more", names.len() - MAX_PLAYERS_NAMED)?;
        }
        Ok(())
    }
}

fn judge_chapter(game: &Game, chapters: Chapters) -> Result<(), Reason> {
    match chapters {
        Chapters::Repertoire(_) if game.is_illustration() => Err(Reason::Illustration),
        Chapters::Repertoire(Some(color)) if game.orientation() == Some(!color) => Err(Reason::OtherColor),
        _ => Ok(()),
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} read", counted(self.games, "game", "games"))?;
        for (reason, games) in &self.skipped {
            write!(f, ", {games} skipped {reason}")?;
            if let Reason::UnclearTag(criterion) = reason {
                write!(f, " (such as {})", self.examples[criterion])?;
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
            Reason::Not(VariantFilter::Standard) => write!(f, "as Chess960 or another variant"),
            Reason::Not(VariantFilter::Chess960) => write!(f, "as standard chess or another variant"),
            Reason::Not(VariantFilter::Either) => write!(f, "as another variant"),
            Reason::BadFen => write!(f, "for a bad FEN"),
            Reason::Fails(criterion) => write!(f, "by {criterion}"),
            Reason::NoTag(criterion) => write!(f, "without the tag for {criterion}"),
            Reason::UnclearTag(criterion) => write!(f, "for a tag that {criterion} cannot read"),
            Reason::Truncated => write!(f, "where an archive breaks off"),
            Reason::NoResult => write!(f, "without a result"),
            Reason::Illustration => write!(f, "as model games or exercises"),
            Reason::OtherColor => write!(f, "as chapters for the other colour"),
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
