//! Where each of a player's games left the repertoire, and who left it.

use std::cmp::Reverse;
use std::path::PathBuf;

use shakmaty::{ByColor, Chess, Color, Move};

use super::Repertoire;
use crate::chess::{Key, Line, Outcome, excerpt, side_name};
use crate::error::{Error, Result};
use crate::format::pgn::{self, Batch, Files, Game};
use crate::games::{GameFilter, Summary};
use crate::report::{Report, total_size};

/// Games are held in memory until it is known whose they are.
const MAX_GAMES: usize = 2_000_000;

/// Who played the move after which the game was not in the repertoire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leaver {
    Us,
    Them,
    /// The repertoire had no more moves.
    Nobody,
}

#[derive(Clone, Debug)]
pub(crate) struct Departure {
    /// The moves of the game before it.
    pub(crate) ply: usize,
    pub(crate) by: Leaver,
    pub(crate) played: Move,
    /// The position that it was played in.
    pub(crate) key: Key,
}

#[derive(Debug)]
pub(crate) struct Reviewed {
    /// From 1, through all the files.
    pub(crate) number: u64,
    pub(crate) players: ByColor<Option<String>>,
    /// White's.
    pub(crate) outcome: Option<Outcome>,
    /// `None` is the standard start.
    start: Option<Box<Chess>>,
    moves: Vec<Move>,
    /// A game that transposes back into the repertoire can leave it again.
    pub(crate) departures: Vec<Departure>,
}

impl Reviewed {
    /// The game up to the position in which it left.
    pub(crate) fn line_to(&self, departure: &Departure) -> Line {
        let mut line = Line::new(self.start.as_deref().cloned().unwrap_or_default());
        for &mv in &self.moves[..departure.ply] {
            line.push(mv);
        }
        line
    }
}

#[derive(Debug)]
pub(crate) struct Review {
    pub(crate) games: Vec<Reviewed>,
    pub(crate) summary: Summary,
    /// Where no player was named and the games are one player's, in both colours.
    pub(crate) inferred_player: Option<String>,
}

/// The games that left in the same way.
#[derive(Debug)]
pub(crate) struct Recurrence {
    /// To the position, as the first of them came to it.
    pub(crate) line: Line,
    pub(crate) games: usize,
    /// The commonest first.
    pub(crate) played: Vec<Move>,
}

pub(crate) fn review(
    repertoire: &Repertoire,
    paths: &[PathBuf],
    filter: &GameFilter,
    report: &mut dyn Report,
) -> Result<Review> {
    // A game may take a longer way to a position than the repertoire does.
    let max_plies = 2 * (0..repertoire.graph.len()).map(|index| repertoire.graph.ply(index) + 1).max().unwrap_or(1);
    let work = |_: &mut (), batch: &Batch| {
        let mut summary = Summary::default();
        let mut games = Vec::new();
        for game in batch.games() {
            if let Some(start) = summary.admit(&game, filter) {
                games.push(follow(repertoire, &game, start, max_plies, &mut summary));
            }
        }
        Ok((games, summary))
    };
    let mut review = Review { games: Vec::new(), summary: Summary::default(), inferred_player: None };
    report.stage("reading games", total_size(paths));
    pgn::scan(Files { paths, truncation: filter.truncation }, &mut [()], work, |(games, summary), consumed| {
        review.games.extend(games);
        review.summary.absorb(summary, report);
        report.progress(consumed);
        if review.games.len() > MAX_GAMES {
            return Err(Error::Data(format!("there are over {MAX_GAMES} games to review; name the player")));
        }
        Ok(())
    })?;
    if filter.player.is_none() {
        review.inferred_player = owner(&review.games, repertoire.color, report);
    }
    if review.inferred_player.is_some() {
        review.games.retain(|game| game.players[repertoire.color] == review.inferred_player);
    }
    Ok(review)
}

fn follow(repertoire: &Repertoire, game: &Game, start: Chess, max_plies: usize, summary: &mut Summary) -> Reviewed {
    let mut moves = Vec::new();
    let mut departures = Vec::new();
    let mut is_inside = true;
    let fault = game.main_line(start.clone(), max_plies, |step| {
        if is_inside && !repertoire.has(step.after) {
            let has_moves = repertoire.moves(step.before).next().is_some();
            let by = match step.mover == repertoire.color {
                true if has_moves || repertoire.avoids(step.before, step.mv) => Leaver::Us,
                false if has_moves => Leaver::Them,
                _ => Leaver::Nobody,
            };
            departures.push(Departure { ply: moves.len(), by, played: step.mv, key: step.before });
        }
        is_inside = repertoire.has(step.after);
        // Chapters may all start from positions of their own, which the game first has to reach.
        if is_inside && matches!(departures[..], [Departure { ply: 0, by: Leaver::Nobody, .. }]) {
            departures.clear();
        }
        moves.push(step.mv);
    });
    // A fault after the game has left changes nothing.
    summary.note_faults(fault.filter(|_| is_inside));
    moves.truncate(departures.last().map_or(0, |last| last.ply));
    moves.shrink_to_fit();
    Reviewed {
        number: game.number().unwrap_or(0),
        players: ByColor { white: game.tag("White"), black: game.tag("Black") },
        outcome: game.outcome(),
        start: (start != Chess::default()).then(|| Box::new(start)),
        moves,
        departures,
    }
}

/// The one player who is in every game, where that leaves some games out.
fn owner(games: &[Reviewed], color: Color, report: &mut dyn Report) -> Option<String> {
    let plays = |name: &String, game: &Reviewed, side: Color| game.players[side].as_ref() == Some(name);
    let has = |name: &String, side: Color| games.iter().any(|game| plays(name, game, side));
    let is_in_all = |name: &&String| games.iter().all(|game| Color::ALL.iter().any(|&side| plays(name, game, side)));
    let regulars: Vec<&String> = games.first()?.players.iter().flatten().filter(is_in_all).collect();
    let side = side_name(color);
    match regulars[..] {
        [name] if !has(name, color) => {
            report.warn(&format!(
                "\"{}\" is in every game, and never has {side}; these are the opponents' moves",
                excerpt(name)
            ));
        }
        [name] if has(name, !color) => return Some(name.clone()),
        [name, _] if has(name, color) && has(name, !color) => {
            report.warn(&format!(
                "two players have both colours here, and whoever has {side} is taken for you; name the player"
            ));
        }
        _ => {}
    }
    None
}

impl Review {
    /// The positions in which we left the repertoire, the commonest first.
    pub(crate) fn forgotten(&self, limit: usize) -> Vec<Recurrence> {
        self.recurrences(Leaver::Us, limit)
    }

    /// The moves with which opponents left it.
    pub(crate) fn surprises(&self, limit: usize) -> Vec<Recurrence> {
        self.recurrences(Leaver::Them, limit)
    }

    fn recurrences(&self, by: Leaver, limit: usize) -> Vec<Recurrence> {
        let mut groups = foldhash::HashMap::<(Key, Option<Move>), Vec<(&Reviewed, &Departure)>>::default();
        for game in &self.games {
            for departure in game.departures.iter().filter(|departure| departure.by == by) {
                // There is one move to remember in a position, whatever was played in its place.
                let mv = (by == Leaver::Them).then_some(departure.played);
                groups.entry((departure.key, mv)).or_default().push((game, departure));
            }
        }
        let mut groups = Vec::from_iter(groups.into_values());
        groups.sort_by_key(|group| (Reverse(group.len()), group[0].0.number, group[0].1.ply));
        let recurrence = |group: Vec<(&Reviewed, &Departure)>| {
            let mut played = Vec::new();
            for (_, departure) in &group {
                if !played.contains(&departure.played) {
                    played.push(departure.played);
                }
            }
            played.sort_by_cached_key(|&mv| Reverse(group.iter().filter(|(_, other)| other.played == mv).count()));
            let (game, departure) = group[0];
            Recurrence { line: game.line_to(departure), games: group.len(), played }
        };
        groups.into_iter().take(limit).map(recurrence).collect()
    }
}
