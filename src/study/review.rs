//! Where each of a player's games left the repertoire, and who left it.

use std::cmp::Reverse;
use std::path::PathBuf;

use shakmaty::{ByColor, Chess, Color, Move, Position};

use super::Repertoire;
use crate::book::Book;
use crate::chess::{Key, KeyMap, Line, Outcome, Results};
use crate::error::Result;
use crate::formats::pgn::Game;
use crate::formats::{GameFilter, Summary, collect_games, is_one_player, read_filtered};
use crate::report::Report;

/// To meet a position again, or to lose the game, counts as much as to lose so many centipawns in it.
const MEETING: i32 = 100;

/// Who played the move after which the game was not in the repertoire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeftBy {
    Us,
    Them,
    /// This side, in a game in which the player's side is not known.
    Side(Color),
    /// The repertoire had no more moves.
    Nobody,
}

#[derive(Clone, Debug)]
pub(crate) struct Departure {
    /// The moves of the game before it.
    pub(crate) ply: usize,
    pub(crate) by: LeftBy,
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
    /// As far as the reply to its last departure.
    moves: Vec<Move>,
    /// A game that transposes back into the repertoire can leave it again.
    pub(crate) departures: Vec<Departure>,
}

impl Reviewed {
    fn is_played_by(&self, name: &str, side: Color) -> bool {
        self.players[side].as_ref().is_some_and(|own| own == name || is_one_player(own, name))
    }

    /// The game up to the position in which it left.
    pub(crate) fn line_to(&self, departure: &Departure) -> Line {
        Line::new(self.start.as_deref().cloned().unwrap_or_default()).followed_by(&self.moves[..departure.ply])
    }
}

#[derive(Debug)]
pub(crate) struct Review {
    pub(crate) games: Vec<Reviewed>,
    pub(crate) summary: Summary,
    /// Where no player was named, and the games are one player's who does not always have the colour.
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
    /// White's.
    pub(crate) results: Results,
}

/// A position in which the player was to move, and did not know what to play.
#[derive(Debug)]
pub(crate) struct Lesson {
    pub(crate) line: Line,
    pub(crate) games: usize,
    /// In all those games together.
    pub(crate) centipawns_lost: i32,
}

pub(crate) fn review(
    repertoire: &Repertoire,
    paths: &[PathBuf],
    filter: &GameFilter,
    report: &mut dyn Report,
) -> Result<Review> {
    // A game may take a longer way to a position than the repertoire does.
    let max_plies = 2 * repertoire.graph.reached().map(|index| repertoire.graph.ply(index) + 1).max().unwrap_or(1);
    let (games, summary) = read_filtered(paths, filter, report, |filter, report| {
        collect_games(paths, filter, report, |game, start, summary| {
            Some(follow(repertoire, game, start, max_plies, summary))
        })
    })?;
    let mut review = Review { games, summary, inferred_player: None };
    if filter.player.is_some() {
        return Ok(review);
    }
    match whose_games(&review.games, repertoire.color()) {
        Ownership::HasTheColor => {}
        Ownership::Named(name) => {
            review.games.retain(|game| game.is_played_by(&name, repertoire.color()));
            review.inferred_player = Some(name);
        }
        Ownership::Unknown => {
            report.warn("the games do not show which side is yours; name yourself with --player, once for each name");
            for departure in review.games.iter_mut().flat_map(|game| &mut game.departures) {
                departure.by = match departure.by {
                    LeftBy::Us => LeftBy::Side(repertoire.color()),
                    LeftBy::Them => LeftBy::Side(!repertoire.color()),
                    other => other,
                };
            }
        }
    }
    Ok(review)
}

fn follow(repertoire: &Repertoire, game: &Game, start: Chess, max_plies: usize, summary: &mut Summary) -> Reviewed {
    let mut steps = Vec::new();
    let fault = game.main_line(start.clone(), max_plies, |step| steps.push(step));
    repertoire.graph.fetch_positions(steps.iter().map(|step| step.after));
    let mut departures = Vec::new();
    let mut is_inside = true;
    for (ply, step) in steps.iter().enumerate() {
        let was_inside = std::mem::replace(&mut is_inside, repertoire.has(step.after));
        if was_inside && !is_inside {
            let has_moves = repertoire.moves(step.before).next().is_some();
            let by = match step.mover == repertoire.color() {
                true if has_moves || repertoire.avoids(step.before, step.mv) => LeftBy::Us,
                false if has_moves => LeftBy::Them,
                _ => LeftBy::Nobody,
            };
            departures.push(Departure { ply, by, played: step.mv, key: step.before });
        }
        // Chapters may all start from positions of their own, which the game first has to reach.
        if is_inside && matches!(departures[..], [Departure { ply: 0, by: LeftBy::Nobody, .. }]) {
            departures.clear();
        }
    }
    // A fault after the game has left changes nothing.
    summary.note_faults(fault.filter(|_| is_inside));
    let moves = steps.iter().take(departures.last().map_or(0, |last| last.ply + 2)).map(|step| step.mv).collect();
    Reviewed {
        number: game.number().unwrap_or(0),
        players: ByColor { white: game.tag("White"), black: game.tag("Black") },
        outcome: game.outcome(),
        start: (start != Chess::default()).then(|| Box::new(start)),
        moves,
        departures,
    }
}

/// Whose games they are, where no player was named.
enum Ownership {
    /// As far as the games show, the player has the repertoire's colour in all of them.
    HasTheColor,
    Named(String),
    Unknown,
}

/// The owner is the one player who is in every game that has names.
fn whose_games(games: &[Reviewed], color: Color) -> Ownership {
    let named: Vec<&Reviewed> = games.iter().filter(|game| game.players.iter().any(Option::is_some)).collect();
    let Some(first) = named.first() else { return Ownership::HasTheColor };
    let is_in_all =
        |name: &&String| named.iter().all(|game| Color::ALL.into_iter().any(|side| game.is_played_by(name, side)));
    match Vec::from_iter(first.players.iter().flatten().filter(is_in_all))[..] {
        [one, other] if !is_one_player(one, other) => Ownership::Unknown,
        _ if keeps_side(&named, first, color) => Ownership::HasTheColor,
        [name] => Ownership::Named(name.clone()),
        _ => Ownership::Unknown,
    }
}

fn keeps_side(named: &[&Reviewed], first: &Reviewed, side: Color) -> bool {
    match &first.players[side] {
        Some(name) => named.iter().all(|game| game.is_played_by(name, side)),
        None => named.iter().all(|game| game.players[side].is_none()),
    }
}

impl Review {
    /// The positions most worth learning next, by how often they came and by what the player's moves there lost.
    pub(crate) fn lessons(&self, color: Color, book: &Book, limit: usize) -> Vec<Lesson> {
        let mut lessons = KeyMap::<Lesson>::default();
        for game in &self.games {
            let Some(departure) = game.departures.first().filter(|first| !matches!(first.by, LeftBy::Side(_))) else {
                continue;
            };
            let before = game.line_to(departure);
            let is_ours = before.position().turn() == color;
            let line = if is_ours { before } else { before.with(departure.played) };
            let loss =
                game.moves.get(line.len()).and_then(|&mv| book.loss(line.key(), line.position(), mv)).unwrap_or(0);
            let is_lost = game.outcome.is_some_and(|outcome| outcome.seen_by(color) == Outcome::Loss);
            let lesson = lessons.entry(line.key()).or_insert(Lesson { line, games: 0, centipawns_lost: 0 });
            lesson.games += 1;
            lesson.centipawns_lost = lesson.centipawns_lost.saturating_add(loss + MEETING * i32::from(is_lost));
        }
        let mut lessons = Vec::from_iter(lessons.into_values());
        let urgency = |lesson: &Lesson| i64::from(MEETING) * lesson.games as i64 + i64::from(lesson.centipawns_lost);
        lessons.sort_by_key(|lesson| (Reverse(urgency(lesson)), lesson.line.len(), lesson.line.key()));
        lessons.truncate(limit);
        lessons
    }

    /// Where we left the repertoire, the moves with which opponents did, or where it ended; the commonest first.
    pub(crate) fn recurrences(&self, by: LeftBy, limit: usize) -> Vec<Recurrence> {
        let mut groups = foldhash::HashMap::<(Key, Option<Move>), Vec<(&Reviewed, &Departure)>>::default();
        for game in &self.games {
            for departure in game.departures.iter().filter(|departure| departure.by == by) {
                // There is one move to remember in a position, whatever was played in its place.
                let mv = (by == LeftBy::Them).then_some(departure.played);
                groups.entry((departure.key, mv)).or_default().push((game, departure));
            }
        }
        let mut groups = Vec::from_iter(groups.into_values());
        groups.sort_by_key(|group| (Reverse(group.len()), group[0].0.number, group[0].1.ply));
        groups.into_iter().take(limit).map(recurrence).collect()
    }
}

fn recurrence(group: Vec<(&Reviewed, &Departure)>) -> Recurrence {
    let mut played = Vec::new();
    for (_, departure) in &group {
        if !played.contains(&departure.played) {
            played.push(departure.played);
        }
    }
    played.sort_by_cached_key(|&mv| Reverse(group.iter().filter(|(_, other)| other.played == mv).count()));
    let mut results = Results::default();
    for outcome in group.iter().filter_map(|(game, _)| game.outcome) {
        results += Results::of(outcome);
    }
    let (game, departure) = group[0];
    Recurrence { line: game.line_to(departure), games: group.len(), played, results }
}
