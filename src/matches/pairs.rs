//! Which games of a match are pairs: the same opening, with the colours reversed.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use shakmaty::{ByColor, Chess};

use super::book_ends::BookEnd;
use super::players::PlayerId;
use crate::book::PackedMove;
use crate::chess::{Key, Line, Outcome};
use crate::formats::pgn::Forfeit;

/// Games that share only their first move may well do so by chance.
const MIN_SHARED_PLIES: usize = 2;

/// The games of a pair that was interrupted and played again.
const RESUMED_PAIR: usize = 3;

/// Where a game was played. Most games have that of the one before.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Venue {
    /// The file or the member of an archive, each of which counts its own rounds.
    pub(super) source: String,
    /// `Event` and `TimeControl`, which tell two matches in one file apart.
    pub(super) tags: [Option<String>; 2],
}

pub(super) struct MatchGame {
    pub(super) players: ByColor<PlayerId>,
    pub(super) venue: Arc<Venue>,
    pub(super) round: Option<Box<str>>,
    /// White's.
    pub(super) outcome: Outcome,
    pub(super) forfeit: Option<Forfeit>,
    /// `None` is the standard start.
    pub(super) start: Option<Box<Chess>>,
    /// The suite's opening. Without one, the game's first moves.
    pub(super) moves: Box<[PackedMove]>,
    /// The position after them.
    pub(super) key: Key,
    pub(super) has_opening: bool,
    pub(super) book_ends: ByColor<Option<BookEnd>>,
}

impl MatchGame {
    pub(super) fn line(&self, plies: usize) -> Line {
        self.line_of(&self.moves[..plies.min(self.moves.len())])
    }

    pub(super) fn line_of(&self, moves: &[PackedMove]) -> Line {
        let mut line = self.start.as_deref().cloned().map_or_else(Line::default, Line::new);
        for packed in moves {
            let Some(mv) = packed.legal_in(line.position()) else { break };
            line.push(mv);
        }
        line
    }

    pub(super) fn shared_plies(&self, other: &MatchGame) -> usize {
        self.moves.iter().zip(&other.moves).take_while(|(one, other)| one == other).count()
    }

    fn meeting(&self) -> Meeting<'_> {
        let ByColor { white, black } = self.players;
        let players = [white.min(black), white.max(black)];
        Meeting { source: &self.venue.source, round: self.round.as_deref(), players }
    }

    /// Tells the two games of a pair apart.
    fn seating(&self) -> bool {
        self.players.white < self.players.black
    }
}

/// Two players in one round.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Meeting<'a> {
    /// First, so that their meetings sort together.
    players: [PlayerId; 2],
    source: &'a str,
    round: Option<&'a str>,
}

/// Removes each game that a resumed match has played again, and counts them.
pub(super) fn drop_replayed(games: &mut Vec<MatchGame>) -> usize {
    // Some runners put all games in round 1, where an opening may well come twice.
    let mut openings = HashMap::<Meeting, Vec<Key>>::default();
    let mut rounds = HashMap::<&str, HashSet<Option<&str>>>::default();
    for game in games.iter() {
        openings.entry(game.meeting()).or_default().push(game.key);
        rounds.entry(&game.venue.source).or_default().insert(game.round.as_deref());
    }
    openings.retain(|meeting, keys| {
        (rounds[meeting.source].len() > 1 || keys.len() <= RESUMED_PAIR) && keys.iter().all(|key| *key == keys[0])
    });
    let mut later = HashSet::default();
    let mut is_replayed: Vec<bool> = Vec::new();
    for game in games.iter().rev() {
        let has_own_round = game.has_opening && game.round.is_some() && openings.contains_key(&game.meeting());
        is_replayed.push(has_own_round && !later.insert((game.meeting(), &game.venue, game.seating())));
    }
    games.extract_if(.., |_| is_replayed.pop().unwrap_or(false)).count()
}

/// The places of each pair's games, in order.
pub(super) fn pair(games: &[MatchGame]) -> Vec<[usize; 2]> {
    let (marked, unmarked): (Vec<usize>, Vec<usize>) = (0..games.len()).partition(|&index| games[index].has_opening);
    let mut pairs = pair_by_opening(games, marked);
    let alike = pair_by_moves(games, &unmarked);
    // A runner that repeats its openings does so for nearly all games. A few alike games are chance.
    if 4 * alike.len() >= unmarked.len() {
        pairs.extend(alike);
    }
    for pair in &mut pairs {
        pair.sort_unstable();
    }
    pairs.sort_unstable();
    pairs
}

/// Games that run at once end in any order, and an opening can come twice, so those of one round are paired first.
fn pair_by_opening(games: &[MatchGame], mut unpaired: Vec<usize>) -> Vec<[usize; 2]> {
    unpaired.sort_unstable_by_key(|&index| (games[index].key, games[index].meeting()));
    let mut pairs =
        pair_within(games, &mut unpaired, |one, other| one.key == other.key && one.meeting() == other.meeting());
    pairs.extend(pair_within(games, &mut unpaired, |one, other| {
        one.key == other.key && one.meeting().players == other.meeting().players
    }));
    pairs
}

/// Where no move is marked, the games of a round that share the most moves are a pair.
fn pair_by_moves(games: &[MatchGame], unmarked: &[usize]) -> Vec<[usize; 2]> {
    let mut unpaired = unmarked.to_vec();
    unpaired.sort_unstable_by_key(|&index| (games[index].meeting(), &games[index].moves));
    let mut pairs = Vec::new();
    let longest = unmarked.iter().map(|&index| games[index].moves.len()).max().unwrap_or(0);
    for plies in (MIN_SHARED_PLIES..=longest).rev() {
        pairs.extend(pair_within(games, &mut unpaired, |one, other| {
            one.shared_plies(other) >= plies && one.meeting() == other.meeting()
        }));
    }
    unpaired.sort_unstable();
    // Some runners give each game a round of its own.
    let mut rest = &unpaired[..];
    while let [first, second, ..] = *rest {
        let [one, other] = [&games[first], &games[second]];
        let is_pair = second == first + 1
            && one.meeting().players == other.meeting().players
            && one.seating() != other.seating()
            && one.shared_plies(other) >= MIN_SHARED_PLIES;
        pairs.extend(is_pair.then_some([first, second]));
        rest = &rest[if is_pair { 2 } else { 1 }..];
    }
    pairs
}

/// Pairs the games of each run of alike ones in the order in which they were played, and takes them out of `unpaired`.
fn pair_within(
    games: &[MatchGame],
    unpaired: &mut Vec<usize>,
    are_alike: impl Fn(&MatchGame, &MatchGame) -> bool,
) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for run in unpaired.chunk_by(|&one, &other| are_alike(&games[one], &games[other])).filter(|run| run.len() > 1) {
        let mut waiting = VecDeque::<usize>::new();
        for index in BTreeSet::from_iter(run.iter().copied()) {
            match waiting.pop_front_if(|earlier| games[*earlier].seating() != games[index].seating()) {
                Some(earlier) => pairs.push([earlier, index]),
                None => waiting.push_back(index),
            }
        }
    }
    let paired: HashSet<usize> = pairs.iter().flatten().copied().collect();
    unpaired.retain(|index| !paired.contains(index));
    pairs
}
