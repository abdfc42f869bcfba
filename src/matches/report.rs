//! A match from a runner's PGN: its results by pairs and by family of openings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use shakmaty::{ByColor, Chess, Color};

use super::Elo;
use super::book_ends::book_ends;
use super::book_lines::{CostlyLine, CostlyLines};
use super::naming::{Families, Namer};
use super::pairs::{MatchGame, Venue, drop_replayed, pair};
use super::players::{PlayerId, Players};
use crate::book::{Library, PackedMove};
use crate::chess::{Key, KeySet, Line, Outcome, Results, is_standard_start};
use crate::error::{Error, Result};
use crate::formats::pgn::{Forfeit, Game};
use crate::formats::{GameFilter, Summary, are_several, collect_games, names_of};
use crate::report::Report;
use crate::text::{counted, excerpt};

/// Where no suite gave the opening, this much of a game names it.
const NAMING_PLIES: usize = 30;

#[derive(Debug, Default)]
pub(crate) struct Match {
    /// Whose results these are.
    pub(crate) player: String,
    id: PlayerId,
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
    pub(crate) sides: ByColor<SideRecord>,
    /// Openings that were named by their likeness to another.
    pub(crate) guesses: u64,
    /// The distinct openings of the pairs that were not tied.
    pub(crate) decisive: Vec<Line>,
    pub(crate) summary: Summary,
}

/// The player's games with one colour.
#[derive(Debug, Default)]
pub(crate) struct SideRecord {
    pub(crate) results: Results,
    pub(crate) families: Families,
    /// The costliest first.
    pub(crate) lines: Vec<CostlyLine>,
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
        Color::from_white(game.players.white == self.id)
    }

    fn outcome(&self, game: &MatchGame) -> Outcome {
        game.outcome.seen_by(self.side(game))
    }

    fn count_games(&mut self, games: &[MatchGame], players: &Players, library: &Library) -> Result<()> {
        let mut namer = Namer::new(library);
        let mut lines = ByColor::<CostlyLines>::default();
        for game in games {
            let outcome = self.outcome(game);
            self.results += Results::of(outcome);
            self.white_results += Results::of(game.outcome);
            if let Some(forfeit) = game.forfeit {
                *self.forfeits.entry(forfeit).or_default() += Results::of(outcome);
            }
            let opening = game.line(usize::MAX);
            let label = namer.label(&opening)?;
            self.families.add(label.as_ref(), Some(outcome));
            let side = self.side(game);
            let record = &mut self.sides[side];
            record.results += Results::of(outcome);
            record.families.add(label.as_ref(), Some(outcome));
            match &game.book_ends[side] {
                // A forfeit says nothing of the opening.
                _ if game.forfeit.is_some() => {}
                Some(end) => lines[side].add(game, &end.moves, end.key, Some(end.centipawns), outcome),
                None => {
                    let plies = if game.has_opening { opening.len() } else { known_plies(&opening, library) };
                    lines[side].add(game, &game.moves[..plies], opening.keys()[plies], None, outcome);
                }
            }
            self.opponents.insert(players.name(game.players[!self.side(game)]).to_owned());
        }
        for side in Color::ALL {
            self.sides[side].lines = lines[side].costliest();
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
            let opening = one.line(if one.has_opening { usize::MAX } else { one.shared_plies(other) });
            if half_points != 2 && opening.key() != Key::START && seen.insert(opening.key()) {
                self.decisive.push(opening);
            }
        }
        for (game, _) in games.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired) {
            self.unpaired += Results::of(self.outcome(game));
        }
    }
}

/// Where a game does not show its book moves, the library's stand in for them.
fn known_plies(line: &Line, library: &Library) -> usize {
    line.keys()[..line.len()].iter().take_while(|&&key| library.has_statistics_of(key)).count()
}

/// For the named player, or else the one with the most games.
pub(crate) fn read_match(
    paths: &[PathBuf],
    player: Option<&str>,
    filter: &GameFilter,
    library: &Library,
    report: &mut dyn Report,
) -> Result<Match> {
    let mut players = Players::default();
    let mut venue = None;
    let (mut games, summary) = collect_games(paths, filter, report, |game, start, summary| {
        read_game(game, start, &mut players, &mut venue, summary)
    })?;
    if games.is_empty() {
        return Err(Error::Unmet(format!("there is no finished game: {summary}")));
    }
    for game in &games {
        players.count_game(game.players);
    }
    let busiest = players.busiest().first().copied().unwrap_or_default();
    let spellings = player.map_or(Ok(vec![busiest]), |typed| find_player(&games, &players, typed))?;
    let Some(&id) = spellings.first() else {
        let busiest = excerpt(players.name(busiest));
        return Err(Error::Unmet(format!("nobody has that name; \"{busiest}\" has the most games")));
    };
    for name in games.iter_mut().flat_map(|game| &mut game.players).filter(|name| spellings.contains(name)) {
        *name = id;
    }
    let player = players.name(id).to_owned();
    let others = games.extract_if(.., |game| game.players.iter().all(|&name| name != id)).count();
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
    let mut found = Match { player, id, summary, ..Match::default() };
    found.count_games(&games, &players, library)?;
    found.count_pairs(&games);
    Ok(found)
}

/// The spellings of a name, as `build` finds them. Where those are of several players, only the very name will do.
fn find_player(games: &[MatchGame], players: &Players, typed: &str) -> Result<Vec<PlayerId>> {
    let fitting = Vec::from_iter(names_of(typed, players.names()).into_iter().map(|at| at as PlayerId));
    let names = Vec::from_iter(fitting.iter().map(|&id| players.name(id)));
    let have_met = games.iter().any(|game| game.players.iter().all(|name| fitting.contains(name)));
    if names.len() < 2 || !(have_met || are_several(&names)) {
        return Ok(fitting);
    }
    let exact = names.iter().position(|&name| name == typed);
    let exact = exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(typed)));
    exact.map(|at| vec![fitting[at]]).ok_or_else(|| {
        let [one, other] = [names[0], names[names.len() - 1]].map(excerpt);
        Error::Usage(format!("--player fits several players, such as \"{one}\" and \"{other}\"; give the whole name"))
    })
}

/// `last_venue` is that of the game before.
fn read_game(
    game: &Game,
    start: Chess,
    players: &mut Players,
    last_venue: &mut Option<Arc<Venue>>,
    summary: &mut Summary,
) -> Option<MatchGame> {
    let book_plies = game.book_plies();
    let mut key = Key::of(&start);
    let has_opening = book_plies > 0 || key != Key::START;
    let mut moves = Vec::with_capacity(NAMING_PLIES);
    summary.note_faults(game.main_line(start.clone(), if has_opening { book_plies } else { NAMING_PLIES }, |step| {
        moves.push(PackedMove::of(step.mv));
        key = step.after;
    }));
    let venue = Venue { source: game.source().to_owned(), tags: [game.tag("Event"), game.tag("TimeControl")] };
    let venue = last_venue.take().filter(|last| **last == venue).unwrap_or_else(|| Arc::new(venue));
    Some(MatchGame {
        players: players.of(game),
        venue: last_venue.insert(venue).clone(),
        round: game.tag("Round").map(String::into_boxed_str),
        outcome: game.outcome()?,
        forfeit: game.forfeit(),
        book_ends: book_ends(game, &start),
        start: (!is_standard_start(&start)).then(|| Box::new(start)),
        moves: moves.into(),
        key,
        has_opening,
    })
}
