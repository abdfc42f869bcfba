//! A match from a runner's PGN: its games paired by opening, and its results by family.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;

use shakmaty::{ByColor, Color};

use super::naming::{Families, Namer};
use crate::chess::{Key, KeySet, Line, Outcome, Results, counted, excerpt};
use crate::error::{Error, Result};
use crate::format::pgn::{self, Batch, Files, Game};
use crate::games::{GameFilter, Summary};
use crate::library::Library;
use crate::report::{Report, total_size};

/// Games are held in memory until they are paired, at about a kilobyte each.
const MAX_GAMES: usize = 2_000_000;
/// Where no suite gave the opening, this much of a game names it.
const NAMING_PLIES: usize = 30;

struct Played {
    players: ByColor<String>,
    round: Option<String>,
    /// White's.
    outcome: Outcome,
    /// The suite's opening. Without one, the game's first moves.
    line: Line,
    has_opening: bool,
}

#[derive(Debug)]
pub(crate) struct Match {
    /// Whose results these are.
    pub(crate) player: String,
    pub(crate) opponents: Vec<String>,
    pub(crate) results: Results,
    /// By the player's points in both games, from none to two.
    pub(crate) pairs: [u64; 5],
    pub(crate) families: Families,
    /// Openings that were named by their likeness to another.
    pub(crate) guesses: u64,
    /// The distinct openings of the pairs that were not tied.
    pub(crate) decisive: Vec<Line>,
    pub(crate) summary: Summary,
}

/// For the named player, or else the first game's White.
pub(crate) fn read_match(
    paths: &[PathBuf],
    player: Option<&str>,
    filter: &GameFilter,
    library: &Library,
    report: &mut dyn Report,
) -> Result<Match> {
    let (mut games, summary) = read_games(paths, filter, report)?;
    let Some(first) = games.first() else { return Err(Error::Unmet(format!("there is no finished game: {summary}"))) };
    let find =
        |player: &str| games.iter().flat_map(|game| game.players.iter()).find(|name| name.eq_ignore_ascii_case(player));
    let named = player.map_or(Some(&first.players.white), find);
    let player = named.cloned().ok_or_else(|| {
        Error::Unmet(format!("nobody has that name; the first game is \"{}\"'s", excerpt(&first.players.white)))
    })?;
    let others = games.extract_if(.., |game| game.players.iter().all(|name| *name != player)).count();
    if others > 0 {
        let left_out = counted(others, "game of other players is", "games of other players are");
        report.warn(&format!("{left_out} left out; --player names whose match it is"));
    }
    if games.iter().any(|game| game.players.white == game.players.black) {
        let cause =
            format!("both sides of a game are called \"{}\"; give the engines names of their own", excerpt(&player));
        return Err(Error::Data(cause));
    }

    let side = |game: &Played| Color::from_white(game.players.white == player);
    let outcome = |game: &Played| game.outcome.seen_by(side(game));
    let mut results = Results::default();
    let mut opponents = Vec::new();
    let mut families = Families::default();
    let mut namer = Namer::new(library);
    for game in &games {
        results += Results::of(outcome(game));
        families.add(namer.label(&game.line)?.as_ref(), Some(outcome(game)));
        opponents.push(&game.players[!side(game)]);
    }
    opponents.sort();
    opponents.dedup();

    let mut pairs = [0; 5];
    let mut decisive = Vec::new();
    let mut seen = KeySet::default();
    for [one, other] in pair(&games) {
        let half_points = outcome(one) as usize + outcome(other) as usize;
        pairs[half_points] += 1;
        // Where a runner does not mark a suite's moves, they are among those that both games share.
        let shared = one.line.moves().iter().zip(other.line.moves()).take_while(|(one, other)| one == other).count();
        let opening = one.line.prefix(shared);
        if half_points != 2 && opening.key() != Key::START && seen.insert(opening.key()) {
            decisive.push(opening);
        }
    }
    let opponents = opponents.into_iter().cloned().collect();
    Ok(Match { player, opponents, results, pairs, families, guesses: namer.guesses, decisive, summary })
}

fn read_games(paths: &[PathBuf], filter: &GameFilter, report: &mut dyn Report) -> Result<(Vec<Played>, Summary)> {
    let work = |_: &mut (), batch: &Batch| {
        let mut summary = Summary::default();
        let games: Vec<Played> = batch.games().filter_map(|game| read_game(&game, filter, &mut summary)).collect();
        Ok((games, summary))
    };
    let mut games = Vec::new();
    let mut summary = Summary::default();
    report.stage("reading games", total_size(paths));
    pgn::scan(Files { paths, truncation: filter.truncation }, &mut [()], work, |(more, batch), consumed| {
        games.extend(more);
        summary.absorb(batch, report);
        report.progress(consumed);
        if games.len() > MAX_GAMES {
            Err(Error::Data(format!("the match is over the limit of {MAX_GAMES} games")))
        } else {
            Ok(())
        }
    })?;
    Ok((games, summary))
}

fn read_game(game: &Game, filter: &GameFilter, summary: &mut Summary) -> Option<Played> {
    let start = summary.admit(game, filter)?;
    let book_plies = game.book_plies();
    let has_opening = book_plies > 0 || Key::of(&start) != Key::START;
    let (line, fault) = game.opening(start, if has_opening { book_plies } else { NAMING_PLIES });
    summary.note_faults(fault);
    let name = |side: Color| game.tag(side.fold_wb("White", "Black")).unwrap_or("?".into());
    Some(Played {
        players: ByColor::new_with(name),
        round: game.tag("Round"),
        outcome: game.outcome()?,
        line,
        has_opening,
    })
}

/// Two games with the same opening and the colours changed. Games that run at once end in any order, and
/// an opening can come twice, so those of one round are paired first.
fn pair(games: &[Played]) -> Vec<[&Played; 2]> {
    #[derive(PartialEq, Eq, Hash)]
    struct Seat<'a> {
        opening: Option<Key>,
        round: Option<&'a str>,
        white: &'a str,
        black: &'a str,
    }
    let mut pairs = Vec::new();
    let mut is_paired = vec![false; games.len()];
    for heeds_round in [true, false] {
        let mut waiting = HashMap::<Seat, VecDeque<usize>>::new();
        for (index, game) in games.iter().enumerate() {
            if is_paired[index] {
                continue;
            }
            let seat = |white, black| Seat {
                opening: game.has_opening.then(|| game.line.key()),
                round: game.round.as_deref().filter(|_| heeds_round),
                white,
                black,
            };
            let ByColor { white, black } = &game.players;
            match waiting.get_mut(&seat(black, white)).and_then(VecDeque::pop_front) {
                Some(earlier) => {
                    pairs.push([earlier, index]);
                    is_paired[earlier] = true;
                    is_paired[index] = true;
                }
                None => waiting.entry(seat(white, black)).or_default().push_back(index),
            }
        }
    }
    pairs.sort_unstable();
    pairs.into_iter().map(|pair| pair.map(|index| &games[index])).collect()
}
