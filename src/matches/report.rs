//! A match from a runner's PGN: its results by pairs and by family of openings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use shakmaty::{ByColor, Chess, Color};

use super::Elo;
use super::naming::{Families, Namer};
use super::pairs::{MatchGame, drop_replayed, pair};
use crate::book::Library;
use crate::chess::{Key, KeySet, Line, Outcome, Results};
use crate::error::{Error, Result};
use crate::formats::pgn::{Forfeit, Game};
use crate::formats::{GameFilter, Summary, collect_games};
use crate::report::Report;
use crate::text::{counted, excerpt};

/// Where no suite gave the opening, this much of a game names it.
const NAMING_PLIES: usize = 30;

#[derive(Debug, Default)]
pub(crate) struct Match {
    /// Whose results these are.
    pub(crate) player: String,
    pub(crate) opponents: BTreeSet<String>,
    pub(crate) results: Results,
    /// White's, whoever had that colour.
    pub(crate) white_results: Results,
    /// By the player's points in both games, from none to two.
    pub(crate) pairs: [u64; 5],
    /// Of the tied pairs, those with two draws. In the others, one colour won both games.
    pub(crate) drawn_pairs: u64,
    pub(crate) unpaired: Results,
    /// The player's results in the games that did not end on the board.
    pub(crate) forfeits: BTreeMap<Forfeit, Results>,
    pub(crate) families: Families,
    /// Openings that were named by their likeness to another.
    pub(crate) guesses: u64,
    /// The distinct openings of the pairs that were not tied.
    pub(crate) decisive: Vec<Line>,
    pub(crate) summary: Summary,
}

impl Match {
    /// Whether most games are in pairs. A few pairs among many games come by chance.
    pub(crate) fn is_paired(&self) -> bool {
        2 * self.unpaired.games() <= self.results.games()
    }

    pub(crate) fn elo(&self) -> Option<Elo> {
        let (pairs, singles) = if self.is_paired() { (self.pairs, self.unpaired) } else { ([0; 5], self.results) };
        Elo::of(pairs, [singles.losses, singles.draws, singles.wins].map(u64::from))
    }

    fn side(&self, game: &MatchGame) -> Color {
        Color::from_white(game.players.white == self.player)
    }

    fn outcome(&self, game: &MatchGame) -> Outcome {
        game.outcome.seen_by(self.side(game))
    }

    fn count_games(&mut self, games: &[MatchGame], library: &Library) -> Result<()> {
        let mut namer = Namer::new(library);
        for game in games {
            let outcome = self.outcome(game);
            self.results += Results::of(outcome);
            self.white_results += Results::of(game.outcome);
            if let Some(forfeit) = game.forfeit {
                *self.forfeits.entry(forfeit).or_default() += Results::of(outcome);
            }
            self.families.add(namer.label(&game.line)?.as_ref(), Some(outcome));
            self.opponents.insert(game.players[!self.side(game)].clone());
        }
        self.guesses = namer.guesses;
        Ok(())
    }

    fn count_pairs(&mut self, games: &[MatchGame]) {
        let mut is_paired = vec![false; games.len()];
        let mut seen = KeySet::default();
        for [first, second] in pair(games) {
            is_paired[first] = true;
            is_paired[second] = true;
            let [one, other] = [&games[first], &games[second]];
            let half_points = self.outcome(one) as usize + self.outcome(other) as usize;
            self.pairs[half_points] += 1;
            self.drawn_pairs += u64::from(one.outcome == Outcome::Draw && other.outcome == Outcome::Draw);
            // Where a runner does not mark a suite's moves, they are among those that both games share.
            let opening = if one.has_opening { one.line.clone() } else { one.line.prefix(one.shared_plies(other)) };
            if half_points != 2 && opening.key() != Key::START && seen.insert(opening.key()) {
                self.decisive.push(opening);
            }
        }
        for (game, _) in games.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired) {
            self.unpaired += Results::of(self.outcome(game));
        }
    }
}

/// For the named player, or else the one with the most games.
pub(crate) fn read_match(
    paths: &[PathBuf],
    player: Option<&str>,
    filter: &GameFilter,
    library: &Library,
    report: &mut dyn Report,
) -> Result<Match> {
    let (mut games, summary) = collect_games(paths, filter, report, read_game)?;
    let Some(busiest) = busiest_player(&games) else {
        return Err(Error::Unmet(format!("there is no finished game: {summary}")));
    };
    let player = player.map_or(Some(busiest), |name| find_player(&games, name)).cloned();
    let player = player
        .ok_or_else(|| Error::Unmet(format!("nobody has that name; \"{}\" has the most games", excerpt(busiest))))?;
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
    let replayed = drop_replayed(&mut games);
    if replayed > 0 {
        let left_out = counted(replayed, "game is", "games are");
        report.warn(&format!("{left_out} left out, since a later one has the same round, colours and opening"));
    }
    let mut found = Match { player, summary, ..Match::default() };
    found.count_games(&games, library)?;
    found.count_pairs(&games);
    Ok(found)
}

/// Of several with as many games, the one who comes first.
fn busiest_player(games: &[MatchGame]) -> Option<&String> {
    let mut counts = BTreeMap::<&String, usize>::new();
    for name in games.iter().flat_map(names) {
        *counts.entry(name).or_default() += 1;
    }
    games.iter().flat_map(names).rev().max_by_key(|name| counts[name])
}

fn find_player<'a>(games: &'a [MatchGame], wanted: &str) -> Option<&'a String> {
    let all = || games.iter().flat_map(names);
    all().find(|name| *name == wanted).or_else(|| all().find(|name| name.eq_ignore_ascii_case(wanted)))
}

fn names(game: &MatchGame) -> [&String; 2] {
    [&game.players.white, &game.players.black]
}

fn read_game(game: &Game, start: Chess, summary: &mut Summary) -> Option<MatchGame> {
    let book_plies = game.book_plies();
    let has_opening = book_plies > 0 || Key::of(&start) != Key::START;
    let (line, fault) = game.opening(start, if has_opening { book_plies } else { NAMING_PLIES });
    summary.note_faults(fault);
    Some(MatchGame {
        players: ByColor::new_with(|side| game.tag(side.fold_wb("White", "Black")).unwrap_or("?".into())),
        source: game.source().to_owned(),
        event: [game.tag("Event"), game.tag("TimeControl")],
        round: game.tag("Round"),
        outcome: game.outcome()?,
        forfeit: game.forfeit(),
        line,
        has_opening,
    })
}
