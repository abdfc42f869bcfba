//! Where a repertoire has no answer, where its lines end, and which of its moves are mistakes.

use shakmaty::{Color, Move, Position};

use super::Repertoire;
use super::chances::{Chances, Exit};
use crate::book::{Book, Reached, Value};
use crate::chess::{KeyMap, Line, Score};
use crate::error::Result;
use crate::play::{By, Candidate, ProbeOptions, Ranking, Steering, shares};

/// Stricter than in play, since a repertoire's move comes up again and again.
const MISTAKE: Ranking = Ranking { max_loss: 80, min_share: 0 };
/// A suggestion leads back to the repertoire if this share of the replies to it do.
const MOST_REPLIES: f64 = 0.5;
/// A line stops too soon if this share of all games go on from its end with one move, unless that rests on few games.
const MANY: f64 = 0.01;
pub(crate) const FEW_GAMES: u64 = 10;
pub(crate) const COVERED_MOVES: usize = 10;

#[derive(Debug)]
pub(crate) struct LikelyLine {
    pub(crate) line: Line,
    /// The share of games that come here.
    pub(crate) reach: f64,
    /// The opponents' games with its last move, where their book counts them.
    pub(crate) games: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Suggestion {
    pub(crate) mv: Move,
    /// It transposes into the repertoire, at once or after the usual reply.
    pub(crate) leads_back: bool,
}

#[derive(Debug)]
pub(crate) struct OwnMistake {
    /// Its line ends with the move.
    pub(crate) place: LikelyLine,
    pub(crate) score: Score,
    pub(crate) best: Score,
    /// The move that has the best value.
    pub(crate) better: Option<Move>,
}

/// Each list has the likeliest first.
#[derive(Debug)]
pub(crate) struct GapReport {
    /// The share of the owner's first [`COVERED_MOVES`] that the repertoire has, in an average game.
    pub(crate) coverage: f64,
    /// Each ends with a move that has no answer, where the repertoire answers others or stops too soon.
    pub(crate) gaps: Vec<LikelyLine>,
    /// Where a line stops and few games go on, whoever is to move.
    pub(crate) ends: Vec<LikelyLine>,
    pub(crate) mistakes: Vec<OwnMistake>,
    /// The owner's moves that no book has a value for.
    pub(crate) unchecked: usize,
}

pub(crate) struct GapOptions<'a> {
    pub(crate) repertoire: &'a Repertoire,
    pub(crate) opponents: &'a Book,
    /// Shares are of the games that start so.
    pub(crate) opening: &'a Line,
    /// And of those that can still become this opening.
    pub(crate) steering: Option<&'a Steering>,
    /// For each list.
    pub(crate) limit: usize,
}

/// A move of the walk, or a position of it, before its line is worked out.
#[derive(Clone, Copy)]
struct GraphMove {
    index: usize,
    mv: Option<Move>,
    reach: f64,
    games: Option<u64>,
}

pub(crate) fn survey(options: &GapOptions) -> Result<GapReport> {
    let GapOptions { repertoire, opponents, opening, steering, limit } = *options;
    repertoire.check_passes(opening)?;
    if let Some(steering) = steering {
        repertoire.check_allows(&opponents.library_only(), steering)?;
    }
    let mut verdicts = Vec::new();
    let mut unchecked = 0;
    let mut is_end = vec![false; repertoire.graph.len()];
    let mut ends = Vec::new();
    let chances = Chances::new(repertoire, opponents, steering, vec![opening.clone()], |here, moves| {
        is_end[here.index] = moves.is_empty();
        ends.extend(moves.is_empty().then_some(here.index));
        for &mv in moves.iter().filter(|_| here.position.turn() == repertoire.color()) {
            match judge(opponents, here, mv) {
                Some(verdict) if verdict.is_mistake() => verdicts.push((here.index, mv, verdict)),
                Some(_) => {}
                None => unchecked += 1,
            }
        }
        Ok(())
    })?;

    ends.retain(|&index| chances.graph.ending(index).is_none());
    let stops_soon = |&mut index: &mut usize| stops_too_soon(opponents, &chances, index, repertoire.color());
    let too_soon = Vec::from_iter(ends.extract_if(.., stops_soon));
    let end_of = |&index: &usize| {
        let transposed: f64 = chances.graph.steps_from(index).map(|step| chances.flow(step)).sum();
        GraphMove { index, mv: None, reach: chances.reach[index] - transposed, games: None }
    };
    // Move orders that come to the same position are one gap.
    let mut places = KeyMap::default();
    let mut gaps: Vec<Vec<GraphMove>> = Vec::new();
    for &Exit { from, played, key } in &chances.exits {
        if !is_end[from] || too_soon.contains(&from) {
            let reach = chances.reach[from] * played.share;
            let place = *places.entry(key).or_insert(gaps.len());
            gaps.resize_with(places.len(), Vec::new);
            gaps[place].push(GraphMove { index: from, mv: Some(played.mv), reach, games: played.games });
        }
    }
    let mut gaps: Vec<GraphMove> = gaps.into_iter().filter_map(joined).collect();
    gaps.extend(
        too_soon.iter().filter(|&&index| chances.graph.replay(index).position.turn() == repertoire.color()).map(end_of),
    );
    let moves_first = opening.position().turn() == repertoire.color();
    let coverage = chances.known_moves(moves_first, COVERED_MOVES) / COVERED_MOVES as f64;

    verdicts.sort_by(|one, other| chances.reach[other.0].total_cmp(&chances.reach[one.0]));
    Ok(GapReport {
        coverage,
        gaps: likeliest(&chances, gaps, limit),
        ends: likeliest(&chances, ends.iter().map(end_of).collect(), limit),
        mistakes: verdicts
            .into_iter()
            .take(limit)
            .map(|(index, mv, MoveValue { value, best, better })| {
                let place = LikelyLine { line: chances.line(index).with(mv), reach: chances.reach[index], games: None };
                OwnMistake { place, score: value.score, best: best.score, better }
            })
            .collect(),
        unchecked,
    })
}

/// Where the owner is to move, every game goes on.
fn stops_too_soon(opponents: &Book, chances: &Chances, index: usize, owner: Color) -> bool {
    if chances.reach[index] < MANY {
        return false;
    }
    let line = chances.line(index);
    let is_ours = line.position().turn() == owner;
    shares(&opponents.default_probe(&line).candidates, By::Popularity).any(|next| {
        (is_ours || chances.reach[index] * next.share >= MANY) && next.games.is_none_or(|games| games >= FEW_GAMES)
    })
}

/// The likeliest of them, with the chance of all.
fn joined(spots: Vec<GraphMove>) -> Option<GraphMove> {
    let reach = spots.iter().map(|spot| spot.reach).sum();
    let games = spots.iter().map(|spot| spot.games).sum();
    spots.into_iter().max_by(|one, other| one.reach.total_cmp(&other.reach)).map(|spot| GraphMove {
        reach,
        games,
        ..spot
    })
}

fn likeliest(chances: &Chances, mut spots: Vec<GraphMove>, limit: usize) -> Vec<LikelyLine> {
    spots.retain(|spot| spot.reach > f64::EPSILON);
    spots.sort_by(|one, other| other.reach.total_cmp(&one.reach));
    spots
        .into_iter()
        .take(limit)
        .map(|spot| {
            let line = chances.line(spot.index);
            LikelyLine { line: spot.mv.map(|mv| line.with(mv)).unwrap_or(line), reach: spot.reach, games: spot.games }
        })
        .collect()
}

struct MoveValue {
    value: Value,
    best: Value,
    better: Option<Move>,
}

impl MoveValue {
    fn is_mistake(&self) -> bool {
        MISTAKE.judge(Some(self.value), Some(self.best)).is_some()
    }
}

/// `None` where the move has no value.
fn judge(book: &Book, here: &Reached, mv: Move) -> Option<MoveValue> {
    let node = book.valued_nodes(here.key, &here.position).find(|node| node.best_score().is_some())?;
    let best = node.best_value()?;
    let value = node.value(mv).or_else(|| book.value_after(here.key, &here.position, mv))?;
    let mut known = node.edges.iter().map(|edge| edge.mv).chain(node.searches().filter_map(|search| search.best));
    let better = known.find(|&other| node.value(other).is_some_and(|value| value.score == best.score));
    Some(MoveValue { value, best, better })
}

/// The book's favourite, unless another of its moves brings the game back to what is known already.
pub(crate) fn suggest(
    repertoire: &Repertoire,
    book: &Book,
    steering: Option<&Steering>,
    line: &Line,
) -> Option<Suggestion> {
    if line.position().turn() != repertoire.color() {
        return None;
    }
    let probe = book.probe(line, ProbeOptions { steering, ..ProbeOptions::default() });
    match probe.playable().iter().find(|candidate| leads_back(repertoire, book, line, candidate)) {
        Some(candidate) => Some(Suggestion { mv: candidate.edge.mv, leads_back: true }),
        None => probe.playable().first().map(|favourite| Suggestion { mv: favourite.edge.mv, leads_back: false }),
    }
}

fn leads_back(repertoire: &Repertoire, book: &Book, line: &Line, candidate: &Candidate) -> bool {
    let next = line.with(candidate.edge.mv);
    let replies = book.default_probe(&next);
    let back =
        replies.playable().iter().filter(|reply| repertoire.has(next.key().after(next.position(), reply.edge.mv)));
    repertoire.has(next.key()) || back.map(|reply| replies.share(reply)).sum::<f64>() >= MOST_REPLIES
}
