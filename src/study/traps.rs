//! Traps: the losing moves that people often make, and how each is punished.

use std::sync::atomic::AtomicBool;

use shakmaty::{Color, Move, Position};

use crate::book::precision::DECIDED;
use crate::book::{Book, LikelyWalk, Routes};
use crate::chess::{Line, Score, material};
use crate::engine::{Iteration, SearchTask, search};
use crate::error::Result;
use crate::play::{ProbeOptions, Share, Steering, share_of, strongest};

/// A move is a trap if it loses so many centipawns, and this share of the games in its position make it.
const TRAP_LOSS: i32 = 100;
const TRAP_SHARE: f64 = 0.05;
const TRAP_GAMES: u64 = 10;
const MAX_POSITIONS: usize = 5000;
/// A line is continued into a trap only if this share of its games may come to it.
const LEAST_REACH: f64 = 0.02;
/// The answers that it may take to win the material, or to show that there is none to win.
pub(super) const PUNISHING_MOVES: usize = 4;
/// In pawns: a piece for one.
const PIECE: i32 = 2;
const SEARCH_DEPTH: u8 = 7;

#[derive(Debug)]
pub(crate) struct Trap {
    /// It ends with the losing move.
    pub(crate) line: Line,
    pub(crate) victim: Color,
    /// The share of the opening's games that come to its position, and the share of those that make the move.
    pub(crate) reach: f64,
    pub(crate) share: f64,
    /// The victim's, with the best move and with this one.
    pub(crate) best: Score,
    pub(crate) score: Score,
}

/// Whether a move is both common and bad, in a position that was not lost already.
pub(crate) fn is_trap(share: f64, best: Score, score: Score) -> bool {
    share >= TRAP_SHARE && best.value() > -DECIDED && score.value() < DECIDED && best.loss_to(score) >= TRAP_LOSS
}

/// Those in an opening's games, the ones that cost most points first.
pub(crate) fn traps(book: &Book, steering: &Steering) -> Result<Vec<Trap>> {
    let mut walk = LikelyWalk::from(Line::default())?;
    let mut found = Vec::new();
    for _ in 0..MAX_POSITIONS {
        let Some(here) = walk.take() else { break };
        let options = ProbeOptions { steering: Some(steering), ..ProbeOptions::default() };
        let probe = book.probe_walk(&walk.graph, &here, options)?;
        let best = book.worth(here.key, &here.position).filter(|_| steering.admits(&walk.graph.keys(here.index)));
        let mut steered = probe.played();
        for Share { mv, share, games } in probe.popular() {
            let scores = best.zip(book.value(here.key, &here.position, mv)).map(|(best, own)| (best.score, own.score));
            let is_common = games.is_none_or(|games| games >= TRAP_GAMES);
            if let Some((best, score)) = scores.filter(|&(best, score)| is_common && is_trap(share, best, score)) {
                let trap = Trap { line: Line::default(), victim: here.position.turn(), reach: 0.0, share, best, score };
                found.push((here.index, mv, trap));
                // The mistakes of a lost game are no traps of the opening.
                steered.retain(|played| played.mv != mv || score.value() > -DECIDED);
            }
        }
        for Share { mv, share, .. } in steered {
            walk.follow(&here, mv, share)?;
        }
    }
    let LikelyWalk { graph, shares, .. } = &walk;
    let reach = graph.forward(vec![1.0], |step| shares[step.at]);
    let routes = Routes::likeliest(graph, |step| reach[step.from] * shares[step.at]);
    let placed = |(index, mv, trap): (usize, Move, Trap)| Trap {
        line: routes.line(graph, index).with(mv),
        reach: reach[index],
        ..trap
    };
    let mut traps = Vec::from_iter(found.into_iter().map(placed));
    let points = |trap: &Trap| trap.reach * trap.share * (trap.best.expected() - trap.score.expected());
    traps.sort_by(|one, other| points(other).total_cmp(&points(one)));
    Ok(traps)
}

/// A line, continued by the likeliest way in which `people` come to a decided game, and then to its point.
pub(super) fn into_trap(people: &Book, start: &Line) -> Result<Option<Line>> {
    let mut walks = Vec::new();
    for setter in Color::ALL {
        walks.push((setter, LikelyWalk::from(start.clone())?));
    }
    while let Some((setter, walk)) = walks.iter_mut().max_by_key(|(_, walk)| walk.next_reach().to_bits())
        && walk.next_reach() >= LEAST_REACH
        && let Some(here) = walk.take()
    {
        let line = walk.graph.line(here.index);
        let Some(worth) = people.worth(here.key, &here.position) else { continue };
        let lead = if here.position.turn() == *setter { worth.score } else { -worth.score };
        if lead.value() >= DECIDED {
            return Ok(Some(punished(people, line, *setter)));
        }
        let mut moves = people.probe_walk(&walk.graph, &here, ProbeOptions::default())?.popular();
        // The side that is ahead knows its best move. To set a trap, it may also play as people do.
        if let Some(best) = book_move(people, &line).filter(|_| here.position.turn() == *setter && lead.value() > 0) {
            walk.follow(&here, best, share_of(moves.iter().copied(), best).max(0.5))?;
            moves.retain(|played| played.mv != best);
        }
        for Share { mv, share, .. } in moves {
            walk.follow(&here, mv, share)?;
        }
    }
    Ok(None)
}

/// A line, continued by the winner's best moves and the loser's commonest until the point is made.
pub(crate) fn punished(people: &Book, mut line: Line, winner: Color) -> Line {
    let mut answers = 0;
    let mut sees_mate = false;
    while !line.is_over() {
        let next = if line.position().turn() == winner {
            answers += 1;
            let searched = || best_of(&line, line.position().legal_moves().to_vec());
            let found = book_move(people, &line).or_else(|| searched()?.pv.first().copied());
            let score = people.worth(line.key(), line.position()).map(|worth| worth.score);
            sees_mate = score.or_else(|| Some(searched()?.score)).is_some_and(|score| score.mate() > Some(0));
            found
        } else if !sees_mate && (answers >= PUNISHING_MOVES || has_won_piece(&line, 0)) {
            None
        } else {
            let commonest = people.default_probe(&line).candidates.first().map(|known| known.edge.mv);
            commonest.or_else(|| best_of(&line, line.position().legal_moves().to_vec())?.pv.first().copied())
        };
        let Some(mv) = next.filter(|_| answers <= 2 * PUNISHING_MOVES) else { break };
        line.push(mv);
    }
    line
}

/// The loser is to move, and can take nothing back. `lead` is the winner's material before the mistake.
pub(super) fn has_won_piece(line: &Line, lead: i32) -> bool {
    let position = line.position();
    !position.is_check() && position.capture_moves().is_empty() && -material(position) >= lead + PIECE
}

fn book_move(book: &Book, line: &Line) -> Option<Move> {
    let probe = book.library_only().default_probe(line);
    strongest(probe.playable()).filter(|best| best.edge.value.is_some()).map(|best| best.edge.mv)
}

/// By the built-in search.
pub(super) fn best_of(line: &Line, moves: Vec<Move>) -> Option<Iteration> {
    let depth = Some(SEARCH_DEPTH);
    let task = SearchTask { line: line.clone(), moves, depth, nodes: None, time: None, handicap: None, multi_pv: 1 };
    let mut last = None;
    search(&task, &AtomicBool::new(false), |iteration| last = Some(iteration.clone()));
    last
}
